"""Time Co+Co or consensus with its defaults, beside gensim on the S-ID lines of the same corpus.

    python benchmarks/training.py CORPUS [--method NAME] [--editions FILE] [--held-out FILE] [--save FOLDER]

gensim reads its lines from a file with a worker on every core. It runs a few epochs, and the time is scaled
to the paper's 100; writing the file and counting its vocabulary are left out. Coco's kernels are compiled
first, and its time includes the concepts. Anymalign is compared with the original through gensim: on the 20
New Testaments of docs/speed.md, Anymalign 2.5 drew 1,660 subsamples in the time of one gensim epoch.
"""

import argparse
import time
from pathlib import Path
from typing import Any

from clock import clocked
from scipy.sparse import vstack

import coco
from coco.corpus.corpus import Corpus
from coco.methods.coco.method import sentence_lines
from coco.methods.coco.skipgram import resolve
from coco.methods.coco.word2vec import word2vec
from coco.plumbing.parallel import thread_count
from coco.plumbing.progress import reporting

ORIGINAL = 1660  # subsamples in the time of a gensim epoch


def count_tokens(corpus: Corpus) -> int:
    return sum(len(part.tokens) for part in corpus.parts.values())


def gensim_epoch(corpus: Corpus, epochs: int) -> float:
    """Mean seconds an epoch."""
    lines = vstack([sentence_lines(part, 2) for part in corpus.parts.values()], "csr")
    rate, moments = resolve(trainer="gensim")["rate"], []
    with reporting(lambda *_: moments.append(time.perf_counter())):
        word2vec(lines, dimensions=100, epochs=epochs, rate=rate, workers=thread_count())
    return (moments[-1] - moments[0]) / epochs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", help="a folder, a file or a data set's name")
    parser.add_argument("--method", default="coco")
    parser.add_argument("--editions", type=Path, help="a file of edition names")
    parser.add_argument("--held-out", type=Path, help="a file of sentence IDs to leave out")
    parser.add_argument("--save", type=Path, help="a folder for the space")
    parser.add_argument("--quarter", action="store_true", help="also time every fourth edition alone")
    parser.add_argument("--gensim-epochs", type=int, default=3, help="0 skips gensim")
    parser.add_argument("--samples", type=int, default=100_000, help="for Anymalign's rate; 0 skips it")
    arguments = parser.parse_args()
    editions, held_out = (
        path.read_text(encoding="utf-8").split() if path else None
        for path in (arguments.editions, arguments.held_out)
    )

    corpus, seconds = clocked(lambda: coco.read_corpus(arguments.corpus, editions).drop(held_out or []))
    tokens = count_tokens(corpus)
    print(f"{corpus}, {tokens:,} tokens, {thread_count()} threads\nReading: {seconds:.1f} s")
    method = arguments.method
    quick: dict[str, Any] = (
        {"samples": 1, "epochs": 1} if method == "coco" else {"pivots": 2, "dimensions": 64}
    )
    coco.train(corpus.keep(corpus.ids[:: max(1, len(corpus) // 50)]), method, **quick)

    space, ours = clocked(lambda: coco.train(corpus, method))
    print(f"{method}: {ours:.1f} s, {space.concepts or space}, {space.settings}")
    if arguments.quarter:
        fewer = corpus.select(corpus.editions[::4])
        each = clocked(lambda: coco.train(fewer, method))[1] / count_tokens(fewer)
        print(
            f"A token takes {ours / tokens / each:.2f} times as long as with {len(fewer.editions)} editions"
        )
    if arguments.save:
        print(f"Saving: {clocked(lambda: space.save(arguments.save))[1]:.1f} s")
    rate = 0.0
    if arguments.samples and method == "coco":
        concepts, seconds = clocked(lambda: coco.induce_concepts(corpus, samples=arguments.samples))
        rate = arguments.samples / seconds
        print(f"Anymalign: {rate:,.0f} subsamples a second, {concepts.settings}")
    if arguments.gensim_epochs:
        epoch = gensim_epoch(corpus, arguments.gensim_epochs)
        print(f"gensim: {epoch:.2f} s an epoch, scaled to {100 * epoch:.0f} s for 100")
        print(f"{method} is {100 * epoch / ours:.0f} times faster")
        if rate:
            print(f"Anymalign is {rate * epoch / ORIGINAL:.0f} times faster than the original")


if __name__ == "__main__":
    main()
