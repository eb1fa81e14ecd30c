"""The visitor's view: space, query and settings. The address bar mirrors it, so that it can be shared."""

import streamlit as st

LONGEST = 2000  # characters; a longer setting would make an address that servers refuse


def _view() -> dict[str, str]:
    return st.session_state.setdefault("_view", {})


def _examples() -> set[str]:
    return st.session_state.setdefault("_examples", set())


def recall(key: str, default: str = "") -> str:
    """A setting of the view, which this page's address will hold if it is set."""
    st.session_state.setdefault("_used", {})[key] = None
    return _view().get(key, default)


def remember(settings: dict[str, str]) -> None:
    _view().update(settings)
    _examples().difference_update(settings)
    st.session_state.setdefault("_fresh", set()).update(settings)


def go(settings: dict[str, str]) -> None:
    """From a callback: change the view, where the key "page" opens another page."""
    remember({key: value for key, value in settings.items() if key != "page"})
    st.session_state["_acted"] = True
    if "page" in settings:
        st.session_state["_open"] = settings["page"]


def reset_with(subject: object, *keys: str) -> None:
    """Forget the settings `keys` when `subject` changes, unless the same click or link has just set them."""
    subjects = st.session_state.setdefault("_subjects", {})
    if subjects.get(keys, subject) != subject:
        forget(*set(keys) - st.session_state.get("_fresh", set()))
    subjects[keys] = subject


def suggest(key: str, example: str) -> None:
    """Set an example, unless the visitor has made a choice of their own."""
    if key not in _view() or key in _examples():
        _view()[key] = example
        _examples().add(key)


def forget(*keys: str) -> None:
    for key in keys:
        _view().pop(key, None)


def read(page: str) -> None:
    """Take in an address that we did not write: a shared link, or the Back button."""
    address, written = st.query_params.to_dict(), st.session_state.get("_written", {})
    if st.session_state.pop("_acted", False):  # a quick click or entry carries the address before our last
        st.session_state["_written"] = address
    elif address and address != written:  # a change of page empties the address, and the view carries over
        forget(*written)
        remember(address)
    if target := st.session_state.pop("_open", None):
        st.session_state["_written"] = {}
        st.switch_page(f"views/{target}.py")
    place = page, _view().get("space")
    if st.session_state.get("_place") != place:
        st.session_state["_shown"] = {}  # on another page or space, widgets start afresh
    st.session_state.update(_used={}, _drawn={}, _place=place)


def is_shown(widget: str, value: object) -> bool:
    """Whether the browser has `value` in this widget. An interrupted run may have sent it nothing."""
    st.session_state["_drawn"][widget] = value
    return widget in st.session_state["_shown"] and st.session_state["_shown"][widget] == value


def entered(widget: str) -> None:
    """Note that the visitor has changed a widget, so that its value is not sent back over further typing."""
    st.session_state["_shown"][widget] = st.session_state[widget]


def write() -> None:
    used = {key: _view()[key] for key in st.session_state["_used"] if key in _view()}
    address = {key: value for key, value in used.items() if len(value) <= LONGEST}
    st.session_state.update(_written=address, _fresh=set(), _shown=st.session_state["_drawn"])
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
