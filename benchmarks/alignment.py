"""Time the aligner beside eflomal, on a pair of editions and on larger corpora made by repeating it.

    python benchmarks/alignment.py CORPUS SOURCE TARGET [--gold FILE] [--pairs 100000 1000000]

eflomal (`pip install eflomal`) runs as it does best: on accent-free prefixes of four letters, in both
directions, joined by grow-diag-final-and. Each run is a fresh process, which has read the text and loaded its
libraries before the clock starts (Linux and macOS).
"""

import argparse
import os
import resource
import tempfile
import time
import unicodedata
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

import coco
from coco import evaluate

Link = tuple[int, int]


def grow_diag_final_and(forward: set[Link], backward: set[Link]) -> set[Link]:
    """Koehn et al. (2003): from the links of both directions, grow into those of either."""
    links, either = forward & backward, sorted(forward ^ backward)

    def free(i: int, j: int) -> list[bool]:
        return [all(i != a for a, _ in links), all(j != b for _, b in links)]

    size = -1
    while size < len(links):
        size = len(links)
        for i, j in either:
            if any(free(i, j)) and any(abs(i - a) <= 1 and abs(j - b) <= 1 for a, b in links):
                links.add((i, j))
    for link in either:
        if all(free(*link)):
            links.add(link)
    return links


def run_eflomal(corpus: coco.Corpus, folder: Path) -> None:
    import eflomal

    sides = []
    for part in corpus.parts.values():
        plain = [unicodedata.normalize("NFD", word) for word in part.words]
        prefixes = np.array(
            ["".join(c for c in word if not unicodedata.combining(c))[:4] for word in plain], object
        )
        sides.append([" ".join(line) for line in np.split(prefixes[part.tokens], part.offsets[1:-1])])
    eflomal.Aligner().align(*sides, str(folder / "forward"), str(folder / "backward"), quiet=True)


def eflomal_links(corpus: coco.Corpus, folder: Path) -> pd.DataFrame:
    def read(line: str) -> set[Link]:
        return {(int(i), int(j)) for i, j in (link.split("-") for link in line.split())}

    lines = zip(
        corpus.ids,
        *((folder / name).read_text().splitlines() for name in ("forward", "backward")),
        strict=True,
    )
    rows = [(sentence, *link) for sentence, a, b in lines for link in grow_diag_final_and(read(a), read(b))]
    return pd.DataFrame(rows, columns=["id", "source", "target"])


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
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), sum(os.times()[:4])
        if aligner == "eflomal":
            run_eflomal(corpus, Path(folder))
        else:
            links = coco.align(corpus, *pair.editions)
        wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
        peak = sum(
            resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )
        line = f"{aligner:13}{len(corpus):>10,} pairs {cpu:8.1f} CPU s {wall:8.1f} s {peak / 2**20:5.1f} GB"
        if arguments.gold and not pairs:
            links = eflomal_links(corpus, Path(folder)) if aligner == "eflomal" else links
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
