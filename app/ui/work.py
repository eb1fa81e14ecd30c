"""Background jobs, shared by all visitors, and how they show on a page."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
import streamlit as st

from backend.jobs import Job, name_of
from backend.library import Saved, SavedClassifier, cache_file
from backend.outcomes import Outcome, dismiss, outcomes, record
from backend.tasks import compute_report, compute_table, concepts_of
from backend.uploads import by_name
from coco import Concepts
from ui.address import forget, go, recall, remember
from ui.display import bar, notice
from ui.markup import show, tag

OUTCOMES = 2  # shown at a time


@dataclass
class Board:
    """Jobs outlive the browser tab that started them."""

    runs: list[Job] = field(default_factory=list)  # these make saved work
    tables: dict[Path, Job] = field(default_factory=dict)  # these fill the cache
    run_queue: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(1))
    table_queue: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(2))
    lock: threading.RLock = field(default_factory=threading.RLock)

    def jobs(self) -> list[Job]:
        return [*self.runs, *self.tables.values()]


@st.cache_resource(show_spinner=False)
def board() -> Board:
    return Board()


def start_job(title: str, task: Callable, follow: bool = True, /, **arguments: Any) -> Job:
    """Queue `task(scratch_folder, **arguments)`, unless the very same is under way.

    Every page shows its progress, and then its outcome. The task returns {"message": ..., "go": a view that
    opens the result, "notes": [...]}. With `follow`, this visitor's view changes by "go" when it ends.
    """
    with board().lock:
        job = next((job for job in running(task) if job.arguments == arguments), None)
        if job is None:
            for earlier in outcomes():
                if earlier.title == title and not earlier.done:
                    dismiss(earlier)
            job = Job(title, task, board().run_queue, record, **arguments)
            board().runs.append(job)
    if follow:
        remember({"job": job.id})
    return job


def running(task: Callable) -> list[Job]:
    """The runs of `task` that are under way."""
    return [job for job in board().runs if job.active and job.task is task]


def follow() -> None:
    """Note which runs are under way as the page starts, and take up the result that the visitor awaits."""
    under_way = st.session_state["_under_way"] = {job.id for job in board().runs if not job.settled()}
    if recall("job") and recall("job") not in under_way:
        for outcome in outcomes():
            if outcome.job == recall("job"):
                remember({key: value for key, value in outcome.go.items() if key != "page"})
        forget("job")


def show_runs(but: Job | None) -> None:
    """The runs under way, and the outcomes that nobody has dismissed."""
    hidden = {but.id} if but else set()
    for job in board().runs:
        if job is not but and (
            job.active or job.id in st.session_state["_under_way"] or job.id == recall("job")
        ):
            hidden.add(job.id)
            watch(job, job.id)
    for outcome in [outcome for outcome in outcomes() if outcome.job not in hidden][-OUTCOMES:]:
        _show_outcome(outcome)


def _show_outcome(outcome: Outcome) -> None:
    def close(view: dict[str, str]) -> None:
        dismiss(outcome)
        go(view)

    with st.container(border=True, key=f"outcome-{outcome.job}", gap="xsmall"):
        notice(
            *(
                (outcome.message, "success")
                if outcome.done
                else (f"{outcome.title}: {outcome.message}", "warning")
            )
        )
        if outcome.notes:
            show(
                tag(
                    "ul",
                    "notes small scroll short",
                    *(tag("li", "", by_name(note)) for note in outcome.notes),
                )
            )
        with st.container(horizontal=True, horizontal_alignment="right"):
            st.button("Dismiss", key=f"dismiss-{outcome.job}", type="tertiary", on_click=close, args=({},))
            if outcome.go:
                st.button(
                    "Open it", key=f"open-{outcome.job}", type="primary", on_click=close, args=(outcome.go,)
                )


def watch(job: Job, key: str) -> None:
    """Show an active job's progress, and redraw the page when it ends."""

    @st.fragment(run_every=0.7)
    def progress() -> None:
        if not job.active:
            st.rerun()
        seconds = tag("span", "quiet", f"{time.monotonic() - job.started:.0f} s")
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"job-{key}"):
            show(tag("div", "job", tag("div", "between", tag("b", "", job.title), seconds), bar(*job.step)))
            st.button("Cancel", key=f"cancel-{key}", on_click=job.cancel)

    progress()


@st.cache_resource(max_entries=32, show_spinner=False)
def _read(file: Path, concepts: bool) -> Any:
    table = pq.read_table(file)
    return Concepts(table) if concepts else table.to_pandas()


def agreed(key: str, action: str, cost: str) -> bool:
    """Whether the visitor has asked for a costly `action` on this space."""
    if recall(key) == recall("space"):
        return True
    notice(f"{action}? {cost}")
    st.button(action, key=f"agree-{key}", type="primary", on_click=go, args=({key: recall("space")},))
    return False


def _table_job(saved: Saved | SavedClassifier, function: Callable, settings: dict) -> tuple[Path, dict]:
    arguments = {"folder": str(saved.folder), "function": name_of(function), "settings": settings}
    return cache_file(saved, ".parquet", name_of(function), settings), arguments


def prepare(saved: Saved, title: str, function: Callable, **settings: Any) -> None:
    """Start the work for `computed` ahead of the page that will ask for it."""
    file, arguments = _table_job(saved, function, settings)
    with board().lock:
        if file not in board().tables and not file.exists():
            board().tables[file] = Job(title, compute_table, board().table_queue, **arguments, file=str(file))


def computed(saved: Saved | SavedClassifier, title: str, function: Callable, **settings: Any) -> Any:
    """`function(space or classifier, **settings)` from the disk cache, or None while a child works on it."""
    file, arguments = _table_job(saved, function, settings)
    return _awaited(file, lambda: _read(file, function is concepts_of), title, compute_table, arguments)


def reported(saved: Saved | None, title: str, task: Callable, **settings: Any) -> Any:
    """The same for `task(scratch_folder, **settings)`, which gives JSON values and may rest on a space."""
    file = cache_file(saved, ".json", name_of(task), settings)
    arguments = {"function": name_of(task), "settings": settings}
    return _awaited(file, lambda: json.loads(file.read_bytes()), title, compute_report, arguments)


def _awaited(file: Path, read: Callable[[], Any], title: str, task: Callable, arguments: dict) -> Any:
    jobs = board().tables
    # A visitor who changes the settings has no more use for the job they were waiting on.
    slot = f"_waiting-{title}"
    with board().lock:
        if st.session_state.get(slot, file) != file and (old := jobs.pop(st.session_state[slot], None)):
            old.cancel()
        st.session_state[slot] = file
        if file.exists():
            try:
                return read()
            except (OSError, ValueError):
                file.unlink(missing_ok=True)
        if file not in jobs or jobs[file].state == "done":
            jobs[file] = Job(title, task, board().table_queue, **arguments, file=str(file))
        job = jobs[file]
    if job.state in ("failed", "cancelled"):
        notice(job.error if job.state == "failed" else f"{title}: cancelled.", "warning")
        if st.button("Try again", key=f"again-{id(job)}"):
            jobs.pop(file, None)
            st.rerun()
    else:
        watch(job, str(id(job)))
    return None
