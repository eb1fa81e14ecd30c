"""An edition's forms, grouped into words, from their links and spelling alone."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from coco.alignment.links import Links
from coco.lexicon.grouping import group
from coco.lexicon.headwords import headword_evidence
from coco.lexicon.networks import probability
from coco.lexicon.pairs import Pairs, candidate_pairs, spellings_of
from coco.plumbing.derived import Arrays


class Lexemes(NamedTuple):
    """Lexemes are numbered from the commonest down."""

    of_form: np.ndarray  # the lexeme of each word of `Edition.vocabulary`
    headwords: list[str]  # spelt as tokens are; no two are the same


def lexemes_of(links: Links, edition: str) -> Lexemes:
    """The edition's lexemes. Each headword is one of its lexeme's forms."""
    edition = links.corpus.edition(edition)
    found = links.derived.get("lexemes", edition, lambda: _learn(links, edition))
    return Lexemes(found["of_form"], links.corpus[edition].vocabulary.take(found["headwords"]).to_pylist())


def lexeme_table(links: Links, edition: str) -> pd.DataFrame:
    """A row a form: lexeme (its headword), form, count."""
    part, found = links.corpus[edition], lexemes_of(links, edition)
    headwords = np.array(found.headwords, object)[found.of_form]
    return pd.DataFrame({"lexeme": headwords, "form": part.words, "count": part.counts})


def _learn(links: Links, edition: str) -> Arrays:
    part = links.corpus[edition]
    if not len(part.tokens):
        return {"of_form": np.zeros(0, np.int32), "headwords": np.zeros(0, np.int32)}
    home, evidence = groups_and_evidence(links, edition)
    order = np.lexsort((-probability("headword", evidence), home))
    headwords = order[np.diff(home[order], prepend=-1) > 0]
    headwords = headwords[np.lexsort((headwords, -np.bincount(home, part.counts)[home[headwords]]))]
    number = np.zeros(len(home), np.int32)
    number[home[headwords]] = np.arange(len(headwords))
    return {"of_form": number[home], "headwords": headwords.astype(np.int32)}


def groups_and_evidence(links: Links, edition: str) -> tuple[np.ndarray, np.ndarray]:
    """Each form's group, and the evidence that it is the group's headword."""
    part, profiles = links.corpus[edition], foreign_profiles(links, edition)
    spellings = spellings_of(part.words)
    pairs = candidate_pairs(spellings, by_pivot_lexeme(links, profiles), part.counts)
    home = _groups(pairs, len(part.words))
    affixes = profiles @ _pivot_forms(links)["affixes"] / (profiles.sum(axis=1) + 1)
    return home, headword_evidence(part, spellings, pairs, home, affixes)


def foreign_profiles(links: Links, edition: str) -> csr_array:
    """`links.profiles`, without a pivot's links to itself."""
    profiles = links.profiles(edition).astype(np.float32)
    own = np.repeat([p == edition for p in links.pivots], [len(links.corpus[p].counts) for p in links.pivots])
    profiles.data[own[profiles.indices]] = 0
    return profiles


def by_pivot_lexeme(links: Links, profiles: csr_array) -> csr_array:
    """Add up the columns of each pivot word's forms, so that links to `love` and `loved` are alike."""
    home = _pivot_forms(links)["home"]
    return profiles @ csr_array(
        (np.ones(len(home), np.float32), home, np.arange(len(home) + 1)), (len(home),) * 2
    )


def _pivot_forms(links: Links) -> Arrays:
    """A first grouping of the pivots' own forms, and how much longer each is than its group's mean."""

    def learn() -> Arrays:
        homes: list[np.ndarray] = []
        lengths = []
        for pivot in links.pivots:
            part = links.corpus[pivot]
            spellings = spellings_of(part.words)
            pairs = candidate_pairs(spellings, foreign_profiles(links, pivot), part.counts)
            homes.append(_groups(pairs, len(part.words)) + sum(map(len, homes)))
            lengths.append(np.diff(spellings.offsets))
        home, length = np.concatenate(homes), np.concatenate(lengths)
        affixes = length - np.bincount(home, length)[home] / np.bincount(home)[home]
        return {"home": home.astype(np.int32), "affixes": affixes.clip(-2, 2).astype(np.float32)}

    return links.derived.get("pivot_forms", "", learn)


def _groups(pairs: Pairs, forms: int) -> np.ndarray:
    return group(pairs.rarer, pairs.commoner, probability("pair", pairs.evidence), forms)
