"""The space that the visitor is looking at."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

import coco
from backend.jobs import name_of
from backend.library import Saved, describe, saved_spaces
from backend.tasks import train_space
from coco.methods import DEFAULT
from ui import address
from ui.display import notice
from ui.inputs import menu
from ui.markup import plural, show, tag
from ui.work import start_training, watch

T = TypeVar("T")
METHOD_NAMES = {"consensus": "Consensus", "coco": "Co+Co", "sid": "S-ID", "cid": "C-ID"}


class NoSpace(Exception):
    """The page needs a space, and none has been trained yet."""


def method_name(method: str) -> str:
    return METHOD_NAMES.get(method, method)


def all_spaces() -> dict[str, Saved]:
    """The library, and the folder that `coco app` was given, by name."""
    spaces = saved_spaces()
    if given := os.environ.get("COCO_SPACE"):
        first = describe(Path(given))
        if first not in spaces and any(saved.name == first.name for saved in spaces):
            first = first._replace(name=given)
        spaces = [saved for saved in spaces if saved != first] + [first]
    return {saved.name: saved for saved in spaces}


def current() -> Saved:
    if st.session_state["_space"] is None:
        raise NoSpace
    return st.session_state["_space"]


@st.cache_resource(max_entries=6, show_spinner=False)
def _load(folder: Path, time: float) -> coco.Space:
    return coco.load(folder)


def space(saved: Saved | None = None) -> coco.Space:
    """A saved space, opened once for all visitors; by default the current one."""
    saved = saved or current()
    return _load(saved.folder, saved.time)


@st.cache_resource(max_entries=400, show_spinner=False)
def _answer(folder: Path, time: float, name: str, question: str, _compute: Callable[[], T]) -> T:
    """`_compute()`, kept under the other arguments."""
    return _compute()


def ask(function: Callable[..., T], *arguments: Any, of: Saved | None = None) -> T:
    """`function(space, *arguments)`, remembered for all visitors. Do not change the result."""
    saved = of or current()
    return _answer(
        saved.folder,
        saved.time,
        name_of(function),
        repr(arguments),
        lambda: function(space(saved), *arguments),
    )


def sidebar() -> None:
    """Choose the space."""
    job = st.session_state.get("_training")
    busy = bool(job and job.active)
    spaces = all_spaces()
    st.session_state.update(_space=None, _was_training=busy)
    if job and not busy and st.session_state.pop("_switch", None) is job and job.result:
        address.remember({"space": job.result})
    if not spaces:
        return
    given = os.environ.get("COCO_SPACE")
    usual = max(
        spaces.values(), key=lambda s: (str(s.folder) == given, not s.problem, s.method == DEFAULT, s.time)
    )
    wanted = address.recall("space")
    with st.sidebar:
        saved = st.session_state["_space"] = spaces[menu("Space", list(spaces), "space", usual.name)]
        address.remember({"space": saved.name})
        if wanted and wanted != saved.name:
            notice(f"There is no space “{wanted}” here, so this is {saved.name}.", "warning")
        if not saved.problem:
            size = f"{plural(len(saved.editions), 'edition')} · {plural(saved.sentences, 'sentence')}"
            show(tag("div", "quiet small", size))
            _method_switch(saved, spaces, busy)


def follow_training() -> None:
    """Show this visitor's run in the sidebar, and say once how it ended."""
    job = st.session_state.get("_training")
    with st.sidebar:
        if job and job.active:
            watch(job, "sidebar")
        elif job and st.session_state["_was_training"]:
            st.rerun()  # it ended while the page was being drawn
        elif job and job.state != "cancelled":
            del st.session_state["_training"]
            notice(job.error or f"{job.result} is ready.", "warning" if job.error else "success")


def twin(saved: Saved, spaces: dict[str, Saved]) -> tuple[str, Saved | None]:
    """The other main method, and the space that it made of the same corpus, if there is one."""
    method = "coco" if saved.method == DEFAULT else DEFAULT
    same = [s for s in spaces.values() if (s.fingerprint, s.method) == (saved.fingerprint, method)]
    return method, same[-1] if same else None


def train_twin(saved: Saved, method: str, switch: bool = True) -> None:
    name = f"{saved.folder.name.removesuffix(f'-{saved.method}')}-{method}"
    arguments = {"source": str(saved.folder), "reading": {}, "name": name, "method": method}
    job = start_training(f"Training {method_name(method)}", train_space, **arguments)
    st.session_state["_switch"] = job if switch else None


def _method_switch(saved: Saved, spaces: dict[str, Saved], busy: bool) -> None:
    method, other = twin(saved, spaces)
    st.button(
        f"Switch to {method_name(method)}",
        key="switch-method",
        icon=":material/swap_horiz:",
        type="tertiary",
        disabled=busy and not other,
        help=None if other else "Trains it on the same corpus first, in the background.",
        on_click=lambda: address.remember({"space": other.name}) if other else train_twin(saved, method),
    )
