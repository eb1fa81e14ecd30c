"""Plant one-verse shifts in a corpus, and count how many the corpus check finds.

python benchmarks/shifts.py CORPUS [--editions A,B] [--lengths 10 40] [--seed N]
"""

import argparse
import time
from dataclasses import replace

import numpy as np

import coco
from coco.cli.options import add_corpus_arguments, corpus_from
from coco.corpus.check.shifts import Shift
from coco.corpus.corpus import Corpus


def plant(corpus: Corpus, count: int, lengths: list[int], seed: int) -> tuple[Corpus, list[Shift]]:
    """Shift `count` passages of each edition. The verse that is pushed out fills the gap at the other end."""
    rng = np.random.default_rng(seed)
    parts, planted = {}, []
    for name, part in corpus.parts.items():
        rows = np.arange(len(corpus))
        present = np.flatnonzero(part.lengths)
        for stretch in np.array_split(present, count):
            length, offset = rng.integers(lengths[0], lengths[1] + 1), int(rng.choice([-1, 1]))
            if len(stretch) > length + 20:
                passage = stretch[rng.integers(10, len(stretch) - length - 10) :][: length + 1]
                rows[passage] = np.roll(passage, -offset)
                moved = passage[:-1] if offset > 0 else passage[1:]
                planted.append(Shift(name, moved[0], moved[-1], offset))
        parts[name] = part.take(rows)
    return replace(corpus, parts=parts), planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--count", type=int, default=5, help="shifts in each edition")
    parser.add_argument("--lengths", type=int, nargs=2, default=[10, 10], help="fewest and most verses")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    corpus, planted = plant(corpus_from(arguments), arguments.count, arguments.lengths, arguments.seed)

    start = time.perf_counter()
    table = coco.check_corpus(corpus)
    seconds = time.perf_counter() - start
    flagged = table[table.problem == "shifted"]
    first, last = flagged["first"].map(corpus.row), flagged["last"].map(corpus.row)
    found, explained = 0, np.zeros(len(flagged), bool)
    for shift in planted:  # found: the right edition and offset, and at least half of the passage
        overlap = np.minimum(last, shift.last) - np.maximum(first, shift.first) + 1
        here = (flagged.edition == shift.edition) & (overlap > 0)
        found += (here & (flagged.offset == shift.offset) & (2 * overlap > shift.last - shift.first)).any()
        explained |= here.to_numpy()
    print(f"{corpus}: found {found} of {len(planted)} planted shifts ({found / len(planted):.1%})")
    print(f"{np.count_nonzero(~explained)} other passages flagged as shifted; the check took {seconds:.1f} s")


if __name__ == "__main__":
    main()
