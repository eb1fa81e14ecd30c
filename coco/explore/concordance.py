"""The parallel sentences behind a translation, and where its words stand in them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.lexicon.index import index_of
from coco.lexicon.names import variants
from coco.lexicon.occurrences import Occurrences, find, lexemes_at, occurring
from coco.lexicon.occurrences import sample_size as sample_size
from coco.lexicon.patterns import is_exact
from coco.lexicon.renderings import Renderings, render
from coco.lexicon.written import as_tokens, token_spans, written
from coco.space.space import Space
from coco.space.vectors import positions

Spans = list[tuple[int, int]]  # the first token of each, and the one after its last


class Evidence(NamedTuple):
    """Four tables with a row a sentence.

    The columns are id, source and target (the two sentences), instead (the word that is linked in the
    other's place), and source_spans and target_spans (the words concerned, as positions in `corpus.tokens`).
    """

    both: pd.DataFrame  # the word is linked with the translation
    source_only: pd.DataFrame  # it is linked with something else, or the translation is not there
    target_only: pd.DataFrame  # the translation is there, but the word is not
    unlinked: pd.DataFrame  # both are there, but the word has no link


def evidence(
    space: Space, word: str | Sequence[str], source: str, translation: str | Sequence[str], target: str
) -> Evidence:
    """The sentences for and against translating `word` as `translation`, by `translate`'s own links.

    Each is a query as in `translate`, or a list of them. The translation "" stands for no counterpart.

    >>> len(explore.evidence(space, "water", "eng", "Wasser", "deu").both) > 50
    True
    """
    links, corpus = space.links, space.corpus
    here, there = occurring(links, word, source), find(links, translation or [], target)
    out = render(links, here, target)
    agrees = _rendered_as(out, translation, there) if translation else out.choice < 0
    supported = np.isin(out.found.row, out.found.row[agrees])
    has_word, has_translation, is_missed = np.zeros((3, len(corpus)), bool)
    has_word[here.row] = has_translation[there.row] = True
    missed = ~np.isin(out.found.row, out.found.row[out.choice >= 0]) & has_translation[out.found.row]
    is_missed[out.found.row[missed]] = True
    back = render(links, there.take(np.flatnonzero(~has_word[there.row])), source)

    both = _sentences(corpus, out, agrees)
    both["instead"][:] = ""
    order = np.argsort([len(text) // 70 for text in both["source"]], kind="stable")  # short ones read best
    unlinked = _sentences(corpus, out, missed)
    standing = there.take(np.flatnonzero(is_missed[there.row]))
    unlinked["target_spans"] = _by_sentence(
        corpus[target].offsets, standing.row, standing.start, standing.stop
    )
    swapped = {"source": "target", "target": "source"}
    swapped |= {f"{one}_spans": f"{other}_spans" for one, other in swapped.items()}
    theirs = _sentences(corpus, back, np.ones(len(back.choice), bool))
    tables = (
        {name: column[order] for name, column in both.items()},
        _sentences(corpus, out, ~supported & ~missed),
        {name: theirs[swapped.get(name, name)] for name in both},
        unlinked,
    )
    return Evidence(*map(pd.DataFrame, tables))


def form_counts(space: Space, word: str | Sequence[str], edition: str) -> pd.DataFrame:
    """The forms that a query stands for, commonest first: form (spelt as tokens), written and count.

    >>> explore.form_counts(space, "water", "eng").form.tolist()[:2]
    ['water', 'waters']
    """
    found, index, rows = find(space.links, word, edition), index_of(space.links, edition), []
    lengths = found.stop - found.start
    for length in np.flatnonzero(np.bincount(lengths)).tolist():
        for starts in variants(index, found.start[lengths == length], length).values():
            rows.append((as_tokens(index, starts[0], length), written(index, starts, length), len(starts)))
    return pd.DataFrame(sorted(rows, key=lambda row: -row[2]), columns=["form", "written", "count"])


def as_written(space: Space, form: str, edition: str) -> str:
    """A form that is spelt as a token, as the edition usually writes it.

    >>> explore.as_written(space, "wasser", "deu")
    'Wasser'
    """
    index = index_of(space.links, edition)
    forms = positions([form], index.part.vocabulary)
    return written(index, index.places(forms)) if forms[0] >= 0 else form


def _rendered_as(out: Renderings, translation: str | Sequence[str], there: Occurrences) -> np.ndarray:
    """Whether each occurrence is rendered by the translation or, if that is no whole rendering, with it."""
    asked = "".join(translation)
    if "*" not in asked and not is_exact(asked):
        wanted = lexemes_at(out.index, there)
        if whole := [number for number in range(len(out)) if out.lexemes(number) in wanted]:
            return np.isin(out.choice, whole)
    return out.overlaps(there)


def _sentences(corpus: Corpus, renderings: Renderings, chosen: np.ndarray) -> dict[str, Any]:
    """The columns for the sentences of the `chosen` occurrences."""
    found, choice = renderings.found.take(chosen), renderings.choice[chosen]
    rows, first = np.unique(found.row, return_index=True)
    words = {-1: ""} | {number: renderings.word(number) for number in set(choice[first].tolist()) - {-1}}
    ours, theirs = corpus[found.edition], renderings.index.part
    texts = {
        "id": [corpus.ids[row] for row in rows.tolist()],
        "source": ours.texts(rows).to_pylist(),
        "target": theirs.texts(rows).to_pylist(),
        "instead": [words[number] for number in choice[first].tolist()],
    }
    spans = renderings.start[chosen], renderings.stop[chosen]
    return {name: pd.Series(column, dtype=str).array for name, column in texts.items()} | {
        "source_spans": _by_sentence(ours.offsets, found.row, found.start, found.stop),
        "target_spans": _by_sentence(theirs.offsets, found.row, *spans),
    }


def _by_sentence(offsets: np.ndarray, rows: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Spans of an edition's tokens, as a list for each of their sentences."""
    spans: dict[int, Spans] = {row: [] for row in rows.tolist()}
    for row, first, last in np.c_[rows, start - offsets[rows], stop - offsets[rows]][stop > start].tolist():
        spans[row].append((first, last))
    return np.fromiter(spans.values(), object, len(spans))


def highlight(
    corpus: Corpus, edition: str, text: str, marks: Mapping[str, Iterable[str]]
) -> list[tuple[str, str]]:
    """Cut `text` into (piece, mark) pairs. `marks` lists each mark's words or phrases; other text gets ""."""
    tokens, spans = corpus[edition].tokenizer(text), {}
    for mark, words in marks.items():
        phrases = [word.split(" ") for word in words]
        spans[mark] = [
            (first, first + len(phrase))
            for first, token in enumerate(tokens)
            for phrase in phrases
            if token == phrase[0] and tokens[first : first + len(phrase)] == phrase
        ]
    return highlight_spans(corpus, edition, text, spans)


def highlight_spans(
    corpus: Corpus, edition: str, text: str, marks: Mapping[str, Spans]
) -> list[tuple[str, str]]:
    """The same as `highlight`, for tokens at given positions. Of spans that overlap, the first is marked."""
    places, pieces, end = token_spans(corpus[edition].tokenizer, text), [], 0
    spans = [(first, last, mark) for mark, own in marks.items() for first, last in own if last <= len(places)]
    for first, last, mark in sorted(spans, key=lambda span: span[0]):
        start, stop = places[first][0], places[last - 1][1]
        if start >= end:
            pieces += [(text[end:start], ""), (text[start:stop], mark)]
            end = stop
    return [(piece, mark) for piece, mark in [*pieces, (text[end:], "")] if piece]
