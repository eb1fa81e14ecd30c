"""Telling the forms of one word from different words, by spelling alone.

The words compared already translate the same thing, so a likeness is seldom chance, and the rules are lax.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_VOWELS = regex.compile(r"[aeiouyøæıаеиоуыэюяіαεηιουω]")
_ABJAD = regex.compile(r"[\p{Arabic}\p{Hebrew}\p{Syriac}]")
_HAN = regex.compile(r"\p{Han}")


@lru_cache(50_000)
def _spelling(word: str) -> tuple[str, str, frozenset[str]]:
    """The word without accents, its first consonants, and pieces that are enough to share."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    inner = [plain[start : start + 5] for start in range(len(plain) - 6)]  # endings are shared by strangers
    if _ABJAD.match(plain):  # a root of three letters, with affixes on either side
        bare = regex.sub("^.?.?ال|(ون|ين|وا)$", "", plain) if len(plain) > 4 else plain
        return "", "", frozenset(bare[start : start + 3] for start in range(max(len(bare) - 2, 1)))
    return plain, _VOWELS.sub("", plain)[:3], frozenset(_HAN.findall(word) + inner)


def alike(first: str, second: str) -> bool:
    """Whether two words look like forms of one: `liebe` and `geliebt`, `weiß` and `wissen`."""
    one, consonants, pieces = _spelling(first)
    other, other_consonants, other_pieces = _spelling(second)
    shortest = min(len(one), len(other))
    stem = 3 if shortest <= 6 else 4
    return (
        first == second
        or not pieces.isdisjoint(other_pieces)
        or (len(consonants) > 1 and consonants == other_consonants)
        or (2 <= shortest <= 4 and one[:2] == other[:2] and one[:2] != consonants[:2])
        or (shortest >= 3 and (_holds_start(other, one, stem) or _holds_start(one, other, stem)))
    )


def _holds_start(word: str, other: str, length: int) -> bool:
    return other in word or other[:length] in word[:-1]


def inflects(first: str, second: str) -> bool:
    """A stricter `alike`, for words that may be unrelated: `love` and `loving`, not `word` and `work`."""
    short, long = sorted((first, second), key=len)
    shared = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    if len(short) == len(long):  # man, men
        return (
            shared >= 4 or (shared > 0 and _VOWELS.sub("*", short) == _VOWELS.sub("*", long)) or short == long
        )
    return (len(short) >= 3 and short in long) or shared >= min(max(3, len(short) - 1), 5)


def families(words: Iterable[str]) -> list[list[str]]:
    """Group words, given commonest first, into forms of one word each."""
    groups: list[list[str]] = []
    for word in words:
        home = next((group for group in groups if any(alike(word, form) for form in group[:4])), None)
        if home is None:
            groups.append(home := [])
        home.append(word)
    # A later form can be the bridge to an earlier group, as `aimer` is from `aime` to `amour`.
    joined: list[list[str]] = []
    for group in groups:
        home = next((other for other in joined if any(alike(group[0], form) for form in other[:8])), None)
        if home is None:
            joined.append(home := [])
        home += group
    return joined
