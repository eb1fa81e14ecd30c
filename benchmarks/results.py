"""The figures of docs/results.md: train each method, and print its scores and its CPU time."""

import argparse
import json
import time
from pathlib import Path

import pandas as pd

import coco
from coco import evaluate
from coco.evaluate.scoring import as_tokens, source_edition
from coco.space.space import Space
from coco.space.translator import Translator
from coco.space.vectors import positions


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus")
    add("methods", nargs="+", help='a name, with any settings as JSON: sid or sid:{"trainer":"gensim"}')
    add("--editions", help="names with commas between, or a file of names")
    add("--held-out", type=Path, help="a file of test sentence IDs; without it, training is on parallel text")
    add("--labels", help="labelled documents; see coco.evaluate.read_labels")
    add("--dictionary", help="see coco.evaluate.read_dictionary")
    add(
        "--attested", action="store_true", help="keep only the pairs whose two words are in the training text"
    )
    add("--queries", type=Path, help="words for round trips, in place of the Swadesh test list")
    add("--oracles", nargs="+")
    add("--tasks", default="roundtrip,sentiment,translation,retrieval")
    add("--seeds", type=int, nargs="+", default=[0])
    add("--keep", metavar="PREFIX", help="save spaces as PREFIX-METHOD, and use those that are there already")
    add("--output", type=Path, help="a CSV file for every figure, with the intervals")
    arguments = parser.parse_args()
    if not arguments.held_out and not arguments.labels:
        parser.error("give --held-out or --labels")
    return arguments


def attested(dictionary: pd.DataFrame, corpus: coco.Corpus) -> pd.DataFrame:
    def occur(words: pd.Series, edition: str) -> pd.Series:
        return pd.Series(
            positions(as_tokens(corpus, edition, words), corpus[edition].vocabulary) >= 0, words.index
        )

    pairs = dictionary[occur(dictionary.word, source_edition(corpus, None))]
    languages = pairs.target.str[:3]
    return pd.concat(
        group[occur(group.translation, str(language))]
        for language, group in pairs.groupby(languages)
        if language in corpus.editions
    )


def obtain(training: coco.Corpus, spec: str, seed: int, prefix: str | None) -> tuple[Translator, float]:
    """The model, and the CPU seconds that training it took."""
    method, _, text = spec.partition(":")
    settings = json.loads(text or "{}")
    name = "-".join(map(str, [prefix, method, *settings.values(), *([seed] if seed else [])]))
    note = Path(f"{name}.seconds")
    if prefix and note.is_file() and Path(name).is_dir():
        return coco.load(name), float(note.read_text())
    start = time.process_time()
    model = evaluate.build(training, method, seed, **settings)
    seconds = time.process_time() - start
    if prefix and isinstance(model, Space):
        model.save(name)
        note.write_text(f"{seconds:.1f}")
    return model, seconds


def main() -> None:
    arguments = parse()
    editions = arguments.editions
    if editions and Path(editions).is_file():
        editions = Path(editions).read_text().split()
    corpus = coco.read_corpus(arguments.corpus, editions)
    labels = arguments.labels and evaluate.read_labels(arguments.labels)
    if arguments.held_out:
        training = corpus.drop(arguments.held_out.read_text().split())
    else:
        training = evaluate.parallel_part(corpus, labels)
    dictionary = arguments.dictionary and evaluate.read_dictionary(arguments.dictionary)
    if arguments.attested:
        dictionary = attested(dictionary, training)
    options = {"dictionary": dictionary, "labels": labels, "oracles": arguments.oracles}
    options["queries"] = arguments.queries and arguments.queries.read_text().split()

    tables: list[pd.DataFrame] = []
    for spec in arguments.methods:
        for seed in arguments.seeds:
            model, seconds = obtain(training, spec, seed, arguments.keep)
            table = evaluate.report(model, corpus, arguments.tasks, **options)
            cells = [
                f"{row.task} {row.measure} {row.score:.1f}" for row in table.itertuples() if not row.note
            ]
            print(f"{spec}, seed {seed}, {seconds:.0f} CPU s:", "; ".join(cells), flush=True)
            tables.append(table.assign(method=spec, seed=seed, seconds=seconds))
            if arguments.output:
                pd.concat(tables).to_csv(arguments.output, index=False)


if __name__ == "__main__":
    main()
