"""Seconds to answer about a word in a saved space: the first time, and once its editions are indexed.

python benchmarks/words.py SPACE WORD... [--source EDITION]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import coco
from coco import explore


def report(name: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"{name:40} {time.perf_counter() - wall:6.2f} s, {time.process_time() - cpu:6.2f} CPU s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("space")
    parser.add_argument("words", nargs="+")
    parser.add_argument("--source", default="eng")
    arguments = parser.parse_args()
    space, source = coco.load(arguments.space), arguments.source
    target = space.others(source)[-1]
    report("The first translation", partial(space.translate, arguments.words[0], source, k=1))
    for word in arguments.words:
        report(
            f"{word}: into {len(space.editions) - 1} editions", partial(space.translate, word, source, k=1)
        )
        answer = space.translate(word, source, target).word[0]
        report(f"{word}: evidence", partial(explore.evidence, space, word, source, answer, target))
        report(f"{word}: splits", partial(explore.splits, space, word, source))
        report(f"{word}: mergers", partial(explore.mergers, space, word, source))
        paths = space.roundtrip(word, source)
        report(f"{word}: round-trip reasons", partial(explore.explain_roundtrip, space, word, source, paths))
    report("A glossary", partial(space.lexicon, source, target))


if __name__ == "__main__":
    main()
