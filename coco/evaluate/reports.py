"""Every evaluation of one model, summed up in one table."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coco import evaluate
from coco.corpus.corpus import Corpus
from coco.evaluate import TASKS
from coco.evaluate.queries import LISTS, Queries
from coco.evaluate.scoring import foreign, interval, source_edition, target_editions
from coco.plumbing.errors import CocoError
from coco.space.trained import Editions
from coco.space.translator import Translator

COLUMNS = ["task", "measure", "score", "low", "high", "median", "chance", "coverage", "note"]

Files = Iterable[str | Path] | None


def report(
    model: Translator,
    corpus: Corpus | None = None,
    tasks: str | Iterable[str] | None = None,
    *,
    part: str = "test",
    source: str | None = None,
    editions: Editions = None,
    queries: Queries | None = None,
    dictionary: pd.DataFrame | None = None,
    labels: pd.DataFrame | None = None,
    ratings: Files = None,
    oracles: Files = None,
) -> pd.DataFrame:
    """A row for each measure of each of `tasks`; by default all of them, short of downloading QVEC's oracles.

    `corpus` supplies held-out text. `part` picks the "test" or "dev" half of that text, of the bundled
    queries and dictionary, and of the labels. Editions in the source's language count only if there are no
    others. A task that cannot be run gets one row, with no score and the reason.

    Columns: task, measure, score, low, high, median, chance, coverage, note. The 95% bootstrap interval and
    the median are over queries for round trips, over word pairs for similarity, and otherwise over editions.
    """
    if part not in LISTS:
        raise CocoError(f"The part is 'test' or 'dev', not {part!r}.")
    home = source_edition(model.corpus, source)
    if editions is not None:
        editions = foreign(target_editions(model.corpus, home, editions), home)
    where: dict[str, Any] = {"source": source, "editions": editions}

    def held_out() -> Corpus:
        if corpus is None:
            raise CocoError("This needs sentences that were held out of training.")
        return corpus

    def words() -> pd.DataFrame:
        return evaluate.default_dictionary(part) if dictionary is None else dictionary

    runs: dict[str, Callable[[], pd.DataFrame]] = {
        "roundtrip": lambda: evaluate.roundtrip(model, part if queries is None else queries, **where),
        "translation": lambda: evaluate.translation(model, words(), **where).assign(measure="precision"),
        "retrieval": lambda: evaluate.retrieval(model, held_out(), part=part, **where).assign(
            measure="precision"
        ),
        "sentiment": lambda: evaluate.sentiment(model, held_out(), part=part, **where),
        "classification": lambda: (
            evaluate.classification(model, held_out(), labels, split=part, **where)
            .rename(columns={"score": "accuracy", "f1": "macro-F1"})
            .melt(["edition", "coverage"], ["accuracy", "macro-F1"], "measure", "score")
        ),
        "similarity": lambda: evaluate.similarity(model, ratings, source),
        "qvec": lambda: evaluate.qvec(model, oracles, source),
    }
    if tasks is None:
        tasks = [task for task in TASKS if task != "qvec" or oracles is not None]
    rows = [row for task in check_tasks(tasks) for row in _rows(task, runs[task])]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[2:-1], float))
    return table.assign(note=[row.get("note", "") for row in rows])


def check_tasks(tasks: str | Iterable[str]) -> list[str]:
    """The names in `tasks`, which may be one text with commas."""
    names = [name.strip().lower() for name in (tasks.split(",") if isinstance(tasks, str) else tasks)]
    for name in names or [""]:
        if name not in TASKS:
            raise CocoError(f"There is no task {name!r}. The tasks are: {', '.join(TASKS)}.")
    return list(dict.fromkeys(names))


def _rows(task: str, run: Callable[[], pd.DataFrame]) -> list[dict]:
    try:
        table = run()
    except CocoError as error:
        return [{"task": task, "measure": "", "note": str(error)}]
    if "edition" not in table:
        return table.rename(columns={"mean": "score"}).assign(task=task).to_dict("records")
    rows = []
    for measure, group in table.groupby("measure", sort=False):
        low, high = interval(group.score)
        means = group.filter(["score", "chance", "coverage"]).mean().to_dict()
        median = group.score.median() if group.score.notna().any() else np.nan
        rows.append({"task": task, "measure": measure, "low": low, "high": high, "median": median, **means})
    return rows
