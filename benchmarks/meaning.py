"""How well a space's neighbours follow meaning.

    python benchmarks/meaning.py SPACE FIELDS [--source eng] [--dictionary FILE]

FIELDS is a TSV of word and field. The score is the share of a word's five nearest listed words that are in
its field. A dictionary (edition, english, translation) carries the fields to other editions. SimLex-999 and
WordSim-353 are scored on the pairs that the source edition has.
"""

import argparse

import numpy as np
import pandas as pd

import coco


def field_share(space: coco.Space, fields: pd.Series, edition: str) -> str:
    fields = fields[fields.index.isin(space.words(edition))]
    shares = []
    for word, field in fields.items():
        near = space.neighbours(word, edition, k=5000, editions=edition).word
        shares.append((fields[near[near.isin(fields.index) & (near != word)][:5]] == field).sum() / 5)
    chance = (fields.value_counts(normalize=True) ** 2).sum()
    return f"{edition}: {100 * np.mean(shares):.1f} on {len(fields)} words; chance is {100 * chance:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("space")
    parser.add_argument("fields")
    parser.add_argument("--source", default="eng")
    parser.add_argument("--dictionary")
    arguments = parser.parse_args()
    space = coco.load(arguments.space)
    fields = pd.read_csv(arguments.fields, sep="\t", index_col="word", keep_default_na=False).field
    print(field_share(space, fields, space.edition(arguments.source)))
    print(coco.evaluate.similarity(space, source=arguments.source).to_string(index=False))
    if arguments.dictionary:
        pairs = pd.read_csv(arguments.dictionary, sep="\t", keep_default_na=False)
        pairs = pairs[pairs.english.isin(fields.index) & pairs.edition.isin(space.editions)]
        for edition, rows in pairs.groupby("edition"):
            rows = rows.drop_duplicates("english")  # one translation each, or synonyms would make it easy
            carried = pd.Series(fields[rows.english].to_numpy(), rows.translation.str.lower())
            print(field_share(space, carried[~carried.index.duplicated()], str(edition)))


if __name__ == "__main__":
    main()
