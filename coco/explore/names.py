"""Editions as people name them."""

from functools import cache

from coco.corpus.languages import language_name, language_of


def edition_version(edition: str) -> str:
    """What an edition's name says beyond its language: "elberfelder" for `deu-elberfelder`."""
    if edition in (language_of(edition), language_name(edition)):
        return ""
    return edition.partition("-")[2].removeprefix("x-bible").strip("-") or edition


@cache
def edition_label(edition: str) -> str:
    """The language's name, with the version in brackets."""
    language, version = language_name(edition), edition_version(edition)
    return f"{language} ({version})" if version else language
