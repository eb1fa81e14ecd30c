import shutil
from collections.abc import Hashable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

import coco
import ui
from backend.atlas import DATASET, train_hundred
from coco import CocoError, explore
from ui import tag
from ui.graph import Edge, Node, graph
from ui.sentences import page_of, pager
from ui.spaces import all_spaces
from ui.world import world

VIEWS = {"pair": "Two meanings", "neighbours": "Neighbours", "splits": "Splits", "all": "All pairs"}
KINDS = ["two meanings", "synonyms", "occasional", "derivation", "side by side"]
SHARING = ["moon", "tongue", "woman", "spirit", "tree", "hear", "earth"]
SPLIT = ["we", "you", "know", "brother", "love", "time"]
NEIGHBOURS = 8
DIVIDING = 15  # languages whose two words stand above the map
MANY = 50  # languages, from which there is no need to offer more


def named_languages() -> dict[str, str]:
    """List the editions that have no place, each with a box for its language."""
    unplaced, named = [e for e in space.editions if explore.place_of(e).family == "Unplaced"], {}
    if not unplaced:
        return {}
    with st.expander(f"{ui.plural(len(unplaced), 'edition')} whose name gives no known language"):
        st.caption("Until you name its language, such an edition has no dot and counts in no family.")
        for edition in unplaced[:MANY]:
            ui.show(ui.word_tag(edition))
            hint = "ISO 639-3 code, Glottocode or English name"
            typed = ui.text_box(
                "Its language", f"is-{edition}", placeholder=hint, label_visibility="collapsed"
            )
            if explore.place_of(typed).family != "Unplaced":
                named[edition] = typed
            elif typed.strip():
                ui.notice(f"Glottolog has no language “{typed}”.", "warning")
    return named


def network() -> pd.DataFrame | None:
    title = "Comparing every pair of words"
    return ui.computed(ui.current(), title, explore.colexifications, source=source, languages=languages)


def neighbours(word: str) -> pd.DataFrame:
    own = ui.ask(explore.colexifications, source, languages, word)
    return regular(own)[:NEIGHBOURS]


