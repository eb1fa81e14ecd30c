"""Each baseline's time and word translation, and planted rotations."""

import argparse
import time
from dataclasses import replace

import numpy as np
from scipy.stats import ortho_group
from threadpoolctl import threadpool_limits

import coco
from coco import evaluate
from coco.evaluate.dictionaries import default_dictionary
from coco.methods.baselines.rotations import PRESETS, align_mat_mpsr, align_muse
from coco.space.vectors import unit

BASELINES = [
    "mono",
    "linear",
    "biling",
    "c-simple",
    "muse",
    "mat-mpsr",
    "nt",
    "sample",
    "multicluster",
    "multicca",
    "multiskip",
    "invariance",
]
EDITIONS = "eng-web,deu-elberfelder,fra-segond,spa-reinavalera,ita-diodati,rus-synodal"


def times(corpus: coco.Corpus, methods: list[str]) -> None:
    """Train with defaults, and score on the half of the dictionary that no default was tuned on."""
    dictionary = default_dictionary("test")
    print("method        wall s   CPU s  translation")
    for method in methods:
        wall, cpu = time.perf_counter(), time.process_time()
        model = evaluate.build(corpus, method)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        score = evaluate.translation(model, dictionary).score.mean()
        print(f"{method:12} {wall:7.1f} {cpu:7.1f} {score:12.1f}", flush=True)


def rotations(corpus: coco.Corpus, methods: list[str], copies: int, restarts: int) -> None:
    """Rotate the first edition's MONO vectors at random, and count the words that find themselves again."""
    cloud = coco.train(corpus.select(corpus.editions[:2]), "mono").vectors(corpus.editions[0])
    vectors = [cloud, *(cloud @ ortho_group.rvs(cloud.shape[1], random_state=copy) for copy in range(copies))]
    for method, align in {"muse": align_muse, "mat-mpsr": align_mat_mpsr}.items():
        if method in methods:
            with threadpool_limits(1, "blas"):
                hub, *others = map(unit, align(vectors, replace(PRESETS["small"], restarts=restarts), 0))
            found = [np.mean((rows @ hub.T).argmax(axis=1) == np.arange(len(hub))) for rows in others]
            print(method, "words recovered in each copy:", *(f"{share:.0%}" for share in found), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", choices=["times", "rotations"])
    parser.add_argument("--corpus", default="bible")
    parser.add_argument("--editions", default=EDITIONS)
    parser.add_argument("--methods", nargs="+", default=BASELINES)
    parser.add_argument("--copies", type=int, default=5)
    parser.add_argument("--restarts", type=int, default=PRESETS["small"].restarts)
    arguments = parser.parse_args()
    corpus = coco.read_corpus(arguments.corpus, editions=arguments.editions.split(","))
    if arguments.figures == "times":
        times(corpus, arguments.methods)
    else:
        rotations(corpus, arguments.methods, arguments.copies, arguments.restarts)


if __name__ == "__main__":
    main()
