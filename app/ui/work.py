"""Background jobs, shared by all visitors, and how they show on a page."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
import streamlit as st

from backend.jobs import Job, name_of
from backend.library import Saved, cache_file
from backend.tasks import compute_table, concepts_of
from coco import Concepts
from ui.address import recall, remember
from ui.display import bar, notice
from ui.markup import show, tag


@dataclass
class Board:
    """Jobs outlive the browser tab that started them."""

    training: list[Job] = field(default_factory=list)
    uploads: dict[Job, list] = field(default_factory=dict)  # kept here so that a closed tab leaves them
    tables: dict[Path, Job] = field(default_factory=dict)
    training_queue: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(1))
    table_queue: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(2))
    lock: threading.RLock = field(default_factory=threading.RLock)


@st.cache_resource(show_spinner=False)
def board() -> Board:
    return Board()


def start_training(title: str, task: Callable, **arguments: Any) -> Job:
    """Queue a job that makes a space, unless the very same is under way. Its visitor hears when it ends."""
    with board().lock:
        job = next((job for job in board().training if job.active and job.arguments == arguments), None)
        if job is None:
            job = Job(title, task, board().training_queue, **arguments)
            board().training.append(job)
            board().uploads[job] = list(st.session_state.get("_uploads", {}).values())
        board().uploads = {job: folders for job, folders in board().uploads.items() if job.active}
    st.session_state["_training"] = job
    return job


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
    st.button(action, key=f"agree-{key}", type="primary", on_click=remember, args=({key: recall("space")},))
    return False


def computed(saved: Saved, title: str, function: Callable, **settings: Any) -> Any:
    """`function(space, **settings)` from the disk cache, or None while a child process works on it."""
    name, jobs = name_of(function), board().tables
    file = cache_file(saved, name, settings)
    # A visitor who changes the settings has no more use for the job they were waiting on.
    slot = f"_waiting-{title}"
    with board().lock:
        if st.session_state.get(slot, file) != file and (old := jobs.pop(st.session_state[slot], None)):
            old.cancel()
        st.session_state[slot] = file
        if file.exists():
            try:
                return _read(file, function is concepts_of)
            except (OSError, ValueError):
                file.unlink(missing_ok=True)
        if file not in jobs or jobs[file].state == "done":
            arguments = {
                "folder": str(saved.folder),
                "function": name,
                "settings": settings,
                "file": str(file),
            }
            jobs[file] = Job(title, compute_table, board().table_queue, **arguments)
        job = jobs[file]
    if job.state in ("failed", "cancelled"):
        notice(job.error if job.state == "failed" else f"{title}: cancelled.", "warning")
        if st.button("Try again", key=f"again-{id(job)}"):
            jobs.pop(file, None)
            st.rerun()
    else:
        watch(job, str(id(job)))
    return None
