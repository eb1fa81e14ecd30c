"""From what a user typed to the forms that it stands for.

`water` is the lexeme in all its forms, `"waters"` is that form alone, `holy spirit` is a phrase in any
inflection, and in `*samehe*` a star is any letters.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from coco.alignment.links import Links
from coco.corpus.edition import Edition
from coco.lexicon.index import index_of
from coco.lexicon.inflections import inflected_from
from coco.plumbing.errors import CocoError

LONGEST = 100  # words in a query
_QUOTES = '"“”„«»'


class Pattern(NamedTuple):
    """A query, a word at a time."""

    edition: str
    typed: list[str]  # as the edition's tokeniser spells them, with their stars
    known: list[str]  # the same, with a known form in the place of an unseen inflection
    exact: bool  # the query stood in quotation marks

    @property
    def text(self) -> str:
        """The query in its standard spelling."""
        return '"{}"'.format(" ".join(self.typed)) if self.exact else " ".join(self.typed)

    @property
    def guessed(self) -> bool:
        return self.typed != self.known


def read_pattern(links: Links, text: str, edition: str) -> Pattern:
    """Read a query. A word that the edition lacks is refused, with suggestions."""
    edition, text = links.corpus.edition(edition), text.strip()
    part = links.corpus[edition]
    exact = is_exact(text)
    typed = _tokens(part, text[1:-1] if exact else text)
    if len(typed) > LONGEST:
        raise CocoError(
            f"A query may have {LONGEST} words, and this has {len(typed):,}. Search for it instead."
        )
    known = []
    for token in typed or [""]:
        if len(matching(part, token)):
            known.append(token)
        elif (
            token
            and not exact
            and "*" not in token
            and (form := inflected_from(index_of(links, edition), token))
        ):
            known.append(form)
        else:
            close = close_spellings(part, token)
            hint = f" Did you mean: {', '.join(close)}?" if close else ""
            lacking = token if len(typed) > 1 else text
            raise CocoError(f"No known words: {edition} does not have {lacking[:100]!r}.{hint}")
    return Pattern(edition, typed, known, exact)


def is_exact(text: str) -> bool:
    """Whether a query stands in quotation marks."""
    return len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES


def slots(links: Links, pattern: Pattern) -> list[np.ndarray]:
    """For each word of the pattern, the forms that may stand there."""
    index, found = index_of(links, pattern.edition), []
    for token in pattern.known:
        forms = matching(index.part, token)
        found.append(forms if pattern.exact or "*" in token else index.forms(index.lexemes.of_form[forms[0]]))
    return found


def matching(part: Edition, token: str) -> np.ndarray:
    """The forms that are spelt as `token`, commonest first. Stars alone match nothing but themselves."""
    if "*" not in token or not token.strip("*"):
        form = pc.index(part.vocabulary, token).as_py()
        return np.array([form] if form >= 0 else [], int)
    like = token.replace("\\", r"\\").replace("%", r"\%").replace("_", r"\_").replace("*", "%")
    return np.flatnonzero(pc.match_like(part.vocabulary, like).to_numpy(zero_copy_only=False))


def close_spellings(part: Edition, text: str, k: int = 5) -> list[str]:
    """The edition's forms that are spelt most like `text`."""
    spelling = " ".join(part.tokenizer(text[:100]))
    found = process.extract(spelling, part.words, scorer=fuzz.ratio, limit=k, score_cutoff=60)
    return [word for word, _, _ in found]


def _hyphenated(part: Edition, tokens: list[str]) -> list[str]:
    """The tokens, joined or parted at hyphens if only so the edition has them: Giê ru sa lem, môn-đồ."""
    for spelling in (tokens, ["-".join(tokens)], "-".join(tokens).split("-")):
        if len(spelling) <= LONGEST and all(len(matching(part, token)) for token in spelling):
            return spelling
    return tokens


def _tokens(part: Edition, text: str) -> list[str]:
    """The tokens of `text`, each with the stars that touch it."""
    runs = text.split()
    if len(runs) <= LONGEST and all(pc.index(part.vocabulary, run).as_py() >= 0 for run in runs):
        return runs  # tokens already: out of their sentence, an unspaced script's might be cut again
    if "*" not in text or part.tokenizer.keep_tokens:
        return _hyphenated(part, part.tokenizer(text))
    tokens = []
    for run in runs:
        pieces = "*".join(" ".join(part.tokenizer(piece)) for piece in run.split("*"))
        tokens += pieces.split()
    return tokens
