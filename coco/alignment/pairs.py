"""Numbering the pairs of words that meet in a batch's sentences, so that each has a place in the counts."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic
from scipy.sparse import csr_array

from coco.plumbing.lanes import LANES, F, kernel

_START = F(0.1)  # of a link, spread over a token's cells before the first round
U = np.uint64  # as an index, it spares the test for counting from the end


class Pairs(NamedTuple):
    """Pair 0, which counts nothing, stands for padding and for all that meet once and have no prior."""

    cells: np.ndarray  # a level each: the pair of each cell, with each group's cells as LANES × M × N
    faint: np.ndarray  # of each pair: a `faint_link` for each time that its words meet
    prior: np.ndarray  # of each pair: how alike its words look, and its links in earlier batches


def number_pairs(
    groups: np.ndarray,
    e: np.ndarray,
    f: np.ndarray,
    e_letters: np.ndarray,
    f_letters: np.ndarray,
    earlier: list[csr_array] | None,
) -> Pairs:
    """The pairs of a source word in `e` and a target word in `f`, which have a row a level. 0 is padding.

    The letters are those of the first level's words. `earlier` has links between the words of each level.
    """
    cells = np.zeros((len(e), int(groups[:, 1] @ groups[:, 3]) * LANES), np.uint32)
    faint, prior = np.zeros((2, cells.size + 2), F)  # pages cost nothing until they are written
    size = 1
    for level in range(len(e)):
        links = earlier[level] if earlier else csr_array((len(e_letters), len(f_letters)), dtype=F)
        known = links.indptr.astype(np.int64), links.indices.astype(np.uint32), links.data
        letters = e_letters[:0] if level else e_letters, f_letters
        size = _number(*_uses(groups, e[level], f[level]), *letters, *known, cells[level], faint, prior, size)
    return Pairs(cells, faint[:size].copy(), prior[:size].copy())


@kernel
def faint_link(m: int, n: int) -> F:
    """What each cell of a group counts for at the start."""
    return _START / np.sqrt(F(m * n))


@kernel
def _uses(
    groups: np.ndarray, e: np.ndarray, f: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Where each source word's uses begin, those uses, their faint links, and `f` sentence by sentence.

    A use is the word's first cell, and the start and length of its target sentence.
    """
    first = np.zeros(e.max() + 3, np.int64)
    for word in e.ravel():
        first[word + 2] += 1
    for word in range(1, len(first)):
        first[word] += first[word - 1]
    uses, faint, targets = np.empty((e.size, 3), np.uint32), np.empty(e.size, F), np.empty(f.size, np.uint32)
    for e_row, m, f_row, n, cell_row in groups:
        link = faint_link(m, n)
        for lane in range(LANES):
            start, length = f_row * LANES + lane * n, 0
            for j in range(n):
                targets[start + j] = f[f_row + j, lane]
                length += f[f_row + j, lane] > 0
            for i in range(m):
                at = first[e[e_row + i, lane] + 1]
                first[e[e_row + i, lane] + 1] += 1
                uses[at, 0] = cell_row * LANES + (lane * m + i) * n
                uses[at, 1], uses[at, 2], faint[at] = start, length, link
    return first, uses, faint, targets


@kernel
def _number(
    first: np.ndarray,
    uses: np.ndarray,
    links: np.ndarray,
    targets: np.ndarray,
    e_letters: np.ndarray,
    f_letters: np.ndarray,
    known_starts: np.ndarray,
    known_words: np.ndarray,
    known_links: np.ndarray,
    cells: np.ndarray,
    faint: np.ndarray,
    prior: np.ndarray,
    size: int,
) -> int:
    """Fill the arrays of `Pairs` from pair `size` on, a source word at a time. Returns their new size."""
    words = len(f_letters) + 1
    known = np.zeros(words, F)
    met, total, number = np.empty(words, np.uint32), np.zeros(words, F), np.empty(words, np.uint32)
    for word in range(1, len(first) - 2):
        found = U(0)
        for at in range(first[word], first[word + 1]):
            start, link = U(uses[at, 1]), links[at]
            for j in range(uses[at, 2]):
                other = targets[start + U(j)]
                again = total[other] > 0
                met[found], number[other] = other, again
                total[other] += link
                found += U(not again)
        row = range(known_starts[word], known_starts[word + 1])
        for at in row:
            known[known_words[at]] = known_links[at]
        for other in met[:found]:
            value = known[other] + (_likeness(e_letters[word], f_letters[other]) if len(e_letters) else F(0))
            counted = (number[other] > 0) | (value > 0)
            faint[U(size)], prior[U(size)] = total[other], value
            number[other], total[other] = size * counted, 0
            size += counted
        for at in row:
            known[known_words[at]] = 0
        for at in range(first[word], first[word + 1]):
            cell, start = U(uses[at, 0]), U(uses[at, 1])
            for j in range(uses[at, 2]):
                cells[cell + U(j)] = number[targets[start + U(j)]]
    return size


@kernel
def _likeness(first: U, second: U) -> F:
    """For two `Stemmed.letters`: 0 if they share up to half their bits, and 1 if they share all."""
    shared, total = 4 * _bits(first & second), _bits(first) + _bits(second)
    return (F(shared) / F(total) - F(1)) ** 2 if shared > total else F(0)


def _count_bits(_: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_bits: Any = intrinsic(_count_bits)
