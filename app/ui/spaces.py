"""The space that the visitor is looking at."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st

import coco
from backend.jobs import name_of
from backend.library import Saved, SavedClassifier, describe, saved_spaces
from backend.tasks import train_space
from ui import address
from ui.display import notice
from ui.inputs import menu
from ui.markup import plural, show, tag
from ui.work import running, start_job

DEFAULT = "consensus"  # the method that the app opens on, and that takes drafts
ANSWERS = 300  # remembered for each space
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


class _Opened:
    """A saved space or classifier, with its latest answers."""

    def __init__(self, subject: Any) -> None:
        self.subject = subject
        self.answers: Callable[[str], list] = lru_cache(ANSWERS)(lambda question: [])


# No answer is computed inside Streamlit's cache, where work could not draw its progress.
@st.cache_resource(max_entries=6, show_spinner=False)
def _load(folder: str, time: float, is_space: bool) -> _Opened:
    return _Opened((coco.load if is_space else coco.load_classifier)(folder))


def _key(saved: Saved | SavedClassifier) -> tuple[str, float, bool]:
    return str(saved.folder), saved.time, isinstance(saved, Saved)


def _open(saved: Saved | SavedClassifier) -> _Opened:
    return _load(*_key(saved))


def space(saved: Saved | None = None) -> coco.Space:
    """A saved space, opened once for all visitors; by default the current one."""
    return _open(saved or current()).subject


def classifier(saved: SavedClassifier) -> Any:
    """A saved classifier, opened once for all visitors."""
    return _open(saved).subject


def close(saved: Saved | SavedClassifier) -> None:
    """Let go of its files and its answers."""
    with suppress(coco.CocoError):  # it is too damaged to open
        subject = _open(saved).subject
        _load.clear(*_key(saved))
        if isinstance(subject, coco.Space):
            subject.close()


def ask[T](function: Callable[..., T], *arguments: Any, of: Saved | SavedClassifier | None = None) -> T:
    """`function(space, *arguments)`, remembered for all visitors. Do not change the result."""
    opened = _open(of or current())
    answer = opened.answers(f"{name_of(function)}{arguments!r}")
    if not answer:
        answer.append(function(opened.subject, *arguments))
    return answer[0]


def sidebar() -> None:
    """Choose the space."""
    spaces = all_spaces()
    st.session_state["_space"] = None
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
        if saved.added:
            address.reset_with(saved, "to")
            address.suggest("to", saved.added[-1])
        if wanted and wanted != saved.name:
            notice(f"There is no space “{wanted}” here, so this is {saved.name}.", "warning")
        if not saved.problem:
            size = f"{plural(len(saved.editions), 'edition')} · {plural(saved.sentences, 'sentence')}"
            show(tag("div", "quiet small", size))
            _method_switch(saved, spaces)


def twin(saved: Saved, spaces: dict[str, Saved]) -> tuple[str, Saved | None]:
    """The other main method, and the space that it made of the same corpus, if there is one."""
    method = "coco" if saved.method == DEFAULT else DEFAULT
    same = [s for s in spaces.values() if (s.fingerprint, s.method) == (saved.fingerprint, method)]
    return method, same[-1] if same else None


def train_twin(saved: Saved, method: str, switch: bool = True) -> None:
    name = f"{saved.folder.name.removesuffix(f'-{saved.method}')}-{method}"
    arguments = {"source": str(saved.folder), "reading": {}, "name": name, "method": method}
    start_job(f"Training {method_name(method)}", train_space, switch, **arguments)


def _method_switch(saved: Saved, spaces: dict[str, Saved]) -> None:
    method, other = twin(saved, spaces)
    st.button(
        f"Switch to {method_name(method)}",
        key="switch-method",
        icon=":material/swap_horiz:",
        type="tertiary",
        disabled=not other
        and any(job.arguments["source"] == str(saved.folder) for job in running(train_space)),
        help=None if other else "Trains it on the same corpus first, in the background.",
        on_click=lambda: address.go({"space": other.name}) if other else train_twin(saved, method),
    )
