"""The network of colexifications: every pair of meanings for which some language has one word."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.explore.mixing import mixing
from coco.explore.places import UNPLACED
from coco.explore.sharing import DIFFERENT, ONE, Languages, compared_editions, vote
from coco.explore.strength import Sums, kinds_and_strengths
from coco.lexicon.index import index_of
from coco.lexicon.occurrences import lexemes_at, occurring
from coco.space.space import Space


class Network(NamedTuple):
    pairs: pd.DataFrame  # as `colexifications` gives it
    languages: pd.DataFrame  # a place for each
    states: np.ndarray  # pairs × languages: ONE, DIFFERENT or UNKNOWN


_LATEST: WeakKeyDictionary[Links, tuple[object, Network]] = WeakKeyDictionary()


def colexifications(space: Space, source: str, languages: Languages = None, word: str = "") -> pd.DataFrame:
    """The pairs of `source`'s words for which other languages have one word, the strongest first.

    Columns: first (the commoner word), second, languages and families (that have one word for both), apart
    (languages that have different words), kind and strength. The kind is "two meanings", "synonyms" (few
    languages tell them apart, or editions in their own language exchange them), "occasional" (editions
    mix them, but hardly a language as a rule), "derivation" (they have one stem, here or in many
    languages) or "side by side" (they mostly occur together). Mixing alone gives a strength below 1. More is
    added for each family that has one word for two clearly distinct meanings, and a large family counts no
    more than a small one.
    `languages` names the language of editions whose own names do not, as in `places_of`. With a
    `word`, there are only its pairs, and it stands first.

    >>> pairs = explore.colexifications(space, "eng")
    >>> pairs.query("first == 'woman' and second == 'wife'").kind.item() in ("two meanings", "synonyms")
    True
    """
    pairs = network(space, source, languages).pairs
    if not word:
        return pairs.copy()
    index = index_of(space.links, source)
    lexemes = lexemes_at(index, occurring(space.links, word, source))
    own = [index.lexemes.headwords[lexeme[0]] for lexeme in lexemes if len(lexeme) == 1]
    turned = pairs[pairs.second.isin(own)].rename(columns={"first": "second", "second": "first"})
    return pd.concat([pairs[pairs["first"].isin(own)], turned]).sort_index(kind="stable", ignore_index=True)


def network(space: Space, source: str, languages: Languages = None) -> Network:
    """The pairs, with each language's state. The latest answer is kept, so it must not be changed."""
    asked, latest = (space.edition(source), dict(languages or {})), _LATEST.get(space.links)
    if latest is None or latest[0] != asked:
        latest = _LATEST[space.links] = asked, _network(space, *asked)
    return latest[1]


def _network(space: Space, source: str, languages: Languages) -> Network:
    editions, index = compared_editions(space, source, languages), index_of(space.links, source)
    found = mixing(space.links, source)
    numbers = {name: number for number, name in enumerate(space.others(source))}
    places = editions.drop_duplicates("language").drop(columns="edition").reset_index(drop=True)
    first, second = found["first"], found["second"]
    states, sums = np.zeros((len(first), len(places)), np.int8), Sums(found, index.counts[second])
    families = np.zeros(len(first), int)
    for family, members in places.groupby("family").language:
        for column, language in members.items():
            own = [numbers.pop(name) for name in editions.edition[editions.language == language]]
            states[:, column] = vote(np.array([sums.add(e, 1 / len(own) / len(members)) for e in own]))
        families += (states[:, members.index] == ONE).any(axis=1) & (family != UNPLACED)
        sums.end_family()
    at_home = np.zeros(len(first))  # the overlap in the other editions of the source's language
    for edition in numbers.values():
        entries = slice(*found["bounds"][edition : edition + 2])
        at_home[found["pair"][entries]] += found["overlap"][entries] / (len(numbers) + 1)

    kinds, strengths = kinds_and_strengths(index, found, sums, at_home, states, families)
    words = np.array(index.lexemes.headwords, object)
    pairs = pd.DataFrame(
        {
            "first": words[first],
            "second": words[second],
            "languages": np.count_nonzero(states == ONE, axis=1),
            "families": families,
            "apart": np.count_nonzero(states == DIFFERENT, axis=1),
            "kind": kinds,
            "strength": strengths,
        }
    )
    order = np.lexsort((-pairs.languages, -pairs.strength))
    return Network(pairs.iloc[order].reset_index(drop=True), places, states[order])
