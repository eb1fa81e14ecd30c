"""Translations and aligned sentences as HTML, for the dashboard and for Jupyter."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from coco.corpus.corpus import Corpus
from coco.corpus.languages import language_name
from coco.explore.interlinears import interlinear
from coco.explore.names import edition_label, edition_version
from coco.plumbing.markup import Html, meter, plural, tag, word_tag
from coco.space.space import Space
from coco.space.trained import Editions

_TOKENS = 400  # shown of one sentence


def show_translations(space: Space, word: str, source: str, target: Editions = None) -> Html:
    """A card for each edition with its best translation of `word`. Jupyter displays it.

    >>> "Wasser" in explore.show_translations(space, "water", "eng")
    True
    """
    return tag("div", "cards", *map(translation_card, space.translate(word, source, target, 1).itertuples()))


def show_sentence(space: Space, sentence: str, editions: Iterable[str] | None = None) -> Html:
    """A sentence in `editions`, and each word of the first above its partners. Jupyter displays it.

    >>> "pleura" in explore.show_sentence(space, "JHN 11:35", ["eng", "fra"])
    True
    """
    names = space.editions if editions is None else space.others(space.editions[0], editions)
    return tag("div", "aligned", *aligned_parts(space.corpus, interlinear(space, sentence, names), names))


def edition_tag(edition: str) -> Html:
    """An edition's language, with its version in small print."""
    version = tag("small", "", edition_version(edition))
    return tag("span", "edition", language_name(edition), " ", version, title=edition)


def translation_card(row: Any, chosen: bool = False) -> Html:
    """A row of `translate`."""
    if row.word:
        answer = word_tag(row.word, "big long" if len(row.word) > 11 else "big")
        sureness = f"{row.confidence:.0%}{' weak' * row.weak}"
        support = "not linked" if row.note else plural(row.shared, "sentence")
        footer = tag("span", "between small quiet", tag("span", "", sureness), tag("span", "", support))
        content = [answer, meter(row.confidence, "weak" * row.weak), footer]
    else:
        content = [tag("span", "big long quiet none", row.note)]
    return tag(
        "button",
        "card reveals chosen" if chosen else "card reveals",
        edition_tag(row.edition),
        *content,
        go={"to": row.edition, "as": ""},
        title=", ".join(row.forms[:12]),
    )


def aligned_parts(corpus: Corpus, words: pd.DataFrame, editions: list[str]) -> list[Html]:
    """For the `words` of `interlinear`: the sentence in each edition, and last all of them word by word."""
    return [
        *(_as_written(corpus, words, name, editions) for name in editions),
        _word_by_word(corpus, words, editions),
    ]


def _word(words: pd.DataFrame, number: int, editions: list[str]) -> Html:
    """A word that, in the dashboard, lights its partners and opens its translations."""
    own = words.loc[number]
    into = next((name for name in editions if name != own.edition), own.edition)
    data: dict = {"data-number": number, "data-partners": " ".join(map(str, own.partners))}
    go = {"page": "translate", "word": own.token, "from": own.edition, "to": into}
    return tag("button", "word" if own.partners else "word alone", own.word, go=go, **data)


def _as_written(corpus: Corpus, words: pd.DataFrame, edition: str, editions: list[str]) -> Html:
    own = words[words.edition == edition]
    parts = [
        part
        for number, row in own[:_TOKENS].iterrows()
        for part in (row.before, _word(words, number, editions), row.after)
    ]
    rest = f" … and {len(own) - _TOKENS:,} more words" if len(own) > _TOKENS else ""
    text = tag("p", "", *parts, rest, dir=corpus[edition].direction)
    name = tag("span", f"key tone-{editions.index(edition) % 6}", edition_tag(edition))
    return tag("div", "item", name, text if parts else tag("p", "quiet", "This edition lacks the sentence."))


def _word_by_word(corpus: Corpus, words: pd.DataFrame, editions: list[str]) -> Html:
    """The first edition's words, each above its partners in the others."""
    columns = []
    for number, row in words[words.edition == editions[0]][:_TOKENS].iterrows():
        cells = []
        for tone, edition in enumerate(editions):
            shown = [n for n in sorted([number, *row.partners]) if words.edition[n] == edition]
            content = [part for n in shown for part in (_word(words, n, editions), " ")]
            direction, name = corpus[edition].direction, edition_label(edition)
            cells.append(tag("div", f"tone-{tone % 6}", *content or "·", dir=direction, title=name))
        columns.append(tag("div", "column", *cells))
    return tag("div", "interlinear", *columns, dir=corpus[editions[0]].direction)
