"""Pairs of forms that may be one word, and the evidence about each pair.

Two forms share a stem, which is their longest common substring. What stands before and after it are their
affixes. Prefixes and suffixes are treated alike: each edition shows for itself which end it inflects.
"""

import unicodedata
from typing import NamedTuple

import numba
import numpy as np
import regex
from scipy.sparse import csr_array

_PARTNERS = 10  # pivot words that stand for a form's links
_KEYS = 3  # of those, the strongest, under which it looks for other forms
_COMMONEST = 10  # forms that it is compared with under each key
_WINDOW = 5  # forms that it is compared with on either side in the alphabet
_LONGEST = 62  # letters of a form that are read: they fit the bits of an integer
_LEAST_BITS = 5.0  # in a stem: more than one common letter
_LEAST_LIKENESS = 0.7  # the links' cosine plus the stem's share of the shorter form

EVIDENCE = (
    "cosine of the links",
    "log count of the rarer form",
    "log count of the commoner form",
    "log bits of the stem",
    "log bits of the shorter affixes",
    "log bits of the longer affixes",
    "letters that the affixes share",
    "whether both ends differ",
    "log support for exchanging these affixes",
    "mean cosine of other pairs that exchange them",
    "log support for the rarer affix",
    "log support for the commoner affix",
    "log number of other pairs with this stem",
    "their mean cosine",
    "the best cosine that the rarer form has",
    "the best cosine that the commoner form has",
    "how usual it is in this edition to inflect the ends that differ",
)
STEM = EVIDENCE.index("log bits of the stem")
SUPPORT = EVIDENCE.index("log support for exchanging these affixes")


class Spellings(NamedTuple):
    """Form `i` is `letters[offsets[i]:offsets[i+1]]`, without accents and with Hangul blocks taken apart."""

    letters: np.ndarray  # numbered from 0
    offsets: np.ndarray
    bits: (
        np.ndarray
    )  # the information of each letter, so that one Chinese character is worth several Latin ones
    alphabetical: np.ndarray  # the forms in that order


class Partners(NamedTuple):
    """Forms × their strongest pivot words, in order."""

    words: np.ndarray
    weights: np.ndarray  # a row is a unit vector, or zero


class Pairs(NamedTuple):
    forms: np.ndarray  # 2 × pairs: the rarer form, then the commoner
    affixes: np.ndarray  # 2 × pairs: a hash of what each has around the stem; 0 for nothing
    overlap: np.ndarray  # the share of the shorter form's letters that both have, in order
    evidence: np.ndarray  # pairs × EVIDENCE


def spellings_of(words: list[str]) -> Spellings:
    text = regex.sub(
        r"[\u0300-\u036f]+", "", unicodedata.normalize("NFD", "\n".join([*words, ""])).casefold()
    )
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    ends = np.flatnonzero(points == ord("\n"))
    points = points[points != ord("\n")]
    counts = np.bincount(points)
    letters = (np.cumsum(counts > 0) - 1).astype(np.int32)[points]
    bits = np.log2(len(points) / counts[counts > 0]).astype(np.float32)
    alphabetical = np.array(sorted(range(len(words)), key=text.split("\n").__getitem__), np.int32)
    return Spellings(letters, np.append(0, ends - np.arange(len(ends))), bits, alphabetical)


def edges(spellings: Spellings, edge: int) -> np.ndarray:
    """A number for each form's first `edge` letters, or its last if `edge` is negative."""
    starts, ends = spellings.offsets[:-1], spellings.offsets[1:]
    code = np.zeros(len(starts), np.int64)
    for step in range(abs(edge)):
        place = starts + step if edge > 0 else ends - 1 - step
        letter = np.where(step < ends - starts, spellings.letters.take(place, mode="clip") + 1, 0)
        code = code * (len(spellings.bits) + 1) + letter
    return np.unique(code, return_inverse=True)[1]


def candidate_pairs(spellings: Spellings, partners: Partners, counts: np.ndarray) -> Pairs:
    """Forms with a stem in common that are linked to the same pivot word or are near in the alphabet.

    Forms are numbered from the commonest down. Each has a bounded number of pairs.
    """
    found, alike = _candidates(*spellings, *partners, int(partners.words.max(initial=0)) + 1)
    evidence, affixes = _evidence(*spellings[:3], found, alike, np.log(counts))
    forms = found.T[:2].copy()
    return Pairs(forms, affixes, found[:, 5] / np.minimum(*np.diff(spellings.offsets)[forms]), evidence)


def strongest_partners(profiles: csr_array) -> Partners:
    """The strongest links in each row of a matrix of forms × pivot words."""
    starts, columns = profiles.indptr.astype(np.int64), profiles.indices.astype(np.int32)
    return Partners(*_strongest(starts, columns, profiles.data.astype(np.float32)))


