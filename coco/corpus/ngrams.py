"""Character n-grams of words. Saved spaces and classifiers depend on these very hashes."""

from collections.abc import Sequence

import numpy as np

_MIX = np.uint64(0x9E3779B97F4A7C15)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def ngram_sizes(words: Sequence[str]) -> range:
    """The sizes that carry about 12 to 21 bits: 3 to 5 letters of an alphabet, 1 or 2 Chinese characters."""
    counts = np.bincount(_code_points("".join(words)))
    shares = counts[counts > 0] / max(int(counts.sum()), 1)
    bits = max(-float(shares @ np.log2(shares)), 4.0)
    return range(max(1, round(11.5 / bits)), max(2, round(21 / bits)) + 1)


def ngrams(words: Sequence[str], sizes: range, ends: Sequence[str] = "  ") -> tuple[np.ndarray, np.ndarray]:
    """The word and the 64-bit hash of each n-gram. The two `ends` mark where a word starts and stops."""
    start, stop = ends
    points = _code_points(start + (stop + start).join(words) + stop if len(words) else "").astype(np.uint64)
    owner = np.repeat(np.arange(len(words)), np.fromiter(map(len, words), int) + len(start + stop))
    hashes = np.zeros(len(points), np.uint64)
    found = []
    for size in range(1, sizes.stop):
        last = points[size - 1 :]
        hashes = (hashes[: len(last)] + last) * _MIX
        hashes ^= hashes >> np.uint64(29)
        if size in sizes:
            inside = owner[: len(last)] == owner[size - 1 :] if size > 1 else last != ord(" ")
            found.append((owner[: len(last)][inside], hashes[inside]))
    owners, values = zip(*found, strict=True)
    return np.concatenate(owners), np.concatenate(values)
