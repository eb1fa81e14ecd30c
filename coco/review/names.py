"""Which lexemes are names or numbers, and the sentences in which one stands for another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
import regex

from coco.alignment.links import Links
from coco.corpus.corpus import Corpus
from coco.corpus.languages import language_of, short_code
from coco.lexicon.lexemes import lexemes_of
from coco.review.support import Support, token_lexemes, token_rows

_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\p{M}]+(?:[-'’][\p{L}\p{M}]+)*")
_WITHIN_SENTENCE = regex.compile(rf"[\p{{Ll}},] ({_CAPITALISED.pattern})")
_SAMPLE = 40_000  # sentences in which capitals are counted
_NOUNS = 0.13  # where a greater share of the tokens has capitals, as in German, they do not tell names
_SELDOM = 0.015  # share of the sentences
_NUMBERS = [*range(2, 21), *range(30, 101, 10), *range(200, 1001, 100), *range(2000, 10_001, 1000)]
_FIGURE = regex.compile(r"\d+(?:[,.'’\s]\d{3}(?!\d))*")  # with any separators of thousands


class Swaps(NamedTuple):
    """Evidence that words of one kind differ from the references'."""

    odds: np.ndarray  # for each sentence, in nats
    doubt: np.ndarray  # for each token, from 0 to 1


def name_lexemes(links: Links, edition: str) -> np.ndarray:
    """Which lexemes nearly always have a capital, also within a sentence."""
    return links.derived.get("names", edition, lambda: {"names": _capitalised(links, edition)})["names"]


def _capitalised(links: Links, edition: str) -> np.ndarray:
    part, lexemes = links.corpus[edition], lexemes_of(links, edition)
    text, tokens = "\n".join(part.text[:_SAMPLE].to_pylist()), part.tokens[: part.offsets[: _SAMPLE + 1][-1]]
    number = dict(zip(part.words, lexemes.of_form.tolist(), strict=True))

    def count(pattern: regex.Pattern[str]) -> np.ndarray:
        counts = np.zeros(len(lexemes.headwords))
        for word, times in Counter(pattern.findall(text)).items():
            if (token := next(iter(part.tokenizer(word)), "")) in number:
                counts[number[token]] += times
        return counts

    totals = np.bincount(lexemes.of_form[tokens], minlength=len(lexemes.headwords))
    names = (count(_CAPITALISED) >= 0.9 * totals) & (count(_WITHIN_SENTENCE) >= np.maximum(0.3 * totals, 1))
    return names & (totals[names].sum() <= _NOUNS * len(tokens))


def number_lexemes(links: Links, edition: str) -> np.ndarray:
    """Which lexemes are figures, or the words that ICU spells numbers from two upwards with."""
    return links.derived.get("numbers", edition, lambda: {"numbers": _numerals(links, edition)})["numbers"]


def _numerals(links: Links, edition: str) -> np.ndarray:
    part, lexemes = links.corpus[edition], lexemes_of(links, edition)
    words = set(part.tokenizer(" ".join(_spelled(edition, number) for number in _NUMBERS)))
    words -= set(part.tokenizer(_spelled(edition, 1)))
    words -= set(part.words[:20])  # such as the "and" of "ten and two"
    known = np.array([word in words for word in part.words], bool)
    figures = pc.utf8_is_decimal(part.vocabulary).to_numpy(zero_copy_only=False)
    # For a language that it lacks, ICU spells in another one, in which a word or two may match by chance.
    forms = figures | (known & (known.sum() > 5))
    return np.bincount(lexemes.of_form, forms, len(lexemes.headwords)) > 0


KINDS = {"name": name_lexemes, "number": number_lexemes}


@lru_cache(10_000)
def _spelled(edition: str, number: int) -> str:
    from icu4py.messageformat import MessageFormat

    code = short_code(language_of(edition))
    locale = code if regex.fullmatch("[a-z]{2,3}", code) else "en"
    return str(MessageFormat("{n,spellout}", locale).format({"n": number}))


def translated_kind(
    links: Links, edition: str, linked: Iterable[tuple[str, np.ndarray, np.ndarray]], kind: str
) -> np.ndarray:
    """Which lexemes are of a kind themselves, or mostly translate such. So an edition needs no capitals.

    `linked` gives other editions, each with the places of its links in both editions.
    """
    own, lexemes = KINDS[kind](links, edition), token_lexemes(links, edition)
    votes = np.zeros(len(own))
    for other, here, there in linked:
        if (theirs := KINDS[kind](links, other)).any():
            votes += np.bincount(lexemes[here], theirs[token_lexemes(links, other)[there]] - 0.5, len(own))
    return own | (votes > 0)


