"""From the editions' evidence, what kind each pair of words is, and how strong."""

import numpy as np
from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from coco.corpus.ngrams import ngram_sizes
from coco.explore.classes import class_likeness
from coco.explore.sharing import DIFFERENT, ONE
from coco.lexicon.index import Index
from coco.plumbing.derived import Arrays

KINDS = ("two meanings", "synonyms", "occasional", "derivation", "side by side")
_WORTH = np.array([1, 1, 1, 0.5, 0.5])  # of each kind's mixing
_MANY = 20  # languages; one alone among more may well be a homonym or a wrong lexeme
_CLEAN = 0.1  # an edition whose renderings overlap less keeps a pair cleanly apart


class Sums:
    """The editions' evidence, added up with weights that come to 1 in each family."""

    def __init__(self, found: Arrays, rarer: np.ndarray) -> None:
        self._found, self._rarer, self.weight = found, rarer, 0.0
        self.known, self.linked = np.zeros((2, found["known"].shape[1]))  # for each meaning
        self.judged, self.clean, self.overlap, self.squares = np.zeros((4, len(rarer)))
        self.any_word, self.one_word, self.best_family, self._family = np.zeros((4, len(rarer)))
        # An edition that paraphrases has one word for very many pairs, and each of them says less.
        ones = np.diff(np.append(0, np.cumsum(found["one"]))[found["bounds"]])
        rates = (ones + 10) / (found["known"].sum(axis=1) + 10)
        self._trust = np.minimum(1, np.median(rates) / rates)

    def add(self, edition: int, weight: float) -> np.ndarray:
        """Add an edition, and give its state for each pair."""
        found, entries = self._found, slice(*self._found["bounds"][edition : edition + 2])
        pair, one, mixed, overlap = (found[name][entries] for name in ("pair", "one", "mixed", "overlap"))
        known, weight = found["known"][edition], weight * self._trust[edition]
        judged = known[found["first"]] & known[found["second"]]
        self.weight += weight
        self.known += weight * known
        self.linked += weight * found["linked"][edition]
        self.judged += weight * judged
        self.clean += weight * judged
        self.clean[pair] -= weight * (judged[pair] & (overlap >= _CLEAN))
        self.overlap[pair] += weight * overlap
        self.squares[pair] += weight * mixed**2
        self.any_word[pair] += weight * one
        # A word that stands for many other meanings too brings few occurrences back, and counts for less.
        self._family[pair] += weight * one * np.sqrt(np.minimum(1, 3 * mixed / self._rarer[pair]))
        states = DIFFERENT * judged.astype(np.int8)
        states[pair[one]] = ONE
        return states

    def end_family(self) -> None:
        self.one_word += self._family
        self.best_family, self._family = np.maximum(self.best_family, self._family), 0 * self._family


def kinds_and_strengths(
    index: Index, found: Arrays, sums: Sums, at_home: np.ndarray, states: np.ndarray, families: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair in `found`. `states` is pairs × languages, and so many `families` have one word.

    `at_home` is its overlap in the other editions of the source's language.
    """
    first, second = found["first"], found["second"]
    together = _together(index, first, second)
    apart = (sums.clean + 0.5) / (sums.judged + 1)  # the share of families that keep the two cleanly apart
    own_word = sums.one_word / (sums.any_word + 1e-9)  # how far the shared word belongs to these two
    one_stem = (found["one_stem"] >= 0.5) | ((found["one_stem"] >= 0.3) & (found["same_form"] < 0.6))
    languages = np.count_nonzero(states == ONE, axis=1)
    rare = (languages == 0) | ((languages == 1) & (np.count_nonzero(states, axis=1) > _MANY))
    rules = {
        "derivation": _spelt_alike(index, first, second, apart) | one_stem,
        "side by side": (together > 0.6) | (found["joint"] > 0.4),
        "occasional": rare | ((families < 2) & (own_word < 0.5)),
        "synonyms": (apart < 0.2) | (at_home >= 0.2),
    }
    kinds = np.select(list(rules.values()), list(map(KINDS.index, rules)))

    distinct = (
        (kinds == 0)
        * apart**2.5
        * np.interp(own_word, [0.3, 0.7], [0, 1])
        * np.interp(at_home, [0, 0.25], [1, 0])
        * np.interp(together, [0.1, 0.6], [1, 0])
        * np.interp(found["same_form"], [0.2, 0.7], [0, 1])
        * (1 - found["joint"]) ** 2
        * np.where(index.frequent[first], 0.5, 1)  # grammar words have many uses, and no one meaning
    )
    known, weight = sums.known / sums.weight, sums.weight
    sure = known[first] * known[second] * index.counts[second] / (index.counts[second] + 10)
    regular = (sums.one_word - 0.7 * sums.best_family) * distinct * sure  # one family may be a wrong lexeme

    overlap = sums.overlap / np.sqrt(sums.linked[first] * sums.linked[second] + 1e-3)
    mixed = np.sqrt(sums.squares / weight * _kinship(first, second, overlap)) * _WORTH[kinds]
    mixed *= 1 - at_home / 2
    mixed *= index.counts[second] ** 0.25  # the rarer word bounds the evidence
    # A stray link leads to a word nearby, which is seldom of the same class. Families need no such support.
    in_class = mixed * np.exp(4 * class_likeness(index, first, second))
    return np.array(KINDS, object)[kinds], _saturated(in_class, 0.95) + 8 * regular * _saturated(mixed, 0.9)


def _saturated(values: np.ndarray, share: float) -> np.ndarray:
    """In the same order, from 0 to 1, with this `share` of them below one half."""
    return values / (values + np.quantile(values, share) + 1e-12) if len(values) else values


def _kinship(first: np.ndarray, second: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    """How far two words overlap with the same others, and with each other. Stray links do not."""
    if not len(first):
        return overlap
    between = csr_array((overlap, (first, second)), (second.max() + 1,) * 2)
    between += between.T
    return (between @ between).sorted_indices()[first, second] + 0.3 * overlap


def _spelt_alike(index: Index, first: np.ndarray, second: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Whether each pair is spelt alike. The less it is kept `apart`, the less likeness will do."""
    words = np.array(index.lexemes.headwords, object)
    one, two, lengths = words[first].tolist(), words[second].tolist(), np.array(list(map(len, words)))
    prefix, letters = (cpdist(one, two, scorer=scorer.similarity) for scorer in (Prefix, LCSseq))
    shorter, longer = np.sort([lengths[first], lengths[second]], axis=0)
    stem = ngram_sizes(index.lexemes.headwords).start
    inside = np.array([a in b or b in a for a, b in zip(one, two, strict=True)], bool) & (shorter >= stem)
    irregular = (prefix > 0) & (2 * letters >= longer) & (apart < 0.2)
    return (prefix > stem) | (inside & ((shorter > stem) | (apart < 0.5))) | irregular


def _together(index: Index, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The share of the sentences of each pair's rarer word that have the other too."""
    lexemes = index.lexemes.of_form[index.part.tokens]
    cells = np.ones(len(lexemes), bool), (lexemes, index.rows(np.arange(len(lexemes))))
    sentences = csr_array(cells).astype(np.int32)[: second.max(initial=0) + 1]
    together = (sentences @ sentences.T).sorted_indices()[first, second] if len(first) else 0
    return together / sentences.sum(axis=1)[second]
