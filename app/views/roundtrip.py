import re
from collections.abc import Hashable
from functools import cache, partial

import pandas as pd
import streamlit as st

import ui
from coco import CocoError, Space, evaluate, explore, language_name
from ui import tag
from ui.graph import Edge, Node, graph

IN_GRAPH = 12  # words on the way out
LONGEST_LIST = 1000  # words
AT_ONCE = 50  # a longer list goes round in the background
MEASURES = {
    "S1": "Strict: the nearest word there has the same word as its nearest at home.",
    "R1": "Relaxed: the same trip, but any form of the word will do, such as “waters” for “water”.",
    "S4": "The word is among the ends of 4 paths: 2 nearest words out, and 2 back from each.",
    "S16": "The word is among the ends of 16 paths: 2 nearest words out, and 8 back from each.",
}


def trips(space: Space, word: str, source: str, editions: list[str], k_i: int, k_t: int) -> tuple:
    paths = space.roundtrip(word, source, editions, k_i, k_t)
    spelling = cache(partial(explore.as_written, space))
    tables = paths, explore.explain_roundtrip(space, word, source, paths)
    return tuple(
        table.assign(
            via_written=list(map(spelling, table.via, table.edition)),
            back_written=[spelling(back, source) for back in table.back],
        )
        for table in tables
    )


def draw(paths: pd.DataFrame, word: str, source: str, chosen: str) -> ui.Html:
    vias: dict[Hashable, Node] = {}
    backs: dict[Hashable, Node] = {}
    edges = []
    home = paths.groupby(["edition", "via"]).success.any()
    for row in paths.itertuples():
        stop = row.edition, row.via
        if stop not in vias:
            caption = f"{language_name(row.edition)} · {row.via_score:.2f}"
            vias[stop] = Node(
                row.via_written, caption, "chosen" * (row.edition == chosen), {"to": row.edition}
            )
            edges.append(Edge(None, stop, 0.2, "" if home[stop] else "bad"))
        if row.success or row.back in backs or len(backs) < IN_GRAPH:
            backs.setdefault(
                row.back,
                Node(row.back_written, "home" if row.success else "", "good" if row.success else "bad"),
            )
            edges.append(Edge(stop, row.back, 0.2 / row.back_rank, "" if row.success else "bad"))
    start: dict[Hashable, Node] = {None: Node(word, language_name(source), "good")}
    return graph({"Start": start, "Nearest there": vias, "And back": backs}, edges)


