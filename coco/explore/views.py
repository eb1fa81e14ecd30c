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
    rows = list(words.itertuples())
    buttons = [_word(row, editions) for row in rows]
    return [
        *(_as_written(corpus, rows, buttons, name, editions) for name in editions),
        _word_by_word(corpus, rows, buttons, editions),
    ]


def _word(row: Any, editions: list[str]) -> Html:
    """A word that, in the dashboard, lights its partners and opens its translations."""
    into = next((name for name in editions if name != row.edition), row.edition)
    data: dict = {"data-number": row.Index, "data-partners": " ".join(map(str, row.partners))}
    go = {"page": "translate", "word": row.token, "from": row.edition, "to": into}
    return tag("button", "word" if row.partners else "word alone", row.word, go=go, **data)


def _as_written(
    corpus: Corpus, rows: list[Any], buttons: list[Html], edition: str, editions: list[str]
) -> Html:
    own = [row for row in rows if row.edition == edition]
    parts = [part for row in own[:_TOKENS] for part in (row.before, buttons[row.Index], row.after)]
    rest = f" … and {len(own) - _TOKENS:,} more words" if len(own) > _TOKENS else ""
    text = tag("p", "", *parts, rest, dir=corpus[edition].direction)
    name = tag("span", f"key tone-{editions.index(edition) % 6}", edition_tag(edition))
    return tag("div", "item", name, text if parts else tag("p", "quiet", "This edition lacks the sentence."))


def _word_by_word(corpus: Corpus, rows: list[Any], buttons: list[Html], editions: list[str]) -> Html:
    """The first edition's words, each above its partners in the others."""
    columns = []
    for row in [row for row in rows if row.edition == editions[0]][:_TOKENS]:
        cells = []
        for tone, edition in enumerate(editions):
            shown = [n for n in sorted([row.Index, *row.partners]) if rows[n].edition == edition]
            content = [part for n in shown for part in (buttons[n], " ")]
            direction, name = corpus[edition].direction, edition_label(edition)
            cells.append(tag("div", f"tone-{tone % 6}", *content or "·", dir=direction, title=name))
        columns.append(tag("div", "column", *cells))
    return tag("div", "interlinear", *columns, dir=corpus[editions[0]].direction)
