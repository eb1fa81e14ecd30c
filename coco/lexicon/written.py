"""Words as an edition writes them: Wasser, Jerusalem, Giê-ru-sa-lem."""

from collections import Counter
from functools import lru_cache

import numpy as np

from coco.corpus.tokenizer import Tokenizer
from coco.lexicon.index import Index
from coco.lexicon.occurrences import spread

_READ = 7  # occurrences that are read
_AGREED = 3  # of them settle it


def written(index: Index, starts: np.ndarray, length: int = 1) -> str:
    """The usual spelling of the `length` tokens at `starts`, which are the same tokens everywhere.

    After punctuation or at the start of a sentence a capital says little, so those places count for less.
    """
    part, starts = index.part, starts[spread(len(starts), _READ)]
    votes: Counter[str] = Counter()
    for start, row in zip(starts.tolist(), index.rows(starts).tolist(), strict=True):
        text, first = part.text[row].as_py(), start - int(part.offsets[row])
        spans = token_spans(part.tokenizer, text)
        if len(spans) != part.offsets[row + 1] - part.offsets[row]:
            continue
        begin, end = spans[first][0], spans[first + length - 1][1]
        inside = first > 0 and text[spans[first - 1][1] : begin].strip() in ("", ",", "-")
        spelling = " ".join(text[begin:end].split())
        votes[spelling] += 10 if inside else 1
        if votes[spelling] >= 10 * _AGREED:
            break
    return max(votes, key=votes.__getitem__) if votes else as_tokens(index, starts[0], length)


def as_tokens(index: Index, start: int, length: int) -> str:
    """The tokens at a place, with spaces between."""
    return " ".join(map(index.spelling, index.part.tokens[start : start + length].tolist()))


@lru_cache(maxsize=10_000)
def token_spans(tokenizer: Tokenizer, text: str) -> list[tuple[int, int]]:
    """The first character of each token of `text`, and the one after its last."""
    return [(start, end) for start, end, _ in tokenizer.spans(text)]
