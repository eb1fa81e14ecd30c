from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import ui
from coco import CocoError, Space, explore
from coco.explore import example_words, foreign_edition, reviews
from coco.explore import terms as term_check
from ui import tag
from ui.findings import file_button, findings, marked_text
from ui.sentences import page_of, pager

KEY_TERMS = [
    "grace",
    "faith",
    "covenant",
    "temple",
    "righteousness",
    "repent",
    "prophet",
    "mercy",
    "holy spirit",
]
BATCH = 100  # terms that are checked again after a decision about one of them
LISTED = 50
PARATEXT = {"Renderings for Paratext": "TermRenderings.xml", "Terms for Paratext": "ProjectBiblicalTerms.xml"}

ui.header(
    "Term check",
    "Whether an edition renders each key term in the same way everywhere, and spells each name alike."
    " The least consistent terms come first.",
)
space = ui.space()
columns = st.columns([2, 2, 3], vertical_alignment="bottom")
with columns[0]:
    source = ui.edition_picker(space, "Terms are in", "from")
with columns[1]:
    others = space.others(source)
    added = [name for name in space.settings.get("added", []) if name != source]
    target = ui.edition_picker(
        space, "Edition to check", "to", others, added[-1] if added else foreign_edition(others, source)
    )
with columns[2]:
    modes = {"typed": "Typed terms", "file": "A file of terms", "names": "Names"}
    mode = ui.choice("Check", modes, "list", label_visibility="collapsed", width="stretch")


def show_names() -> None:
    table = term_check.spellings_with_decisions(space, ui.ask(explore.name_spellings, source, target), target)
    ui.section(
        ui.plural(table[~table.fine].spelling.nunique(), "doubtful spelling"),
        "Each is a letter or two away from a name's usual spelling, and does not look like an inflection.",
    )
    ui.downloads(lambda: reviews.printable(table), "spellings")

    def draw(row: Any) -> ui.Html:
        spellings = (
            tag("b", "", ui.word_tag(row.spelling)),
            " for ",
            ui.word_tag(row.name),
            ", usually ",
            ui.word_tag(row.usual),
        )
        title = tag("div", "", tag("span", "reference", row.reference), " ", *spellings)
        return tag("div", "", title, marked_text(target, row.text, row.marked, "other"))

    findings(table, target, draw, lambda row: row.spelling, f"names-{source}-{target}", 10)


def given_terms() -> list[term_check.Term]:
    if mode == "file":
        label = "A list, a table, or Paratext's TermRenderings.xml and ProjectBiblicalTerms.xml"
        if not (files := ui.upload(label, "term-files", ["txt", "csv", "tsv", "xlsx", "xml"], several=True)):
            raise CocoError("Upload a file of terms.")
        return term_check.uploaded_terms(files)
    label = "Terms, on lines or between commas. To prescribe renderings, write: grace = Gnade, Gunst"
    examples = ", ".join(example_words(space, source, KEY_TERMS, 9))
    if not (typed := ui.text_box(label, "terms", examples, lines=2, max_chars=100_000)).strip():
        raise CocoError("Type or paste some terms.")
    return term_check.listed_terms(typed)


def checked(space: Space, terms: list[term_check.Term], source: str, target: str, decisions: object) -> Any:
    """The decisions are an argument only so that a new one leads to a new answer."""
    return explore.check_terms(space, terms, source, target)


def term_row(row: Any, chosen: str) -> ui.Html:
    beneath = row.note or (row.others and f"also {row.others}")
    rendering = (
        tag("b", "", ui.word_tag(row.approved or row.rendering)),
        " ",
        tag("span", "badge good", "approved") if row.approved else "",
    )
    share = row.consistency if row.sentences else 0
    used = f"{row.rendered:,} of {row.sentences:,}", ui.meter(share, "weak" if share < 0.7 else "")
    cells = (
        ui.word_tag(row.term),
        tag("div", "", *rendering, tag("div", "small quiet", beneath)),
        tag("div", "small quiet", *used),
        tag(
            "span",
            "",
            tag("span", "badge" if row.missing else "badge good", f"{row.missing:,}")
            if row.sentences
            else "",
        ),
    )
    return tag("button", "item chosen" if row.key == chosen else "item", *cells, go={"term": row.key})


def show_term(own: Any, listed: term_check.Term, missing: pd.DataFrame) -> None:
    ui.section(
        f"“{own.term}” without its rendering", own.note or f"Found as: {own.forms[:300] or 'nothing'}."
    )
    with (
        st.form(f"approve-{own.key}-{target}-{own.approved}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        typed = st.text_input(
            "Approved renderings",
            own.approved,
            placeholder="Between semicolons; * is any letters",
            max_chars=2000,
        )
        if st.form_submit_button("Save"):
            space.approve(target, own.key, typed, listed.renderings)
            st.rerun()

    def draw(row: Any) -> ui.Html:
        sides = (
            marked_text(source, row.source, row.source_marked, "hit"),
            marked_text(target, row.target, row.target_marked, "other"),
        )
        return tag("div", "", tag("div", "reference", row.reference), *sides)

    if missing.empty:
        ui.show(tag("p", "quiet", "There are no such sentences."))
    findings(missing, target, draw, lambda row: own.key, f"term-{own.key}-{target}", 5)


def show_terms(terms: list[term_check.Term]) -> None:
    batches = [terms[at : at + BATCH] for at in range(0, len(terms), BATCH)]
    results = [
        ui.ask(checked, own, source, target, term_check.decisions_on(space, own, target)) for own in batches
    ]
    summary, missing = (pd.concat(tables, ignore_index=True) for tables in zip(*results, strict=True))
    ranked = summary.sort_values("consistency", kind="stable")
    own = next(
        (row for row in ranked.itertuples() if row.key == ui.recall("term")), next(ranked.itertuples())
    )
    ui.remember({"term": own.key})  # so that it stays in view when a decision changes its rank
    left, right = st.columns(2, gap="medium")
    with left:
        head = tag(
            "div",
            "item head",
            *(tag("span", "", title) for title in ("Term", "Rendering", "Used in", "Missing")),
        )
        rows = [term_row(row, own.key) for row in page_of(ranked, "terms", LISTED).itertuples()]
        ui.panel(tag("div", "list scroll terms", head, *rows), "terms")
        pager(len(ranked), "terms", LISTED)
        with st.popover("Download", icon=":material/download:"):
            ui.downloads(summary, "terms", "Terms")
            ui.downloads(lambda: reviews.printable(missing), "missing", "Sentences")
            with st.container(horizontal=True):
                for label, name in PARATEXT.items():
                    file_button(
                        label, partial(term_check.terms_bytes, space, terms, source, target, name), name
                    )
            ui.downloads(lambda: space.lexicon(source, target), "glossary", "Whole glossary")
    with right, st.container(border=True, key="chosen-term"):
        show_term(own, terms[own.Index], missing[missing.key == own.key])


if mode == "names":
    show_names()
else:
    show_terms(given_terms())
