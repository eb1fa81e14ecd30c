"""Widgets whose values live in the address bar."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from coco import CocoError, Space, default_edition, language_of
from coco.explore import completions, edition_label, example_words, place_of, varied_editions
from ui import address
from ui.display import notice
from ui.leads import leads_button
from ui.markup import Html, chips, panel, show, tag

ALL_UP_TO = 150  # editions; a larger space starts with a varied few
FEW = 20
GROUPED = 40  # editions; more are listed by family
WORD_HELP = (
    'Type a word or a phrase. A word stands for all its forms, `"waters"` in quotation marks is that form'
    " alone, and in `baptiz*` the star is any letters."
)


def _bound(key: str, value: Any, write: Callable[[Any], str] = str) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and stores its changes in the view."""
    name = f"view-{key}"
    if address.moved() or st.session_state.get(name) != value:
        st.session_state[name] = value
    return {"key": name, "on_change": lambda: address.remember({key: write(st.session_state[name])})}


def text_box(label: str, key: str, default: str = "", lines: int = 1, **options: Any) -> str:
    bound = _bound(key, address.recall(key, default))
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
        **_bound(key, chosen, lambda names: "*" if len(names) == len(editions) else "|".join(names)),
    )
    # Other editions of the visitor's own language are the least news.
    return sorted(chosen or usual, key=lambda edition: language_of(edition) == language_of(skip))


def subset(space: Space, editions: Sequence[str]) -> list[str] | None:
    """`editions`, or None if that is all of them."""
    return None if len(editions) == len(space.editions) else sorted(editions)


def word_query(
    space: Space,
    examples: Sequence[str],
    columns: Sequence[Any],
    offer: bool = True,
    optional: bool = False,
    among: Sequence[str] | None = None,
) -> tuple[str, str]:
    """A word and its edition, from widgets in two `columns`. An unknown word ends the page with offers."""
    with columns[1]:
        source = edition_picker(space, "Language", "from", among)
    offered = example_words(space, source, examples)
    _follow(space, source, offered[0] if offered else "")
    with columns[0]:
        word = text_box("Word", "word", help=WORD_HELP, icon=":material/search:", autocomplete="off").strip()
    try:
        query = space.query(word, source) if word or not optional else None
    except CocoError as error:
        if word and not str(error).startswith("No known words"):
            raise
        close = completions(space, word, source)
        message = (
            f"No known words: {edition_label(source)} does not have “{word}”." if word else "Type a word."
        )
        raise Unknown(message, close or offered, bool(close), word, source) from None
    word = query.word if query else ""
    address.reset_with((word, source), "as", "side")
    onward = [leads_button(word, source)] if word else []
    if query and query.guessed:
        notice(f"The text does not have “{word}”, so this answers for “{query.basis}”.")
        offers(completions(space, word, source) or [query.basis], close=True)
    elif offer:
        offers([other for other in offered if other != word], False, *onward)
    elif onward:
        show(tag("div", "row", *onward))
    return word, source


def offers(words: Sequence[str], close: bool, *more: Html) -> None:
    """Words to click: corrections if they are `close` to what was typed, or else examples."""
    panel(
        tag("div", "row", tag("span", "quiet", "Did you mean" if close else "Try"), *chips(words), *more),
        "offers",
    )


class Unknown(CocoError):
    """A word that the edition lacks, with words to offer in its place."""

    def __init__(self, message: str, offers: Sequence[str], close: bool, word: str, source: str) -> None:
        super().__init__(message)
        self.offers, self.close, self.word, self.source = offers, close, word, source


def _follow(space: Space, source: str, example: str) -> None:
    """Start on an example, and keep the meaning when only the language or the space changes."""
    word, here = address.recall("word"), (address.recall("space"), source)
    last_word, (last_space, last_source) = st.session_state.get("_last_query", (None, here))
    if word == last_word and (last_space, last_source) != here and not _knows(space, word, source):
        if last_space != here[0]:
            address.forget("word")
        elif _knows(space, word, last_source):
            with suppress(CocoError, IndexError):
                address.remember(
                    {"word": space.translate(word, last_source, source, k=1).word.iloc[0] or word}
                )
    address.suggest("word", example)
    st.session_state["_last_query"] = address.recall("word"), here


def _knows(space: Space, word: str, edition: str) -> bool:
    try:
        return not space.query(word, edition).guessed
    except CocoError:
        return False
