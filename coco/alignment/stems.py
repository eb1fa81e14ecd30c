"""What spelling tells the aligner: which forms share a stem, and which words of two editions look alike."""

import re
import unicodedata
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array, diags_array

from coco.corpus.edition import Edition
from coco.corpus.ngrams import ngrams

_PRIOR = 8  # pairs of forms; a run of letters with fewer is mostly judged by its place in the word
_LETTERS: WeakKeyDictionary[Edition, np.ndarray] = WeakKeyDictionary()  # a pivot's are needed many times


class Stemmed(NamedTuple):
    """An edition as the aligner sees it."""

    tokens: np.ndarray
    offsets: np.ndarray
    letters: np.ndarray  # for padding and then each form, a bit for each pair of neighbouring letters
    stems: np.ndarray | None = None  # likewise, a number; forms with the same one share their counts


def _unaccented(edition: Edition) -> list[str]:
    """The forms in lower case and without accents. Korean syllables fall into their letters."""
    text = unicodedata.normalize("NFD", "\n".join(edition.vocabulary.to_pylist()).lower())
    return re.sub("[\u0300-\u036f]+", "", text).split("\n")[: len(edition.vocabulary)]


def stemmed(edition: Edition, stems: np.ndarray | None = None) -> Stemmed:
    if edition not in _LETTERS:
        letters = np.zeros(len(edition.vocabulary) + 1, np.uint64)
        forms, hashes = ngrams(_unaccented(edition), range(2, 3))
        np.bitwise_or.at(letters, forms + 1, np.uint64(1) << (hashes >> np.uint64(58)))
        _LETTERS[edition] = letters
    return Stemmed(edition.tokens, edition.offsets, _LETTERS[edition], stems)


def learn_stems(edition: Edition, links: csr_array) -> np.ndarray:
    """Give each form its most telling run of 4 or 5 letters as its stem, wherever in the form it stands.

    A run is telling if many forms have it, and their `links` to another edition's words are alike.
    """
    words = _unaccented(edition)
    forms, hashes = ngrams(words, range(4, 6))
    distinct, runs = np.unique(hashes, return_inverse=True)
    has = csr_array((np.ones(len(runs), np.float32), (runs, forms)), (len(distinct), len(words))).sign()
    relatives = np.diff(has.indptr) - 1

    # Over the pairs of forms that have a run: the sum of their cosines, and the most that it could be.
    lengths = np.sqrt(links.sum(axis=1))
    profiles, lengths = diags_array(1 / lengths.clip(1)) @ links.sqrt(), lengths.clip(max=1)
    cosines, shared = np.zeros(len(distinct)), np.flatnonzero(relatives)
    cosines[shared] = (has[shared] @ profiles).power(2).sum(axis=1) - has[shared] @ lengths**2
    most = (has @ lengths) ** 2 - has @ lengths**2

    first = np.diff(forms, prepend=-1) != 0
    place = np.where(first, 0, np.where(np.roll(first, -1), 1, 2))  # the start, the end or inside
    usual = np.bincount(place, (cosines / (most + 1))[runs], 3) / (
        np.bincount(place, relatives[runs] > 0, 3) + 1
    )
    expected = np.bincount(runs, usual[place]) / np.bincount(runs)
    telling = (cosines + _PRIOR * expected) / (most + _PRIOR) * np.sqrt(relatives)

    rank = np.empty(len(telling), np.int64)
    rank[np.argsort(telling, kind="stable")] = len(words) + np.arange(len(telling))
    stems = np.arange(len(words))
    np.maximum.at(stems, forms, rank[runs])
    return np.unique(np.append(-1, stems), return_inverse=True)[1].astype(np.uint32)
