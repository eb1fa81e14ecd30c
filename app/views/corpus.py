from typing import Any

import pandas as pd
import streamlit as st

import coco
import ui
from backend.library import Saved
from backend.tasks import extend_space, inspect_corpus, inspect_draft, train_space
from ui import tag
from ui.spaces import DEFAULT, all_spaces, method_name
from ui.work import reported

FORMATS = (
    "One text file for each language with a sentence on each line, or a table (CSV, TSV, Excel) with a column"
    " for each. Also TMX, XLIFF, PO, USFM, USX, eBible, Bible XML, or zips of these. Name files or columns"
    " by language: eng.txt, deu-draft.txt."
)
TEACHER = (
    "Consensus also learns which words are near in meaning from MiniLM, a pretrained English model. It needs"
    " an English edition, and downloads 23 MB once."
)
LISTED = 300  # findings
Rows = list[dict[str, Any]]


def choose_dataset() -> tuple[str, str]:
    datasets = {dataset.name: dataset for dataset in coco.DATASETS}
    left, right = st.columns(2)
    with left:
        dataset = datasets[ui.menu("Data set", list(datasets), "dataset", coco.DATASETS[0].name)]
    source = dataset.name
    ui.reset_with(source, "languages")
    if usual := dataset.example.partition(":")[2]:
        with right:
            source += ":" + ui.text_box("Languages, with commas between", "languages", usual)
    credit = tag("div", "small quiet", f"{dataset.credit} Licence: {dataset.licence}")
    ui.show(tag("div", "", dataset.contents, credit))
    if ui.recall("fetched") == source:
        return source, dataset.name
    st.button("Fetch and check", type="primary", key="fetch", on_click=ui.go, args=({"fetched": source},))
    return "", ""


def choose_files(reading: dict[str, Any]) -> tuple[str, str]:
    """What to read and a name for it, both empty until there is an upload. Fills in how it is read."""
    files = ui.upload(FORMATS, "files", several=True)
    if not files:
        return "", ""
    encoding, tokens, edition = st.columns(3)
    with encoding:
        reading["encoding"] = ui.encoding_picker()
    with tokens:
        ways = {"cut": "Find them", "kept": "Split at spaces"}
        reading["keep_tokens"] = ui.choice("Words", ways, "tokens", width="stretch") == "kept"
    if any(file.suffix.lower() in (".usfm", ".sfm", ".usx") for file in files):
        with edition:
            name = ui.text_box("Name of this edition, starting with its language code", "books", "draft")
        reading["name"] = name.strip() or "draft"
        return str(files[0].parent), reading["name"]
    return (
        (str(files[0].parent), "my-corpus") if files[1:] else (str(files[0]), files[0].name.partition(".")[0])
    )


def line(edition: str, text: str, direction: str) -> ui.Html:
    return tag("div", "item", ui.edition_tag(edition), tag("p", "", text[:300], dir=direction))


def show_sizes(sizes: dict[str, int], most: int, samples: list[ui.Html]) -> None:
    left, right = st.columns([2, 3], gap="medium")
    rows = [tag("div", "item", ui.edition_tag(e), ui.meter(n / most), f"{n:,}") for e, n in sizes.items()]
    head = tag(
        "div", "item head", *(tag("span", "", title) for title in ("Edition", "Coverage", "Sentences"))
    )
    with left:
        ui.show(tag("div", "list scroll short", head, *rows))
    with right:
        title = tag("div", "small quiet", "These should say the same")
        ui.show(tag("div", "scroll short", title, *samples))


def show_findings(check: Rows) -> None:
    findings = [row for row in check if row["problem"]]
    rows = [
        tag(
            "div",
            "item",
            ui.edition_tag(row["edition"]),
            tag("span", "", tag("span", "badge", row["problem"])),
            tag("span", "small detail", row["detail"]),
        )
        for row in findings[:LISTED]
    ]
    if findings[LISTED:]:
        rows.append(tag("p", "quiet", f"The download has {len(findings) - LISTED:,} more."))
    if rows:
        ui.show(tag("div", "list scroll short", *rows, style="--columns: 9rem 9rem 1fr; --narrow: 1fr auto"))
    else:
        ui.notice("The check found nothing wrong.", "success")
    if check:
        ui.downloads(pd.DataFrame(check).convert_dtypes(), "corpus-check")


def show_check(report: dict[str, Any]) -> None:
    sizes = {row["edition"]: row["sentences"] for row in report["check"] if not row["problem"]}
    ui.tiles(
        {
            "edition(s)": len(report["editions"]),
            "sentence(s)": report["sentences"],
            "token(s)": report["tokens"],
            "thing(s) to look at": len(report["check"]) - len(sizes),
        }
    )
    lines = (line(edition, text, report["directions"][edition]) for edition, text in report["sample"].items())
    show_sizes(sizes, report["sentences"], [tag("div", "pair", *lines)])
    show_findings(report["check"])


