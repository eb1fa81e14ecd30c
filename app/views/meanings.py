from collections.abc import Hashable

import pandas as pd
import streamlit as st

import ui
from coco import CocoError
from coco.corpus.languages import language_name
from coco.explore.meanings import SAMPLE, mergers, splits
from coco.explore.names import edition_version
from ui import tag
from ui.graph import Edge, Node, graph

IN_GRAPH = 9  # rows


def picked(table: pd.DataFrame, column: str) -> pd.Series:
    """The row that was clicked, or else the first."""
    match = table[(table.edition == ui.recall("to")) & (table[column] == ui.recall("as"))]
    return (table if match.empty else match).iloc[0]


def show_splits(word: str, source: str, editions: list[str]) -> None:
    table = ui.ask(splits, word, source, editions)
    if table.empty:
        raise CocoError(f"No sentences show how these editions render “{word}”.")
    chosen, split = picked(table, "word"), table[table.split]
    shown = split if len(split) else table
    firsts = shown.groupby(shown.edition.map(language_name)).edition.transform("first")
    shown = shown[shown.edition.isin(shown.edition[shown.edition == firsts][:IN_GRAPH])]
    left, right = st.columns([11, 9], gap="medium")

    def state(row: pd.Series) -> str:
        return "chosen" if row.name == chosen.name else ""

    languages: dict[Hashable, Node] = {e: Node(language_name(e), edition_version(e)) for e in shown.edition}
    words: dict[Hashable, Node] = {
        index: Node(
            row.word, f"{row.share:.0%} of sentences", state(row), {"to": row.edition, "as": row.word}
        )
        for index, row in shown.iterrows()
    }
    edges = [Edge(None, edition, 0.1) for edition in languages]
    edges += [Edge(row.edition, index, row.share) for index, row in shown.iterrows()]
    root: dict[Hashable, Node] = {None: Node(word, language_name(source), "good")}
    bars: dict[str, list] = {}
    for row in table.itertuples():
        bars.setdefault(row.edition, []).append(
            tag(
                "button",
                "chosen" if row.Index == chosen.name else "",
                ui.word_tag(row.word),
                go={"to": row.edition, "as": row.word},
                style=f"width:{row.share:.1%}",
                title=f"{', '.join(row.forms)}: {ui.plural(row.sentences, 'sentence')}",
            )
        )
    rows = [tag("div", "item", ui.edition_tag(e), tag("div", "shares", *bar)) for e, bar in bars.items()]
    with left:
        ui.section(f"{split.edition.nunique()} of {ui.plural(len(editions), 'edition')} split “{word}”")
        ui.panel(graph({"Your word": root, "Splits most in": languages, "Into": words}, edges), "graph")
        ui.section(
            "Every edition",
            "Widths are shares of the sentences. Forms that are spelt alike count as one word.",
        )
        ui.panel(tag("div", "list scroll", *rows, style="--columns: 9rem 1fr"), "list")
        ui.downloads(table, "splits")
    with right:
        ui.evidence_panel([word], source, chosen.forms, chosen.edition, forms(chosen.forms))


def show_mergers(word: str, source: str, editions: list[str]) -> None:
    table = ui.ask(mergers, word, source, editions)
    if table.empty:
        ui.notice(f"None of these editions regularly uses its word for “{word}” for another word as well.")
        return
    chosen = picked(table, "meaning")
    shown = table.loc[
        table.groupby("meaning").cumcount().floordiv(3).sort_values(kind="stable").index[:IN_GRAPH]
    ]
    shown = shown.sort_index()
    counts = table.meaning.value_counts()
    left, right = st.columns([11, 9], gap="medium")

    words: dict[Hashable, Node] = {}
    meanings: dict[Hashable, Node] = {}
    edges = []
    for row in shown.itertuples():
        go = {"to": row.edition, "as": row.meaning}
        state = "chosen" if row.edition == chosen.edition else ""
        words.setdefault(("word", row.edition), Node(row.word, ui.edition_label(row.edition), state, go))
        state = "chosen" if row.meaning == chosen.meaning else "bad"
        meanings.setdefault(
            row.meaning, Node(row.meaning, ui.plural(counts[row.meaning], "edition"), state, go)
        )
        edges.append(Edge(("word", row.edition), row.meaning, row.share, "bad"))
    edges += [Edge(None, name, 0.15) for name in words]
    root: dict[Hashable, Node] = {None: Node(word, language_name(source), "good")}
    offers: dict[str, list] = {}
    for row in table.itertuples():
        content = ui.word_tag(row.word), tag("small", "", language_name(row.edition))
        state = "chip chosen" if row.Index == chosen.name else "chip"
        offers.setdefault(row.meaning, []).append(
            tag("button", state, *content, go={"to": row.edition, "as": row.meaning}, title=row.edition)
        )
    rows = [
        tag("div", "item", tag("b", "", ui.word_tag(m)), tag("div", "row", *row)) for m, row in offers.items()
    ]
    with left:
        ui.section(
            f"{table.edition.nunique()} of {ui.plural(len(editions), 'edition')} merge “{word}” with another"
        )
        ui.panel(
            graph({"Your word": root, "Is rendered by": words, "Which also means": meanings}, edges), "graph"
        )
        ui.section("Every merger", "The other meaning, and the words that carry both.")
        ui.panel(tag("div", "list scroll", *rows, style="--columns: 7rem 1fr"), "list")
        ui.downloads(table, "mergers")
    with right:
        ui.evidence_panel(chosen.meaning_forms, source, chosen.forms, chosen.edition, forms(chosen.forms))


def forms(words: list[str]) -> ui.Html:
    return tag("div", "row small quiet", "Forms:", *map(ui.word_tag, words[:10]), "…" if words[10:] else "")


ui.header(
    "Splits and mergers",
    "A language splits a word when it needs several for it, and merges it when one word also covers another"
    " meaning. Thicker lines stand for more sentences; click a word to read them.",
)
space = ui.space()
columns = st.columns([3, 3, 3, 2.4], vertical_alignment="bottom")
with columns[3]:
    kind = ui.choice("Show", {"splits": "Splits", "mergers": "Mergers"}, "show", width="stretch")
word, source = ui.word_query(space, ["know", "love", "wife", "heaven", "tongue", "earth", "life"], columns)
with columns[2]:
    editions = ui.editions_picker(space, "Compared with", skip=source)
word = space.query(word, source).basis
(show_splits if kind == "splits" else show_mergers)(word, source, editions)
if len(space.corpus[source].rows_with(word)) > SAMPLE:
    st.caption(f"So common a word is judged on {SAMPLE} of its sentences, spread through the corpus.")
