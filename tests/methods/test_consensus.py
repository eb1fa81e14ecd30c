import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from threadpoolctl import threadpool_limits

import coco
from coco.methods.consensus.method import sentence_space
from coco.methods.consensus.ridge import Kernel, principal_sentences, ridge
from coco.plumbing.sparse import multiply
from coco.space.spelling import Spelling
from coco.space.vectors import unit
from planted import cipher_corpus, cipher_texts, spell

TEXTS = cipher_texts(4, 700)
HELD_OUT = slice(600, None)


def corpus_of(*editions, rows=slice(600)):
    return coco.Corpus.from_texts(
        {name: TEXTS[name][rows] for name in editions}, list(map(str, range(700)))[rows]
    )


def accuracy(space, source="eng", target="deu", meanings=range(80)):
    """The share of meanings whose nearest vector is the planted translation's."""
    found = space.nearest([spell(meaning, source) for meaning in meanings], source, target)
    return np.mean([near == [spell(meaning, target)] for near, meaning in zip(found, meanings, strict=True)])


def retrieval(space, edition):
    english, foreign = (space.embed(TEXTS[name][HELD_OUT], name) for name in ("eng", edition))
    return np.mean((foreign @ english.T).argmax(axis=1) == np.arange(len(foreign)))


@pytest.fixture(scope="module")
def space():
    return coco.train(corpus_of("eng", "deu", "fra"))


def test_it_is_the_default_and_finds_the_planted_answers(space):
    assert space.method == "consensus"
    assert accuracy(space) == 1
    assert retrieval(space, "deu") > 0.98


def test_a_sentence_space_is_the_same_space_with_its_links_put_off(space):
    with threadpool_limits(1, "blas"):  # as in training
        lazy = sentence_space(space.corpus, 0)
    assert np.allclose(lazy.embed(TEXTS["deu"], "deu"), space.embed(TEXTS["deu"], "deu"), atol=0.02)
    assert not lazy.derived.has("links", "deu")
    assert accuracy(lazy) == 1


def test_two_editions_without_english_will_do():
    assert accuracy(coco.train(corpus_of("fra", "spa", rows=slice(300))), "fra", "spa", range(50)) > 0.95


def test_editions_outside_the_panel_meet_through_it():
    space = coco.train(corpus_of(*TEXTS), pivots=2, dimensions=128)
    first, second = (name for name in space.editions if name not in space.settings["pivots"])
    assert accuracy(space, first, second) > 0.95


def test_a_corpus_too_large_for_the_regression_is_sampled(monkeypatch):
    monkeypatch.setattr("coco.methods.consensus.method.REGRESSION_SENTENCES", 400)
    space = coco.train(corpus_of("eng", "deu"), dimensions=128)
    assert accuracy(space) > 0.95
    assert [space.search(TEXTS["eng"][row], "eng", k=1).id[0] for row in range(10)] == list(
        map(str, range(10))
    )


def test_search_finds_a_sentence_through_unseen_forms(space):
    text = " ".join(word + "s" for word in TEXTS["eng"][5].split())
    found = space.search(text, "eng", "deu", k=3)
    assert (found.id[0], found.text[0]) == ("5", TEXTS["deu"][5])
    assert set(found.guessed[0].split()) == set(text.split())


@pytest.mark.parametrize("text", ["zzqx", "", "水"])
def test_nonsense_gets_no_vector(space, text):
    assert not space.embed([text], "eng").any()
    with pytest.raises(coco.CocoError, match="No known words"):
        space.translate(text, "eng")


def test_a_corpus_of_two_words_will_do():
    space = coco.train(coco.Corpus.from_texts({"eng": ["outer", "water"], "deu": ["äußere", "Wasser"]}))
    assert space.nearest(["water"], "eng", "deu") == [["wasser"]]
    assert space.neighbours("water", "eng").word[0] == "wasser"


def test_held_out_spellings_leave_no_trace():
    texts = {name: [*TEXTS[name][:100], "unheard of"] for name in ("eng", "deu")}
    dropped = coco.train(coco.Corpus.from_texts(texts).drop(["101"]), dimensions=32)
    never = coco.train(corpus_of("eng", "deu", rows=slice(100)), dimensions=32)
    assert np.array_equal(dropped.vectors("eng"), never.vectors("eng"))
    assert np.array_equal(dropped.embed(["unheard"], "eng"), never.embed(["unheard"], "eng"))


def test_a_new_edition_joins_a_saved_space_and_moves_nothing(space, tmp_path):
    space.save(tmp_path)
    shuffled = corpus_of("spa", rows=slice(None, None, -1))  # other order, and IDs that the space lacks
    coco.add_edition(coco.load(tmp_path), shuffled).save(tmp_path)
    larger = coco.load(tmp_path)
    assert larger.editions == ["eng", "deu", "fra", "spa"]
    assert all(np.array_equal(larger.vectors(name), space.vectors(name)) for name in space.editions)
    assert accuracy(larger, "eng", "spa") == 1
    assert retrieval(larger, "spa") > 0.98
    assert larger.corpus.text("spa", "7") == TEXTS["spa"][7]


def test_a_partial_draft_joins_too(space):
    larger = coco.add_edition(space, corpus_of("spa", rows=slice(150)))
    assert accuracy(larger, "eng", "spa", range(25)) > 0.9
    assert space.editions == ["eng", "deu", "fra"]


