import io
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

import ui
from backend.jobs import Job
from backend.tasks import extend_space, inspect_corpus, train_space
from coco.corpus.datasets import DATASETS
from coco.methods import DEFAULT, METHODS
from ui import tag
from ui.spaces import all_spaces, method_name
from ui.work import start_job, watch

FORMATS = (
    "One text file for each language with a sentence on each line, or a table (CSV, TSV, xlsx) with a column"
    " for each. Also TMX, PO, USFM, eBible, Bible XML, or a zip of any of these. Name files or columns by"
    " language: eng.txt, deu-draft.txt."
)


def choose_source() -> tuple[str, str]:
    """What to read, and a name for it. Both are empty until there is something."""
    kind = ui.choice(
        "Source",
        {"upload": "Upload files", "dataset": "A named data set"},
        "source",
        label_visibility="collapsed",
    )
    if kind == "dataset":
        datasets = {dataset.name: dataset for dataset in DATASETS}
        left, right = st.columns(2)
        with left:
            dataset = datasets[ui.menu("Data set", list(datasets), "dataset", DATASETS[0].name)]
        source = dataset.name
        if usual := dataset.example.partition(":")[2]:
            source += ":" + right.text_input(
                "Languages, with commas between", usual, key=f"languages-{source}"
            )
        ui.show(
            tag(
                "div",
                "",
                dataset.contents,
                tag("div", "small quiet", f"{dataset.credit} Licence: {dataset.licence}"),
            )
        )
        return source, dataset.name
    files = st.file_uploader(FORMATS, accept_multiple_files=True, key="files")
    if not files:
        return "", ""
    books = any(Path(file.name).suffix.lower() in (".usfm", ".sfm") for file in files)
    name = (
        st.text_input("Name of this edition, starting with its language code", "draft", key="books")
        if books
        else "my-corpus"
    )
    folder = ui.saved_upload(files, name)
    alone = len(files) == 1 and not books
    return (str(next(folder.iterdir())), files[0].name.partition(".")[0]) if alone else (str(folder), name)


def inspected(source: str, reading: dict[str, Any], at_once: bool) -> dict[str, Any] | None:
    """The corpus check, once a child process has done it. A download waits for the visitor's word."""
    job = st.session_state.get("_inspection")
    if job is None or job.arguments != {"source": source, "reading": reading}:
        if job:
            job.cancel()
        if not at_once and not st.button("Fetch and check", type="primary", key="fetch"):
            return None
        job = Job("Reading and checking the corpus", inspect_corpus, source=source, reading=reading)
        st.session_state["_inspection"] = job
    if job.active:
        watch(job, "inspection")
    elif job.state != "done":
        # The visitor knows their files by name, and not by where we keep them.
        ui.notice(
            job.error.replace(f"{Path(source).parent}/" if at_once else "\0", "") or "Cancelled.", "warning"
        )
        st.button("Try again", key="again", on_click=st.session_state.pop, args=("_inspection",))
    return job.result if job.state == "done" else None


def show_check(report: dict[str, Any]) -> None:
    check = pd.read_json(io.StringIO(report["check"]), dtype=False)
    sizes, findings = check[check.problem == ""], check[check.problem != ""]
    counts = {
        "editions": len(report["editions"]),
        "sentences": report["sentences"],
        "words": report["tokens"],
    }
    ui.tiles({name: f"{count:,}" for name, count in (counts | {"things to look at": len(findings)}).items()})
    left, right = st.columns(2, gap="medium")
    with left:
        rows = [
            tag(
                "div",
                "item",
                ui.edition_tag(row.edition),
                ui.meter(row.sentences / report["sentences"]),
                f"{row.sentences:,}",
            )
            for row in sizes.itertuples()
        ]
        ui.show(
            tag(
                "div",
                "list scroll short",
                tag("div", "item head", tag("span", "", "Edition"), tag("span", "", "Coverage"), "Sentences"),
                *rows,
            )
        )
    with right:
        lines = [
            tag("div", "item", ui.edition_tag(e), tag("p", "", text[:300], dir="auto"))
            for e, text in report["sample"].items()
        ]
        ui.show(
            tag(
                "div",
                "",
                tag("div", "item head", "These should say the same", style="--columns: 1fr"),
                tag("div", "pair", *lines, style="border: 0"),
            )
        )
    if len(findings):
        rows = [
            tag(
                "div",
                "item",
                ui.edition_tag(row.edition),
                tag("span", "", tag("span", "badge", row.problem)),
                tag("span", "small", row.detail),
            )
            for row in findings[:300].itertuples()
        ]
        ui.show(tag("div", "list scroll short", *rows, style="--columns: 9rem 9rem 1fr"))
    else:
        ui.notice("The check found nothing wrong.", "success")
    ui.downloads(check, "corpus-check")


def offer_training(source: str, reading: dict[str, Any], name: str, editions: list[str]) -> None:
    bases = {n: saved for n, saved in all_spaces().items() if saved.method == "consensus"}
    goals = {"train": "Train a new space", "add": "Add it to a saved space"}
    goal = st.segmented_control(
        "Goal",
        list(goals),
        default="train" if len(editions) > 1 else "add",
        format_func=goals.__getitem__,
        required=True,
        label_visibility="collapsed",
        key=f"goal-{len(editions) > 1}",
    )
    if goal == "add" and not bases:
        ui.notice(
            "Editions can join a consensus space, and there is none yet. Train one on two editions or more."
        )
        return
    with st.form("training", border=False):
        columns = st.columns([3, 3, 4, 1.5])
        chosen = columns[2].multiselect(
            "Editions", editions, format_func=ui.edition_label, placeholder="All", wrap=False
        )
        common = {"source": source, "reading": reading | {"editions": chosen or None}}
        if goal == "train":
            name = columns[0].text_input("Name", name, max_chars=60, key=f"name-{name}")
            method = columns[1].selectbox(
                "Method", list(METHODS), list(METHODS).index(DEFAULT), method_name, key="method"
            )
            seed = columns[3].number_input("Seed", 0, 2**31 - 1, 0)
            if st.form_submit_button("Train", type="primary", key="train"):
                start_job(f"Training {name}", train_space, **common, name=name, method=method, seed=seed)
        else:
            base = bases[columns[0].selectbox("Space", list(bases), key="base")]
            name = columns[1].text_input("Save the result as", f"with-{editions[0]}", max_chars=60)
            st.caption(
                "Sentences are matched by their IDs or line numbers. The saved space itself stays as it is."
            )
            if st.form_submit_button("Add", type="primary", key="add"):
                start_job(
                    f"Adding to {base.name}", extend_space, **common, folder=str(base.folder), name=name
                )


ui.header(
    "Your corpus",
    "Bring sentence-aligned text, read what the check finds, then train a space or add your draft to one."
    " Your files stay on this computer, and the other pages keep working meanwhile.",
)
ui.section("1 · Choose the text")
source, name = choose_source()
uploaded = Path(source).is_absolute()
with (
    st.expander("Reading options", type="compact"),
    st.container(horizontal=True, vertical_alignment="bottom"),
):
    reading = {
        "encoding": st.text_input("Encoding", "utf-8", width=180, key="encoding"),
        "keep_tokens": st.toggle("The text is already tokenised", key="keep_tokens"),
    }
if source:
    ui.section("2 · Check it")
    if report := inspected(source, reading, at_once=uploaded):
        show_check(report)
        ui.section("3 · Learn from it")
        offer_training(source, reading, name, report["editions"])