@numba.njit(cache=True, nogil=True)
def cosine(partners: Partners, one: int, two: int) -> float:
    """How alike the links of two forms are."""
    total = 0.0
    for here in range(_PARTNERS):
        for there in range(_PARTNERS):
            if partners.words[one, here] == partners.words[two, there]:
                total += partners.weights[one, here] * partners.weights[two, there]
    return total


@numba.njit(cache=True, nogil=True)
def cosines(partners: Partners, pairs: np.ndarray) -> np.ndarray:
    return np.array([cosine(partners, pairs[0, pair], pairs[1, pair]) for pair in range(pairs.shape[1])])


@numba.njit(cache=True, nogil=True)
def _strongest(starts: np.ndarray, columns: np.ndarray, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    partners = np.zeros((len(starts) - 1, _PARTNERS), np.int32)
    weights = np.zeros(partners.shape, np.float32)
    for row in range(len(partners)):
        for entry in range(starts[row], starts[row + 1]):
            place = _PARTNERS - 1
            if links[entry] <= weights[row, place]:
                continue
            while place and links[entry] > weights[row, place - 1]:
                partners[row, place], weights[row, place] = partners[row, place - 1], weights[row, place - 1]
                place -= 1
            partners[row, place], weights[row, place] = columns[entry], links[entry]
        total = weights[row].sum() + 1e-9
        for place in range(_PARTNERS):
            weights[row, place] = np.sqrt(weights[row, place] / total)
    return partners, weights


@numba.njit(cache=True, nogil=True, inline="always")
def _stem(places: np.ndarray, letters: np.ndarray, start: int, length: int) -> tuple[int, int, int, int]:
    """Compare a form with the one that has letter `c` at the set bits of `places[c]`.

    Returns the longest common substring's length, its start in that form and in this, and the length of the
    longest common subsequence (Hyyrö 2004).
    """
    best, best_ends, best_start, unmatched = 0, 0, 0, -1
    for first in range(length):
        ends, size = places[letters[start + first]], 0
        matched = unmatched & ends
        unmatched = (unmatched + matched) | (unmatched - matched)
        while ends and length - first > best:
            size += 1
            if size > best:
                best, best_ends, best_start = size, ends, first
            if first + size == length:
                break
            ends = (ends << 1) & places[letters[start + first + size]]
    end, shared, matched = 0, 0, ~unmatched
    while best_ends and not (best_ends >> end) & 1:
        end += 1
    while matched:
        shared, matched = shared + 1, matched & (matched - 1)
    return best, end + 1 - best, best_start, shared


@numba.njit(cache=True, nogil=True)
def _candidates(
    letters: np.ndarray,
    offsets: np.ndarray,
    bits: np.ndarray,
    alphabetical: np.ndarray,
    partners: np.ndarray,
    weights: np.ndarray,
    columns: int,
) -> tuple[np.ndarray, np.ndarray]:
    """A row a pair: the rarer form, the commoner, and the four numbers of `_stem`. Then the cosines."""
    forms, most = len(partners), _KEYS * _COMMONEST + 2 * _WINDOW
    found, cosines, size = np.empty((forms * most, 6), np.int32), np.empty(forms * most, np.float32), 0
    rank, seen, others = np.empty(forms, np.int32), np.full(forms, -1, np.int32), np.empty(most, np.int32)
    rank[alphabetical] = np.arange(forms)
    under, filled = np.empty((columns, _COMMONEST), np.int32), np.zeros(columns, np.int32)
    profile, places = np.zeros(columns, np.float32), np.zeros(len(bits), np.int64)
    for form in range(forms):
        count = 0
        for near in range(max(rank[form] - _WINDOW, 0), min(rank[form] + _WINDOW + 1, forms)):
            others[count], count = alphabetical[near], count + (near != rank[form])
        for place in range(_KEYS):
            key = partners[form, place]
            if weights[form, place] > 0:
                for member in range(filled[key]):
                    others[count], count = under[key, member], count + 1
                if filled[key] < _COMMONEST:
                    under[key, filled[key]] = form
                    filled[key] += 1
        start, length = offsets[form], min(offsets[form + 1] - offsets[form], _LONGEST)
        for place in range(length):
            places[letters[start + place]] |= 1 << place
        for place in range(_PARTNERS):
            profile[partners[form, place]] += weights[form, place]
        for other in others[:count]:
            if other > form or seen[other] == form:
                continue
            seen[other] = form
            other_length = min(offsets[other + 1] - offsets[other], _LONGEST)
            stem, here, there, shared = _stem(places, letters, offsets[other], other_length)
            information, cosine = 0.0, 0.0
            for place in range(start + here, start + here + stem):
                information += bits[letters[place]]
            ablaut = stem > 0 and letters[start] == letters[offsets[other]] and abs(length - other_length) < 2
            if (information < _LEAST_BITS and not ablaut) or 3 * shared < max(length, other_length):
                continue
            for place in range(_PARTNERS):
                cosine += profile[partners[other, place]] * weights[other, place]
            if (
                cosine + (stem / min(length, other_length) if information >= _LEAST_BITS else 0)
                < _LEAST_LIKENESS
            ):
                continue
            found[size, 0], found[size, 1], found[size, 2] = form, other, stem
            found[size, 3], found[size, 4], found[size, 5] = here, there, shared
            cosines[size], size = cosine, size + 1
        for place in range(length):
            places[letters[start + place]] = 0
        for place in range(_PARTNERS):
            profile[partners[form, place]] = 0
    return found[:size], cosines[:size]


@numba.njit(cache=True, nogil=True, inline="always")
def _piece(letters: np.ndarray, bits: np.ndarray, start: int, end: int, kind: int) -> tuple[int, float]:
    """The hash of some letters, which differs by `kind`, and their information."""
    code, information = kind * 0x2545F4914F6CDD1D, 0.0
    for place in range(start, end):
        code = (code + letters[place] + 1) * 0x5851F42D4C957F2D
        code ^= code >> 29
        information += bits[letters[place]]
    return code, information


@numba.njit(cache=True, nogil=True)
def _evidence(
    letters: np.ndarray,
    offsets: np.ndarray,
    bits: np.ndarray,
    found: np.ndarray,
    cosines: np.ndarray,
    log_counts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Evidence and affixes. A thing's support is the sum of the cosines of other pairs that have it."""
    evidence = np.zeros((len(found), len(EVIDENCE)), np.float32)
    mask = 2 ** int(np.log2(len(found) + 1) + 3) - 1
    tally = np.zeros((mask + 1, 2), np.float32)  # by hash: the sum of cosines, and the number of pairs
    slots = np.zeros(
        (len(found), 7), np.int32
    )  # the stem; for each end that differs, its exchange and affixes
    differ, inflected = np.zeros((len(found), 2), np.bool_), np.ones(2)  # by end
    best, around = np.zeros(len(log_counts), np.float32), np.zeros((2, len(found)), np.int64)
    for pair in range(len(found)):
        form, other, stem, here, there, shared = found[pair]
        here, there = offsets[form] + here, offsets[other] + there
        code, stem_bits = _piece(letters, bits, here, here + stem, 1)
        slots[pair, 0] = code & mask
        before, before_bits = _piece(letters, bits, offsets[form], here, 2)
        after, after_bits = _piece(letters, bits, here + stem, offsets[form + 1], 3)
        other_before, other_before_bits = _piece(letters, bits, offsets[other], there, 2)
        other_after, other_after_bits = _piece(letters, bits, there + stem, offsets[other + 1], 3)
        ends = 0
        for one, two, last in ((before, other_before, False), (after, other_after, True)):
            if one != two or (last and not ends):
                at = 1 + 3 * ends
                slots[pair, at], slots[pair, at + 1] = (one + two) & mask, one & mask
                slots[pair, at + 2], ends = two & mask, ends + 1
        for slot in slots[pair, : 1 + 3 * ends]:
            tally[slot, 0] += cosines[pair]
            tally[slot, 1] += 1
        best[form], best[other] = max(best[form], cosines[pair]), max(best[other], cosines[pair])
        affixes, other_affixes = before_bits + after_bits, other_before_bits + other_after_bits
        around[0, pair] = before + after if affixes else 0
        around[1, pair] = other_before + other_after if other_affixes else 0
        row = evidence[pair]
        row[0], row[1], row[2], row[3] = cosines[pair], log_counts[form], log_counts[other], stem_bits
        row[4], row[5] = min(affixes, other_affixes), max(affixes, other_affixes)
        row[6], row[7] = shared - stem, ends - 1
        differ[pair, 0], differ[pair, 1] = before != other_before, after != other_after
        if ends == 1 and stem_bits > 3 * _LEAST_BITS:
            inflected[int(differ[pair, 1])] += cosines[pair] ** 2
    usual = np.minimum(1, 2 * inflected / inflected.sum())
    for pair in range(len(found)):
        row, own = evidence[pair], cosines[pair]
        row[8], row[9], row[10], row[11] = np.inf, np.inf, np.inf, np.inf
        for at in range(1, 5 if row[7] else 2, 3):
            exchange, one, two = slots[pair, at], slots[pair, at + 1], slots[pair, at + 2]
            row[8] = min(row[8], tally[exchange, 0] - own)
            row[9] = min(row[9], (tally[exchange, 0] - own + 0.3) / (tally[exchange, 1] + 1))
            row[10] = min(row[10], min(tally[one, 0], tally[two, 0]) - own)
            row[11] = min(row[11], max(tally[one, 0], tally[two, 0]) - own)
        stem = slots[pair, 0]
        row[12], row[13] = tally[stem, 1] - 1, (tally[stem, 0] - own + 0.3) / tally[stem, 1]
        row[14], row[15] = best[found[pair, 0]], best[found[pair, 1]]
        row[16] = min(usual[0] if differ[pair, 0] else 1, usual[1] if differ[pair, 1] else 1)
        for column in (3, 4, 5, 8, 10, 11, 12):
            row[column] = np.log(np.float32(1) + row[column])
    return evidence, around
