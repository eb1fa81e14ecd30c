"""The network of colexifications: every pair of meanings for which some language has one word."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import LCSseq, Prefix
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array, triu

from coco.alignment.links import Links
from coco.corpus.ngrams import ngram_sizes
from coco.explore.places import UNPLACED
from coco.explore.sharing import (
    DIFFERENT,
    ONE,
    SAMPLE,
    UNKNOWN,
    Languages,
    compared_editions,
    tally,
    vote,
    words_used,
)
from coco.lexicon.index import Index, index_of
from coco.lexicon.occurrences import lexemes_at, occurring, spanning, spread
from coco.lexicon.renderings import render
from coco.plumbing.derived import Arrays
from coco.plumbing.parallel import thread_map
from coco.space.space import Space

KINDS = ("two meanings", "synonyms", "occasional", "derivation", "side by side")
_WORTH = np.array([1, 0.6, 1, 0, 0])  # of each kind, in the strength
_FEWEST = 4  # occurrences of a meaning
_MOST_MEANINGS = 10_000  # the commonest
_COMMON = 300  # occurrences, past which a word's pairs are damped: grammar words mix with everything
_STRAY = 0.02  # of the rarer word's occurrences; a language that mixes no more keeps a pair cleanly apart
_LEAST_MIXED = 0.1  # occurrences; less is one stray link


class Network(NamedTuple):
    pairs: pd.DataFrame  # as `colexifications` gives it
    languages: pd.DataFrame  # a place for each
    states: np.ndarray  # pairs × languages: ONE, DIFFERENT or UNKNOWN


def colexifications(space: Space, source: str, languages: Languages = None, word: str = "") -> pd.DataFrame:
    """The pairs of `source`'s words for which other languages have one word, the strongest first.

    Columns: first (the commoner word), second, languages and families (that have one word for both), apart
    (languages that have different words), kind and strength. The kind is "two meanings", "synonyms" (hardly
    any language tells them apart, or editions in their own language exchange them), "occasional" (several
    editions mix them, but no language as a rule), "derivation" (they are spelt alike) or "side by side" (they
    mostly occur together). Each family adds alike to the strength, however large it is, and the last two
    kinds have none.
    `languages` names the language of editions whose own names do not, as in `places_of`. With a
    `word`, there are only its pairs, and it stands first.

    >>> pairs = explore.colexifications(space, "eng")
    >>> pairs.query("first == 'woman' and second == 'wife'").kind.item() in ("two meanings", "synonyms")
    True
    """
    pairs = network(space, source, languages).pairs
    if not word:
        return pairs
    index = index_of(space.links, source)
    lexemes = lexemes_at(index, occurring(space.links, word, source))
    own = [index.lexemes.headwords[lexeme[0]] for lexeme in lexemes if len(lexeme) == 1]
    turned = pairs.rename(columns={"first": "second", "second": "first"})
    return (
        pd.concat([pairs, turned])
        .sort_index(kind="stable")
        .loc[lambda both: both["first"].isin(own)]
        .reset_index(drop=True)
    )


def network(space: Space, source: str, languages: Languages = None) -> Network:
    source = space.edition(source)
    editions, index = compared_editions(space, source, languages), index_of(space.links, source)
    size, others = min(int(np.sum(index.counts >= _FEWEST)), _MOST_MEANINGS), space.others(source)
    found = space.links.derived.get(
        f"pairs of {source}", "", lambda: _evidence(space.links, source, others, size)
    )
    first, second = np.divmod(found["pairs"], max(size, 1))

    def judge(names: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
        """Editions × pairs: the state, and the occurrences that are mixed."""
        own = [others.index(name) for name in names]
        states = DIFFERENT * (found["known"][own][:, first] & found["known"][own][:, second]).astype(np.int8)
        mixed = np.zeros(states.shape, np.float32)
        for row, edition in enumerate(own):
            entries = slice(*found["bounds"][edition : edition + 2])
            pair = found["pair"][entries]
            states[row, pair[found["one"][entries]]], mixed[row, pair] = ONE, found["mixed"][entries]
        return states, mixed

    places = editions.drop_duplicates("language").drop(columns="edition").reset_index(drop=True)
    weights = 1 / places.groupby("family").language.transform("size").to_numpy()  # a family's add up to 1
    states, (mixing, clean) = np.zeros((len(first), len(places)), np.int8), np.zeros((2, len(first)))
    for column, language in enumerate(places.language):
        each, mixed = judge(editions.edition[editions.language == language])
        states[:, column] = vote(each)
        mixing += weights[column] * np.sqrt(mixed).mean(axis=0)
        clean += weights[column] * ((each == DIFFERENT) & (mixed < _STRAY * index.counts[second])).mean(
            axis=0
        )
    one, at_home = states == ONE, judge(set(others) - set(editions.edition))[0]
    judged = (states != UNKNOWN) @ weights + 1
    apart = (clean + 0.5) / judged  # the share of families that never mix the two
    swapped = np.count_nonzero(at_home == ONE, axis=0) / (np.count_nonzero(at_home, axis=0) + 1)
    synonyms = (swapped >= 0.4) | (clean < 0.06 * judged)
    kinds = np.select(
        [_derived(index, first, second, apart), _together(index, first, second), ~one.any(axis=1), synonyms],
        [3, 4, 2, 1],
    )
    damping = np.minimum(1, _COMMON / index.counts[first]) * np.minimum(1, _COMMON / index.counts[second])
    strength = mixing * (1 + one @ weights / 8) * apart**0.25 * (1 - swapped) * damping * _WORTH[kinds]
    families = [one[:, places.family == family].any(axis=1) for family in set(places.family) - {UNPLACED}]
    words = np.array(index.lexemes.headwords, object)
    pairs = pd.DataFrame(
        {
            "first": words[first],
            "second": words[second],
            "languages": one.sum(axis=1),
            "families": sum(families, np.zeros(len(first), int)),
            "apart": np.count_nonzero(states == DIFFERENT, axis=1),
            "kind": np.array(KINDS, object)[kinds],
            "strength": strength,
        }
    )
    order = np.lexsort((-pairs.languages, -pairs.strength))
    return Network(pairs.iloc[order].reset_index(drop=True), places, states[order])


def _evidence(links: Links, source: str, editions: list[str], size: int) -> Arrays:
    """For each edition, the meanings that have a usual word there, and the pairs that share any word.

    A pair is `first * size + second`, and is listed if one edition has one word or three mix it.
    Entries `bounds[e]:bounds[e + 1]` of the last three arrays are about
    edition `e`: a position in `pairs`, whether a word is usual for both, and how many occurrences of one
    would come back as the other, if they were translated there and back.
    """
    index = index_of(links, source)
    links.prepare(editions)
    starts = [index.places(index.forms(lexeme)) for lexeme in range(size)]
    starts = [own[spread(len(own), SAMPLE)] for own in starts]
    start = np.concatenate([np.empty(0, int), *starts])
    term = np.repeat(np.arange(size), [len(own) for own in starts])
    found = spanning(links, source, start, start + 1)._replace(term=term)

    def compare(edition: str) -> tuple[np.ndarray, ...]:
        rendered = render(links, found, edition, None)
        shares, usual = tally(rendered.found.term, words_used(rendered), size)
        uses = csr_array(shares * index.counts[:size, None])
        mixed, one = triu(uses / (uses.sum(axis=0) + 1) @ uses.T, 1), triu(usual @ usual.T, 1)
        keys = mixed.row.astype(np.int64) * size + mixed.col
        shared = np.isin(keys, one.row.astype(np.int64) * size + one.col)
        worth = shared | (mixed.data >= _LEAST_MIXED)
        return usual.sum(axis=1) > 0, keys[worth], shared[worth], mixed.data[worth].astype(np.float32)

    known, keys, one, mixed = zip(*thread_map(compare, editions, "Comparing meanings"), strict=True)
    pairs, pair = np.unique(np.concatenate(keys), return_inverse=True)
    pairs = pairs[
        (np.bincount(pair, np.concatenate(one)) > 0) | (np.bincount(pair, np.concatenate(mixed) >= 0.5) >= 3)
    ]
    listed = [np.isin(own, pairs) for own in keys]
    every = np.concatenate(listed)
    return {
        "pairs": pairs,
        "known": np.array(known),
        "bounds": np.cumsum([0, *map(np.count_nonzero, listed)]),
        "pair": np.searchsorted(pairs, np.concatenate(keys)[every]).astype(np.int32),
        "one": np.concatenate(one)[every],
        "mixed": np.concatenate(mixed)[every],
    }


def _derived(index: Index, first: np.ndarray, second: np.ndarray, apart: np.ndarray) -> np.ndarray:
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
    """Whether most sentences of each pair's rarer word have the other too."""
    lexemes = index.lexemes.of_form[index.part.tokens]
    cells = np.ones(len(lexemes), bool), (lexemes, index.rows(np.arange(len(lexemes))))
    sentences = csr_array(cells).astype(np.int32)[: second.max(initial=0) + 1]
    together = (sentences @ sentences.T)[first, second] if len(first) else 0
    return together > 0.6 * sentences.sum(axis=1)[second]
