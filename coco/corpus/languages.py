"""The language behind an edition's name, and finding an edition by what a user typed."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from coco.errors import CocoError

_COMMON_NAMES = {"greek": "ell", "farsi": "fas", "mandarin": "cmn", "punjabi": "pan", "slovene": "slv"}


@cache
def _iso_record(edition: str) -> Any:
    import pycountry

    head = re.split(r"[-_.@]| *\(", edition.strip())[0]
    head = _COMMON_NAMES.get(head.lower(), head)
    fields = {2: ["alpha_2"], 3: ["alpha_3", "bibliographic"]}.get(len(head), ["name"])
    keys = [{field: head} for field in fields] + [{"name": edition}, {"name": f"{head} (macrolanguage)"}]
    return next(filter(None, (pycountry.languages.get(**key) for key in keys)), None)


def is_language(name: str) -> bool:
    """Whether a name, such as a column's, starts with a language's code or English name."""
    return not name.endswith((".", "?", "!")) and _iso_record(name) is not None


def short_code(name: str) -> str:
    """A language's two-letter code where it has one; any other name, such as `pt_br`, as it is."""
    return name if re.search("[-_]", name) else getattr(_iso_record(name), "alpha_2", name)


def language_of(edition: str) -> str:
    """The ISO 639-3 code that an edition's name starts with or spells out; failing that, the name."""
    record = _iso_record(edition)
    return record.alpha_3 if record else edition


def language_name(edition: str) -> str:
    """The English name of an edition's language: "German" for `deu-elberfelder` or `de`."""
    record = _iso_record(edition)
    return re.sub(r" \(.*\)", "", record.name) if record else edition


def find_edition(name: str, editions: Collection[str]) -> str:
    """The edition called `name` in any letter case, or else the first one in the language `name`."""
    if name in editions:
        return name
    wanted = str(name).strip().casefold()
    for edition in editions:
        if edition.casefold() == wanted:
            return edition
    if not re.search(r"[-_.@]", wanted):
        for edition in editions:  # the usual case, which need not load the table of languages
            if edition.casefold().startswith((f"{wanted}-", f"{wanted}_")):
                return edition
        for edition in editions:
            if language_of(edition) == language_of(wanted) or language_name(edition).casefold() == wanted:
                return edition
    raise CocoError(f"There is no edition {name!r}. The editions are: {', '.join(editions)}.")
