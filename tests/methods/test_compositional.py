import numpy as np
import pytest
from scipy.optimize import approx_fprime

import coco
import planted
from coco.methods.baselines.compositional import embed_bigrams, hinge
from coco.methods.baselines.compositional_steps import compose, decompose
from coco.methods.joint.objective import draw_noise
from coco.space.vectors import unit

SENTENCES = [[0, 1, 2], [3], [], [2, 2, 4, 0], [1, 4], [3, 0]]
TEXT = np.array([w for s in SENTENCES for w in s], np.int32), np.cumsum([0, *map(len, SENTENCES)])


def composed(rows, bigrams):
    if not bigrams:
        return rows.sum(axis=0)
    return np.tanh(rows if len(rows) == 1 else rows[1:] + rows[:-1]).sum(axis=0)


@pytest.mark.parametrize("doc", [False, True])
@pytest.mark.parametrize("bigrams", [False, True])
def test_the_loss_and_its_gradient_match_a_plain_twin(bigrams, doc):
    def twin(flat):
        rng = np.random.default_rng(0)
        level = [np.array([composed(t[s], bigrams) for s in SENTENCES if s]) for t in flat.reshape(2, 5, 3)]
        wholes = [np.array([composed(part, bigrams) for part in np.split(side, [2, 4])]) for side in level]
        return sum(
            np.maximum(0, 2 + ((s - t) ** 2).sum(1) / 2 - ((s - np.roll(t, -shift, 0)) ** 2).sum(1) / 2).sum()
            for s, t in [level, wholes][: 1 + doc]
            for shift in draw_noise(len(s), 2, rng)
        )

    tables = np.random.default_rng(3).standard_normal((2, 5, 3), np.float32) / 2
    sides, gradient = [compose(table, *TEXT, bigrams) for table in tables], np.zeros_like(tables)
    documents = np.array([0, 3, 5, 6]) if doc else None
    value, *pulls = hinge(
        *sides, np.array([0, 1, 3, 4, 5]), documents, bigrams, 2.0, 2, np.random.default_rng(0)
    )
    for side in range(2):
        decompose(tables[side], *TEXT, bigrams, pulls[side], gradient[side])
    assert value == pytest.approx(twin(tables.astype(float)), rel=1e-4)
    assert np.allclose(gradient.ravel(), approx_fprime(tables.astype(float).ravel(), twin), atol=5e-3)


@pytest.mark.parametrize("method", ["add", "bi"])
def test_the_doc_variant_finds_the_planted_translations(method):
    corpus = planted.cipher_corpus(3)
    space = coco.train(corpus, method, documents=[f"page {row // 6}" for row in range(len(corpus))])
    assert planted.accuracy(space, "deu", "fra") > 0.8
    with pytest.raises(coco.CocoError, match="a name for each"):
        coco.train(corpus, method, documents=["one"])


def test_bi_composes_new_text_as_in_training_and_centres_it_like_add():
    space = coco.train(planted.cipher_corpus(2), "bi", epochs=1)
    words, part = space.word_vectors("deu"), space.corpus["deu"]
    vectors = words.vectors() * words.weights[:, None]
    sentences = [
        unit(composed(vectors[words.find(part.sentence(row))], True)) for row in range(len(part.lengths))
    ]
    expected = unit(unit(composed(vectors[[4, 1, 7]], True)) - np.mean(sentences, axis=0))
    found = embed_bigrams(space, ["", f"{words.words[4]} zzqx {words.words[1]} {words.words[7]}"], "deu")
    assert not found[0].any()
    assert np.allclose(found[1], expected, atol=1e-4)
