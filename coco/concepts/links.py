"""The one word aligner: which token of a sentence translates which token of its twin."""

import numba
import numpy as np
from scipy.sparse import coo_array, csr_array

from coco.corpus.corpus import Corpus
from coco.corpus.edition import Edition

_LONGEST = 120  # tokens; a longer pair of sentences is cut into proportional pieces, so cost stays linear
_BATCH = 40_000_000  # token pairs aligned together, which bounds memory at about 0.6 GB
_FAINT = 0.02  # weaker links are dropped
P = dict(rounds=4, alpha=0.01, null=0.1, diag=3.0, near=3.0, loo=1.0, warm=2, power=1.0)


def choose_pivots(corpus: Corpus, count: int) -> list[str]:
    """Up to `count` editions to align the others with: well covered, with the lowest type-token ratios."""
    covered = {name: np.count_nonzero(part.lengths) for name, part in corpus.parts.items()}
    full = 0.9 * max(covered.values())

    def rank(name: str) -> tuple[float, float]:
        part = corpus.parts[name]
        return -min(covered[name], full), len(part.vocabulary) / max(len(part.tokens), 1)

    return sorted(corpus.parts, key=rank)[:count]


def token_links(source: Edition, target: Edition) -> coo_array:
    """Source tokens × target tokens: the probability that the two translate each other."""
    pieces = _pieces(source.offsets, target.offsets)
    cells = np.cumsum(pieces[:, 1] * pieces[:, 3])
    batches = 1 + cells[-1] // _BATCH if len(cells) else 1
    found = [_align(source, target, pieces[batch::batches].copy()) for batch in range(batches)]
    here, there, strength = map(np.concatenate, zip(*found, strict=True))
    return coo_array((strength, (here, there)), (len(source.tokens), len(target.tokens)))


def link_counts(source: Edition, target: Edition) -> csr_array:
    """Source words × target words: the expected number of links."""
    links = token_links(source, target)
    words = source.tokens[links.row], target.tokens[links.col]
    return csr_array((links.data, words), (len(source.vocabulary), len(target.vocabulary)))


def best_links(source: Edition, target: Edition) -> np.ndarray:
    """For each source token, the position in `target.tokens` of its likeliest link, or -1."""
    links = token_links(source, target)
    order = np.lexsort((-links.data, links.row))
    linked, first = np.unique(links.row[order], return_index=True)
    best = np.full(len(source.tokens), -1, np.int64)
    best[linked] = np.where(links.data[order[first]] > 0.2, links.col[order[first]], -1)
    return best


