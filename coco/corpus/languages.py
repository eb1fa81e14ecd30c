"""The language behind an edition's name, and finding an edition by what a user typed."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from coco.errors import CocoError


@cache
def _iso_record(edition: str) -> Any:
    import pycountry

    head = re.split(r"[-_.@]", edition.strip())[0]
    by_code = {2: "alpha_2", 3: "alpha_3"}.get(len(head), "name")
    return pycountry.languages.get(**{by_code: head}) or pycountry.languages.get(name=edition)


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
        for edition in editions:
            if language_of(edition) == language_of(wanted) or language_name(edition).casefold() == wanted:
                return edition
    raise CocoError(f"There is no edition {name!r}. The editions are: {', '.join(editions)}.")