def regular(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs of meanings for which some language has one word, the most widespread first."""
    pairs = pairs[pairs.kind.isin(KINDS[:2])]
    return pairs.sort_values("families", ascending=False, kind="stable")


def headline(table: pd.DataFrame, state: str, verb: str) -> None:
    known, own = table[table.state != "too little evidence"], table[table.state == state]
    families = [len(set(rows.family) - {"Unplaced"}) for rows in (own, known)]
    rest = (
        f" There is too little evidence for {len(table) - len(known):,} more."
        if len(known) < len(table)
        else ""
    )
    ui.section(
        f"{len(own):,} of {ui.plural(len(known), 'language')} {verb}",
        f"They are in {families[0]:,} of {ui.plural(families[1], 'family', 'families')}.{rest}",
    )


def show_pair(word: str) -> None:
    ui.reset_with((word, source), "with")
    offered = list(neighbours(word).second) if network() is not None else []
    with columns[2]:
        other = ui.text_box(
            "Second meaning", "with", offered[0] if offered else "", autocomplete="off"
        ).strip()
    if offered:
        chips = [
            tag("button", f"chip {'chosen' * (w == other)}", ui.word_tag(w), go={"with": w}) for w in offered
        ]
        ui.panel(tag("div", "row", tag("span", "quiet", "Shares a word with"), *chips), "partners")
    if not other:
        ui.notice("Type a second word or phrase, to see which languages have one word for both.")
        return
    table = ui.ask(explore.one_word, word, other, source, languages)
    headline(table, "one word", f"have one word for “{word}” and “{other}”")
    world(table, source, (word, other), "one word", (word, other, *languages.items()))


def show_neighbours(word: str) -> None:
    if (pairs := network()) is None:
        return
    near = neighbours(word)
    if near.empty:
        raise CocoError(f"No language here regularly uses its word for “{word}” for another meaning.")
    nodes: dict[Hashable, Node] = {}
    beyond: dict[Hashable, Node] = {}
    edges, strongest = [], max(near.families.max(), 1)
    for row in near.itertuples():
        caption = f"{ui.plural(row.languages, 'language')}, {ui.plural(row.families, 'family', 'families')}"
        alike = row.kind == "synonyms"
        nodes[row.second] = Node(
            row.second, "synonym: " * alike + caption, "", {"show": "pair", "with": row.second}
        )
        edges.append(Edge(None, row.second, row.families / strongest, "bad" * alike))
    onward = pd.concat([pairs, pairs.rename(columns={"first": "second", "second": "first"})])
    onward = onward[onward["first"].isin(near.second) & ~onward.second.isin([*near.second, *near["first"]])]
    onward = regular(onward).groupby("first").head(2)
    onward = onward[onward.second.isin(onward.second.unique()[:NEIGHBOURS])]
    for row in onward.sort_values(
        "first", key=lambda words: words.map(list(nodes).index), kind="stable"
    ).itertuples():
        beyond.setdefault(row.second, Node(row.second, "", "", {"word": row.second}))
        edges.append(
            Edge(row.first, row.second, min(row.families / strongest, 1), "bad" * (row.kind == "synonyms"))
        )
    root: dict[Hashable, Node] = {None: Node(word, coco.language_name(source), "good")}
    ui.section(
        f"The neighbours of “{word}”",
        "Thicker lines stand for more families, and orange ones for synonyms. Click a neighbour for its map.",
    )
    layers = {"Your word": root, "Shares a word with": nodes} | ({"And they with": beyond} if beyond else {})
    ui.panel(graph(layers, edges), "graph")
    ui.downloads(ui.ask(explore.colexifications, source, languages, word), "neighbours")


def show_splits(word: str) -> None:
    table = ui.ask(explore.distinctions, word, source, languages)
    if table.empty:
        raise CocoError(f"No two languages here agree on a way to divide the uses of “{word}”.")
    ui.reset_with((word, source), "split")
    splits = {str(number): rows for number, rows in table.groupby("split")}
    chosen = ui.recall("split") if ui.recall("split") in splits else "1"
    chips = []
    for number, rows in splits.items():
        clearest = rows[["first_share", "second_share"]].min(axis=1) + (rows.state == "different words")
        example = rows.loc[clearest.idxmax()]
        content = *ui.word_list([example.first_word, example.second_word]), tag("small", "", example["name"])
        chips.append(tag("button", f"chip {'chosen' * (number == chosen)}", *content, go={"split": number}))
    ui.panel(tag("div", "row", tag("span", "quiet", "Divided as in"), *chips), "splits")
    headline(splits[chosen], "different words", f"divide “{word}” in this way")
    dividing = splits[chosen].query("state == 'different words'")[:DIVIDING]
    chips = [
        tag(
            "button",
            "chip state different",
            row.name,
            tag("small", "", *ui.word_list([row.first_word, row.second_word])),
            go={"language": row.language},
        )
        for row in dividing.itertuples()
    ]
    ui.panel(tag("div", "row", *chips), "dividing")
    world(splits[chosen], source, (word, word), "different words", (word, chosen, *languages.items()))


def cldf_zip(space: coco.Space, source: str, languages: dict[str, str]) -> bytes:
    with TemporaryDirectory() as scratch:
        explore.write_cldf(space, source, Path(scratch, "cldf"), languages)
        return Path(shutil.make_archive(f"{scratch}/cldf", "zip", scratch, "cldf")).read_bytes()


def show_all() -> None:
    if (pairs := network()) is None:
        return
    if pairs.empty:
        raise CocoError("No language here regularly has one word for two words of this edition.")
    counts = pairs.kind.value_counts()
    kinds = {kind: f"{kind.capitalize()} · {counts[kind]:,}" for kind in KINDS if kind in counts}
    shown = pairs[pairs.kind == ui.choice("Kind", kinds, "kind", label_visibility="collapsed")]
    titles = ("Pair", "Languages", "Families", "Keep apart", "Strength")
    rows = [tag("div", "item head", *(tag("span", "", title) for title in titles))]
    for row in page_of(shown, f"pairs-{shown.kind.iloc[0]}", 50).itertuples():
        figures = (
            tag("span", "", figure)
            for figure in (row.languages, row.families, row.apart, f"{row.strength:.2f}")
        )
        pair = tag("b", "", *ui.word_list([row.first, row.second]))
        rows.append(
            tag("button", "item", pair, *figures, go={"show": "pair", "word": row.first, "with": row.second})
        )
    ui.panel(tag("div", "list scroll ranked", *rows), "pairs")
    pager(len(shown), f"pairs-{shown.kind.iloc[0]}", 50)
    with st.container(horizontal=True):
        ui.downloads(pairs, "colexifications")
        content = partial(cldf_zip, space, source, languages)
        st.download_button(
            "CLDF",
            content,
            "colexifications.zip",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def offer_more() -> None:
    count = len({explore.place_of(edition).language for edition in space.editions})
    if count >= MANY:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        has = f"This space has {ui.plural(count, 'language')}, and an atlas wants many."
        if DATASET in all_spaces():
            if ui.current().name != DATASET:
                ui.show(tag("div", "small", has))
                st.button(f"Open {DATASET}", on_click=ui.go, args=({"space": DATASET},))
            return
        terms = (
            f"{has} {DATASET} (Christodoulopoulos and Steedman 2015) has the Bible in 100, under the"
            " licence CC0. It is a download of roughly 400 MB. Coco then learns its New Testament in the"
            " background, which takes some minutes and about 2 GB of disk."
        )
        ui.show(tag("div", "small", terms))
        if st.button("Get 100 languages", disabled=bool(ui.running(train_hundred))):
            ui.start_job("Learning 100 languages", train_hundred)


ui.header(
    "Atlas",
    "Which languages have one word for two meanings, and which have two for one. Click a dot or a name to"
    " read its sentences.",
)
space = ui.space()
view = ui.choice("Show", VIEWS, "show", label_visibility="collapsed")
columns = st.columns(3, vertical_alignment="bottom")
if view == "all":
    with columns[0]:
        word, source = "", ui.edition_picker(space, "Language", "from")
else:
    word, source = ui.word_query(space, SPLIT if view == "splits" else SHARING, [columns[0], columns[1]])
languages, body = named_languages(), st.container()
offer_more()
st.caption(
    "Families and places are from Glottolog 5.1 (Hammarström, Forkel, Haspelmath and Bank, CC BY 4.0),"
    " and coasts from Natural Earth."
)
with body:
    if view == "all":
        show_all()
    else:
        {"pair": show_pair, "neighbours": show_neighbours, "splits": show_splits}[view](word)