def test_a_newer_draft_replaces_the_earlier_one(space, tmp_path):
    coco.add_edition(space, corpus_of("spa", rows=slice(550, None))).save(tmp_path)
    first = coco.load(tmp_path)
    assert "100" in first.left_out.set_index("problem").detail["not in the space"]
    first.align("eng", "spa")
    coco.add_edition(first, corpus_of("spa")).save(tmp_path)
    second, direct = coco.load(tmp_path), coco.add_edition(space, corpus_of("spa"))
    assert (second.settings["added"], second.corpus.notes) == (["spa"], ())
    assert np.array_equal(second.vectors("spa"), direct.vectors("spa"))
    assert second.align("eng", "spa").equals(direct.align("eng", "spa"))


def test_a_draft_with_a_verse_range_leaves_the_others_answering_as_before():
    ids = [f"40{1 + row // 50:03}{1 + row % 50:03}" for row in range(300)]
    space = coco.train(coco.Corpus.from_texts({name: TEXTS[name][:300] for name in ("eng", "deu")}, ids))
    lines = [" ".join(TEXTS["spa"][:2]), *TEXTS["spa"][2:300]]
    larger = coco.add_edition(space, coco.Corpus.from_texts({"spa": lines}, [f"{ids[0]}-{ids[1]}", *ids[2:]]))
    assert len(larger.corpus) == 299
    assert np.array_equal(larger.vectors("deu"), space.vectors("deu"))
    assert min(retrieval(larger, "deu"), retrieval(larger, "spa")) > 0.95
    assert larger.search(TEXTS["eng"][200], "eng", "spa", k=1).id[0] == ids[200]
    assert larger.translate(spell(9, "deu"), "deu", "spa").word[0] == spell(9, "spa")


def test_training_and_adding_leave_every_edition_aligned(space):
    larger = coco.add_edition(space, corpus_of("spa"))
    assert all(larger.derived.has("links", name) for name in larger.editions)


def test_format_1_vectors_are_no_longer_turned_away_from_their_translations():
    old = coco.load(Path(__file__).parents[1] / "saved" / "consensus-1")
    assert (old.vectors("deu") @ old.vectors("eng").T).max(axis=1).min() > 0.8


def test_a_draft_that_cannot_join_is_told_why(space):
    with pytest.raises(coco.CocoError, match="already has an edition 'deu'"):
        coco.add_edition(space, corpus_of("deu"))
    with pytest.raises(coco.CocoError, match="spa has no text under any sentence ID"):
        coco.add_edition(space, corpus_of("spa", rows=HELD_OUT))
    with pytest.raises(coco.CocoError, match="Only a consensus space"):
        coco.add_edition(coco.Space(space.corpus, space.by_edition, "sid"), corpus_of("spa"))


def test_editions_that_share_no_sentence_are_refused():
    with pytest.raises(coco.CocoError, match="no text under any sentence ID"):
        coco.train(coco.Corpus.from_texts({"eng": ["sun", ""], "deu": ["", "Mond"]}))


def test_a_seed_repeats_in_another_process_on_other_threads(space, tmp_path):
    space.save(tmp_path / "here")
    script = "import coco, sys; coco.train(coco.load(sys.argv[1]).corpus).save(sys.argv[2])"
    settings = os.environ | {"COCO_THREADS": "3", "PYTHONHASHSEED": "7"}
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "here", tmp_path / "there"], env=settings, check=True
    )
    for path in (tmp_path / "here").glob("*.npy"):
        assert path.read_bytes() == (tmp_path / "there" / path.name).read_bytes()


@pytest.fixture(scope="module")
def kernel_and_twin():
    part = cipher_corpus(1, 200)["eng"]
    features = Spelling(part).known
    rows = unit((part.matrix() @ features).toarray())
    return Kernel(part.matrix(), features), rows @ rows.T


def test_ridge_reaches_the_dense_solution(kernel_and_twin):
    kernel, dense = kernel_and_twin
    targets = np.random.default_rng(0).standard_normal((200, 70), np.float32)
    assert kernel(targets) == pytest.approx(dense @ targets, abs=1e-3)
    assert ridge(kernel, targets, 1.0, 6) == pytest.approx(
        np.linalg.solve(dense + np.eye(200), targets), abs=0.01
    )


def test_sentence_targets_are_the_principal_components(kernel_and_twin):
    kernel, dense = kernel_and_twin
    centring = np.eye(200) - 1 / 200
    values, vectors = np.linalg.eigh(centring @ dense @ centring)
    expected, found = unit(vectors[:, -4:] * values[-4:] ** 0.5), principal_sentences([kernel], 4, 300, 0)
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=0.02)


@given(st.integers(0, 100), st.sampled_from([np.float32, np.int8]))
def test_multiply_is_scipys_product(seed, dtype):
    rng = np.random.default_rng(seed)
    sparse = random_array((9, 12), density=rng.random(), format="csr", rng=rng)
    dense = rng.integers(-9, 9, (12, 5)).astype(dtype)
    assert multiply(sparse, dense) == pytest.approx(sparse @ dense, abs=1e-4)


def test_rounding_the_saved_coefficients_shifts_no_editions_sentences(space):
    for name in space.editions:
        assert np.linalg.norm(space.embed(TEXTS[name], name).mean(axis=0)) < 0.02
