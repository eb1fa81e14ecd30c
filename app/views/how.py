import json

import pandas as pd
import streamlit as st

import coco
import ui
from backend.lesson import SENTENCES, drawing_together, occurrences, small_corpus, training_lines, usual_name
from ui import tag

STEPS = {
    "sample": "1 · Sample",
    "concepts": "2 · Count",
    "lines": "3 · Pair",
    "vectors": "4 · Learn",
}
LISTED = 14  # concepts


def grid(columns: str, head: list[str], rows: list[list[object]], classes: str = "steps") -> None:
    lines = [tag("div", "item", *(tag("div", "", cell) for cell in row)) for row in rows]
    titles = tag("div", "item head", *(tag("div", "", title) for title in head))
    ui.show(tag("div", f"list {classes}", titles, *lines, style=f"--columns: {columns}"))


@st.cache_resource(max_entries=20, show_spinner="Sampling. The first time, this compiles the sampler.")
def concepts_in(texts: dict[str, str]) -> coco.Concepts:
    return coco.induce_concepts(small_corpus(texts), samples=200, min_editions=len(texts))


@st.cache_resource(max_entries=20, show_spinner="Training. The first time, this compiles the trainer.")
def steps_in(texts: dict[str, str]) -> pd.DataFrame:
    return drawing_together(small_corpus(texts), concepts_in(texts))


def show_sample(corpus: coco.Corpus) -> None:
    ui.section(
        "Words that occur in exactly the same sentences probably mean the same",
        "Anymalign draws a few sentences at random and groups the words by where they occur. Small samples"
        " give long phrases, and larger ones pull single words apart. Click sentences in and out.",
    )
    ids = [sentence for sentence in corpus.ids if sentence in ui.recall("sample", "1 2 3").split()]
    switches = [
        tag(
            "button",
            "chip chosen" if sentence in ids else "chip",
            tag("b", "", sentence),
            " ",
            ui.word_tag(corpus.text(corpus.editions[0], sentence)[:60]),
            go={"sample": " ".join(sorted({*ids} ^ {sentence})) or "none"},
        )
        for sentence in corpus.ids
    ]
    ui.panel(tag("div", "row", *switches), "sample")
    if not ids:
        ui.notice("Click at least one sentence into the sample.")
        return
    rows: list[list[object]] = []
    for holders, *words in occurrences(corpus, ids).itertuples(index=False):
        verdict = (
            tag("span", "badge good", "in every language")
            if all(words)
            else tag("span", "badge", "incomplete")
        )
        rows.append(
            [
                tag("span", "quiet", ", ".join(holders)),
                *(ui.word_tag(" ".join(group)) for group in words),
                verdict,
            ]
        )
    grid("5.5rem 1fr 1fr 1fr 8rem", ["In sentences", *corpus.editions, ""], rows)


def show_concepts(corpus: coco.Corpus, concepts: coco.Concepts) -> None:
    ui.section(
        "Groups that keep coming back are concepts",
        f"200 random samples find {ui.plural(len(concepts), 'concept')}. The commonest are the surest."
        + f" Here are the first {LISTED}, and the download has them all." * (len(concepts) > LISTED),
    )
    rows: list[list[object]] = []
    for concept in range(min(len(concepts), LISTED)):
        members = concepts.members(concept).set_index("edition").text
        count = concepts.counts[concept]
        found = tag("div", "small quiet", ui.plural(count, "time"), ui.meter(count / concepts.counts.max()))
        rows.append(
            [
                tag("b", "id", f"C:{concept}"),
                *(ui.word_tag(members.get(e, "")) for e in corpus.editions),
                found,
            ]
        )
    grid("4rem 1fr 1fr 1fr 8rem", ["Concept", *corpus.editions, "Found"], rows)
    ui.downloads(concepts.to_frame, "concepts")


