"""Two HMMs, one for each direction, trained to agree (Liang et al. 2006) on one batch of sentences.

A cell's weight says how much more often than by chance its two words are linked, at two levels: their forms
and their stems. The counts leave out the cell's own link, so that a rare word cannot vouch for itself.
"""

from typing import NamedTuple

import numpy as np

from coco.alignment.batches import LANES, LONGEST, Batch, number_pairs
from coco.alignment.hmm import F, any_order, forward_backward, kernel
from coco.alignment.stems import Stemmed, likeness

_START = F(0.1)  # of a link, spread over a token's cells before the first round
_UNSEEN = F(0.01)  # added to the count of every pair
_RARE = 7  # added to a word's occurrences, which tempers the weights of rare ones
_SMALL = F(10_000)  # tokens; a smaller corpus counts as this large, or its rare words would never be linked
_NULL = F(1.8)  # the weight of having no partner, for a form that never has one
_ECHO = F(3)  # how much one direction heeds the other's last choice
_ROOT = F(0.2)  # the share of the geometric mean in a link; the product alone allows no one-to-many links
_FLATTEN, _FAR = 0.6, 0.002  # a power and a floor for the jumps, whose raw counts make the chain too rigid
_FAINT = F(2e-3)  # a weaker link is not counted
_CANDIDATE = F(0.1)  # the least probability that is reported


class Candidates(NamedTuple):
    """Possible links, as places in the two editions' tokens."""

    source: np.ndarray
    target: np.ndarray
    probability: np.ndarray  # the mean of the two directions


class _Cells(NamedTuple):
    """An entry for each cell, and the counts."""

    forward: np.ndarray  # the probability that the source token chooses the target token
    backward: np.ndarray  # and the reverse, with each group's cells as N × M
    link: np.ndarray  # what the cell has added to the counts
    pair: np.ndarray  # a level each: its place in the counts
    counts: np.ndarray


class _Side(NamedTuple):
    """One edition's tokens. The first four fields have an entry for each."""

    words: np.ndarray  # a level each; 0 for padding
    rarity: np.ndarray  # a level each: the token's factor from a count to a weight; 0 for padding
    alone: np.ndarray  # the probability that it has no link
    appeal: np.ndarray  # falls while several tokens choose it, which stands in for a model of fertility
    occurrences: np.ndarray  # of each form
    unlinked: np.ndarray  # the sum of `alone` for each form
    jumps: np.ndarray


def align_batch(batch: Batch, source: Stemmed, target: Stemmed, rounds: int) -> Candidates:
    """One round of IBM model 1, then `rounds` of the HMMs. The counts are updated after every group."""
    sides = _side(source, batch.source), _side(target, batch.target)
    pairs, e, f, size = number_pairs(batch.groups, sides[0].words, sides[1].words)
    counts = np.zeros(size, F)
    counts[: len(e)] = likeness(source.letters[e], target.letters[f])
    forward, backward, link = np.zeros((3, *pairs.shape[1:]), F)
    cells = _Cells(forward, backward, link, pairs, counts)
    _start(batch.groups, cells)
    for done in range(1 + rounds):
        seen = np.zeros((2, 2 * LONGEST + 1), F)
        _round(batch.groups, cells, *sides, seen, done > 0, done < rounds)
        for side, jumps in zip(sides, seen**_FLATTEN, strict=True):
            if jumps.any():
                side.jumps[:] = jumps / jumps.sum() + _FAR
    return Candidates(*_candidates(*batch, cells))


def _side(text: Stemmed, places: np.ndarray) -> _Side:
    forms = np.where(places >= 0, text.tokens[places] + 1, 0).astype(np.uint32)
    words = np.stack([forms] if text.stems is None else [forms, text.stems[forms]])
    occurrences = [np.bincount(level.ravel()).astype(F) for level in words]
    rarity = np.stack(
        [
            (np.sqrt(max(n[1:].sum(), _SMALL)) / (n + _RARE))[level]
            for n, level in zip(occurrences, words, strict=True)
        ]
    )
    jumps = (1 + np.abs(np.arange(-LONGEST, LONGEST + 1, dtype=F) - 1)) ** -1.5
    alone, appeal = np.full(forms.shape, 0.3, F), np.ones(forms.shape, F)
    return _Side(
        words,
        rarity * (forms > 0),
        alone,
        appeal,
        occurrences[0],
        occurrences[0] * F(0.3),
        jumps / jumps.sum(),
    )


@kernel
def _start(groups: np.ndarray, cells: _Cells) -> None:
    """Count a faint link between all the tokens of a sentence."""
    for _, m, _, n, cell_row in groups:
        rows, faint = slice(cell_row, cell_row + m * n), _START / np.sqrt(F(m * n))
        cells.link[rows] = faint
        for level in cells.pair:
            for pair in level[rows].ravel():
                cells.counts[pair] += faint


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
    """Estimate every cell's link again. Every fourth group adds its jumps to `seen`."""
    for number, (e_row, m, f_row, n, cell_row) in enumerate(groups):
        e, f, rows = slice(e_row, e_row + m), slice(f_row, f_row + n), slice(cell_row, cell_row + m * n)
        p, q = cells.forward[rows].reshape(m, n, LANES), cells.backward[rows].reshape(n, m, LANES)
        weights = _weights(cells, rows, source, e, target, f)
        there, back = _both_ways(
            weights, p, q, source.appeal[e], target.appeal[f], _ECHO if ordered else F(0)
        )
        if ordered:
            jumps = seen[:, : seen.shape[1] if learning and number % 4 == 0 else 0]
            forward_backward(there, _null(source, e), _lengths(target, f), source.jumps, jumps[0], p)
            forward_backward(back, _null(target, f), _lengths(source, e), target.jumps, jumps[1], q)
        else:
            any_order(there, _null(source, e), p)
            any_order(back, _null(target, f), q)
        if learning:
            new = _agreement(p, q)
            _recount(cells, rows, new.ravel())
            _note_unlinked(source, e, _sum_over_j(new))
            _note_unlinked(target, f, _sum_over_i(new))
            if ordered:
                _note_fertility(source.appeal[e], _sum_over_i(q))
                _note_fertility(target.appeal[f], _sum_over_i(p))