def _pieces(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A row for each pair of texts to align: source start and length, target start and length."""
    m, n = np.diff(source), np.diff(target)
    cuts = np.where((m > 0) & (n > 0), -(-np.maximum(m, n) // _LONGEST), 0)
    rows = np.repeat(np.arange(len(m)), cuts)
    piece = np.arange(len(rows)) - np.repeat(np.cumsum(cuts) - cuts, cuts)
    columns = []
    for offsets, lengths in ((source, m), (target, n)):
        start, end = (lengths[rows] * (piece + step) // cuts[rows] for step in (0, 1))
        columns += [offsets[rows] + start, end - start]
    pieces = np.stack(columns, axis=1)
    return pieces[(pieces[:, 1] > 0) & (pieces[:, 3] > 0)]


def _align(source: Edition, target: Edition, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    e, f = np.array(source.tokens), np.array(target.tokens)
    starts = np.concatenate([[0], np.cumsum(pieces[:, 1] * pieces[:, 3])])
    pairs, size = _number_pairs(e, f, pieces, starts, len(source.vocabulary), len(target.vocabulary))
    links, counts = np.zeros(starts[-1], np.float32), np.zeros(size, np.float32)
    linked_e, linked_f = np.zeros(len(source.vocabulary)), np.zeros(len(target.vocabulary))
    ce, cf = source.counts.astype(np.float64), target.counts.astype(np.float64)
    for r in range(P["rounds"]):
        _sweep(e, f, pieces, starts, pairs, links, counts, linked_e, linked_f, ce, cf, r == 0, P["alpha"], P["null"], P["diag"], P["near"] * (r >= P["warm"]), P["loo"], P["power"])
    return _strong(pieces, starts, links)


@numba.njit(cache=True, nogil=True)
def _number_pairs(e, f, pieces, starts, e_words, f_words):
    """Number the distinct word pairs, and give each token pair its number. Goes word by word, without hashing."""
    first = np.zeros(e_words + 2, np.int64)
    for p in range(len(pieces)):
        for i in range(pieces[p, 1]):
            first[e[pieces[p, 0] + i] + 2] += 1
    first = np.cumsum(first)
    places = np.empty((first[-1], 3), np.int64)
    for p in range(len(pieces)):
        for i in range(pieces[p, 1]):
            word = e[pieces[p, 0] + i] + 1
            at = first[word]
            places[at, 0], places[at, 1], places[at, 2] = starts[p] + i * pieces[p, 3], pieces[p, 2], pieces[p, 3]
            first[word] += 1
    pairs, number, size = np.empty(starts[-1], np.uint32), np.full(f_words, -1, np.int64), 0
    for word in range(e_words):
        base = size
        for at in range(first[word], first[word + 1]):
            cell, there, n = places[at, 0], places[at, 1], places[at, 2]
            for j in range(n):
                other = np.uint32(f[there + j])
                new = number[other] < base
                number[other] = size if new else number[other]
                size += new
                pairs[cell + j] = number[other]
    return pairs, size


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sweep(e, f, pieces, starts, pairs, links, counts, linked_e, linked_f, ce, cf, first, alpha, null, diag, near, loo, power):
    F = np.float32
    W = _LONGEST + 2
    old = np.zeros((W, W), np.float32)
    score = np.zeros((W, W), np.float32)
    row_old, col_old = np.zeros(W, F), np.zeros(W, F)
    inv_e, inv_f, row, col, pos = np.zeros(W, F), np.zeros(W, F), np.zeros(W, F), np.zeros(W, F), np.zeros(W, F)
    col_new = np.zeros(W, F)
    alpha, diag, near, loo = F(alpha), F(diag), F(near), F(loo)
    free_e, free_f = ce.sum() - linked_e.sum() + 1, cf.sum() - linked_f.sum() + 1
    for p in range(len(pieces)):
        here, m, there, n = pieces[p, 0], pieces[p, 1], pieces[p, 2], pieces[p, 3]
        q = links[starts[p] : starts[p + 1]]
        pair = pairs[starts[p] : starts[p + 1]]
        for j in range(n):
            col_old[j] = 0
            pos[j] = (j + 0.5) / n
        for i in range(m):
            s = F(0)
            qi = q[i * n : i * n + n]
            for j in range(n):
                old[i + 1, j + 1] = qi[j]
                s += qi[j]
                col_old[j] += qi[j]
            old[i + 1, n + 1] = 0
            row_old[i] = s
        for j in range(n + 2):
            old[m + 1, j] = 0
        for j in range(n):
            w = f[there + j]
            inv_f[j] = 1 / (max(linked_f[w] - loo * col_old[j], 0) + alpha * len(ce))
            col[j] = null * m * (max(cf[w] - linked_f[w], 0) + 0.1) / free_f
            if first:
                inv_f[j] = 1 / np.sqrt(cf[w])
        for i in range(m):
            w = e[here + i]
            inv_e[i] = 1 / (max(linked_e[w] - loo * row_old[i], 0) + alpha * len(cf))
            s = F(null * n * (max(ce[w] - linked_e[w], 0) + 0.1) / free_e)
            x = F((i + 0.5) / m)
            pi = pair[i * n : i * n + n]
            ie = inv_e[i]
            for j in range(n):
                score[i, j] = counts[pi[j]]
            for j in range(n):
                d = F(1) + diag * abs(x - pos[j])
                prior = F(2.5) / (d * d) + near * (old[i, j] + old[i + 2, j + 2] + F(0.3) * (old[i, j + 2] + old[i + 2, j]))
                v = F(1) / (d * d) if first else prior * (max(score[i, j] - loo * old[i + 1, j + 1], F(0)) + alpha)
                score[i, j] = v
                s += v * inv_f[j]
                col[j] += v * ie
            row[i] = ie / s
        for j in range(n):
            col[j] = inv_f[j] / col[j]
            col_new[j] = 0
        for i in range(m):
            s = F(0)
            qi = q[i * n : i * n + n]
            pi = pair[i * n : i * n + n]
            r = row[i]
            for j in range(n):
                v = score[i, j] * score[i, j] * r * col[j]
                if power != 1:
                    v = np.sqrt(v)
                if first:
                    v = score[i, j] * F(2.5 / max(m, n))
                v = v if v > F(1e-6) else F(0)
                qi[j] = v
                s += v
                col_new[j] += v
            for j in range(n):
                counts[pi[j]] += qi[j] - old[i + 1, j + 1]
            linked_e[e[here + i]] += s - row_old[i]
        for j in range(n):
            linked_f[f[there + j]] += col_new[j] - col_old[j]


@numba.njit(cache=True, nogil=True)
def _strong(pieces, starts, links):
    """Source token, target token and strength of each link that is not faint."""
    cells = np.flatnonzero(links > _FAINT)
    here, there, p = np.empty(len(cells), np.int64), np.empty(len(cells), np.int64), 0
    for k, cell in enumerate(cells):
        while starts[p + 1] <= cell:
            p += 1
        i, j = divmod(cell - starts[p], pieces[p, 3])
        here[k], there[k] = pieces[p, 0] + i, pieces[p, 2] + j
    return here, there, links[cells]
