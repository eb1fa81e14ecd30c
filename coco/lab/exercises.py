"""Checking a reader's answer without giving the right one away."""

import zlib
from collections.abc import Iterable
from numbers import Real


def fingerprint(answer: object) -> str:
    """Eight characters that stand for an answer, whatever its case, its order or its third decimal."""
    if isinstance(answer, Real):
        text = f"{round(float(answer), 2) + 0.0:.2f}"
    elif isinstance(answer, Iterable) and not isinstance(answer, str):
        text = " ".join(sorted(map(fingerprint, answer)))
    else:
        text = str(answer).strip().casefold()
    return f"{zlib.crc32(text.encode()):08x}"


def check(answer: object, expected: str) -> None:
    """Say whether `answer` has the `expected` fingerprint. `...` stands for no answer yet."""
    if answer is ...:
        print("Put your answer in place of the three dots.")
    else:
        print("Right." if fingerprint(answer) == expected else f"Not yet: {answer!r} is not the answer.")
