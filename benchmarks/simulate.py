"""Write a simulated corpus of the paper's size, for timing. It says nothing about quality.

    python benchmarks/simulate.py CORPUS OUTPUT --shape wide --scale 0.1

wide: 1,664 editions × 6,458 sentences, like the Parallel Bible Corpus. Each copy of an edition has its own
alphabet. long: 12 editions × 2 million sentences, like EuroParl. Each copy of the text respells its rare
words, so the vocabulary grows with the square root of the size. All copies lose and change some words.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import coco
from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition, gather
from coco.corpus.languages import language_of
from coco.plumbing.progress import track

WIDE = 1664, 6458  # editions and sentences
LONG = 12, 2_000_000
LOST, CHANGED = 0.03, 0.03  # shares of tokens
RARE = 2  # occurrences


def respell(words: list[str], rng: np.random.Generator) -> list[str]:
    """The words with their letters swapped for one another, within each script."""
    scripts: dict[int, list[str]] = {}
    for letter in sorted(filter(str.isalpha, set("".join(words)))):
        scripts.setdefault(ord(letter) // 128, []).append(letter)
    swaps = {
        old: new
        for letters in scripts.values()
        for old, new in zip(letters, rng.permutation(letters), strict=True)
    }
    return "\n".join(words).translate(str.maketrans(swaps)).split("\n")


def noisy_text(part: Edition, words: list[str], rows: np.ndarray, rng: np.random.Generator) -> str:
    """The sentences at `rows`, a line each, spelt with `words`."""
    tokens, offsets = gather(part.tokens, part.offsets, rows)
    luck = rng.random(len(tokens))
    changed, kept = luck < CHANGED, luck < 1 - LOST
    tokens[changed] = rng.choice(part.tokens, changed.sum())
    offsets = np.concatenate([[0], np.cumsum(kept)])[offsets]
    lines = pc.binary_join(pa.ListArray.from_arrays(offsets, pa.array(words).take(tokens[kept])), " ")
    return "\n".join([*lines.to_pylist(), ""])


def write_wide(corpus: Corpus, rows: np.ndarray, folder: Path, scale: float) -> None:
    rows = np.resize(np.sort(rows[: WIDE[1]]), WIDE[1])
    names = np.random.default_rng(0).permutation(corpus.editions)
    for number in track(range(max(2, round(WIDE[0] * scale))), "Writing editions"):
        copy, index = divmod(number, len(names))
        name, rng = names[index], np.random.default_rng(number)
        words = respell(corpus[name].words, rng) if copy else corpus[name].words
        path = folder / (f"{name}-copy{copy}.txt" if copy else f"{name}.txt")
        path.write_text(noisy_text(corpus[name], words, rows, rng), encoding="utf-8")


def write_long(corpus: Corpus, rows: np.ndarray, folder: Path, scale: float) -> None:
    """Uses well-covered editions, one a language, and those in the Latin script first, as in EuroParl."""
    coverage = {name: np.count_nonzero(part.lengths) for name, part in corpus.parts.items()}
    full = 0.95 * max(coverage.values())
    ranked = sorted(
        coverage, key=lambda name: (-min(coverage[name], full), not corpus[name].words[0].isascii())
    )
    first: dict[str, str] = {}
    for name in ranked:
        first.setdefault(language_of(name), name)
    total = max(1, round(LONG[1] * scale))
    for number, name in enumerate(track(list(first.values())[: LONG[0]], "Writing editions")):
        part, rng = corpus[name], np.random.default_rng(number)
        common = np.count_nonzero(part.counts > RARE)
        with open(folder / f"{name}.txt", "w", encoding="utf-8") as file:
            for copy, start in enumerate(range(0, total, len(rows))):
                if (copy**0.5).is_integer():
                    words = part.words[:common] + respell(part.words[common:], rng) if copy else part.words
                file.write(noisy_text(part, words, rows[: total - start], rng))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", help="a folder, a file or a data set's name")
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("--shape", choices=["wide", "long"], required=True)
    parser.add_argument(
        "--scale", type=float, default=1, help="share of the editions (wide) or sentences (long)"
    )
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True)
    corpus = coco.read_corpus(arguments.corpus)
    present = np.sum([part.lengths > 0 for part in corpus.parts.values()], axis=0)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(present >= present.max() / 2))
    write = write_wide if arguments.shape == "wide" else write_long
    write(corpus, rows, arguments.output, arguments.scale)


if __name__ == "__main__":
    main()