@kernel
def _weights(cells: _Cells, rows: slice, source: _Side, e: slice, target: _Side, f: slice) -> np.ndarray:
    """M × N × LANES: over the levels, the sum of the pair's other links · tokens / the words' occurrences."""
    own = cells.link[rows].reshape(e.stop - e.start, f.stop - f.start, LANES)
    weights, links = np.zeros_like(own), np.empty_like(own)
    for level in range(len(cells.pair)):
        pairs, flat = cells.pair[level, rows].ravel(), links.ravel()
        for cell in range(len(pairs)):
            flat[cell] = cells.counts[pairs[cell]]
        left, right = source.rarity[level, e], target.rarity[level, f]
        unseen = _UNSEEN if level == len(cells.pair) - 1 else F(0)
        for i in range(len(left)):
            for j in range(len(right)):
                for lane in range(LANES):
                    others = max(links[i, j, lane] - own[i, j, lane], F(0)) + unseen
                    weights[i, j, lane] += others * left[i, lane] * right[j, lane]
    return weights


@kernel
def _both_ways(
    weights: np.ndarray, p: np.ndarray, q: np.ndarray, e_appeal: np.ndarray, f_appeal: np.ndarray, echo: F
) -> tuple[np.ndarray, np.ndarray]:
    """The weights as each direction sees them: times the partner's appeal, and raised where it was chosen."""
    there, back = np.empty_like(p), np.empty_like(q)
    for i in range(len(p)):
        for j in range(len(q)):
            for lane in range(LANES):
                there[i, j, lane] = weights[i, j, lane] * f_appeal[j, lane] * (F(1) + echo * q[j, i, lane])
            for lane in range(LANES):
                back[j, i, lane] = weights[i, j, lane] * e_appeal[i, lane] * (F(1) + echo * p[i, j, lane])
    return there, back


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
def _agreement(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    links = np.empty_like(p)
    for i in range(len(p)):
        for j in range(len(q)):
            for lane in range(LANES):
                both = p[i, j, lane] * q[j, i, lane]
                link = both + _ROOT * (np.sqrt(both) - both)
                links[i, j, lane] = link if link > _FAINT else F(0)
    return links


@kernel
def _recount(cells: _Cells, rows: slice, new: np.ndarray) -> None:
    """Put a group's `new` links in the place of its old ones. Most are 0 in both."""
    old, changed, size = cells.link[rows].ravel(), np.empty(len(new) + 1, np.uint32), np.uint64(0)
    for cell in range(len(new)):
        changed[size] = cell
        size += np.uint64(new[cell] != old[cell])
    for level in cells.pair:
        pairs = level[rows].ravel()
        for cell in changed[:size]:
            cells.counts[pairs[cell]] += new[cell] - old[cell]
    for cell in range(len(new)):
        old[cell] = new[cell]


@kernel
def _note_unlinked(side: _Side, rows: slice, linked: np.ndarray) -> None:
    forms, alone = side.words[0, rows].ravel(), side.alone[rows].ravel()
    for token, share in enumerate(linked.ravel()):
        now = max(F(1) - share, F(0))
        side.unlinked[forms[token]] += now - alone[token]
        alone[token] = now


@kernel
def _note_fertility(appeal: np.ndarray, chosen: np.ndarray) -> None:
    for i in range(len(appeal)):
        for lane in range(LANES):
            appeal[i, lane] = np.sqrt(appeal[i, lane]) / max(chosen[i, lane], F(0.5))


@kernel
def _sum_over_i(cells: np.ndarray) -> np.ndarray:
    total = np.zeros(cells.shape[1:], F)
    for i in range(len(cells)):
        for j in range(len(total)):
            for lane in range(LANES):
                total[j, lane] += cells[i, j, lane]
    return total


@kernel
def _sum_over_j(cells: np.ndarray) -> np.ndarray:
    total = np.zeros((len(cells), LANES), F)
    for i in range(len(cells)):
        for j in range(cells.shape[1]):
            for lane in range(LANES):
                total[i, lane] += cells[i, j, lane]
    return total


@kernel
def _candidates(
    groups: np.ndarray, source: np.ndarray, target: np.ndarray, cells: _Cells
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    most = int((source.size + target.size) / _CANDIDATE)  # a token's probabilities add up to 1 at most
    here, there, probability = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, F)
    size = 0
    for e_row, m, f_row, n, cell_row in groups:
        for i in range(m):
            for j in range(n):
                p, q = cells.forward[cell_row + i * n + j], cells.backward[cell_row + j * m + i]
                for lane in range(LANES):
                    if p[lane] + q[lane] > 2 * _CANDIDATE:
                        here[size], there[size] = source[e_row + i, lane], target[f_row + j, lane]
                        probability[size] = min((p[lane] + q[lane]) / 2, 1)
                        size += 1
    return here[:size].copy(), there[:size].copy(), probability[:size].copy()
