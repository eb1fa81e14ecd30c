"""Parallel sentences, with words highlighted."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
import streamlit as st

from coco import Corpus
from coco.corpus import verses
from coco.explore.concordance import evidence, highlight
from ui import spaces
from ui.display import downloads, heading
from ui.inputs import choice
from ui.markup import Html, edition_tag, panel, show, tag, word_tag

PAGE = 5
_LONGEST = 1500  # characters shown of one sentence


def sentence(
    corpus: Corpus, edition: str, text: str, marks: Mapping[str, Iterable[str]], classes: str = ""
) -> Html:
    pieces = highlight(corpus, edition, text[:_LONGEST], marks)
    marked = (tag("mark", mark, piece) if mark else piece for piece, mark in pieces)
    return tag("p", classes, *marked, "…" if len(text) > _LONGEST else "", dir="auto")


def reference(sentence_id: str) -> Html:
    return tag("div", "reference", verses.reference(sentence_id))


def page_of(table: pd.DataFrame, key: str, size: int = PAGE) -> pd.DataFrame:
    """The rows on the page that `pager`, drawn later under the same key, stands on."""
    start = (st.session_state.get(f"page-{key}", 1) - 1) * size
    return table[start : start + size] if start < len(table) else table[:size]


def pager(rows: int, key: str, size: int = PAGE) -> None:
    if rows > size:
        st.pagination(-(-rows // size), key=f"page-{key}", max_visible_pages=5)


def pairs(
    rows: pd.DataFrame, source: str, words: Sequence[str], target: str, translations: Sequence[str], key: str
) -> None:
    """A table of id, source, target and instead, a page at a time."""
    corpus = spaces.space().corpus
    key = f"{key}-{words[0]}-{translations[0]}-{target}-{len(rows)}"
    cards = []
    for row in page_of(rows, key).itertuples():
        here = sentence(corpus, source, row.source, {"hit": words, "other": [row.instead]}, "source")
        there = sentence(corpus, target, row.target, {"hit": translations, "other": [row.instead]})
        cards.append(tag("div", "pair", reference(row.id), here, there))
    show(tag("div", "pairs", *cards) if cards else tag("p", "quiet", "There are no such sentences."))
    pager(len(rows), key)


def evidence_panel(
    words: Sequence[str], source: str, translations: Sequence[str], target: str, *more: Html
) -> None:
    """The sentences for and against a translation, with `more` under the title."""
    found = spaces.ask(evidence, list(words), source, list(translations), target)
    with st.container(border=True, key="evidence"):
        title = tag(
            "span",
            "",
            word_tag(words[0]),
            tag("span", "quiet", " → "),
            word_tag(translations[0]),
            " ",
            edition_tag(target),
        )
        panel(tag("div", "", heading(title), *more), "evidence-title")
        sides = {
            "both": f"For · {len(found.both):,}",
            "source_only": f"Against · {len(found.source_only):,}",
            "target_only": f"Other uses · {len(found.target_only):,}",
        }
        side = choice("Sentences", sides, "side", label_visibility="collapsed", width="stretch", wrap=False)
        meaning = {
            "both": "Both words are in these sentences.",
            "source_only": "Your word is here without this translation. Orange marks what replaces it.",
            "target_only": "The translation is here without your word. Orange marks what it stands for.",
        }
        show(tag("div", "quiet small", meaning[side]))
        pairs(getattr(found, side), source, words, target, translations, side)
        downloads(lambda: pd.concat(found._asdict(), names=["found_in"]).reset_index(level=0), "evidence")
