"""Widgets whose values live in the address bar."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from coco import CocoError, Space, default_edition, language_of
from coco.explore import edition_label, place_of, varied_editions
from ui import address

ALL_UP_TO = 150  # editions; a larger space starts with a varied few
FEW = 20
GROUPED = 40  # editions; more are listed by family


def _bound(key: str, value: Any, write: Callable[[Any], str] = str, busy: bool = False) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and stores its changes in the view.

    The value is sent on every run, since a popover draws its widgets only when it opens. A widget in which
    the visitor may be `busy` typing gets it only when it is new.
    """
    name = f"view-{key}"
    if not busy or not address.is_shown(name, value) or st.session_state.get(name) != value:
        st.session_state[name] = value

    def changed() -> None:
        address.go({key: write(st.session_state[name])})
        address.entered(name)

    return {"key": name, "on_change": changed}


def text_box(label: str, key: str, default: str = "", lines: int = 1, **options: Any) -> str:
    bound = _bound(key, address.recall(key, default), busy=True)
    if lines > 1:
        return st.text_area(label, height=24 * lines + 40, **bound, **options)
    return st.text_input(label, **bound, **options)


def choice(
    label: str, options: Sequence[str] | Mapping[str, str], key: str, default: str = "", **more: Any
) -> str:
    """One of a few options: `default`, or else the first. A mapping gives each a caption."""
    captions = options if isinstance(options, Mapping) else {option: option for option in options}
    value = address.recall(key)
    value = value if value in captions else default or next(iter(captions))
    st.segmented_control(
        label, list(captions), format_func=captions.__getitem__, required=True, **_bound(key, value), **more
    )
    return value


def menu(
    label: str, options: Sequence[str], key: str, default: str, caption: Callable = str, **more: Any
) -> str:
    """One of many options."""
    value = address.recall(key)
    value = value if value in options else default
    st.selectbox(label, options, format_func=caption, **_bound(key, value), **more)
    return value


def number(label: str, key: str, low: Any, high: Any, default: Any, **options: Any) -> Any:
    """A number of the same type as `default`."""
    value = default
    with suppress(ValueError):
        value = type(default)(address.recall(key))
    value = value if low <= value <= high else default
    st.number_input(label, low, high, **_bound(key, value), **options)
    return value


def in_order(editions: Sequence[str]) -> list[str]:
    """Editions by name or, when there are many, by family and then by name."""
    by_name = sorted(editions, key=edition_label)
    return sorted(by_name, key=lambda e: place_of(e).family) if len(editions) > GROUPED else by_name


def _caption(editions: Sequence[str]) -> Callable[[str], str]:
    """Among many, an edition's caption names its family, so that typing a family finds its members."""
    if len(editions) <= GROUPED:
        return edition_label
    return lambda edition: f"{edition_label(edition)} · {place_of(edition).family}"


def edition_picker(
    space: Space, label: str, key: str, among: Sequence[str] | None = None, default: str | None = None
) -> str:
    editions = space.editions if among is None else among
    if not editions:
        raise CocoError("This page needs another edition.")
    chosen = menu(label, in_order(editions), key, default or default_edition(editions), _caption(editions))
    address.remember({key: chosen})
    return chosen


def editions_picker(
    space: Space,
    label: str,
    key: str = "in",
    skip: str = "",
    all_up_to: int = ALL_UP_TO,
    few: int = FEW,
    among: Sequence[str] = (),
) -> list[str]:
    """Several editions. Choosing none means all or, in a large space, a varied few."""
    editions = in_order([edition for edition in among or space.editions if edition != skip])
    if not editions:
        raise CocoError("This page needs a second edition.")
    known = set(editions)
    stored = address.recall(key)
    chosen = editions if stored == "*" else [e for e in dict.fromkeys(stored.split("|")) if e in known]
    foreign = [edition for edition in editions if language_of(edition) != language_of(skip)]
    usual = editions
    if len(editions) > all_up_to:
        drafts = [edition for edition in space.settings.get("added", [])[-1:] if edition in known]
        usual = list(dict.fromkeys(drafts + varied_editions(foreign or editions, few)))[:few]
    st.multiselect(
        label,
        editions,
        format_func=_caption(editions),
        placeholder=f"All {len(usual):,}"
        if usual is editions
        else f"{len(usual)} of {len(editions):,}; choose others",
        select_all=True,
        wrap=False,
        **_bound(
            key, chosen, lambda names: "*" if len(names) == len(editions) else "|".join(names), busy=True
        ),
    )
    # Other editions of the visitor's own language are the least news.
    return sorted(chosen or usual, key=lambda edition: language_of(edition) == language_of(skip))


def subset(space: Space, editions: Sequence[str]) -> list[str] | None:
    """`editions`, or None if that is all of them."""
    return None if len(editions) == len(space.editions) else sorted(editions)
