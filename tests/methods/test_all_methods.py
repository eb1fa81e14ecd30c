"""One suite for every method, on cipher languages. A new name in METHODS is enrolled by itself."""

from functools import cache

import numpy as np
import pytest

import coco
import planted
from coco.corpus.corpus import Corpus
from coco.methods import METHODS

# These never see which sentences are twins, and the cipher's word order tells them nothing.
BLIND = {"mono", "muse", "mat-mpsr"}
QUICK = {"muse": {"rounds": 2}, "mat-mpsr": {"rounds": 2}, "sample": {"samples": 2000}}

every_method = pytest.mark.parametrize("method", METHODS)
parallel_methods = pytest.mark.parametrize("method", [name for name in METHODS if name not in BLIND])


def train(corpus, method, seed=0):
    return coco.train(corpus, method, seed, **QUICK.get(method, {}))


@cache
def cipher():
    return planted.cipher_corpus(3)


@cache
def trained(method):
    return train(cipher(), method)


def same_vectors(first, second):
    return all(
        first.words(name) == second.words(name) and np.array_equal(first.vectors(name), second.vectors(name))
        for name in first.editions
    )


def accuracy(space, source, target):
    found = space.nearest([planted.spell(meaning, source) for meaning in range(80)], source, target)
    return np.mean([words == [planted.spell(meaning, target)] for meaning, words in enumerate(found)])


@parallel_methods
@pytest.mark.parametrize(("source", "target"), [("eng", "deu"), ("fra", "deu")])
def test_recovers_planted_translations(method, source, target):
    assert accuracy(trained(method), source, target) >= 0.8


def test_mono_stays_at_chance_though_twin_words_have_the_same_rank():
    assert accuracy(trained("mono"), "eng", "deu") < 0.1


@every_method
def test_keeps_every_word_seen_twice(method):
    space = trained(method)
    assert space.editions == cipher().editions
    for name, part in cipher().parts.items():
        assert set(part.words[: (part.counts >= 2).sum()]) <= set(space.words(name))
        assert np.allclose(np.linalg.norm(space.vectors(name), axis=1), 1, atol=1e-3)


@every_method
def test_a_seed_repeats_on_any_number_of_threads(method, monkeypatch):
    corpus, spaces = planted.cipher_corpus(3, 120, 60), []
    for threads, seed in [("1", 3), ("3", 3), ("3", 4)]:
        monkeypatch.setenv("COCO_THREADS", threads)
        spaces.append(train(corpus, method, seed))
    assert same_vectors(spaces[0], spaces[1])
    assert not same_vectors(spaces[1], spaces[2])


@every_method
def test_survives_saving(method, tmp_path):
    space = trained(method)
    space.save(tmp_path / "space")
    loaded = coco.load(tmp_path / "space")
    assert (loaded.method, loaded.settings) == (method, space.settings)
    assert same_vectors(space, loaded)
    text = cipher().text("deu", "1")
    assert np.array_equal(loaded.embed([text], "deu"), space.embed([text], "deu"))


@every_method
@pytest.mark.parametrize(
    "texts",
    [
        {"eng": ["sun"], "spa": ["sol"]},
        {"eng": ["the sun", "the moon", "a star"], "spa": ["el sol", "la luna", "una estrella"]},
    ],
    ids=["one word", "three sentences"],
)
def test_trains_on_a_tiny_corpus(method, texts):
    try:
        space = train(Corpus.from_texts(texts), method)
    except coco.CocoError as error:  # these two need words that recur, or that stand alone
        assert method in ("nt", "sample") and "Add sentences" in str(error)
        return
    assert {"sun", "sol"} <= {*space.words("eng"), *space.words("spa")}
    assert space.translate("sun", "eng", "spa").score.between(-1.001, 1.001).all()


@every_method
def test_editions_that_share_no_sentence_give_a_space_or_a_reason(method):
    texts = {"eng": ["the sun", "the sun", "", ""], "spa": ["", "", "la luna", "la luna"]}
    try:
        space = train(Corpus.from_texts(texts), method)
    except coco.CocoError as error:
        assert "eng" in str(error) or "spa" in str(error) or "sentence" in str(error)
    else:
        assert np.isfinite(space.embed(["the sun"], "eng")).all()


@every_method
def test_gaps_keep_the_sentences_aligned(method):
    texts = planted.cipher_texts(3)
    texts["deu"] = ["" if row % 5 == 0 or row < 40 else text for row, text in enumerate(texts["deu"])]
    texts["fra"] = [""] * len(texts["fra"])
    space = train(Corpus.from_texts(texts), method)
    assert space.editions == ["eng", "deu"]
    assert method in BLIND or accuracy(space, "eng", "deu") >= 0.7


def test_a_space_lends_its_corpus_and_links_to_another_method(tmp_path):
    first = coco.train(planted.cipher_corpus(3, 200))
    second = coco.train(first, "sid", output=tmp_path / "space")
    fresh = coco.train(first.corpus, "sid")
    assert all(second.derived.has("links", name) for name in first.editions)
    assert second.align("eng", "deu").equals(fresh.align("eng", "deu"))
    assert np.array_equal(second.vectors("deu"), fresh.vectors("deu"))
