"""Time the aligner beside eflomal, on a pair of editions and on larger corpora made by repeating it.

    python benchmarks/alignment.py CORPUS SOURCE TARGET [--gold FILE] [--pairs 100000 1000000]

eflomal (`pip install eflomal`) runs as it does best: on accent-free prefixes of four letters, in both
directions, joined by grow-diag-final-and. Each run is a fresh process, which has read the text and loaded its
libraries before the clock starts (Linux and macOS).
"""

import argparse
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import coco
from coco import evaluate
from coco.lab.eflomal_peer import run_eflomal, symmetrised


def repeated(corpus: coco.Corpus, pairs: int) -> coco.Corpus:
    rows = np.arange(pairs) % len(corpus)
    return coco.Corpus(
        [str(row + 1) for row in range(pairs)], {n: p.take(rows) for n, p in corpus.parts.items()}
    )


def measure(arguments: argparse.Namespace, aligner: str, pairs: int) -> str:
    whole = coco.read_corpus(arguments.corpus, keep_tokens=arguments.keep_tokens)
    pair = whole.select([arguments.source, arguments.target])
    corpus = repeated(pair, pairs) if pairs else whole if aligner == "coco, helped" else pair
    coco.align(repeated(pair, 10), *pair.editions)
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    if aligner == "eflomal":
        lines = run_eflomal(corpus, *pair.editions)
    else:
        links = coco.align(corpus, *pair.editions)
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    peak = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    line = f"{aligner:13}{len(corpus):>10,} pairs {cpu:8.1f} CPU s {wall:8.1f} s {peak / 2**20:5.1f} GB"
    if arguments.gold and not pairs:
        links = symmetrised(corpus, *lines) if aligner == "eflomal" else links
        score = evaluate.score_links(corpus, links, arguments.gold, *pair.editions)
        line += f"  error rate {score['error_rate'][0]:.1f}"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "source", "target", "--gold"):
        parser.add_argument(name)
    parser.add_argument("--keep-tokens", action="store_true")
    parser.add_argument("--pairs", type=int, nargs="*", default=[])
    arguments = parser.parse_args()
    runs = [("coco", 0), ("eflomal", 0), ("coco, helped", 0)]
    for aligner, pairs in runs + [(name, pairs) for pairs in arguments.pairs for name in ("coco", "eflomal")]:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(measure, arguments, aligner, pairs).result(), flush=True)


if __name__ == "__main__":
    main()
