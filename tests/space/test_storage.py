import json
import multiprocessing
import random
import resource
import signal
import time

import numpy as np
import pytest

import coco
from coco.space.storage import MANIFEST
from coco.space.vectors import make_word_vectors
from planted import cipher_corpus


def random_space(seed, editions=3):
    corpus, rng = cipher_corpus(editions, 60), np.random.default_rng(seed)
    tables = {
        name: make_word_vectors(part, rng.normal(size=(len(part.words), 64)))
        for name, part in corpus.parts.items()
    }
    return coco.Space(corpus, tables, "sid", {"seed": seed})


def assert_same(space, other):
    assert (space.editions, space.corpus.ids, space.settings) == (
        other.editions,
        other.corpus.ids,
        other.settings,
    )
    for edition in space.editions:
        assert space.words(edition) == other.words(edition)
        assert np.array_equal(space.vectors(edition), other.vectors(edition))
        assert space.corpus[edition].text.equals(other.corpus[edition].text)
        texts = space.corpus[edition].text.to_pylist()
        assert np.array_equal(space.embed(texts, edition), other.embed(texts, edition))


def test_a_saved_space_comes_back_the_same(tmp_path):
    random_space(0).save(tmp_path / "a")
    coco.load(tmp_path / "a").save(tmp_path / "b")
    coco.load(tmp_path / "b").save(tmp_path / "b")
    assert_same(coco.load(tmp_path / "b"), random_space(0))


def test_a_folder_that_is_no_space_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for target in (tmp_path, tmp_path / "thesis.txt"):
        with pytest.raises(coco.CocoError, match="left alone"):
            random_space(0).save(target)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_saving_again_keeps_the_users_files_and_drops_the_old_vectors(tmp_path):
    random_space(0).save(tmp_path)
    (tmp_path / "glossary.csv").write_text("mine")
    random_space(1).save(tmp_path)
    assert (tmp_path / "glossary.csv").read_text() == "mine"
    assert len(list(tmp_path.glob("vectors*"))) == 1
    assert_same(coco.load(tmp_path), random_space(1))


def test_an_open_space_outlives_its_folder_being_replaced(tmp_path):
    random_space(0).save(tmp_path / "a")
    opened = coco.load(tmp_path / "a")
    random_space(1).save(tmp_path / "a")
    opened.save(tmp_path / "b")
    assert_same(coco.load(tmp_path / "b"), random_space(0))


@pytest.mark.parametrize("harm", ["delete", "cut", "scribble"])
def test_a_missing_or_damaged_file_is_named(tmp_path, harm):
    random_space(0).save(tmp_path)
    for path in sorted(tmp_path.iterdir()):
        content = path.read_bytes()
        path.unlink()
        if harm != "delete":
            path.write_bytes(content[:-9] if harm == "cut" else b"\x80" * len(content))
        with pytest.raises(coco.CocoError, match=path.name):
            coco.load(tmp_path)
        path.write_bytes(content)


def test_a_pickled_array_is_never_loaded(tmp_path):
    random_space(0).save(tmp_path)
    np.save(tmp_path / "vectors.1.npy", np.array([{}], object), allow_pickle=True)
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    manifest["files"]["vectors.1.npy"] = (tmp_path / "vectors.1.npy").stat().st_size
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(coco.CocoError, match=r"vectors\.1\.npy is damaged"):
        coco.load(tmp_path)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / MANIFEST).write_text('{"format": 99}')
    with pytest.raises(coco.CocoError, match="Upgrade"):
        coco.load(tmp_path)


def test_a_write_that_runs_out_of_room_leaves_the_old_space(tmp_path):
    random_space(0).save(tmp_path)
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    try:
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
        with pytest.raises(coco.CocoError, match="Could not write"):
            random_space(1).save(tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert_same(coco.load(tmp_path), random_space(0))
    assert not list(tmp_path.glob(".partial*"))


def save_forever(spaces, folder):
    while True:
        for space in spaces:
            space.save(folder)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_space_survives_saves_that_are_killed(tmp_path):
    spaces, moments = [random_space(0), random_space(1)], random.Random(0)
    spaces[0].save(tmp_path)
    for _ in range(15):
        saver = multiprocessing.get_context("fork").Process(target=save_forever, args=(spaces, tmp_path))
        saver.start()
        time.sleep(moments.uniform(0.01, 0.12))
        saver.kill()
        saver.join()
        found = coco.load(tmp_path)
        assert_same(found, spaces[found.settings["seed"]])
    spaces[0].save(tmp_path)
    assert len(list(tmp_path.glob("**/vectors*"))) == 1
