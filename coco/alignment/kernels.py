"""The aligner's kernels. A piece is a pair of texts, and a cell is one of its source × target token pairs."""

import numba
import numpy as np

from coco.corpus.edition import Edition

LONGEST = 120  # tokens; a longer pair of sentences is cut into proportional pieces, so cost stays linear

_ROUNDS = 2
_SMOOTHING = np.float32(0.01)  # added to the count of every word pair
_UNLINKED = 0.1  # the prior weight of a token having no partner
_FAINT = 0.02  # weaker links are dropped

_F = np.float32


def align(source: Edition, target: Edition, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Source token, target token and probability of each link that is not faint.

    A row of `pieces` is a start and a length in the source's tokens, then the same in the target's.
    """
    (e, count_e), (f, count_f) = _words(source, pieces[:, :2]), _words(target, pieces[:, 2:])
    starts = np.concatenate([[0], np.cumsum(pieces[:, 1] * pieces[:, 3])])
    pairs, size = _number_pairs(e, f, pieces, starts, len(count_e), len(count_f))
    links, counts = np.zeros(starts[-1], _F), np.zeros(size, _F)
    words_e, words_f = (np.stack([count, np.zeros(len(count))]) for count in (count_e, count_f))
    for done in range(1 + _ROUNDS):
        _sweep(e, f, pieces, starts, pairs, links, counts, words_e, words_f, done == 0)
    return _strong(pieces, starts, links)


def _words(edition: Edition, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edition's tokens, and how often each word occurs within `spans`."""
    # One type of array, whether or not it is mapped from a file, so that the kernels compile once.
    tokens = edition.tokens.view()
    tokens.flags.writeable = False
    starts, lengths = spans.T
    places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    return tokens, np.bincount(tokens[places], minlength=len(edition.vocabulary))


@numba.njit(cache=True, nogil=True)
def _number_pairs(
    e: np.ndarray, f: np.ndarray, pieces: np.ndarray, starts: np.ndarray, e_words: int, f_words: int
) -> tuple[np.ndarray, int]:
    """Each cell's number among the distinct word pairs, and how many those are. Goes word by word."""
    first = np.zeros(e_words + 2, np.int64)
    for p in range(len(pieces)):
        for i in range(pieces[p, 1]):
            first[e[pieces[p, 0] + i] + 2] += 1
    for word in range(e_words + 1):
        first[word + 1] += first[word]
    places = np.empty((first[-1], 3), np.int64)  # for each source token, by word: first cell, target span
    for p in range(len(pieces)):
        for i in range(pieces[p, 1]):
            word = e[pieces[p, 0] + i] + 1
            at, n = first[word], pieces[p, 3]
            places[at, 0], places[at, 1], places[at, 2] = starts[p] + i * n, pieces[p, 2], n
            first[word] += 1
    pairs, number, size = np.empty(starts[-1], np.uint32), np.full(f_words, -1, np.int64), 0
    for word in range(e_words):
        base = size
        for at in range(first[word], first[word + 1]):
            for j in range(places[at, 2]):
                other = np.uint32(f[places[at, 1] + j])
                new = number[other] < base
                number[other] = size if new else number[other]
                size += new
                pairs[places[at, 0] + j] = number[other]
    return pairs, size


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sweep(
    e: np.ndarray,
    f: np.ndarray,
    pieces: np.ndarray,
    starts: np.ndarray,
    pairs: np.ndarray,
    links: np.ndarray,
    counts: np.ndarray,
    words_e: np.ndarray,
    words_f: np.ndarray,
    first: bool,
) -> None:
    """Estimate each cell's link again, updating `links`, the pairs' `counts` and the words' linked totals.

    score(i, j) = prior(i, j) · (count(eᵢ, fⱼ) + smoothing), and link(i, j) = p(j | i) · p(i | j). The counts
    leave out the cell's own earlier link, so that a rare word cannot vouch for itself. Row 0 of `words_e`
    and `words_f` holds occurrences and row 1 linked totals. The first sweep uses the prior alone.
    """
    old, score = np.zeros((LONGEST + 2, LONGEST + 2), _F), np.zeros((LONGEST, LONGEST), _F)
    was_e, was_f, over_f = np.zeros(LONGEST, _F), np.zeros(LONGEST, _F), np.zeros(LONGEST, _F)
    row, column, place = np.zeros(LONGEST, _F), np.zeros(LONGEST, _F), np.zeros(LONGEST, _F)
    spare_e, spare_f = _UNLINKED / _unlinked(words_e), _UNLINKED / _unlinked(words_f)
    for p in range(len(pieces)):
        here, m, there, n = pieces[p, 0], pieces[p, 1], pieces[p, 2], pieces[p, 3]
        link, pair = links[starts[p] : starts[p + 1]], pairs[starts[p] : starts[p + 1]]
        _frame(link, m, n, old, was_e, was_f)
        for j in range(n):
            word, place[j] = f[there + j], (j + 0.5) / n
            over_f[j] = 1 / (max(words_f[1, word] - was_f[j], 0) + _SMOOTHING * words_e.shape[1])
            column[j] = spare_f * m * (max(words_f[0, word] - words_f[1, word], 0) + 0.1)
        for i in range(m):
            word, x, cells = e[here + i], _F((i + 0.5) / m), pair[i * n : i * n + n]
            over_e = _F(1 / (max(words_e[1, word] - was_e[i], 0) + _SMOOTHING * words_f.shape[1]))
            total = _F(spare_e * n * (max(words_e[0, word] - words_e[1, word], 0) + 0.1))
            for j in range(n):
                score[i, j] = counts[cells[j]]
            for j in range(n):
                off = _F(1) + _F(3) * abs(x - place[j])
                near = old[i, j] + old[i + 2, j + 2] + _F(0.3) * (old[i, j + 2] + old[i + 2, j])
                prior = _F(2.5) / (off * off) + _F(3) * near
                seen = max(score[i, j] - old[i + 1, j + 1], _F(0)) + _SMOOTHING
                score[i, j] = value = prior if first else prior * seen
                total += value * over_f[j]
                column[j] += value * over_e
            row[i] = over_e / total
        for j in range(n):
            column[j], was_f[j] = over_f[j] / column[j], -was_f[j]
        for i in range(m):
            new, cells, total, share = (
                link[i * n : i * n + n],
                pair[i * n : i * n + n],
                _F(0),
                _F(1 / max(m, n)),
            )
            for j in range(n):
                value = score[i, j] * (share if first else score[i, j] * row[i] * column[j])
                new[j] = value = value if value > _F(1e-6) else _F(0)  # subnormal numbers are slow
                total += value
                was_f[j] += value
            for j in range(n):
                counts[cells[j]] += new[j] - old[i + 1, j + 1]
            words_e[1, e[here + i]] += total - was_e[i]
        for j in range(n):
            words_f[1, f[there + j]] += was_f[j]


@numba.njit(cache=True, nogil=True)
def _unlinked(words: np.ndarray) -> float:
    total = 1.0
    for word in range(words.shape[1]):
        total += max(words[0, word] - words[1, word], 0)
    return total


@numba.njit(cache=True, nogil=True, fastmath=True)
def _frame(link: np.ndarray, m: int, n: int, old: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
    """Copy a piece's m × n links into `old`, inside a border of zeros, and sum its `rows` and `columns`."""
    for j in range(n):
        columns[j] = 0
    for i in range(m):
        total, cells = _F(0), link[i * n : i * n + n]
        for j in range(n):
            old[i + 1, j + 1] = cells[j]
            total += cells[j]
            columns[j] += cells[j]
        old[i + 1, n + 1], rows[i] = 0, total
    for j in range(n + 2):
        old[m + 1, j] = 0


def _strong(
    pieces: np.ndarray, starts: np.ndarray, links: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    cells = np.flatnonzero(links > _FAINT)
    piece = np.repeat(np.arange(len(pieces)), np.diff(np.searchsorted(cells, starts)))
    i, j = np.divmod(cells - starts[piece], pieces[piece, 3])
    return pieces[piece, 0] + i, pieces[piece, 2] + j, links[cells]
