"""One sentence in several editions, word by word, and finding a sentence to look at."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from coco.corpus.verses import parse_reference
from coco.lexicon.occurrences import find
from coco.plumbing.errors import CocoError
from coco.space.space import Space


def interlinear(space: Space, sentence: str, editions: Iterable[str] | None = None) -> pd.DataFrame:
    """The words of a sentence, given by ID or reference, in `editions` or in all, with their links.

    A row is a token: edition, position, token, word (as written), before and after (the text around it), and
    partners, which lists the rows that it is linked with.

    >>> words = explore.interlinear(space, "JHN 11:35", ["eng", "fra"])
    >>> words["word"][words["partners"][1]].tolist()
    ['pleura']
    """
    corpus, row = space.corpus, space.corpus.row(sentence)
    names = space.editions if editions is None else space.others(space.editions[0], editions)
    names = [name for name in names if corpus[name].offsets[row + 1] > corpus[name].offsets[row]]
    words: list[tuple] = []
    first = {}  # what turns a place in an edition's tokens into a row here
    for name in names:
        text, first[name] = corpus[name].text[row].as_py(), len(words) - corpus[name].offsets[row]
        spans, end = corpus[name].tokenizer.spans(text), 0
        for position, (start, stop, token) in enumerate(spans):
            after = text[stop:] if position == len(spans) - 1 else ""
            words.append((name, position, token, text[start:stop], text[end:start], after, []))
            end = stop
    space.links.prepare(names)
    for source, target in combinations(names, 2):
        links = space.links.between(source, target, np.array([row]))
        for here, there in zip(
            (links.source + first[source]).tolist(), (links.target + first[target]).tolist(), strict=True
        ):
            words[here][-1].append(there)
            words[there][-1].append(here)
    return pd.DataFrame(
        words, columns=["edition", "position", "token", "word", "before", "after", "partners"]
    )


def find_sentences(space: Space, query: str, edition: str, most: int = 200) -> list[str]:
    """The IDs of the sentence that `query` names, or of those with that word or phrase, or of the nearest."""
    corpus = space.corpus
    if corpus.find(query) is not None or parse_reference(query):
        return [corpus.ids[corpus.row(query)]]
    try:
        rows = np.unique(find(space.links, query, edition).row)
    except CocoError:
        if len(corpus[edition].tokenizer(query)) < 2:
            raise
        rows = np.empty(0, int)
    if len(rows):
        return [corpus.ids[row] for row in rows[:most]]
    return space.search(query, edition, edition, k=min(most, 20))["id"].tolist()
