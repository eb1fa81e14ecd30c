"""How far each edition mixes the renderings of every two words of a source: the network's evidence."""

from functools import partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array, triu

from coco.alignment.links import Links
from coco.corpus.edition import Edition
from coco.explore.places import places_of
from coco.explore.sharing import SAMPLE, is_usual, words_used
from coco.lexicon.index import index_of
from coco.lexicon.lexemes import lexemes_of
from coco.lexicon.occurrences import Occurrences, spanning, spread
from coco.lexicon.renderings import Renderings, render
from coco.plumbing.derived import Arrays

_FEWEST = 3  # occurrences of a meaning
_MOST_MEANINGS = 10_000  # the commonest
_LEAST_MIXED = 0.05  # occurrences; less is one stray link
_KINDRED = 0.6  # of their letters, in words of one stem


class _Source(NamedTuple):
    found: Occurrences  # a sample of each meaning, which is its term
    meanings: int
    part: Edition
    sets: dict[str, Arrays]  # its links and lexemes


class _Compared(NamedTuple):
    """One edition. The first three have an entry a meaning, and the rest an entry a pair."""

    known: np.ndarray
    linked: np.ndarray
    spellings: np.ndarray  # of the commonest rendering
    keys: np.ndarray  # first × meanings + second
    one: np.ndarray
    mixed: np.ndarray
    overlap: np.ndarray
    exact: np.ndarray  # the overlap of forms rather than of lexemes
    alone: np.ndarray  # the overlap without the words that also render the word beside


def mixing(links: Links, source: str) -> Arrays:
    """The pairs of meanings for which one edition has one word, or that three mix. It is cached.

    A meaning is a lexeme of `source`, and the editions are all the others, in order.

    - Editions × meanings: `known` (it has a usual word), `linked` (the share of occurrences with any word).
    - An entry a pair: `first`, `second`; of the overlap where there is one word, the share that is in the
      `same_form` and the share that is `joint` with the word beside; and where there are two words, the
      share of families in which they have `one_stem`.
    - Entries `bounds[e]:bounds[e + 1]` are about edition `e`: a `pair`, whether it has `one` word, how many
      occurrences of one would come back as the other if translated there and back (`mixed`), and the
      `overlap` of their renderings, from 0 to 1 (Bhattacharyya's coefficient).
    """
    return links.derived.get(f"mixing of {source}", "", lambda: _gather(links, source))


def _gather(links: Links, source: str) -> Arrays:
    index, editions = index_of(links, source), [name for name in links.corpus.editions if name != source]
    size = min(int(np.sum(index.counts >= _FEWEST)), _MOST_MEANINGS)
    starts = [index.places(index.forms(lexeme)) for lexeme in range(size)]
    starts = [own[spread(len(own), SAMPLE)] for own in starts]
    start = np.concatenate([np.empty(0, int), *starts])
    term = np.repeat(np.arange(size), [len(own) for own in starts])
    found = spanning(links, source, start, start + 1)._replace(term=term)
    home = _Source(found, size, links.corpus[source], links.derived.of(source))
    each = list(links.each(partial(_compare, home), editions, "Comparing meanings"))

    keys = np.concatenate([own.keys[own.one | (own.mixed >= 0.3)] for own in each])
    keys, times = np.unique(keys, return_counts=True)
    keys = np.union1d(keys[times >= 3], np.concatenate([own.keys[own.one] for own in each]))
    first, second = np.divmod(keys, max(size, 1))
    entries: dict[str, list[np.ndarray]] = {"pair": [], "one": [], "mixed": [], "overlap": []}
    shared, two_words = np.zeros((3, len(keys))), np.zeros((2, len(keys)))
    weights = 1 / places_of(editions).groupby("family").edition.transform("size").to_numpy()
    for own, weight in zip(each, weights, strict=True):
        listed = np.isin(own.keys, keys)
        pair, one = np.searchsorted(keys, own.keys[listed]).astype(np.int32), own.one[listed]
        for name, column in entries.items():
            column.append(pair if name == "pair" else getattr(own, name)[listed])
        shared[:, pair[one]] += np.array([own.overlap, own.exact, own.alone])[:, own.one]
        apart = own.known[first] & own.known[second]
        apart[pair[one]] = False
        words = own.spellings[first[apart]], own.spellings[second[apart]]
        two_words[0, apart] += weight
        two_words[1, apart] += weight * (cpdist(*words, scorer=Indel.normalized_similarity) >= _KINDRED)
    return {name: np.concatenate(column) for name, column in entries.items()} | {
        "bounds": np.cumsum([0, *map(len, entries["pair"])]),
        "known": np.array([own.known for own in each]),
        "linked": np.array([own.linked for own in each]),
        "first": first,
        "second": second,
        "same_form": (shared[1] + 0.1) / (shared[0] + 0.1),
        "joint": (shared[0] - shared[2]) / (shared[0] + 0.1),
        "one_stem": two_words[1] / (two_words[0] + 1),
    }


