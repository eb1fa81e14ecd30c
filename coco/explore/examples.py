"""Something real to start from, in any space."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from coco.corpus.languages import default_edition, language_of
from coco.space.space import Space


def foreign_edition(editions: Sequence[str], source: str) -> str:
    """An edition to show beside `source`: in another language, and a widely read one if possible."""

    def rank(edition: str) -> tuple[bool, bool]:
        return language_of(edition) == language_of(source), language_of(edition) not in ("deu", "fra", "spa")

    return min(editions, key=rank, default=source)


def varied_editions(editions: Sequence[str], count: int) -> list[str]:
    """At most `count` editions, spread over the list, with no language twice unless there is room."""
    if len(editions) <= count:
        return list(editions)
    firsts = list({language_of(edition): edition for edition in reversed(editions)}.values())[::-1]
    pool = (
        firsts
        if len(firsts) >= count
        else firsts + [e for e in editions if e not in firsts][: count - len(firsts)]
    )
    return [pool[place] for place in np.linspace(0, len(pool) - 1, count).astype(int)]


def example_words(space: Space, edition: str, wanted: Sequence[str] = (), count: int = 6) -> list[str]:
    """The edition's words for the English `wanted` or, failing that, common words that carry meaning."""
    table = space.word_vectors(edition)
    home = edition if language_of(edition) == "eng" else default_edition(space.editions)
    known = [word for word in wanted if (space.word_vectors(home).find(word.split()) >= 0).all()][:count]
    if 2 * len(known) > min(len(wanted), count):
        there = [known] if home == edition else space.nearest(known, home, edition, 1)
        return list(dict.fromkeys(word for words in there for word in words))
    start = min(60, len(table) // 8)  # the commonest words are grammar
    common = table.vocabulary[start : start + 4 * count].to_pylist()
    return sorted(common, key=lambda word: len(word) < 4)[:count]


def example_sentence(space: Space, edition: str) -> str:
    """A paraphrase to search for if the edition can read it, or else one of its own sentences."""
    part, paraphrase = space.corpus[edition], "a great storm came and the waves filled the boat"
    if (space.word_vectors(edition).find(paraphrase.split()) >= 0).sum() >= 9:
        return paraphrase
    return part.text[int(np.abs(part.lengths - 12).argmin())].as_py()[:300]


def completions(space: Space, start: str, edition: str, count: int = 8) -> list[str]:
    """The edition's commonest words that begin as `start` does, then those that are spelt most like it."""
    spelt, vocabulary = (
        " ".join(space.corpus[edition].tokenizer(start)),
        space.word_vectors(edition).vocabulary,
    )
    longer = vocabulary.filter(pc.starts_with(vocabulary, spelt))[:count].to_pylist() if spelt else []
    return list(dict.fromkeys(longer + space.suggest(start, edition, count)))[:count]