def show_lines(corpus: coco.Corpus, concepts: coco.Concepts) -> None:
    ui.section(
        "Every word is paired with its sentences and its concepts",
        "These two-token lines are all that Co+Co trains on. Translations never meet on a line, but they"
        " meet the same IDs.",
    )
    lines = training_lines(corpus, concepts)
    titles = {"S-ID": "S-ID lines: a sentence and a word", "C-ID": "C-ID lines: a concept and a word"}
    for column, (kind, title) in zip(st.columns(2, gap="medium"), titles.items(), strict=True):
        groups = list(lines[lines.kind == kind].groupby("id", sort=False))
        rows: list[list[object]] = [
            [
                tag(
                    "div",
                    "row",
                    *(tag("span", "chip", tag("b", "id", name), " ", ui.word_tag(w)) for w in own.word),
                )
            ]
            for name, own in groups
        ]
        with column:
            grid("1fr", [title], rows, "scroll")
    ui.downloads(lines, "lines", ui.plural(len(lines), "line"))


def show_vectors(texts: dict[str, str]) -> None:
    ui.section(
        "Words that predict the same IDs draw together",
        "Vectors start at random. Skip-gram nudges each word towards its IDs, so translations end up in one"
        " place. The default method, consensus, adds word links and spelling.",
    )
    steps = steps_in(texts)
    frames = [
        {"caption": ui.plural(epochs, "epoch"), "x": own.x.round(3).tolist(), "y": own.y.round(3).tolist()}
        for epochs, own in steps.groupby("epochs")
    ]
    colours = {edition: f"language-{place}" for place, edition in enumerate(texts)}
    words = [
        part
        for row in steps[steps.epochs == steps.epochs.min()].itertuples()
        for part in (tag("span", colours[row.edition]), ui.word_tag(row.word, colours[row.edition]))
    ]
    slider: dict = {"type": "range", "max": len(frames) - 1, "value": 0, "aria-label": "Epochs"}
    controls = tag("div", "row", tag("button", "chip", "▶ Play"), tag("input", **slider), tag("output"))
    legend = tag("div", "row small", *(tag("b", colour, name) for name, colour in colours.items()))
    data: dict = {"data-frames": json.dumps(frames)}
    ui.panel(tag("div", "training", controls, legend, tag("div", "stage", *words), **data), "training")


def edited_texts() -> dict[str, str]:
    """The three boxes, by the names above them."""
    texts: dict[str, str] = {}
    keys = [f"{kind}{place}" for place in (1, 2, 3) for kind in ("name", "text")]
    st.button(
        "Reset the sentences",
        icon=":material/restart_alt:",
        type="tertiary",
        on_click=ui.forget,
        args=(*keys, "sample"),
    )
    for place, (language, example) in enumerate(SENTENCES.items(), 1):
        usual = usual_name(language, ui.recall(f"text{place}", example), place)
        name = (
            ui.text_box(f"Language {place}", f"name{place}", usual, label_visibility="collapsed").strip()
            or usual
        )
        name += f" {place}" * (name.casefold() in map(str.casefold, texts))
        texts[name] = ui.text_box(
            f"Sentences {place}", f"text{place}", example, lines=5, label_visibility="collapsed"
        )
    return texts


ui.header(
    "How it works",
    "Coco needs no dictionary: it only sees which words turn up in the same sentences. Follow Co+Co through"
    " four steps, and edit the sentences or their languages to see what changes.",
)
lesson, boxes = st.columns([3, 1], gap="medium")
with boxes, st.container(key="sentences"):
    texts = edited_texts()
with lesson:
    step = ui.choice("Step", STEPS, "step", label_visibility="collapsed", width="stretch")
    try:
        corpus = small_corpus(texts)
        if len(corpus) == 1:
            ui.notice(
                "One sentence teaches nothing: all its words occur in the same place, so nothing tells which"
                " translates which. Add a second that shares a word with it."
            )
        if step == "sample":
            show_sample(corpus)
        elif step == "vectors":
            show_vectors(texts)
        else:
            (show_concepts if step == "concepts" else show_lines)(corpus, concepts_in(texts))
    except coco.CocoError as error:
        ui.notice(str(error), "warning")  # beside the boxes, where the shell would put it below them
