import streamlit as st

import ui
from coco import CocoError
from coco.explore.examples import example_words, foreign_edition
from coco.explore.terms import check_terms, parse_terms
from ui import tag
from ui.sentences import pairs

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

ui.header(
    "Term check",
    "For each key term: the edition's usual rendering, and how often it is used. The least consistent terms"
    " come first; click one to read the sentences where its rendering is missing.",
)
space = ui.space()
columns = st.columns([2, 1], gap="medium")
with columns[1]:
    source = ui.edition_picker(space, "Terms are in", "from")
    others = space.others(source)
    target = ui.edition_picker(space, "Edition to check", "check", others, foreign_edition(others, source))
with columns[0]:
    listed = ui.text_box(
        "Key terms, on lines or between commas. To prescribe a rendering, write a line like: grace = Gnade",
        "terms",
        ", ".join(example_words(space, source, KEY_TERMS, 9)),
        lines=3,
        max_chars=100_000,
    )
terms = parse_terms(listed)
if not terms:
    raise CocoError("Type or paste some terms.")

with ui.progress():
    summary, missing = ui.ask(check_terms, terms, source, target)
summary = summary.sort_values("consistency", kind="stable")
term = ui.recall("term") if ui.recall("term") in terms else summary.term.iloc[0]
left, right = st.columns([11, 9], gap="medium")
with left:
    rows = [
        tag(
            "div",
            "item head",
            *(tag("span", "", t) for t in ("Term", "Usual rendering", "Used in", "Missing")),
        )
    ]
    for row in summary.itertuples():
        rendering = tag(
            "div",
            "",
            tag("b", "", ui.word_tag(row.rendering)),
            tag("div", "small quiet", row.note or (row.others and f"also {row.others}")),
        )
        share = row.consistency if row.sentences else 0
        used = tag(
            "div",
            "small quiet",
            f"{row.rendered:,} of {row.sentences:,}",
            ui.meter(share, "weak" if share < 0.7 else ""),
        )
        count = tag(
            "span",
            "",
            tag("span", "badge" if row.missing else "badge good", f"{row.missing:,}")
            if row.sentences
            else "",
        )
        state = "item chosen" if row.term == term else "item"
        rows.append(
            tag("button", state, ui.word_tag(row.term), rendering, used, count, go={"term": row.term})
        )
    ui.panel(tag("div", "list scroll", *rows, style="--columns: minmax(6.5rem, 1fr) 2fr 5rem 3rem"), "terms")
    ui.downloads(summary, "terms", "Terms")
    ui.downloads(missing, "missing", "Sentences to review")
    ui.downloads(lambda: space.lexicon(source, target), "glossary", "Whole glossary")
with right, st.container(border=True):
    own = summary[summary.term == term].iloc[0]
    ui.section(
        f"“{term}” without its usual rendering",
        own.note or f"Looked for: {own.forms or 'no rendering was found'}. Orange marks what replaces it.",
    )
    spelt = " ".join(space.corpus[source].tokenizer(term))
    pairs(missing[missing.term == term], source, [spelt], target, own.forms.split(", "), "missing")
