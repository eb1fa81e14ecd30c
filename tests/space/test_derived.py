from dataclasses import replace

import numpy as np
import pytest

import coco
from coco.plumbing.derived import Derived
from coco.space.storage import delete
from coco.space.vectors import make_word_vectors
from planted import cipher_corpus

SAMPLE = {
    "none": np.zeros((0, 3), np.float32),
    "one": np.array(7),
    "names": np.array(["水", "water"]),
    "turned": np.arange(6, dtype=np.uint8).reshape(2, 3).T,
}


def never():
    pytest.fail("computed again")


@pytest.fixture
def space(monkeypatch, tmp_path):
    """Of a method that links no words. Its only pivot is fra."""
    monkeypatch.setenv("COCO_HOME", str(tmp_path / "home"))
    corpus = cipher_corpus(3, 40, 20)
    vectors = {
        name: make_word_vectors(part, np.eye(len(part.words), 20)) for name, part in corpus.parts.items()
    }
    space = coco.Space(corpus, vectors)
    space.derived.get("pivots", "", lambda: {"pivots": np.array([2])})
    return space


def test_arrays_of_any_shape_and_type_are_saved(space, tmp_path):
    sets = {"eng": SAMPLE, "deu": dict(zip(SAMPLE, reversed(SAMPLE.values()), strict=True))}
    for edition, arrays in sets.items():
        space.derived.get("odd", edition, arrays.copy)
    space.save(tmp_path / "a")
    coco.load(tmp_path / "a").save(tmp_path / "b")
    for edition, arrays in sets.items():
        np.testing.assert_equal(dict(coco.load(tmp_path / "b").derived.get("odd", edition, never)), arrays)


def test_what_a_saved_space_lacks_is_computed_once_until_it_is_deleted(space, tmp_path):
    space.save(tmp_path / "space")
    calls = []

    def ask():
        found = coco.load(tmp_path / "space").derived.get("odd", "eng", lambda: calls.append(1) or SAMPLE)
        np.testing.assert_equal(dict(found), SAMPLE)
        return len(calls)

    assert (ask(), ask()) == (1, 1)
    next(tmp_path.glob("home/**/names*")).write_bytes(b"damaged")
    assert (ask(), ask()) == (2, 2)
    delete(tmp_path / "space")
    assert not list(tmp_path.glob("**/*.npy"))


def test_the_cache_is_bounded(space, tmp_path, monkeypatch):
    monkeypatch.setattr("coco.plumbing.cache.LIMIT", 25_000)
    space.save(tmp_path / "space")
    derived = coco.load(tmp_path / "space").derived
    for size in (10_000, 10_001, 10_002, 30_000):
        assert len(derived.get(str(size), "eng", lambda n=size: {"a": np.zeros(n, np.uint8)})["a"]) == size
    assert len(list(tmp_path.glob("home/**/*.npy"))) == 2


def test_a_home_that_cannot_be_written_costs_no_answer(space, tmp_path):
    (tmp_path / "home").write_text("a file")
    space.save(tmp_path / "space")
    assert coco.load(tmp_path / "space").derived.get("odd", "eng", SAMPLE.copy)["one"] == 7


@pytest.mark.parametrize("loaded", [False, True])
def test_another_corpus_never_gets_stale_arrays(space, tmp_path, loaded):
    if loaded:
        space.save(tmp_path / "space")
        space = coco.load(tmp_path / "space")
    for edition in ("eng", "deu", ""):
        space.derived.get("odd", edition, SAMPLE.copy)

    def survivors(corpus):
        derived = replace(space, corpus=corpus).derived
        return [edition for edition in ("eng", "deu", "") if derived.get("odd", edition, dict)]

    corpus = space.corpus
    shorter = corpus.drop(["1"])
    assert survivors(replace(corpus, credit="ours")) == ["eng", "deu", ""]
    assert survivors(corpus.select(["fra", "eng"])) == ["eng"]
    assert survivors(replace(corpus, parts={**corpus.parts, "eng": shorter["eng"]})) == ["deu"]
    assert survivors(corpus.select(["eng", "deu"])) == survivors(shorter) == []
    assert replace(space, corpus=corpus.select(["fra", "eng"])).links.pivots == ["fra"]


def test_a_long_run_keeps_its_sets_on_disk_and_finds_them_again(tmp_path):
    assert not Derived(tmp_path).get("odd", "eng", SAMPLE.copy)["turned"].flags.writeable
    np.testing.assert_equal(dict(Derived(tmp_path).get("odd", "eng", never)), SAMPLE)


def test_cached_sets_are_saved_in_shared_files(space, tmp_path):
    space.save(tmp_path / "space")
    loaded = coco.load(tmp_path / "space")
    for edition in loaded.editions:
        loaded.derived.get("odd", edition, SAMPLE.copy)
    loaded.save(tmp_path / "space")
    assert len(list(tmp_path.glob("space/*names*"))) == 1
