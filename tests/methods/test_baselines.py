"""What is particular to each baseline, against slow and obvious twins."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import eigh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import coco
import planted
from coco.corpus.corpus import Corpus
from coco.methods.baselines.ammar import clusters
from coco.methods.baselines.contexts import windows
from coco.methods.baselines.mapping import cca_map, csls_matches, leading_vectors
from coco.methods.baselines.pivots import dictionary_graph
from coco.methods.bilingual import biling
from coco.methods.coco.word2vec import window_vectors
from coco.methods.common import choose_hub
from coco.methods.simple import c_simple
from coco.space.vectors import unit

seeds = st.integers(0, 2**16)


@pytest.fixture(scope="module")
def corpus():
    return planted.cipher_corpus(3)


def spellings(edition, meanings=range(60)):
    return [planted.spell(meaning, edition) for meaning in meanings]


@pytest.mark.parametrize("build", [biling, c_simple])
def test_models_without_a_shared_space_translate(build, corpus):
    model = build(corpus)
    *found, unknown = model.nearest([*spellings("deu"), "zzqx"], "German", "fra", k=2)
    assert np.mean([words[:1] == [right] for words, right in zip(found, spellings("fra"), strict=True)]) > 0.8
    assert unknown == []
    assert all(len(set(words)) == len(words) <= 2 for words in found)


def test_biling_has_one_space_a_pair(corpus):
    model = biling(corpus, epochs=1)
    assert model.between("eng", "deu") is model.between("deu", "eng")
    assert model.between("eng", "fra").editions == ["eng", "fra"]


def test_c_simple_draws_in_proportion_to_shared_concepts():
    texts = {
        "eng": ["sun", "sun", "sun", "sun"],
        "spa": ["sol", "sol", "sol", "astro"],
        "deu": ["sonne", "stern", "licht", "sonne"],
    }
    corpus = Corpus.from_texts(texts)
    concepts = coco.induce_concepts(corpus, samples=0, min_editions=3)
    models = [c_simple(corpus, seed=seed, concepts=concepts) for seed in range(200)]
    draws = [model.nearest(["sun"], "eng", "spa")[0] for model in models]
    assert draws.count(["sol"]) == pytest.approx(150, abs=20)
    assert [model.nearest(["moon", "sun"], "eng", "spa")[1] for model in models[:20]] == draws[:20]
    assert models[0].between("eng", "spa") is None


@pytest.mark.parametrize("method", ["nt", "sample"])
def test_pivots_never_outnumber_the_editions(method):
    space = coco.train(planted.cipher_corpus(3, 60), method, pivots=10, epochs=1)
    assert space.settings["pivots"] == ["eng", "deu", "fra"]


def test_a_language_is_a_pivot_twice_only_when_the_others_have_run_out():
    corpus = Corpus.from_texts({"eng-a": ["a a a"] * 4, "eng-b": ["b b"] * 4, "deu": ["c d"] * 4})
    assert coco.train(corpus, "nt", pivots=2, epochs=1).settings["pivots"] == ["eng-a", "deu"]


@pytest.mark.parametrize("method", ["nt", "sample"])
def test_editions_that_are_not_pivots_meet(method):
    space = coco.train(planted.cipher_corpus(4), method, pivots=["eng", "deu"])
    assert planted.accuracy(space, "fra", "spa", range(40)) > 0.9


def test_an_edge_needs_two_links_and_weighs_their_share_of_the_commoner_word():
    pairs = [("sun", "sol")] * 18 + [("sun", "astro")] * 2 + [("moon", "luna")] * 2 + [("star", "estrella")]
    corpus = Corpus.from_texts(dict(zip(["eng", "spa"], zip(*pairs, strict=True), strict=True)))
    words = [*corpus["eng"].words, *corpus["spa"].words]
    edges = dictionary_graph(corpus, ["eng"], 1).edges.todok()
    found = {(words[row], words[column]): share for (row, column), share in edges.items() if row != column}
    assert found == pytest.approx({("sol", "sun"): 0.9, ("astro", "sun"): 0.1, ("luna", "moon"): 1})


def test_nt_prefers_the_usual_translation_and_keeps_a_rare_one_near():
    meanings = [(planted.spell(n, "eng"), planted.spell(n, "spa")) for n in range(30)]
    pairs = [("sun", "sol")] * 36 + [("sun", "astro")] * 4 + meanings * 10
    corpus = Corpus.from_texts(dict(zip(["eng", "spa"], zip(*pairs, strict=True), strict=True)))
    assert coco.train(corpus, "nt").nearest(["sun"], "eng", "spa", k=2) == [["sol", "astro"]]


def test_nt_trains_on_shuffled_lines_of_members_too():
    space = coco.train(planted.cipher_corpus(4), "nt", pivots=2, trainer="gensim", epochs=200, dimensions=32)
    found = space.nearest(spellings("fra", range(40)), "fra", "spa")
    assert (
        np.mean([words == [right] for words, right in zip(found, spellings("spa", range(40)), strict=True)])
        > 0.9
    )


@pytest.mark.parametrize("method", ["mono", "nt", "multiskip", "invariance", "add"])
def test_min_count_holds_on_a_small_vocabulary(method):
    corpus = planted.cipher_corpus(2, 60, 40)
    space = coco.train(corpus, method, min_count=8)
    frequent = corpus["eng"].words[: (corpus["eng"].counts >= 8).sum()]
    assert space.words("eng") == frequent != corpus["eng"].words


def test_the_hub_is_not_a_fragment():
    corpus = Corpus.from_texts({"deu": ["a", "b"], "eng-part": ["a", ""], "eng-full": ["c", "d"]})
    assert choose_hub(corpus, None) == "eng-full"
    assert choose_hub(corpus.select(["eng-part", "deu"]), None) == "deu"


def test_the_end_of_a_very_long_sentence_is_trained():
    tokens, gaps = np.arange(12_000), []
    for epochs in (1, 2):
        vectors = window_vectors(
            tokens, np.array([0, 12_000]), 12_000, dimensions=4, epochs=epochs, rate=0.05
        )
        gaps.append(vectors[-1] - vectors[-2])  # the same both times, if these words keep their first vectors
    assert not np.allclose(*gaps, atol=1e-5)


def test_window_vectors_ignore_the_hash_seed():
    script = (
        "import coco, planted; print(coco.train(planted.cipher_corpus(2, 50), 'mono').vectors('eng')[:5])"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(planted.__file__).parent, env=environment, text=True
    )
    assert elsewhere.strip() == str(coco.train(planted.cipher_corpus(2, 50), "mono").vectors("eng")[:5])


@given(st.lists(st.text("abc ", max_size=20), min_size=1, max_size=5), st.integers(1, 4))
def test_windows_count_the_pairs_of_a_sentence(sentences, window):
    part = Corpus.from_texts({"eng": ["a", *sentences]})["eng"]
    share = part.counts / len(part.tokens)
    survives = (np.sqrt(share / 1e-3) + 1) * 1e-3 / share
    expected = np.zeros((len(share), len(share)))
    for sentence in np.split(part.tokens, part.offsets[1:-1]):
        for i, j in np.ndindex(len(sentence), len(sentence)):
            reach = np.mean([0 < abs(i - j) <= width for width in range(1, window + 1)])
            expected[sentence[i], sentence[j]] += reach * survives[sentence[i]] * survives[sentence[j]]
    words, contexts = windows(part, window, 1)
    assert np.allclose((words @ contexts).toarray(), expected)


@given(seeds, st.integers(1, 12))
def test_clusters_are_components_up_to_a_size(seed, largest):
    rng = np.random.default_rng(seed)
    graph = coo_array((rng.random(10), rng.integers(12, size=(2, 10))), (12, 12))
    assert np.bincount(clusters(graph, largest)).max() <= largest
    found, components = clusters(graph, 24), connected_components(graph)[1]
    assert np.array_equal(found[:, None] == found, components[:, None] == components)


@given(seeds)
def test_csls_follows_its_formula(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.normal(size=(30, 5)), rng.normal(size=(20, 5))
    cosines = unit(source) @ unit(target).T
    here, there = np.sort(cosines, 1)[:, -10:].mean(1), np.sort(cosines, 0)[-10:].mean(0)
    assert np.array_equal(csls_matches(source, target), (2 * cosines - here[:, None] - there).argmax(1))


def test_cca_map_agrees_with_the_eigenproblem():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 4))
    y = x @ rng.normal(size=(4, 4)) + rng.normal(size=(200, 4))
    squares, a = eigh(x.T @ y @ np.linalg.solve(y.T @ y, y.T @ x), x.T @ x)
    b = np.linalg.solve(y.T @ y, y.T @ x @ a) / np.sqrt(squares)
    assert np.allclose(cca_map(x, y, ridge=0), a @ np.linalg.inv(b))


def test_leading_vectors_agree_with_a_full_svd():
    factor = np.random.default_rng(0).normal(size=(60, 60)) * 0.8 ** np.arange(60)
    matrix = factor * (-1) ** np.arange(60) @ factor.T
    left, values, _ = np.linalg.svd(matrix)
    found = leading_vectors(lambda rows: matrix @ rows, 60, 5, 0)
    assert np.allclose(found @ found.T, left[:, :5] * values[:5] @ left[:, :5].T, atol=1e-4)
