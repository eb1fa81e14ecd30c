"""Two HMMs, one for each direction, trained to agree (Liang et al. 2006) on one batch of sentences.

A cell's weight says how much more often than by chance its two words are linked, at two levels: their forms
and their stems. The counts leave out the cell's own link, so that a rare word cannot vouch for itself.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe import numbers

from coco.alignment.batches import LONGEST, Batch
from coco.alignment.experience import Experience, Habits
from coco.alignment.hmm import any_order, forward_backward
from coco.alignment.pairs import U, faint_link, number_pairs
from coco.alignment.stems import Stemmed
from coco.plumbing.arrays import on_cache_line
from coco.plumbing.lanes import LANES, F, above, empty_rows, kernel, load, nonzero, repeat, sqrt, store

_UNSEEN = F(0.01)  # added to the count of every pair
_RARE = 7  # added to a word's occurrences, which tempers the weights of rare ones
_SMALL = F(10_000)  # tokens; a smaller corpus counts as this large, or its rare words would never be linked
_NULL = F(1.8)  # the weight of having no partner, for a form that never has one
_ALONE = F(0.3)  # the share of tokens that have no link, as far as is known at the start
_ECHO = F(3)  # how much one direction heeds the other's last choice
_ROOT = F(0.2)  # the share of the geometric mean in a link; the product alone allows no one-to-many links
_FLATTEN, _FAR = 0.6, 0.002  # a power and a floor for the jumps, whose raw counts make the chain too rigid
_FAINT = F(2e-3)  # a weaker link is not counted
_CANDIDATE = F(0.1)  # the least probability that is reported
_lowest_bit: Any = numbers.trailing_zeros


class Candidates(NamedTuple):
    """Possible links, as places in the two editions' tokens."""

    source: np.ndarray
    target: np.ndarray
    probability: np.ndarray  # the mean of the two directions
    sentence: np.ndarray


class _Cells(NamedTuple):
    """An entry for each cell, and the counts."""

    forward: np.ndarray  # the probability that the source token chooses the target token
    backward: np.ndarray  # and the reverse, with each group's cells as N × M
    pair: np.ndarray  # `Pairs.cells`
    counts: np.ndarray


class _Side(NamedTuple):
    """One edition's tokens. The first four fields have an entry for each."""

    words: np.ndarray  # a level each; 0 for padding
    rarity: np.ndarray  # a level each: the token's factor from a count to a weight; 0 for padding
    alone: np.ndarray  # the probability that it has no link
    appeal: np.ndarray  # falls while several tokens choose it, which stands in for a model of fertility
    occurrences: np.ndarray  # of each form; the last three are its `Habits`
    unlinked: np.ndarray  # the sum of `alone` for each form
    jumps: np.ndarray


