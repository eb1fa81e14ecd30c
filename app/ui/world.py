"""Languages in three states: on the world map, by family, and with the sentences behind each."""

import pandas as pd
import streamlit as st

from coco import explore, reference
from ui import address, spaces
from ui.charts import chart, events
from ui.display import downloads, heading
from ui.markup import Html, edition_tag, panel, plural, show, tag, word_list
from ui.sentences import marked, page_of, pager

_CLASSES = {"one word": "one", "different words": "different", "too little evidence": "unknown"}
_PAGE = 2  # sentences for each meaning


def clicked(key: str, revision: object) -> int | None:
    """The row of the dot that has just been clicked in a chart."""
    event = events(key, revision)
    fresh = event.get("points") and event.get("click") != st.session_state.get(f"_clicked-{key}")
    st.session_state[f"_clicked-{key}"] = event.get("click")
    return event["points"][0] if fresh else None


def world(
    table: pd.DataFrame, source: str, meanings: tuple[str, str], featured: str, subject: object
) -> None:
    """Draw a table from `one_word`. It opens on a language in the state `featured`."""
    table, revision = table.reset_index(drop=True), (spaces.current(), source, subject)
    if (row := clicked("world", revision)) is not None:
        address.remember({"language": table.language[row]})
    clearest = table[["first_share", "second_share"]].min(axis=1) + (table.state == featured)
    chosen = table.iloc[(clearest + 3 * (table.language == address.recall("language"))).idxmax()]
    left, right = st.columns([13, 7], gap="medium")
    with left:
        chart(explore.world_map_figure(table, chosen.language), "world", revision)
        panel(_families(table, chosen.language), "families")
        downloads(lambda: explore.without_sentences(table), "atlas")
    with right, st.container(border=True):
        _sentences(chosen, source, meanings)


def _families(table: pd.DataFrame, chosen: str) -> Html:
    counts = explore.by_family(table).set_index("family")
    titles = (tag("span", f"state {name}", state) for state, name in _CLASSES.items())
    rows = [tag("div", "item head", tag("span", "", "Family"), *titles)]
    members: dict[str, list] = {}
    for row in sorted(table.itertuples(), key=lambda row: list(_CLASSES).index(row.state)):
        members.setdefault(row.family, []).append(row)
    for family, *own in counts.itertuples():
        chips = [
            tag(
                "button",
                f"chip state {_CLASSES[row.state]} {'chosen' * (row.language == chosen)}",
                row.name,
                tag("small", "", *word_list(dict.fromkeys(filter(None, [row.first_word, row.second_word])))),
                go={"language": row.language},
                title=row.state,
            )
            for row in members[family]
        ]
        figures = (tag("span", "" if count else "quiet", count) for count in own)
        rows.append(tag("div", "item", tag("b", "", family), *figures, tag("div", "row names", *chips)))
    return tag("div", "list families", *rows)


def _sentences(row: pd.Series, source: str, meanings: tuple[str, str]) -> None:
    corpus = spaces.space().corpus
    agreed = f" in {row.agreeing} of its {row.editions} editions" if row.editions > 1 else ""
    place = ", ".join(filter(None, [row.family, row.area]))
    show(
        heading(
            tag("span", "", f"{row['name']}: {row.state}"),
            f"{place}. This holds{agreed}." if agreed else f"{place}.",
        )
    )
    for side, meaning in zip(("first", "second"), meanings, strict=True):
        word, found = (
            row[f"{side}_word"],
            pd.DataFrame(row[f"{side}_sentences"], columns=["id", "here", "there"]),
        )
        share = f"{row[f'{side}_share']:.0%} of its uses" if word else "no usual word"
        share = share if len(found) else "none of its sentences"
        line = tag(
            "span",
            "",
            tag("b", "", *word_list([meaning])),
            " → ",
            tag("b", "", *word_list([word])),
            " ",
            edition_tag(row.edition),
        )
        key = f"{side}-{row.edition}-{meanings}"
        cards = [
            tag(
                "div",
                "pair",
                tag("div", "reference", reference(one.id)),
                marked(corpus, source, corpus.text(source, one.id), {"hit": [one.here]}, "source"),
                marked(
                    corpus,
                    row.edition,
                    corpus.text(row.edition, one.id),
                    {"hit": [one.there] * (one.there[1] > 0)},
                ),
            )
            for one in page_of(found, key, _PAGE).itertuples()
        ]
        counted = tag(
            "div", "quiet small", f"{share} · {plural(len(found), 'place')}" if len(found) else share
        )
        show(tag("div", "pairs", line, counted, *cards))
        pager(len(found), key, _PAGE)
