"""Precision of the best translation by confidence band, against a dictionary.

    python benchmarks/confidence.py DICTIONARY SPACE... [--source EDITION] [--fit]

`--fit` prints the weights for coco/space/confidence.py. Fit on one dictionary and check on another.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import coco
from coco.evaluate.dictionaries import read_dictionary
from coco.space.confidence import WEAK, confidence, evidence
from coco.space.glossary import candidates
from coco.space.space import Space


def judged(space: Space, source: str, dictionary: pd.DataFrame) -> pd.DataFrame:
    """The three best candidates for each of the dictionary's words, and whether it lists them."""
    frames, home = [], space.word_vectors(source)
    for target, pairs in dictionary.groupby("target"):
        rows = home.find(sorted(set(pairs["word"])))
        texts = space.corpus[source], space.corpus[target]
        found = candidates(home, space.word_vectors(target), *texts, rows[rows >= 0], 3)
        listed = set(zip(pairs["word"], pairs["translation"].str.casefold(), strict=True))
        answers = zip(found["source"], found["target"].str.casefold(), strict=True)
        frames.append(
            found.assign(right=[pair in listed for pair in answers], best=~found["source"].duplicated())
        )
    return pd.concat(frames, ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dictionary")
    parser.add_argument("spaces", nargs="+")
    parser.add_argument("--source", default="eng")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    dictionary = read_dictionary(arguments.dictionary)
    frames = [judged(coco.load(folder), arguments.source, dictionary) for folder in arguments.spaces]
    if arguments.fit:
        everything = pd.concat(frames)
        model = LogisticRegression(fit_intercept=False, max_iter=500).fit(
            evidence(everything), everything["right"]
        )
        print(np.round(model.coef_[0], 2).tolist())
        return
    for folder, frame in zip(arguments.spaces, frames, strict=True):
        best = frame.assign(confidence=confidence(frame))[frame["best"]]
        bands = best.groupby(pd.cut(best["confidence"], [0, WEAK, 0.5, 0.7, 1]), observed=False)
        print(folder)
        print(
            bands.agg(
                words=("right", "size"), mean=("confidence", "mean"), precision=("right", "mean")
            ).round(2)
        )


if __name__ == "__main__":
    main()