def align_batch(
    batch: Batch, source: Stemmed, target: Stemmed, rounds: int, earlier: Experience | None
) -> tuple[Candidates, list[Habits]]:
    """One round of IBM model 1, then `rounds` of the HMMs. The counts are updated after every group.

    What `earlier` batches have taught takes the place of the first two rounds.
    """
    sides = (
        _side(source, batch.source, earlier.source if earlier else None),
        _side(target, batch.target, earlier.target if earlier else None),
    )
    words, letters = (sides[0].words, sides[1].words), (source.letters, target.letters)
    pairs = number_pairs(batch.groups, *words, *letters, earlier.links if earlier else None)
    forward, backward = on_cache_line(2, pairs.cells.shape[1] // LANES, LANES)
    cells = _Cells(forward, backward, pairs.cells, pairs.prior if earlier else pairs.prior + pairs.faint)
    for done in range(2 if earlier else 0, 1 + rounds):
        seen = np.zeros((2, 2 * LONGEST + 1), F)
        _round(batch.groups, cells, *sides, seen, done > 0, done < rounds)
        if not done:
            cells.counts[:] -= pairs.faint
        for side, jumps in zip(sides, seen**_FLATTEN, strict=True):
            if jumps.any():
                side.jumps[:] = jumps / jumps.sum() + _FAR
    habits = [Habits(side.occurrences, side.unlinked, side.jumps) for side in sides]
    return Candidates(*_candidates(*batch, cells)), habits


def _side(text: Stemmed, places: np.ndarray, earlier: Habits | None) -> _Side:
    forms = np.where(places >= 0, text.tokens[places] + 1, 0)
    counts = np.bincount(forms.ravel(), minlength=len(text.letters)).astype(F)
    jumps = (1 + np.abs(np.arange(-LONGEST, LONGEST + 1, dtype=F) - 1)) ** -1.5
    habits = Habits(counts, counts * _ALONE, jumps / jumps.sum())
    if earlier:
        habits = Habits(
            counts + earlier.occurrences, habits.unlinked + earlier.unlinked, earlier.jumps.copy()
        )
    words, occurrences = [forms], [habits.occurrences]
    if text.stems is not None:
        words.append(text.stems[forms])
        occurrences.append(np.bincount(text.stems, habits.occurrences).astype(F))
    rarity = [np.append(F(0), np.sqrt(max(n[1:].sum(), _SMALL)) / (n[1:] + _RARE)) for n in occurrences]
    return _Side(
        np.array(words, np.uint32),
        np.array([of_word.take(level) for of_word, level in zip(rarity, words, strict=True)]),
        np.full(forms.shape, _ALONE),
        np.ones(forms.shape, F),
        *habits,
    )


@kernel
def _round(
    groups: np.ndarray,
    cells: _Cells,
    source: _Side,
    target: _Side,
    seen: np.ndarray,
    ordered: bool,
    learning: bool,
) -> None:
    """Estimate every cell's link again. Every eighth group adds its jumps to `seen`."""
    most = (groups[:, 1] * groups[:, 3]).max()
    work = empty_rows(3 * most)
    for number, (e_row, m, f_row, n, cell_row) in enumerate(groups):
        e, f, rows = slice(e_row, e_row + m), slice(f_row, f_row + n), slice(cell_row, cell_row + m * n)
        p, q = cells.forward[rows], cells.backward[rows]
        own, there, back = work[: m * n], work[m * n : 2 * m * n], work[2 * m * n : 3 * m * n]
        for i in range(m):
            for j in range(n):
                store(own, i * n + j, _agreement(load(p, i * n + j), load(q, j * m + i)))
        _weigh(cells, rows, source, e, target, f, own, F(0) if ordered else faint_link(m, n), there)
        _both_ways(there, back, p, q, source.appeal[e], target.appeal[f])
        if ordered:
            jumps = seen[:, : seen.shape[1] if learning and number % 8 == 0 else 0]
            forward_backward(there, _null(source, e), _lengths(target, f), source.jumps, jumps[0], p)
            forward_backward(back, _null(target, f), _lengths(source, e), target.jumps, jumps[1], q)
        else:
            any_order(there, _null(source, e), p)
            any_order(back, _null(target, f), q)
        if learning:
            e_linked, f_linked = _recount(cells, rows, m, n, own)
            _note_unlinked(source, e, e_linked)
            _note_unlinked(target, f, f_linked)
            if ordered:
                _note_fertility(source.appeal[e], q)
                _note_fertility(target.appeal[f], p)


@kernel
def _agreement(forward: Any, backward: Any) -> Any:
    """A cell's link, from the two directions' probabilities."""
    both = forward * backward
    return above(both + _ROOT * (sqrt(both) - both), _FAINT, 0)


@kernel
def _weigh(
    cells: _Cells,
    rows: slice,
    source: _Side,
    e: slice,
    target: _Side,
    f: slice,
    own: np.ndarray,
    faint: F,
    weights: np.ndarray,
) -> None:
    """Over the levels, the sum of the pair's other links · tokens / the words' occurrences."""
    m, n = e.stop - e.start, f.stop - f.start
    links = empty_rows(n)
    for level in range(len(cells.pair)):
        pairs = cells.pair[level, rows.start * LANES :]
        left, right = source.rarity[level, e], target.rarity[level, f]
        unseen = _UNSEEN if level == len(cells.pair) - 1 else F(0)
        for i in range(m):
            for lane in range(LANES):
                for j in range(n):
                    links[U(j), U(lane)] = cells.counts[pairs[U((lane * m + i) * n + j)]]
            for j in range(n):
                others = above(load(links, j) - load(own, i * n + j) - faint, 0, 0) + unseen
                weight = others * load(left, i) * load(right, j)
                store(weights, i * n + j, weight + load(weights, i * n + j) if level else weight)


@kernel
def _both_ways(
    there: np.ndarray,
    back: np.ndarray,
    p: np.ndarray,
    q: np.ndarray,
    e_appeal: np.ndarray,
    f_appeal: np.ndarray,
) -> None:
    """The weights in `there` as each direction sees them: times the appeal, and raised where chosen."""
    m, n = len(e_appeal), len(f_appeal)
    for i in range(m):
        for j in range(n):
            weight = load(there, i * n + j)
            store(there, i * n + j, weight * load(f_appeal, j) * (1 + _ECHO * load(q, j * m + i)))
            store(back, j * m + i, weight * load(e_appeal, i) * (1 + _ECHO * load(p, i * n + j)))


@kernel
def _null(side: _Side, rows: slice) -> np.ndarray:
    """How well each token does without a partner: as well as its form's other tokens do."""
    forms, alone = side.words[0, rows].ravel(), side.alone[rows].ravel()
    null = np.empty(len(forms), F)
    for token, form in enumerate(forms):
        others = max(side.unlinked[form] - alone[token], F(0))
        null[token] = _NULL * (others + F(0.12)) / (side.occurrences[form] - F(0.25)) if form else F(1)
    return null.reshape(-1, LANES)


@kernel
def _lengths(side: _Side, rows: slice) -> np.ndarray:
    lengths = np.zeros(LANES, np.int32)
    for forms in side.words[0, rows]:
        for lane in range(LANES):
            lengths[lane] += forms[lane] > 0
    return lengths


@kernel
def _recount(cells: _Cells, rows: slice, m: int, n: int, old: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count a group's new links in the place of its `old` ones. Returns each token's sum, by side."""
    p, q, pairs = cells.forward[rows], cells.backward[rows], cells.pair[:, rows.start * LANES :]
    e_linked, f_linked = np.empty((m, LANES), F), np.zeros((n, LANES), F)
    for i in range(m):
        total = repeat(0)
        for j in range(n):
            cell = i * n + j
            link = _agreement(load(p, cell), load(q, j * m + i))
            total += link
            store(f_linked, j, load(f_linked, j) + link)
            store(old, cell, link - load(old, cell))
            changed = nonzero(load(old, cell))  # most links are 0 both times
            while changed:
                lane = _lowest_bit(changed)
                changed &= changed - 1
                for level in range(len(pairs)):
                    cells.counts[pairs[level, U(lane * m * n + cell)]] += old[U(cell), U(lane)]
        store(e_linked, i, total)
    cells.counts[0] = 0
    return e_linked, f_linked


@kernel
def _note_unlinked(side: _Side, rows: slice, linked: np.ndarray) -> None:
    forms, alone = side.words[0, rows].ravel(), side.alone[rows].ravel()
    for token, share in enumerate(linked.ravel()):
        now = max(F(1) - share, F(0))
        side.unlinked[forms[token]] += now - alone[token]
        alone[token] = now


@kernel
def _note_fertility(appeal: np.ndarray, choices: np.ndarray) -> None:
    for token in range(len(appeal)):
        chosen = repeat(0)
        for cell in range(token, len(choices), len(appeal)):
            chosen += load(choices, cell)
        store(appeal, token, sqrt(load(appeal, token)) / above(chosen, 0.5, 0.5))


@kernel
def _candidates(
    groups: np.ndarray, source: np.ndarray, target: np.ndarray, sentences: np.ndarray, cells: _Cells
) -> tuple[np.ndarray, ...]:
    most = int((source.size + target.size) / _CANDIDATE)  # a token's probabilities add up to 1 at most
    places, probability, size = np.empty((3, most), np.int64), np.empty(most, F), 0
    for group, (e_row, m, f_row, n, cell_row) in enumerate(groups):
        for i in range(m):
            for j in range(n):
                p, q = cell_row + i * n + j, cell_row + j * m + i
                found = nonzero(above(load(cells.forward, p) + load(cells.backward, q), 2 * _CANDIDATE, 0))
                while found:
                    lane = _lowest_bit(found)
                    found &= found - 1
                    places[0, size], places[1, size] = source[e_row + i, lane], target[f_row + j, lane]
                    places[2, size] = sentences[group, lane]
                    probability[size] = min((cells.forward[p, lane] + cells.backward[q, lane]) / 2, 1)
                    size += 1
    return places[0, :size], places[1, :size], probability[:size], places[2, :size]