def _compare(source: _Source, links: Links, edition: str) -> _Compared:
    found, size = source.found, source.meanings
    if found.edition not in links.corpus.editions:  # a cluster's worker has the pivots and `edition` alone
        lexemes_of(links, edition)  # before `beside`, so that they are kept
        links = links.beside(found.edition, source.part)
        links.derived.sets.update({(kind, found.edition): own for kind, own in source.sets.items()})
    rendered, counts = render(links, found, edition, None), index_of(links, found.edition).counts[:size, None]
    term, words = rendered.found.term, words_used(rendered)
    totals = np.bincount(term, minlength=size).clip(1)

    def shares_of(words: np.ndarray) -> tuple[csr_array, csr_array]:
        """Meanings × words: the share of the meaning's occurrences, and whether the word is usual."""
        linked = words >= 0
        cells = np.ones(np.count_nonzero(linked)), (term[linked], words[linked])
        shares = csr_array(cells, (size, words.max(initial=0) + 1))
        usual, among = shares.copy(), np.repeat(totals, np.diff(shares.indptr))
        shares.data, usual.data = shares.data / among, 1.0 * is_usual(usual.data, among)
        return shares, usual

    shares, usual = shares_of(words)
    uses = csr_array(shares * counts)
    mixed = triu(uses / (uses.sum(axis=0) + 1) @ uses.T, 1)

    def at_pairs(rows: csr_array) -> np.ndarray:
        products = (rows @ rows.T).sorted_indices()
        return products[mixed.row, mixed.col].astype(np.float32) if mixed.nnz else np.zeros(0, np.float32)

    one, forms = at_pairs(usual) > 0, words_used(rendered, exact=True)
    variants = shares, shares_of(forms)[0], shares_of(np.where(rendered.joint, -1, words))[0]
    columns = mixed.row.astype(np.int64) * size + mixed.col, one, mixed.data.astype(np.float32)
    worth = one | (mixed.data >= _LEAST_MIXED)
    return _Compared(
        usual.sum(axis=1) > 0,
        shares.sum(axis=1).astype(np.float32),
        _spellings(rendered, size),
        *(column[worth] for column in (*columns, *(at_pairs(own.sqrt()) for own in variants))),
    )


def _spellings(rendered: Renderings, size: int) -> np.ndarray:
    """Each meaning's commonest rendering, as its headwords."""
    choices, first = np.unique(rendered.choice, return_index=True)
    terms, commonest = np.unique(rendered.found.term[first[choices >= 0]], return_index=True)
    at, lexemes = first[choices >= 0][commonest], rendered.index.lexemes
    of_token, spellings = lexemes.of_form[rendered.index.part.tokens], np.full(size, "", object)
    spellings[terms] = [
        " ".join(lexemes.headwords[lexeme] for lexeme in of_token[start:stop])
        for start, stop in zip(rendered.start[at], rendered.stop[at], strict=True)
    ]
    return spellings
