"""A meaning vector for each lexeme of the pivots, from the words around it and around its translations.

One small text says little about a word. Its translations stand in other word orders, beside words that divide
meanings differently, so together they say much more.
"""

from functools import partial

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack, vstack

from coco.alignment.links import Links
from coco.corpus.edition import gather
from coco.lexicon.lexemes import lexemes_of
from coco.plumbing.derived import Arrays
from coco.plumbing.parallel import thread_map
from coco.space.linear import normalised, orthonormal, rotated, scale_rows
from coco.space.profiles import form_profiles, lexeme_profiles, membership
from coco.space.vectors import encode, unit

_DIMENSIONS = 128
_ROUNDS = 3
_NEAR, _FAR = 2, 10  # tokens: the near window tells what kind of word it is, and the far one its topic
_TOKENS = 1_000_000  # of a larger edition, evenly spread sentences of about this many tokens are read
_CONTEXTS = 10_000  # the commonest lexemes of a pivot
_SHARED_TRANSLATION = 0.1  # how alike two words are for having one translation, beside 1 for equal contexts


def pivot_contexts(links: Links) -> np.ndarray:
    """A unit row for each lexeme of the pivots, in fixed point."""
    return links.derived.get("pivot_contexts", "", lambda: _learn(links))["codes"]


def pivot_translations(links: Links) -> csr_array:
    """The pivots' lexemes × themselves: the share of each one's links that goes to each."""
    blocks = [lexeme_profiles(links, name, form_profiles(links, name)) for name in links.pivots]
    return normalised(vstack(blocks, format="csr"), 1)


def _learn(links: Links) -> Arrays:
    """The principal components of translations × contexts, by subspace iteration."""
    from coco.plumbing.sparse import multiply

    counts = np.concatenate([links.corpus[name].counts @ membership(links, name) for name in links.pivots])
    translations = scale_rows(pivot_translations(links), np.log1p(counts))
    contexts = block_diag(list(thread_map(partial(_contexts, links), links.pivots)), format="csr")
    translations_t, contexts_t = csr_array(translations.T), csr_array(contexts.T)
    rng = np.random.default_rng(0)
    basis = rng.standard_normal((len(counts), _DIMENSIONS + 16), np.float32)
    for _ in range(_ROUNDS):
        linked = multiply(translations_t, basis)
        alike = multiply(contexts, multiply(contexts_t, linked)) + np.float32(_SHARED_TRANSLATION) * linked
        basis, values = orthonormal(multiply(translations, alike))
    vectors = unit((basis * values ** np.float32(0.375))[:, -_DIMENSIONS:])
    centre = vectors.sum(axis=0) / (len(vectors) + 2)
    return {"codes": encode(rotated(vectors - centre, rng), np.int8)}


def _contexts(links: Links, edition: str) -> csr_array:
    """Lexemes × contexts: what stands just before and just after each, and what stands in the far window."""
    part, of_form = links.corpus[edition], lexemes_of(links, edition).of_form
    rows = np.arange(0, len(part.lengths), len(part.tokens) // _TOKENS + 1)
    tokens, offsets = gather(part.tokens, part.offsets, rows)
    lexemes, sentences, size = of_form[tokens], np.repeat(rows, np.diff(offsets)), of_form.max() + 1

    def followers(gap: int) -> csr_array:
        first = np.flatnonzero(sentences[gap:] == sentences[:-gap])
        return csr_array(
            (np.ones(len(first), np.float32), (lexemes[first], lexemes[first + gap])), (size, size)
        )

    by_gap = {gap: followers(gap) for gap in range(1, _FAR + 1)}
    near: csr_array = sum(by_gap[gap] / gap for gap in range(1, _NEAR + 1))
    far: csr_array = sum(counts / gap**0.5 for gap, counts in by_gap.items())
    sides = hstack([near[:, :_CONTEXTS], near.T[:, :_CONTEXTS]])
    return normalised(hstack([_ppmi(sides), _ppmi((far + far.T)[:, :_CONTEXTS])], format="csr"))


def _ppmi(counts: csr_array) -> csr_array:
    """Unit rows of positive pointwise mutual information, with smoothed contexts (Levy et al. 2015)."""
    cells, words, contexts = counts.tocoo(), counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    pmi = np.log(cells.data * contexts.sum() / (words[cells.row] * contexts[cells.col]))
    return normalised(csr_array((pmi[pmi > 0], (cells.row[pmi > 0], cells.col[pmi > 0])), counts.shape))
