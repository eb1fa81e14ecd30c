"""Each edition's language family and place on the earth, from Glottolog."""

import gzip
import math
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import pandas as pd

from coco.corpus.languages import language_name, language_of, standard_form
from coco.plumbing.errors import CocoError

GLOTTOLOG = "Glottolog 5.1 (Hammarström, Forkel, Haspelmath and Bank), CC BY 4.0"
UNPLACED = "Unplaced"


class Place(NamedTuple):
    language: str  # its ISO 639-3 code; the edition's name if it is unplaced
    name: str
    family: str = UNPLACED  # an isolate is its own family
    area: str = ""
    latitude: float = math.nan
    longitude: float = math.nan
    glottocode: str = ""


def places_of(editions: Iterable[str], languages: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A row an edition: edition, language, name, family, area, latitude, longitude, glottocode.

    The language is read from the edition's name. Where that fails, the family is "Unplaced", and `languages`
    can give the edition an ISO 639-3 code, a Glottocode or an English name.

    >>> explore.places_of(["deu-luther", "draft", "notes"], {"draft": "Wolof"}).family.tolist()
    ['Indo-European', 'Atlantic-Congo', 'Unplaced']
    """
    editions, languages = list(editions), languages or {}
    for edition, language in languages.items():
        if edition not in editions:
            raise CocoError(f"There is no edition {edition!r} to give a language.")
        if place_of(language).family == UNPLACED:
            raise CocoError(f"Glottolog has no language {language!r}. Give its ISO 639-3 code or Glottocode.")
    table = pd.DataFrame([place_of(languages.get(e, e)) for e in editions], columns=list(Place._fields))
    table.insert(0, "edition", editions)
    return table


@cache
def place_of(edition: str) -> Place:
    """The place of the language that starts an edition's name. A macrolanguage has its standard form's."""
    known, code = _glottolog(), language_of(edition.strip())
    if len(code) == 3 and (place := known.get(code) or known.get(standard_form(code))):
        return place._replace(language=code, name=language_name(code))
    return known.get(edition.strip().casefold()) or Place(edition, language_name(edition))


@cache
def _glottolog() -> dict[str, Place]:
    """By ISO code, Glottocode and lower-case name."""
    text = gzip.decompress((files("coco.data") / "glottolog.tsv.gz").read_bytes()).decode()
    found = {}
    for line in text.splitlines()[1:]:
        code, glottocode, name, family, area, north, east = line.split("\t")
        place = Place(code, name, family, area, float(north or "nan"), float(east or "nan"), glottocode)
        found[code] = found[glottocode] = place
        found.setdefault(name.casefold(), place)
    return found
