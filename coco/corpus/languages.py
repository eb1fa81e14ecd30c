"""The language behind an edition's name, and finding an edition by what a user typed."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from coco.plumbing.errors import CocoError

# Parts of the names of the Co+Co paper's two English editions. The New Heart revises the World English.
KING_JAMES = ("kjv", "kingjames")
WORLD_ENGLISH = ("web", "world", "nheb")

_COMMON_NAMES = {"greek": "ell", "farsi": "fas", "mandarin": "cmn", "punjabi": "pan", "slovene": "slv"}
_COMMON_NAMES |= {"cantonese": "yue", "kiswahili": "swh", "pashto": "pus", "iw": "heb"}
# The standard form of each macrolanguage, after Unicode's CLDR.
_STANDARD_FORMS = """
als:sqi arb:ara ayr:aym azj:aze bcc:bal bcl:bik bxk:luy bxr:bua cld:syr cmn:zho cwd:cre dgo:doi dik:din
diq:zza ekk:est emk:man esk:ipk fuc:ful gaz:orm gno:gon gug:grn hea:hmn ike:iku khk:mon kmr:kur knc:kau
kng:kon knn:kok kpv:kom lvs:lav mhr:chm nob:nor npi:nep ojg:oji ory:ori pbu:pus pes:fas plt:mlg pnb:lah
quz:que rmy:rom swh:swa ttq:tmh twi:aka uzn:uzb xpe:kpe ydd:yid zai:zap zsm:msa zyb:zha
"""
_MACROLANGUAGE = {pair[:3]: pair[4:] for pair in _STANDARD_FORMS.split()}
# Codes of small languages that are far more often a Bible's initials or a file's role.
_RARELY_CODES = re.compile(
    r"(?i)(?:kjv|niv|esv|asv|rsv|web|net|nlt|bbe|bsb|nas|msg|lsg|lut|src|tgt|trg|ref|hyp|dev|old|raw|key|tag)"
    r"(?:[-_. ]?v?\d+)?"
)


@cache
def _iso_record(edition: str) -> Any:
    import pycountry

    head = re.split(r"[-_.@]| *\(", edition.strip())[0]
    initials = len(head) == 3 and head.isupper()  # KJV or TKD, unless it is a well-known code such as ENG
    head = _COMMON_NAMES.get(head.lower(), head)
    fields = {2: ["alpha_2"], 3: ["alpha_3", "bibliographic"]}.get(len(head), ["name"])
    keys = [{field: head} for field in fields] + [{"name": edition}, {"name": f"{head} (macrolanguage)"}]
    record = next(filter(None, (pycountry.languages.get(**key) for key in keys)), None)
    known = hasattr(record, "alpha_2") or head.lower() in _MACROLANGUAGE
    return record if known or not (initials or _RARELY_CODES.fullmatch(edition.strip())) else None


def is_language(name: str) -> bool:
    """Whether a name, such as a column's, starts with a language's code or English name."""
    return not name.endswith((".", "?", "!")) and _iso_record(name) is not None


def short_code(name: str) -> str:
    """The two-letter code of a language, or of the macrolanguage whose standard form it is; else `name`."""
    code = language_of(name)
    return getattr(_iso_record(code), "alpha_2", "") or getattr(
        _iso_record(broad_language(code)), "alpha_2", code
    )


def broad_language(edition: str) -> str:
    """As `language_of`, but one code for a macrolanguage and its standard form: `ara` for `arb` too."""
    return _MACROLANGUAGE.get(language_of(edition), language_of(edition))


def language_of(edition: str) -> str:
    """The ISO 639-3 code that an edition's name starts with or spells out; failing that, the name."""
    record = _iso_record(edition)
    return record.alpha_3 if record else edition


def language_name(edition: str) -> str:
    """The English name of an edition's language: "German" for `deu-elberfelder` or `de`."""
    record = _iso_record(edition)
    return re.sub(r" \(.*\)", "", record.name) if record else edition


def editions_in(language: str, editions: Collection[str]) -> list[str]:
    """The editions in a language, given by code or English name; failing those, the ones it may stand for."""
    code, name = language_of(language), language.casefold()
    if same := [e for e in editions if language_of(e) == code or language_name(e).casefold() == name]:
        return same
    if is_language(language):
        return _varieties(language, editions)
    qualified = [e for e in editions if is_language(e) and language_name(e).casefold().endswith(f" {name}")]
    return qualified if len(set(map(language_of, qualified))) == 1 else []  # "Frisian" for Western Frisian


def standard_form(code: str) -> str:
    """The code of a macrolanguage's standard form, such as `cmn` for `zho`; any other code as it is."""
    return next((form for form, macrolanguage in _MACROLANGUAGE.items() if macrolanguage == code), code)


def _varieties(language: str, editions: Collection[str]) -> list[str]:
    """A macrolanguage stands for its standard form, and the reverse. Failing that, for a form named after it.

    So Arabic is Standard Arabic before it is Egyptian Arabic, and Malay is never Indonesian.
    """
    if standard := [e for e in editions if broad_language(e) == broad_language(language)]:
        return standard
    name = f" {language_name(language)}"
    return [e for e in editions if _iso_record(language).scope == "M" and language_name(e).endswith(name)]


def find_edition(name: str, editions: Collection[str]) -> str:
    """The edition called `name` in any letter case, or else the first one in the language `name`.

    Failing both, `kjv` finds the one edition that is called so after its language's code.
    """
    if name in editions:
        return name
    wanted = unicodedata.normalize("NFC", str(name)).strip().casefold()
    for edition in editions:
        if unicodedata.normalize("NFC", edition).casefold() == wanted:
            return edition
    if not re.search(r"[-_.@]", wanted):
        for edition in editions:  # the usual case, which need not load the table of languages
            if edition.casefold().startswith((f"{wanted}-", f"{wanted}_")):
                return edition
        if found := editions_in(wanted, editions):
            return found[0]
    if len(found := [e for e in editions if e.casefold().partition("-")[2] == wanted != ""]) == 1:
        return found[0]
    raise CocoError(f"There is no edition {name!r}. The editions are: {', '.join(editions)}.")


def english(editions: Collection[str], prefer: Sequence[str] = WORLD_ENGLISH) -> list[str]:
    """The English editions, led by those whose names hold one of `prefer`."""
    found = [name for name in editions if language_of(name) == "eng"]
    return sorted(found, key=lambda name: [part not in name.lower() for part in prefer])


def default_edition(editions: Collection[str], prefer: Sequence[str] = WORLD_ENGLISH) -> str:
    """The edition to start from: the preferred English one or, without English, the first."""
    return next(iter(english(editions, prefer) or editions))
