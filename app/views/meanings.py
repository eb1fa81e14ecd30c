from collections.abc import Hashable
from itertools import groupby
from operator import attrgetter
from typing import Any

import pandas as pd
import streamlit as st

import ui
from coco import CocoError, explore, language_name
from ui import tag
from ui.graph import Edge, Node, graph
from ui.sentences import sampling_note

IN_GRAPH = 9  # rows


def picked(table: pd.DataFrame, column: str) -> pd.Series:
    """The row that was clicked, or else the chosen edition's first, or else the very first."""
    edition = table[table.edition == ui.recall("to")]
    return next(
        rows for rows in (edition[edition[column] == ui.recall("as")], edition, table) if len(rows)
    ).iloc[0]


def drawing(columns: dict[str, dict[Hashable, Node]], edges: list[Edge]) -> None:
    """A graph, which a phone leaves out: the list under it holds the same."""
    ui.panel(tag("div", "wide reveals", graph(columns, edges)), "graph")


def show_splits(word: str, source: str, editions: list[str]) -> None:
    table = ui.ask(explore.splits, word, source, editions)
    if table.empty:
        raise CocoError(f"None of these editions has a counterpart for “{word}”.")
    chosen, split = picked(table, "word"), table[table.split]
    shown = split if len(split) else table
    firsts = shown.groupby(shown.edition.map(language_name)).edition.transform("first")
    shown = shown[shown.edition.isin(shown.edition[shown.edition == firsts][:IN_GRAPH])]
    left, right = st.columns([11, 9], gap="medium")

    def state(row: Any) -> str:
        return "chosen" if row.Index == chosen.name else ""

    def go(row: Any) -> dict[str, str]:
        return {"to": row.edition, "as": row.word}

    def item(edition: str, own: list[Any]) -> ui.Html:
        bar = (tag("i", "", style=f"width:{row.share:.1%}") for row in own)
        chips = (
            tag(
                "button",
                f"chip {state(row)}",
                ui.word_tag(row.word),
                tag("small", "", f"{row.share:.0%}"),
                go=go(row),
                title=f"{', '.join(row.forms[:12])}: {ui.plural(row.sentences, 'sentence')}",
            )
            for row in own
        )
        shares = tag("div", "split", tag("div", "row", *chips), tag("div", "bar", *bar))
        return tag("div", "item", ui.edition_tag(edition), shares)

    languages: dict[Hashable, Node] = {
        e: Node(language_name(e), explore.edition_version(e)) for e in shown.edition
    }
    words: dict[Hashable, Node] = {
        row.Index: Node(row.word, f"{row.share:.0%} of its uses", state(row), go(row))
        for row in shown.itertuples()
    }
    edges = [Edge(None, edition, 0.1) for edition in languages]
    edges += [Edge(row.edition, row.Index, row.share) for row in shown.itertuples()]
    root: dict[Hashable, Node] = {None: Node(word, language_name(source), "good")}
    rows = {
        edition: item(edition, list(own))
        for edition, own in groupby(table.itertuples(), attrgetter("edition"))
    }
    with left:
        ui.section(f"{split.edition.nunique()} of {ui.plural(len(editions), 'edition')} split “{word}”")
        drawing({"Your word": root, "Splits most in": languages, "Into": words}, edges)
        ui.show(
            tag(
                "p",
                "quiet small",
                "Every edition, with shares of your word's uses. A word's forms count as one.",
            )
        )
        ui.panel(tag("div", "list scroll reveals", *rows.values(), style="--columns: 7rem 1fr"), "list")
        if lacking := [ui.edition_label(edition) for edition in editions if edition not in rows]:
            ui.show(tag("p", "quiet small", f"No counterpart found in {', '.join(lacking)}."))
        ui.downloads(table, "splits")
    with right:
        ui.evidence_panel(word, source, chosen.forms[0], chosen.edition, title=chosen.word)


def show_mergers(word: str, source: str, editions: list[str]) -> None:
    table = ui.ask(explore.mergers, word, source, editions)
    if table.empty:
        ui.notice(f"None of these editions regularly uses its word for “{word}” for another word as well.")
        return
    table = table.assign(pair=table.meaning + " → " + table.word)
    chosen = picked(table, "pair")
    turns = table.groupby("meaning").cumcount().floordiv(3).sort_values(kind="stable")
    shown, counts = table.loc[turns.index[:IN_GRAPH]].sort_index(), table.groupby("meaning").edition.nunique()
    left, right = st.columns([11, 9], gap="medium")

    def go(row: Any) -> dict[str, str]:
        return {"to": row.edition, "as": row.pair}

    words: dict[Hashable, Node] = {}
    meanings: dict[Hashable, Node] = {}
    edges = []
    for row in shown.itertuples():
        stop = row.edition, row.word
        state = "chosen" if stop == (chosen.edition, chosen.word) else ""
        words.setdefault(stop, Node(row.word, ui.edition_label(row.edition), state, go(row)))
        state = "chosen" if row.meaning == chosen.meaning else "bad"
        meanings.setdefault(
            row.meaning, Node(row.meaning, ui.plural(counts[row.meaning], "edition"), state, go(row))
        )
        edges.append(Edge(stop, row.meaning, row.share, "bad"))
    edges += [Edge(None, name, 0.15) for name in words]
    root: dict[Hashable, Node] = {None: Node(word, language_name(source), "good")}
    offers: dict[str, list] = {}
    for row in table.itertuples():
        content = ui.word_tag(row.word), tag("small", "", language_name(row.edition))
        state = "chip chosen" if row.Index == chosen.name else "chip"
        offers.setdefault(row.meaning, []).append(
            tag("button", state, *content, go=go(row), title=row.edition)
        )
    rows = [
        tag("div", "item", tag("b", "", ui.word_tag(m)), tag("div", "row", *row)) for m, row in offers.items()
    ]
    with left:
        ui.section(
            f"{table.edition.nunique()} of {ui.plural(len(editions), 'edition')} merge “{word}” with another"
        )
        drawing({"Your word": root, "Is rendered by": words, "Which also means": meanings}, edges)
        ui.show(tag("p", "quiet small", "Every other meaning, with the words that carry both."))
        ui.panel(tag("div", "list scroll reveals", *rows, style="--columns: 7rem 1fr"), "list")
        ui.downloads(table.drop(columns="pair"), "mergers")
    with right:
        ui.evidence_panel(chosen.meaning, source, chosen.forms[0], chosen.edition, title=chosen.word)


ui.header(
    "Splits and mergers",
    "A language splits a word when it needs several for it, and merges it when one word also covers another"
    " meaning. Click a word to read its sentences.",
)
space = ui.space()
columns = st.columns([3, 3, 3, 2.4], vertical_alignment="bottom")
with columns[3]:
    kind = ui.choice("Show", {"splits": "Splits", "mergers": "Mergers"}, "show", width="stretch")
word, source = ui.word_query(
    space, ["know", "love", "time", "wife", "heaven", "tongue", "earth", "life"], columns
)
with columns[2]:
    editions = ui.editions_picker(space, "Compared with", skip=source)
(show_splits if kind == "splits" else show_mergers)(word, source, editions)
sampling_note(word, source, len(editions))
