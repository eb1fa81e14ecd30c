"""Grouping an edition's forms into words, from their links and spelling alone."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from coco.alignment.links import Links
from coco.corpus.languages import language_of
from coco.lexicon.grouping import group, join_irregular
from coco.lexicon.headwords import headword_evidence
from coco.lexicon.networks import log_odds
from coco.lexicon.pairs import (
    STEM,
    SUPPORT,
    Pairs,
    Spellings,
    candidate_pairs,
    edges,
    spellings_of,
    strongest_partners,
)
from coco.plumbing.derived import Arrays
from coco.plumbing.parallel import thread_map

_LEAST = 0.53  # the mean probability of being one word at which two groups of forms are joined
_PREFIXING = 0.2  # of an edition's likely pairs differ at the front, if it inflects there
_LONG_STEM = 18  # bits: four or five letters
_SHARED = 60  # forms linked to one pivot word, at which its weight is halved


def learn_lexemes(links: Links, edition: str) -> Arrays:
    """Each form's lexeme and its odds of being a headword, and each lexeme's headword."""
    part = links.corpus[edition]
    if not len(part.tokens):
        return dict.fromkeys(["of_form", "headwords", "citation"], np.zeros(0, np.int32))
    home, evidence = groups_and_evidence(links, edition)
    citation = log_odds("headword", evidence) + np.log(part.counts, dtype=np.float32) / 2  # settles near ties
    order = np.lexsort((-citation, home))
    headwords = order[np.diff(home[order], prepend=-1) > 0]
    headwords = headwords[np.lexsort((headwords, -np.bincount(home, part.counts)[home[headwords]]))]
    number = np.zeros(len(home), np.int32)
    number[home[headwords]] = np.arange(len(headwords))
    return {"of_form": number[home], "headwords": headwords.astype(np.int32), "citation": citation}


def groups_and_evidence(links: Links, edition: str) -> tuple[np.ndarray, np.ndarray]:
    """Each form's group, and the evidence that it is the group's headword."""
    part, by_form, pivots = links.corpus[edition], foreign_profiles(links, edition), pivot_forms(links)
    spellings = spellings_of(part.words)
    home, pairs = _groups(spellings, part.counts, by_form, pivots["home"], _LEAST)
    bare = by_form @ pivots["affixes"] / (by_form.sum(axis=1) + 1)
    return home, headword_evidence(part, spellings, pairs, home, bare)


def _groups(
    spellings: Spellings, counts: np.ndarray, by_form: csr_array, pivot_home: np.ndarray, least: float
) -> tuple[np.ndarray, Pairs]:
    by_lexeme = by_pivot_lexeme(by_form, pivot_home)
    partners = strongest_partners(by_lexeme)
    pairs = candidate_pairs(spellings, partners, counts)
    chance = expit(log_odds("pair", pairs.evidence))
    chance[(pairs.overlap < 0.6) & (pairs.evidence[:, SUPPORT] < 1)] = 0  # links alone would join synonyms
    same_start = np.equal(*spellings.letters.take(spellings.offsets[pairs.forms], mode="clip"))
    # Where words inflect at the front too, paradigms are vast, and any two forms of one are further apart.
    prefixing = np.count_nonzero(~same_start[chance > 0.5]) / (np.count_nonzero(chance > 0.5) + 100)
    home = group(pairs.forms, chance, partners, counts, least * (1 - min(prefixing, 0.4)))

    if prefixing > _PREFIXING:  # the parts of a vast paradigm have little but a long stem in common
        near, spelling = np.expm1(pairs.evidence[:, STEM]) >= _LONG_STEM, np.ones(len(chance))
    else:
        longer_by = np.ptp(np.diff(spellings.offsets)[pairs.forms], axis=0)
        spelling = np.maximum(chance, (longer_by <= 1) * 0.7 * pairs.overlap)
        near = same_start & (longer_by <= 2) & (pairs.overlap >= 0.5) & (spelling > 0.2)
        # A group's minor forms are too many not to resemble something.
        near &= (7 * counts >= np.bincount(home, counts)[home])[pairs.forms].all(axis=0)
    profiles = [by_lexeme, by_form]
    return join_irregular(home, pairs.forms[:, near], spelling[near], profiles, counts, 1.2 * least), pairs


def foreign_profiles(links: Links, edition: str) -> csr_array:
    """`links.profiles` without the pivots in the edition's own language, which only repeat its forms.

    A pivot word that many forms share counts for little: all nouns with one prefix are linked to `the`.
    """
    own = [language_of(pivot) == language_of(edition) for pivot in links.pivots]
    own = [pivot == edition for pivot in links.pivots] if all(own) else own
    profiles = links.profiles(edition).astype(np.float32)
    profiles.data[np.repeat(own, [len(links.corpus[p].counts) for p in links.pivots])[profiles.indices]] = 0
    forms = (own.count(False) / (profiles.sum(axis=1) + 1)) @ profiles  # how many share each pivot word
    profiles.data /= (1 + forms / _SHARED)[profiles.indices]
    return profiles


def by_pivot_lexeme(profiles: csr_array, home: np.ndarray) -> csr_array:
    """Add up the columns of each pivot word's forms, so that links to `love` and `loved` are alike."""
    cells = np.ones(len(home), np.float32), home, np.arange(len(home) + 1)
    return profiles @ csr_array(cells, (len(home), len(home)))


def pivot_forms(links: Links) -> Arrays:
    """A generous grouping of the pivots' forms, and how much longer each is than its group's mean.

    Each pivot is grouped by its links to the others, so they take turns to improve on their first letters.
    """

    def learn() -> Arrays:
        parts = [links.corpus[pivot] for pivot in links.pivots]
        spellings = [spellings_of(part.words) for part in parts]
        profiles = list(thread_map(partial(foreign_profiles, links), links.pivots))
        length = np.concatenate([np.diff(own.offsets) for own in spellings])
        firsts = np.cumsum([0, *(len(part.words) for part in parts)])
        home = np.concatenate([first + edges(own, 5) for first, own in zip(firsts, spellings, strict=False)])
        for turn in [*range(len(parts))] * 2:
            found, _ = _groups(spellings[turn], parts[turn].counts, profiles[turn], home, 0.65 * _LEAST)
            home[firsts[turn] : firsts[turn + 1]] = firsts[turn] + found
        affixes = length - np.bincount(home, length)[home] / np.bincount(home)[home]
        return {"home": home.astype(np.int32), "affixes": affixes.clip(-2, 2).astype(np.float32)}

    return links.derived.get("pivot_forms", "", learn)
