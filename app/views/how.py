import pandas as pd
import streamlit as st

import coco
import ui
from backend.lesson import SENTENCES, drawing_together, occurrences, small_corpus
from coco.corpus.languages import language_name
from coco.explore.figures import training_figure
from ui import tag

STEPS = {
    "sample": "1 · Sample",
    "concepts": "2 · Count concepts",
    "lines": "3 · Write lines",
    "vectors": "4 · Learn vectors",
}
LISTED = 14


def grid(columns: str, head: list[str], rows: list[list[object]]) -> None:
    lines = [tag("div", "item", *(tag("div", "", cell) for cell in row)) for row in rows]
    titles = tag("div", "item head", *(tag("div", "", title) for title in head))
    ui.show(tag("div", "list", titles, *lines, style=f"--columns: {columns}"))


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
        raise coco.CocoError("Click at least one sentence into the sample.")
    rows: list[list[object]] = []
    for holders, *words in occurrences(corpus, ids).itertuples(index=False):
        verdict = (
            tag("span", "badge good", "in every language")
            if all(words)
            else tag("span", "badge", "incomplete")
        )
        rows.append([", ".join(holders), *(ui.word_tag(" ".join(group)) for group in words), verdict])
    grid("7rem 1fr 1fr 1fr 8rem", ["In sentences", *map(language_name, corpus.editions), ""], rows)


def show_concepts(corpus: coco.Corpus, concepts: coco.Concepts) -> None:
    ui.section(
        "Groups that keep coming back are concepts",
        f"After 200 random samples there are {len(concepts):,}. The commonest are the most trustworthy.",
    )
    rows: list[list[object]] = []
    for concept in range(min(len(concepts), LISTED)):
        members = concepts.members(concept).set_index("edition").text
        count = concepts.counts[concept]
        found = tag("div", "small quiet", f"{count} times", ui.meter(count / concepts.counts.max()))
        rows.append(
            [
                tag("b", "id", f"C:{concept}"),
                *(ui.word_tag(members.get(e, "")) for e in corpus.editions),
                found,
            ]
        )
    grid("4rem 1fr 1fr 1fr 8rem", ["Concept", *map(language_name, corpus.editions), "Found"], rows)
    ui.downloads(concepts.to_frame, "concepts")


def show_lines(corpus: coco.Corpus, concepts: coco.Concepts) -> None:
    from coco.methods.coco.method import training_lines

    ui.section(
        "Every word is paired with its sentences and its concepts",
        "These two-token lines are all that Co+Co trains on. Translations never meet on a line, but they"
        " meet the same IDs.",
    )
    lines = training_lines(corpus, concepts)
    titles = {"S-ID": "S-ID lines: a sentence and a word", "C-ID": "C-ID lines: a concept and a word"}
    for column, (kind, title) in zip(st.columns(2, gap="large"), titles.items(), strict=True):
        groups = list(lines[lines.kind == kind].groupby("id", sort=False))[:6]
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
            grid("1fr", [title], rows)
    ui.downloads(lines, "lines", f"All {len(lines):,} lines")


def show_vectors(texts: dict[str, str]) -> None:
    ui.section(
        "Words that predict the same IDs draw together",
        "Vectors start at random. Skip-gram nudges each word towards its IDs, so translations end up in one"
        " place. Press Play. The default method, consensus, adds word alignment and spelling.",
    )
    ui.chart(training_figure(steps_in(texts)), "training")


ui.header(
    "How it works",
    "Coco needs no dictionary: it only sees which words turn up in the same sentences. Follow Co+Co through"
    " four steps, and edit the sentences to see what changes.",
)
texts = {}
for column, (edition, sentences) in zip(st.columns(len(SENTENCES)), SENTENCES.items(), strict=True):
    with column:
        texts[edition] = ui.text_box(language_name(edition), edition, sentences, lines=6, max_chars=1200)
corpus = small_corpus(texts)
step = ui.choice("Step", STEPS, "step", label_visibility="collapsed", width="stretch")
if step == "sample":
    show_sample(corpus)
elif step == "vectors":
    show_vectors(texts)
else:
    (show_concepts if step == "concepts" else show_lines)(corpus, concepts_in(texts))
