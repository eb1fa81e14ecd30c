"""The consensus space: what each step adds, adding an edition, and corpora unlike the benchmark's.

    python benchmarks/consensus.py ablation CORPUS DICTIONARY --editions A,B,...
    python benchmarks/consensus.py add CORPUS EDITION --editions A,B,...
    python benchmarks/consensus.py compare CORPUS [--editions A,B,...] [--sentences N]

Each holds out a seeded sample of the sentences, after leaving out those listed in --held-out.
"""

import argparse
import tempfile
import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

import coco
from coco.corpus.check.copies import without_copies
from coco.corpus.corpus import Corpus
from coco.evaluate.dictionaries import read_dictionary
from coco.evaluate.held_out import retrieval
from coco.evaluate.roundtrips import roundtrip
from coco.evaluate.words import translation


def sample(corpus: Corpus, count: int) -> list[str]:
    return [corpus.ids[row] for row in np.random.default_rng(0).permutation(len(corpus))[:count]]


def ablation(train: Corpus, test: Corpus, arguments: argparse.Namespace) -> None:
    dictionary, source = read_dictionary(arguments.other), arguments.source
    dictionary = dictionary[dictionary["target"].isin(train.editions)]
    variants: dict[str, tuple[dict[str, Any], AbstractContextManager]] = {
        "defaults": ({}, nullcontext()),
        "links alone": ({"context": 0}, nullcontext()),
        "regression alone": ({"context": 100}, nullcontext()),
        "no n-grams": ({}, patch("coco.space.spelling.ngram_sizes", return_value=range(30, 31))),
        "3 pivots": ({"pivots": 3}, nullcontext()),
        "256 dimensions": ({"dimensions": 256}, nullcontext()),
    }
    for name, (settings, change) in variants.items():
        with change:
            space = coco.train(train, **settings)
            scores = {
                "S1 dev list": roundtrip(space, "dev", source)["mean"].iloc[0],
                "S1 any form": roundtrip(space, space.words(source)[:2000:10], source)["mean"].iloc[0],
                "translation": translation(space, dictionary, source)["score"].mean(),
                "retrieval": retrieval(space, test, source)["score"].mean(),
            }
        print(name, {measure: round(float(score), 1) for measure, score in scores.items()}, flush=True)


def add(train: Corpus, test: Corpus, arguments: argparse.Namespace) -> None:
    name = train.edition(arguments.other)

    def score(space: coco.Space) -> float:
        return round(retrieval(space, test, arguments.source, [name])["score"].iloc[0], 1)

    print("in training:", score(coco.train(train)), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        coco.train(train.select(other for other in train.editions if other != name)).save(folder)
        for count in (100, 300, 1000, 3000, len(train)):  # a draft is the start of the text, not a sample
            draft, began = train.select([name]).keep(train.ids[:count]), time.perf_counter()
            larger = coco.add_edition(coco.load(folder), draft)
            print(
                f"{count} sentences: {time.perf_counter() - began:.1f} s, retrieval {score(larger)}",
                flush=True,
            )


def compare(train: Corpus, test: Corpus, arguments: argparse.Namespace) -> None:
    train = train.keep(sample(train, arguments.sentences)) if arguments.sentences else train
    scores = {
        method: retrieval(coco.train(train, method), test, arguments.source).set_index("edition")["score"]
        for method in ("coco", "consensus")
    }
    frame = pd.DataFrame(scores)
    print(train, frame.round(1), frame.mean().round(1), sep="\n")


def main() -> None:
    parts = {"ablation": ablation, "add": add, "compare": compare}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("corpus")
    parser.add_argument("other", nargs="?", help="the dictionary, or the edition to add")
    parser.add_argument("--editions")
    parser.add_argument("--source", default="eng")
    parser.add_argument("--held-out", type=Path, help="a file of sentence IDs not to use at all")
    parser.add_argument("--sentences", type=int, help="train on this many")
    parser.add_argument("--test", type=int, default=1000, help="sentences to score on")
    arguments = parser.parse_args()
    corpus = coco.read_corpus(arguments.corpus, arguments.editions)
    corpus = without_copies(corpus.drop(arguments.held_out.read_text().split() if arguments.held_out else []))
    # Only sentences that the source has once: a repeated one would be seen in training, and has no one twin.
    texts = pd.Series(corpus[arguments.source].text.to_pylist(), corpus.ids)
    test = sample(corpus.keep(texts.index[~texts.duplicated(keep=False)]), arguments.test)
    parts[arguments.part](corpus.drop(test), corpus.keep(test), arguments)


if __name__ == "__main__":
    main()
