"""The parallel sentences behind a translation, and where its words stand in them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from coco.corpus.corpus import Corpus
from coco.explore.renderings import link, rows_with_any, usage
from coco.space.space import Space


class Evidence(NamedTuple):
    """Tables of id, source, target (the two sentences) and instead (the word used in the other's place)."""

    both: pd.DataFrame  # these support the translation
    source_only: pd.DataFrame  # the source word is there, but the translation is not
    target_only: pd.DataFrame  # the translation is there, but the source word is not


def parallel(corpus: Corpus, rows: np.ndarray, source: str, target: str) -> pd.DataFrame:
    """The sentences at `rows` as written, in the columns id, source and target."""
    texts = {"source": corpus[source].text.take(rows), "target": corpus[target].text.take(rows)}
    ids = pa.array([corpus.ids[row] for row in rows.tolist()], pa.string())
    return pa.table({"id": ids, **texts}).to_pandas()


def evidence(
    space: Space, word: str | Sequence[str], source: str, translation: str | Sequence[str], target: str
) -> Evidence:
    """The sentences for and against translating `word` as `translation`. Either may be a list of forms."""
    here, there = _spelt(space, word, source), _spelt(space, translation, target)
    holding = rows_with_any(space, here, source), rows_with_any(space, there, target)
    both = np.intersect1d(*holding, assume_unique=True)
    both = both[np.argsort(space.corpus[source].lengths[both] // 12, kind="stable")]  # short ones read best

    def against(words: list[str], edition: str, other: str) -> pd.DataFrame:
        rows, linked = link(space, usage(space, words, edition), other)
        alone = ~np.isin(rows, both)
        instead = np.array(linked, object)[alone]
        return parallel(space.corpus, rows[alone], source, target).assign(instead=instead)

    supporting = parallel(space.corpus, both, source, target).assign(instead="")
    return Evidence(supporting, against(here, source, target), against(there, target, source))


def _spelt(space: Space, words: str | Sequence[str], edition: str) -> list[str]:
    return [space.query(words, edition).basis] if isinstance(words, str) else list(words)


def echoes(space: Space, text: str, source: str, found: str, target: str) -> list[str]:
    """The words of `found` that answer to the telling words of `text`: each is the other's nearest."""
    sides = []
    for sentence, edition in ((text, source), (found, target)):
        table = space.word_vectors(edition)
        rows = np.unique(table.find(space.corpus[edition].tokenizer(sentence)))
        sides.append((table, rows[rows >= 0]))
    (home, asked), (abroad, answers) = sides
    if not len(asked) or not len(answers):
        return []
    cosines = home.vectors(asked) @ abroad.vectors(answers).T
    best = cosines.argmax(axis=1)
    mutual = cosines.argmax(axis=0)[best] == np.arange(len(asked))
    close = cosines.max(axis=1) >= 0.4 * cosines.max()
    telling = asked >= min(30, len(home) // 20)  # the commonest words are grammar
    return abroad.vocabulary.take(answers[best[mutual & close & telling]]).to_pylist()


def highlight(
    corpus: Corpus, edition: str, text: str, marks: Mapping[str, Iterable[str]]
) -> list[tuple[str, str]]:
    """Cut `text` into (piece, mark) pairs. `marks` lists each mark's words or phrases; other text gets ""."""
    spans = corpus[edition].tokenizer.spans(text)
    tokens = [token for _, _, token in spans]
    phrases = [(word.split(" "), mark) for mark, words in marks.items() for word in words]
    pieces, end = [], 0
    for place, (start, _, token) in enumerate(spans):
        for phrase, mark in phrases:
            if start >= end and token == phrase[0] and tokens[place : place + len(phrase)] == phrase:
                stop = spans[place + len(phrase) - 1][1]
                pieces += [(text[end:start], ""), (text[start:stop], mark)]
                end = stop
    return [(piece, mark) for piece, mark in [*pieces, (text[end:], "")] if piece]
