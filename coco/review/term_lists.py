"""Lists of key terms, as people type them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from coco.plumbing.errors import CocoError

MAX_TERMS = 10_000
_SEPARATOR = re.compile(r"\|\||[,;\t،؛，；、]")
_COMMENT = re.compile(r"\([^()]*\)|\[[^][]*\]")


class Term(NamedTuple):
    """A key term, and the renderings that are approved for it."""

    text: str  # a word or a phrase of the source edition
    renderings: tuple[str, ...] = ()
    paratext_id: str = ""
    verses: tuple[str, ...] = ()  # the IDs that Paratext lists; without them, the text is searched for
    entry: bytes = b""  # its element of TermRenderings.xml, whose notes are written back as they were

    @property
    def key(self) -> str:
        """What tells it from other terms: two of Paratext's may have the same gloss."""
        return self.paratext_id or self.text


Terms = str | Iterable[str | Term] | Mapping[str, str | Iterable[str]]


def as_terms(terms: Terms) -> list[Term]:
    """Terms from a text, a list of lines, or a mapping from each term to its renderings."""
    if isinstance(terms, Mapping):
        found = [Term(term.strip(), split_renderings(given)) for term, given in terms.items()]
    else:
        found = []
        for number, line in enumerate(terms.splitlines() if isinstance(terms, str) else terms, 1):
            found += [line] if isinstance(line, Term) else _parse_line(line, number)
    merged: dict[str, Term] = {}
    for term in found:
        first = merged.setdefault(term.key.casefold(), term)
        renderings = tuple(dict.fromkeys(first.renderings + term.renderings))
        merged[term.key.casefold()] = first._replace(renderings=renderings)
    if not 0 < len(merged) <= MAX_TERMS:
        raise CocoError(f"Give from 1 to {MAX_TERMS:,} terms, not {len(merged):,}.")
    return list(merged.values())


def split_renderings(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """The renderings in a text such as `boot; schip (rare)`, or in a list of such texts."""
    text = given if isinstance(given, str) else "\t".join(given or ())
    return tuple(dict.fromkeys(_pieces(text)))


def _pieces(text: str) -> list[str]:
    return [" ".join(piece.split()) for piece in _SEPARATOR.split(_COMMENT.sub("", text)) if piece.strip()]


def _parse_line(line: str, number: int) -> list[Term]:
    """`a, b` is two terms. In `a = x, y, b = z`, whatever stands just before a `=` is a term."""
    if line.lstrip().startswith("#"):
        return []
    text = _COMMENT.sub("", line).replace("＝", "=").strip()
    left, *rest = (text if "=" in text else text.replace("\t", "=", 1)).split("=")
    names = _pieces(left)
    if not rest or not "".join(rest).strip():
        return [Term(name) for name in names]
    groups = [_pieces(part) for part in rest]
    if not names or any(len(group) < 2 for group in groups[:-1]):
        raise CocoError(
            f"Line {number} of the terms, “{line.strip()[:80]}”, needs a term before each “=”. "
            "Write one term a line, as in: faith = geloof, vertrouwen"
        )
    terms = [Term(name) for name in names[:-1]]
    name = names[-1]
    for group in groups[:-1]:
        terms.append(Term(name, tuple(group[:-1])))
        name = group[-1]
    return [*terms, Term(name, tuple(groups[-1]))]