def one_word(space: Space) -> None:
    columns = st.columns([3, 3, 3, 1.7, 1.7])
    word, source = ui.word_query(space, ["wife", "water", "earth", "fire", "know", "tongue"], columns)
    with columns[2]:
        editions = ui.editions_picker(space, "Through", skip=source)
    with columns[3]:
        k_i = ui.number(
            "Out (k_I)", "k_i", 1, 8, 1, help="How many nearest words are followed in each edition."
        )
    with columns[4]:
        k_t = ui.number(
            "Back (k_T)", "k_t", 1, 16, 1, help="How many nearest words are accepted on the way back."
        )
    paths, verdicts = ui.ask(trips, word, source, editions, k_i, k_t)
    if verdicts.empty:
        raise CocoError("These editions have no words in the space.")
    verdicts = verdicts.sort_values("success", kind="stable")
    figures = {f"of {ui.plural(len(verdicts), 'trip')} came home": f"{verdicts.success.mean():.0%}"}
    if ui.recall("in") and len(editions) < len(space.editions) - 1 <= ui.ALL_UP_TO:
        everywhere = ui.ask(Space.roundtrip, word, source, None, k_i, k_t).groupby("edition").success.any()
        figures[f"came home through all {len(everywhere):,} editions"] = f"{everywhere.mean():.0%}"
    counts = verdicts.reason[~verdicts.success].value_counts()
    ui.tiles(
        figures | {f"failed: {explore.REASONS[reason].lower()}": count for reason, count in counts.items()}
    )

    match = verdicts[verdicts.edition == ui.recall("to")]
    chosen = (verdicts if match.empty else match).iloc[0]
    # Each reason comes up once before any comes up twice, so that the drawing shows them all.
    rounds = verdicts.groupby("reason").cumcount() + 1000 * verdicts.duplicated(["via", "back"])
    shown = verdicts.edition[rounds.sort_values(kind="stable").index][
        : max(IN_GRAPH * 2 // 3 // k_i, 1)
    ].tolist()
    shown = shown if chosen.edition in shown else [*shown[:-1], chosen.edition]
    left, right = st.columns([11, 9], gap="medium")
    with left:
        drawn = paths[paths.edition.isin(shown)]
        first_back = drawn.groupby("edition").back.transform("first")
        drawn = drawn.loc[first_back.sort_values(kind="stable").index]
        ui.panel(tag("div", "wide reveals", draw(drawn, word, source, chosen.edition)), "graph")
        rows = [
            tag(
                "button",
                "item chosen" if row.edition == chosen.edition else "item",
                ui.edition_tag(row.edition),
                tag(
                    "span",
                    "",
                    ui.word_tag(row.via_written),
                    tag("span", "quiet", " → "),
                    ui.word_tag(row.back_written),
                ),
                tag("span", "badge good" if row.success else "badge", explore.REASONS[row.reason]),
                go={"to": row.edition},
            )
            for row in verdicts.itertuples()
        ]
        ui.section("Every edition", "Click one to see why its trip ended as it did.")
        ui.panel(tag("div", "list scroll trips reveals", *rows), "list")
        ui.downloads(paths, "hops", "Hops")
        ui.downloads(verdicts, "reasons", "Reasons")
    with right:
        ui.notice(
            f"{explore.REASONS[chosen.reason]}. {chosen.why}", "success" if chosen.success else "warning"
        )
        hop = (
            "out"
            if chosen.success
            else ui.choice(
                "Hop", {"out": "The way out", "back": "The way back"}, "hop", label_visibility="collapsed"
            )
        )
        ui.evidence_panel(
            word if hop == "out" else chosen.back,
            source,
            chosen.via,
            chosen.edition,
            title=chosen.via_written,
        )


def word_list(space: Space) -> None:
    columns = st.columns([2, 1])
    with columns[0]:
        text = ui.text_box(
            "Words",
            "words",
            lines=3,
            placeholder="One word a line, or with commas between. Leave it empty for a standard list.",
        )
    words = [word for word in map(str.strip, re.split(r"[\n\t,;،，、]", text)) if word]
    words = words[0].split() if len(words) == 1 else words
    if len(words) > LONGEST_LIST:
        raise CocoError(f"A list may have {LONGEST_LIST:,} words here, and this has {len(words):,}.")
    with columns[1]:
        source = ui.edition_picker(space, "Language", "from")
        editions = ui.editions_picker(space, "Through", skip=source)
    if 0 < len(words) <= AT_ONCE:
        detail = ui.ask(evaluate.roundtrip_detail, words, source, editions)
    else:
        asked = {"queries": words or "test", "source": source, "editions": sorted(editions)}
        detail = ui.computed(ui.current(), "Sending the word list round", evaluate.roundtrip_detail, **asked)
    if detail is None:
        return
    if unknown := detail["query"][~detail.known].unique().tolist():
        listed = ", ".join(f"“{word}”" for word in unknown)
        ui.notice(
            f"{ui.edition_label(source)} does not have {listed}. An unknown word fails every trip.", "warning"
        )
    if not detail.known.any():
        return
    scores = evaluate.roundtrip_scores(detail).dropna(subset="mean")
    ui.tiles(
        {
            f"{row.measure}. {MEASURES[row.measure]} Median {row.median:.0f}": f"{row.mean:.1f}"
            for row in scores.itertuples()
        }
    )
    ui.section(
        "Which word fails where",
        f"Each score above is the percentage of trips that came home, averaged over"
        f" {ui.plural(scores.queries.iloc[0], 'word')}. Orange marks the trips that did not.",
    )
    measure = ui.choice("Measure", scores.measure.tolist(), "measure", label_visibility="collapsed")
    ui.chart(
        explore.heat_map_figure(detail[detail.known].pivot(index="query", columns="edition", values=measure)),
        "heat",
    )
    ui.downloads(scores, "scores", "Scores")
    ui.downloads(detail, "trips", "Every trip")


ui.header(
    "Round trip",
    "A word goes to its nearest word in another language, and back. If it comes home, the space links the two"
    " well; orange paths went astray.",
)
space = ui.space()
mode = ui.choice(
    "Send",
    {"word": "One word", "list": "A word list"},
    "send",
    label_visibility="collapsed",
)
(one_word if mode == "word" else word_list)(space)