def show_fit(fit: dict[str, Rows], directions: dict[str, str], base: Saved) -> None:
    ui.tiles(
        {
            "sentence(s) matched": sum(row["matched"] for row in fit["matched"]),
            f"not in {base.name}, so left out": sum(row["unmatched"] for row in fit["matched"]),
            "thing(s) to look at": sum(bool(row["problem"]) for row in fit["findings"]),
        }
    )
    samples = [
        tag(
            "div",
            "pair",
            tag("div", "reference", row["reference"]),
            line(row["edition"], row["text"], directions[row["edition"]]),
            line(row["beside"], row["beside_text"], ui.space(base).corpus[row["beside"]].direction),
        )
        for row in fit["samples"]
    ]
    show_sizes({row["edition"]: row["matched"] for row in fit["matched"]}, base.sentences, samples)
    show_findings(fit["findings"])
    if replaced := [ui.edition_label(row["edition"]) for row in fit["matched"] if row["replaces"]]:
        ui.notice(f"This takes the place of the earlier {', '.join(replaced)}. Your marks on it are kept.")


def chosen_editions(editions: list[str]) -> dict[str, Any]:
    if not editions[1:]:
        return {}
    chosen = st.multiselect("Editions", editions, format_func=ui.edition_label, placeholder="All", wrap=False)
    return {"editions": chosen or None}


def offer_training(source: str, reading: dict[str, Any], name: str, editions: list[str]) -> None:
    ui.section("3 · Learn from it")
    with st.form("training", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", name, key=f"name-{name}")
        methods = list(coco.METHODS)
        method = st.selectbox("Method", methods, methods.index(DEFAULT), method_name, key="method")
        reading = reading | chosen_editions(editions)
        seed = st.number_input("Seed", 0, 2**31 - 1, 0, width=100)
        teacher = st.checkbox("English teacher", key="teacher", help=TEACHER)
        if st.form_submit_button("Train", type="primary", key="train"):
            settings = {"source": source, "reading": reading, "name": name, "method": method, "seed": seed}
            settings |= {"teacher": "minilm"} if teacher and method == DEFAULT else {}
            ui.start_job(f"Training {name}", train_space, **settings)


def offer_adding(source: str, reading: dict[str, Any], base: Saved, editions: list[str]) -> None:
    ui.section(
        "3 · Add it", f"Under the name {base.name} that space is updated. Under another, it stays as it is."
    )
    with st.form("adding", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        usual = base.name if base.added else f"with-{editions[0]}"
        name = st.text_input("Save the result as", usual, key=f"result-{usual}").strip()
        reading = reading | chosen_editions(editions)
        if st.form_submit_button("Add", type="primary", key="add"):
            settings = {"folder": str(base.folder), "source": source, "reading": reading, "name": name}
            ui.start_job(f"Adding to {base.name}", extend_space, **settings, in_place=name == base.name)


def check_and_learn(source: str, reading: dict[str, Any], name: str) -> None:
    ui.section("2 · Check it")
    report = reported(None, "Reading and checking the corpus", inspect_corpus, source=source, reading=reading)
    if report is None:
        return
    editions = report["editions"]
    goals = {"train": "For a new space", "add": "As a draft for a saved space"}
    ui.reset_with(source, "goal", "base")
    left, right = st.columns(2)
    with left:
        usual = "train" if editions[1:] else "add"
        goal = ui.choice("Goal", goals, "goal", usual, label_visibility="collapsed", width="stretch")
    bases = {name: saved for name, saved in all_spaces().items() if saved.method == DEFAULT}
    if goal == "train":
        show_check(report)
        offer_training(source, reading, name, editions)
    elif not bases:
        ui.notice(
            "A draft joins a consensus space, and there is none yet. Train one on two editions or more."
        )
    else:
        with right:
            usual = ui.recall("space") if ui.recall("space") in bases else list(bases)[-1]
            base = bases[ui.menu("Space to join", list(bases), "base", usual, label_visibility="collapsed")]
        ui.remember({"base": base.name})
        settings = {"folder": str(base.folder), "source": source, "reading": reading}
        if fit := reported(base, "Checking the draft against the space", inspect_draft, **settings):
            show_fit(fit, report["directions"], base)
            offer_adding(source, reading, base, editions)


ui.header(
    "Your corpus",
    "Bring sentence-aligned text, read what the check finds, then train a space or add your draft to one."
    " Your files stay on this computer, and the other pages keep working meanwhile.",
)
ui.section("1 · Choose the text")
kinds = {"upload": "Upload files", "dataset": "A named data set"}
reading: dict[str, Any] = {}
uploading = ui.choice("Source", kinds, "source", label_visibility="collapsed") == "upload"
source, name = choose_files(reading) if uploading else choose_dataset()
if source:
    check_and_learn(source, reading, name)
