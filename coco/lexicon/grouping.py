"""Average-link clustering of forms, from the probability that each candidate pair is one word."""

import numba
import numpy as np
from scipy.sparse import csr_array

from coco.lexicon.pairs import Partners, cosine, cosines, strongest_partners

_UNSEEN = 0.2  # how far pairs that were never candidates count against joining two groups
_UNLIKE = 0.25  # common forms whose links have a lower cosine are different words; rare ones get leeway
_REGULAR = 0.75  # and so do pairs that are this sure, such as `ask` and `asked`
_ATTESTED = 8  # occurrences from which links are trusted over spelling
_INFLECTED = 0.2  # the least gap between the cosines by lexeme and by form: `house` and `home` have less
_VARIANTS = 0.9  # a cosine that needs no such gap, as for `a` and `an`


def group(
    pairs: np.ndarray, probability: np.ndarray, partners: Partners, counts: np.ndarray, least: float
) -> np.ndarray:
    """For each form, the first form of its group. Groups join while their pairs' mean reaches `least`."""
    both = np.append(*pairs), np.append(*pairs[::-1])
    graph = csr_array((np.tile(probability, 2).astype(np.float32), both), (len(counts), len(counts)))
    likely = np.flatnonzero(probability >= least)
    likely = likely[np.argsort((255 * (1 - probability[likely])).astype(np.uint8), kind="stable")]
    edges = graph.indptr.astype(np.int32), graph.indices.astype(np.int32), graph.data
    bars = np.linspace(0.8, least, 4)  # sure groups form first
    queue = np.ascontiguousarray(pairs[:, likely], np.int32), probability[likely].astype(np.float32)
    return _merge(*queue, bars, *edges, partners, _UNLIKE * (1 - 3 / np.maximum(counts, 1)))


def join_irregular(
    home: np.ndarray,
    pairs: np.ndarray,
    probability: np.ndarray,
    profiles: list[csr_array],
    counts: np.ndarray,
    least: float,
) -> np.ndarray:
    """Join well-attested groups such as `keep` and `kept`, whose spelling left them in doubt.

    `profiles` has the links to the pivots' lexemes, then to their forms. Two tenses agree on the first and
    differ on the second, where two synonyms agree on both alike.
    """
    totals = np.bincount(home, counts, len(home))
    ends = np.sort(home[pairs], axis=0)
    doubtful = (ends[0] != ends[1]) & (totals[ends].min(axis=0) >= _ATTESTED)
    keys, inverse = np.unique(ends[0, doubtful] * len(home) + ends[1, doubtful], return_inverse=True)
    ends, spelling = np.array(np.divmod(keys, len(home))), np.zeros(len(keys))
    np.maximum.at(spelling, inverse, probability[doubtful])
    forms = np.flatnonzero(np.isin(home, ends))
    members = csr_array((np.ones(len(forms), np.float32), (home[forms], forms)), (len(home), len(home)))
    by_lexeme, by_form = (strongest_partners(members @ profile) for profile in profiles)
    alike = cosines(by_lexeme, ends)
    gap = alike - cosines(by_form, ends)
    related = (alike > least) & ((gap > _INFLECTED) | (alike > _VARIANTS))
    agreement = (alike + gap) * np.sqrt(spelling) * related
    return group(ends, agreement.clip(0, 1), by_lexeme, totals, least)[home]


@numba.njit(cache=True, nogil=True)
def _merge(
    pairs: np.ndarray,
    likely: np.ndarray,
    bars: np.ndarray,
    starts: np.ndarray,
    others: np.ndarray,
    probability: np.ndarray,
    partners: Partners,
    least_cosine: np.ndarray,
) -> np.ndarray:
    """Go through the likely pairs, best first, and join their groups if the pairs between the two agree."""
    forms = len(starts) - 1
    home, first, size = np.arange(forms), np.arange(forms), np.ones(forms, np.int64)
    following = np.arange(forms)  # each group is a ring
    for bar in bars:
        for pair in range(len(likely)):
            small, large = home[pairs[0, pair]], home[pairs[1, pair]]
            if small == large or likely[pair] < bar:
                continue
            if size[small] > size[large]:
                small, large = large, small
            total, seen, form = 0.0, 0, small
            for _ in range(size[small]):
                for entry in range(starts[form], starts[form + 1]):
                    if home[others[entry]] == large:
                        total, seen = total + probability[entry], seen + 1
                form = following[form]
            if total / seen * (seen / (size[small] * size[large])) ** _UNSEEN < bar:
                continue
            one, two = first[small], first[large]
            needed = min(least_cosine[one], least_cosine[two]) / (5 if bar >= _REGULAR else 1)
            if cosine(partners, one, two) < needed:
                continue
            for _ in range(size[small]):
                home[form], form = large, following[form]
            following[small], following[large] = following[large], following[small]
            size[large], first[large] = size[large] + size[small], min(one, two)
    return first[home]