def swaps(links: Links, edition: str, supports: Sequence[Support], kind: str) -> Swaps:
    """Where the edition has a word of this kind that the references lack, and lacks one that they have."""
    corpus, offsets = links.corpus, links.corpus[edition].offsets
    lacking, voices = np.zeros(len(corpus)), np.zeros(len(corpus))
    for s in supports:
        if (theirs := KINDS[kind](links, s.reference)[token_lexemes(links, s.reference)]).any():
            lacking += _greatest(s.theirs.absence * theirs, corpus[s.reference].offsets)
            voices += s.shared
    ours = translated_kind(links, edition, [(s.reference, s.source, s.target) for s in supports], kind)
    everyone = np.maximum(np.sum([s.shared for s in supports], axis=0), 1)[token_rows(offsets)]
    doubt = sum(s.ours.absence for s in supports) / everyone * ours[token_lexemes(links, edition)]
    strange = _greatest(doubt, offsets)
    # A free translation often writes a name for a pronoun. The more often, the less one more says.
    freedom = np.log(max(np.count_nonzero(strange > 0.6) / np.count_nonzero(np.diff(offsets)) / _SELDOM, 1))
    prior = -5.9 - freedom - 2 / np.sqrt(len(supports))  # one reference's word may be its own whim
    return Swaps(6 * strange + 6 * lacking / np.maximum(voices, 1) + prior, doubt)


def _greatest(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The greatest value in each sentence; 0 in an empty one."""
    return np.maximum.reduceat(np.append(values, 0), offsets[:-1]) * (np.diff(offsets) > 0)


def figures(text: str) -> dict[int, tuple[int, int]]:
    """The numbers that a text writes in digits of any script, and where each stands."""
    found = (match for match in _FIGURE.finditer(text) if len(match[0]) < 20)
    return {int("".join(filter(str.isdecimal, match[0]))): match.span() for match in found}


def strange_figures(links: Links, edition: str, references: Sequence[str]) -> dict[int, tuple[int, int]]:
    """By sentence: where it has a number in digits that no reference has, though most have another."""
    corpus, text = links.corpus, links.corpus[edition].text
    rows = _with_digits(corpus, edition)
    ours = {row: figures(text[row].as_py()) for row in rows}
    unmatched, votes = {row: dict(found) for row, found in ours.items()}, Counter[int]()
    for name in references if rows else ():
        other, numbers = corpus[name], number_lexemes(links, name)
        counted = _greatest(numbers[token_lexemes(links, name)], other.offsets) > 0
        for row in [row for row in rows if unmatched[row] and other.offsets[row + 1] > other.offsets[row]]:
            theirs = figures(other.text[row].as_py())
            for number in list(unmatched[row]):
                if number in theirs or (not theirs and _spelled_in(corpus, name, row, number)):
                    del unmatched[row][number]
            if theirs or numbers.any():
                votes[row] += 1 if (theirs.keys() - ours[row].keys() if theirs else counted[row]) else -1
    return {row: min(found.values()) for row, found in unmatched.items() if found and votes[row] > 0}


def settled_by_figures(corpus: Corpus, edition: str, references: Sequence[str]) -> list[int]:
    """The sentences whose numbers need no links: they are in digits, or spell out a reference's digits."""
    rows = set(_with_digits(corpus, edition))
    for name in references:
        for row in set(_with_digits(corpus, name)) - rows:
            if all(
                _spelled_in(corpus, edition, row, number)
                for number in figures(corpus[name].text[row].as_py())
            ):
                rows.add(row)
    return sorted(rows)


def _with_digits(corpus: Corpus, edition: str) -> list[int]:
    found = pc.match_substring_regex(corpus[edition].text, r"\p{Nd}")
    return np.flatnonzero(found.to_numpy(zero_copy_only=False)).tolist()


def _spelled_in(corpus: Corpus, edition: str, row: int, number: int) -> bool:
    sentence = " ".join(corpus[edition].sentence(row))
    return (
        number < 10**9
        and f" {' '.join(corpus[edition].tokenizer(_spelled(edition, number)))} " in f" {sentence} "
    )
