"""The stretches of a sentence that a finding points at."""

from collections.abc import Iterable, Iterator

from coco.corpus.edition import Edition
from coco.lexicon.written import token_spans

Span = tuple[int, int]  # characters of a sentence as written


def marked_tokens(part: Edition, row: int, starts: Iterable[int], stops: Iterable[int]) -> list[Span]:
    """The characters of each run `part.tokens[start:stop]` in the sentence at `row`."""
    first, end = part.offsets[row : row + 2]
    spans = token_spans(part.tokenizer, part.text[row].as_py())
    if len(spans) != end - first:  # the space was saved with the tokens of an earlier tokeniser
        return []
    runs = sorted({(start, stop) for start, stop in zip(starts, stops, strict=True) if stop > start})
    return [(spans[start - first][0], spans[stop - first - 1][1]) for start, stop in runs]


def pieces(text: str, spans: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """Cut a sentence into pieces, each with whether it is marked."""
    done = 0
    for start, end in spans:
        yield text[done:start], False
        yield text[max(start, done) : end], True
        done = max(done, end)
    yield text[done:], False
