"""Parallel sentences, with words highlighted."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from zlib import crc32

import pandas as pd
import streamlit as st

import coco
from coco import Corpus, explore
from ui import address, spaces
from ui.display import downloads, heading
from ui.inputs import choice
from ui.leads import text_tag
from ui.markup import Html, edition_tag, panel, show, tag, word_tag

_STYLE, _SCRIPT = (Path(__file__).with_suffix(kind).read_text(encoding="utf-8") for kind in (".css", ".js"))

PAGE = 5
_LONGEST = 1500  # characters shown of one sentence
_FORMS = 40  # listed of one word

# For each table of the evidence: its caption, the marks on its two sentences, and how to read it.
_SIDES = {
    "both": ("For", "hit", "hit", "The marked words are linked."),
    "source_only": ("Against", "hit", "other", "Your word is rendered otherwise (in orange), or not at all."),
    "target_only": ("Other uses", "other", "hit", "Your word is absent. Orange marks what this renders."),
    "unlinked": ("Unlinked", "hit", "loose", "Both words are here, but Coco found no link between them."),
}


def sentence(
    corpus: Corpus, edition: str, text: str, marks: Mapping[str, Iterable[str]], classes: str = ""
) -> Html:
    """A sentence in which each mark's words are highlighted wherever they stand."""
    return _paragraph(
        corpus, edition, text, explore.highlight(corpus, edition, text[:_LONGEST], marks), classes
    )


def marked(
    corpus: Corpus, edition: str, text: str, marks: Mapping[str, list[tuple[int, int]]], classes: str = ""
) -> Html:
    """A sentence in which each mark's spans of tokens are highlighted."""
    pieces = explore.highlight_spans(corpus, edition, text[:_LONGEST], marks)
    return _paragraph(corpus, edition, text, pieces, classes)


def _paragraph(corpus: Corpus, edition: str, text: str, pieces: list[tuple[str, str]], classes: str) -> Html:
    content = (tag("mark", mark, piece) if mark else piece for piece, mark in pieces)
    return text_tag(corpus, edition, *content, "…" if len(text) > _LONGEST else "", classes=classes)


def reference(sentence_id: str) -> Html:
    return tag("div", "reference", coco.reference(sentence_id))


def _page(rows: int, key: str, size: int) -> int:
    """The page that the address gives for the list `key`. Another list starts on its first."""
    page, _, owner = address.recall(_setting(key)).partition("-")
    ours = owner == _owner(key) and page in map(str, range(1, -(-rows // size) + 1))
    return int(page) if ours else 1


def _setting(key: str) -> str:
    return f"{key.partition('-')[0]}_page"


def _owner(key: str) -> str:
    return f"{crc32(key.encode(errors='replace')) % 2**16:x}"


def page_of(table: pd.DataFrame, key: str, size: int = PAGE) -> pd.DataFrame:
    """The rows on the page that `pager`, drawn later under the same key, stands on."""
    start = (_page(len(table), key, size) - 1) * size
    return table[start : start + size]


def pager(rows: int, key: str, size: int = PAGE) -> None:
    """Page buttons. `key` is the list's name, then a hyphen and whatever its rows depend on."""
    page = _page(rows, key, size)
    name = f"page-{key}-{page}"

    def turned() -> None:
        address.go({_setting(key): f"{st.session_state[name]}-{_owner(key)}"})

    if rows > size:
        st.pagination(-(-rows // size), default=page, key=name, max_visible_pages=5, on_change=turned)


def evidence_panel(
    word: str, source: str, translation: str, target: str, *more: Html, title: str = ""
) -> None:
    """The sentences for and against a translation, with `more` under the title.

    Both words are queries, and `title` is the translation as it is shown. "" is no counterpart.
    """
    found, corpus = spaces.ask(explore.evidence, word, source, translation, target), spaces.space().corpus
    answer = word_tag(title or translation) if translation else tag("i", "", "no counterpart")
    line = tag("span", "", word_tag(word), tag("span", "quiet", " → "), answer, " ", edition_tag(target))
    with st.container(border=True, key="evidence"):
        st.components.v2.component("evidence", css=_STYLE, js=_SCRIPT, isolate_styles=False)(
            key="evidence-script", data={}
        )
        panel(
            tag("div", "", heading(line), *more, _forms(word, source, translation, target)), "evidence-title"
        )
        sides = {
            side: f"{caption} · {len(getattr(found, side)):,}"
            for side, (caption, *_) in _SIDES.items()
            if side in ("both", "source_only") or len(getattr(found, side))
        }
        side = choice("Sentences", sides, "side", label_visibility="collapsed", width="stretch")
        _, here, there, reading = _SIDES[side]
        reading = "Nothing is linked with the marked word." if side == "both" and not translation else reading
        rows, key = getattr(found, side), f"sentences-{side}-{word}-{source}-{translation}-{target}"
        cards = [
            tag(
                "div",
                "pair",
                reference(row.id),
                marked(corpus, source, row.source, {here: row.source_spans}, "source"),
                marked(corpus, target, row.target, {there: row.target_spans}),
            )
            for row in page_of(rows, key).itertuples()
        ]
        show(
            tag(
                "div",
                "pairs",
                tag("p", "quiet small", reading if cards else "There are no such sentences."),
                *cards,
            )
        )
        pager(len(rows), key)
        downloads(lambda: _evidence_table(found._asdict()), "evidence")


def _evidence_table(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(tables, names=["found_in"]).reset_index(level=0)
    return table.drop(columns=["source_spans", "target_spans"]).assign(id=table["id"].map(coco.reference))


def _forms(word: str, source: str, translation: str, target: str) -> Html:
    """Both words' forms with their counts, folded away. A click asks about that form alone."""
    lists = []
    for query, edition in ((word, source), (translation, target))[: 1 + bool(translation)]:
        forms, into = spaces.ask(explore.form_counts, query, edition), target if edition == source else source
        chips = [
            tag(
                "button",
                "chip",
                word_tag(row.written),
                tag("small", "", f"{row.count:,}"),
                go={"word": f'"{row.form}"', "from": edition, "to": into},
            )
            for row in forms[:_FORMS].itertuples()
        ]
        rest = f"and {len(forms) - _FORMS:,} more" if len(forms) > _FORMS else ""
        lists.append(tag("div", "row", edition_tag(edition), *chips, rest))
    hint = tag(
        "p", "quiet small", "Each form, and how often the edition has it. Click one to ask about it alone."
    )
    return tag("details", "forms", tag("summary", "quiet small", "Forms"), hint, *lists)


def sampling_note(word: str, source: str, editions: int) -> None:
    """Say so if the word is too common for all its occurrences to be compared with so many editions."""
    count, most = spaces.ask(explore.form_counts, word, source)["count"].sum(), explore.sample_size(1)
    if count > (sample := explore.sample_size(editions)):
        shown = f" The sentences come from about {most:,}." if count > most else ""
        st.caption(
            f"This word occurs {count:,} times. Its figures are estimated from about {sample:,} of them,"
            f" evenly spread.{shown}"
        )
