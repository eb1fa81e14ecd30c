"""Words as an edition writes them: Wasser, Jerusalem, Giê-ru-sa-lem."""

from collections import Counter
from functools import lru_cache

import numpy as np

from coco.corpus.tokenizer import Tokenizer
from coco.lexicon.index import Index
from coco.lexicon.occurrences import spread

_READ = 7  # occurrences that are read
_AGREED = 5  # votes settle it. Lower case has two, since a title such as King is capitalised half the time


def written(index: Index, starts: np.ndarray, length: int = 1) -> str:
    """The usual spelling of the `length` tokens at `starts`, which are the same tokens everywhere.

    After punctuation a capital says little. A word that is only found there follows its lexeme's other forms.
    """
    tokens = as_tokens(index, starts[0], length)
    if length == 1 and _verbatim(index, starts, tokens):
        return tokens
    spelling, sure = _commonest(index, starts, length) or (tokens, True)
    if sure or not spelling[0].isupper():
        return spelling
    lexeme = index.lexemes.of_form[index.part.tokens[starts[0]]]
    other, sure = _commonest(index, index.places(index.forms(lexeme)), 1) or ("", False)
    if other.islower() if sure else index.counts[lexeme] >= _READ:  # a name would not always come first
        return tokens if length == 1 else tokens[0] + spelling[1:]
    return spelling


def _verbatim(index: Index, starts: np.ndarray, token: str) -> bool:
    """Whether the sentences that would be read have the token only as it is, which spares cutting them up."""
    rows = index.rows(starts[spread(len(starts), _READ)])
    texts = (index.part.text[row].as_py() for row in rows.tolist())
    return all(0 < text.count(token) == text.lower().count(token) for text in texts)


def _commonest(index: Index, starts: np.ndarray, length: int) -> tuple[str, bool] | None:
    """The commonest spelling at a few of the places, and whether it was seen straight after another word."""
    part, starts = index.part, starts[spread(len(starts), _READ)]
    votes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for start, row in zip(starts.tolist(), index.rows(starts).tolist(), strict=True):
        text, first = part.text[row].as_py(), start - int(part.offsets[row])
        spans = token_spans(part.tokenizer, text)
        if len(spans) != part.offsets[row + 1] - part.offsets[row]:
            continue
        begin, end = spans[first][0], spans[first + length - 1][1]
        inside = first > 0 and text[spans[first - 1][1] : begin].strip() in ("", "-")
        spelling = " ".join(text[begin:end].split())
        lower = spelling == spelling.lower()
        votes[inside][spelling] += 1 + lower
        if votes[inside][spelling] >= _AGREED and (inside or lower):
            break
    return next(((counts.most_common(1)[0][0], inside) for inside, counts in votes.items() if counts), None)


def as_tokens(index: Index, start: int, length: int) -> str:
    """The tokens at a place, with spaces between."""
    return " ".join(map(index.spelling, index.part.tokens[start : start + length].tolist()))


@lru_cache(maxsize=10_000)
def token_spans(tokenizer: Tokenizer, text: str) -> list[tuple[int, int]]:
    """The first character of each token of `text`, and the one after its last."""
    return [(start, end) for start, end, _ in tokenizer.spans(text)]
