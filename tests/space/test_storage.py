import copy
import json
import multiprocessing
import os
import pickle
import random
import resource
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import psutil
import pytest

import coco
from coco.space.storage import MANIFEST, delete
from coco.space.vectors import make_word_vectors
from planted import cipher_corpus, cipher_texts, spell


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


def read_everything(folder):
    space = coco.load(folder)
    for edition in space.editions:
        space.vectors(edition), space.corpus[edition].text
    return [dict(arrays) for arrays in space.derived.sets.values()]


@pytest.fixture(scope="module")
def consensus():
    return coco.train(cipher_corpus(2, 80, 30), dimensions=32)


def draft(edition, sentences=80):
    return coco.Corpus.from_texts({edition: cipher_texts(8, 80, 30)[edition][:sentences]})


HARMS = {
    "cut": lambda content: content[:-9],
    "scribbled": lambda content: b"\x80" * len(content),
    "flipped": lambda content: content[:-1] + bytes([content[-1] ^ 1]),
    "zeroed": lambda content: content[:128].ljust(len(content), b"\0"),
}


@pytest.mark.parametrize("harm", ["deleted", *HARMS])
def test_a_missing_or_damaged_file_is_named(consensus, tmp_path, harm):
    consensus.save(tmp_path)
    for path in sorted(tmp_path.glob("[!.]*")):
        content = path.read_bytes()
        if harm != "deleted" and HARMS[harm](content) == content:
            continue
        path.unlink()
        if harm != "deleted":
            path.write_bytes(HARMS[harm](content))
        with pytest.raises(coco.CocoError, match=path.name):
            read_everything(tmp_path)
        path.write_bytes(content)


def test_an_array_of_objects_is_never_loaded(tmp_path):
    random_space(0).save(tmp_path)
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    manifest["editions"][0]["vectors"]["vectors"][2:] = "|O", [1], None
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(coco.CocoError, match=r"vectors\.1\.npy is damaged"):
        read_everything(tmp_path)


def test_numpy_opens_the_saved_arrays(tmp_path):
    space = random_space(0)
    space.save(tmp_path)
    codes = np.concatenate([vectors.rows.codes for vectors in space.by_edition.values()])
    assert np.array_equal(np.load(tmp_path / "vectors.1.npy"), codes)


def test_only_files_that_the_manifest_lists_are_deleted(tmp_path):
    random_space(0).save(tmp_path)
    mine = [tmp_path / name for name in ("scores.1.parquet", "vectors.2.npy", "decisions.json")]
    for path in mine:
        path.write_text("mine")
    random_space(1).save(tmp_path)
    assert_same(coco.load(tmp_path), random_space(1))
    delete(tmp_path)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(mine, "mine")


def test_a_manifest_cannot_have_files_elsewhere_deleted(tmp_path):
    random_space(0).save(tmp_path / "space")
    (tmp_path / "thesis.txt").write_text("mine")
    (tmp_path / "space" / MANIFEST).write_text(json.dumps({"format": 2, "files": {"../thesis.txt": 4}}))
    random_space(0).save(tmp_path / "space")
    assert (tmp_path / "thesis.txt").exists()


def test_a_reviewers_decisions_follow_the_space(tmp_path):
    random_space(0).save(tmp_path / "a")
    (tmp_path / "a" / "decisions.json").write_text("{}")
    coco.load(tmp_path / "a").save(tmp_path / "b")
    assert (tmp_path / "b" / "decisions.json").read_text() == "{}"


def test_updates_at_the_same_time_all_land(consensus, tmp_path):
    consensus.save(tmp_path)
    names = ["fra", "spa", "ita"]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: coco.update(tmp_path, lambda s: coco.add_edition(s, draft(name))), names))
    assert set(coco.load(tmp_path).editions) == {"eng", "deu", *names}


def test_a_newer_draft_replaces_only_its_own_files(consensus, tmp_path):
    consensus.save(tmp_path)
    before = (tmp_path / "duals.1.npy").stat()
    for sentences in (40, 80):
        space = coco.update(tmp_path, lambda s, n=sentences: coco.add_edition(s, draft("fra", n)))
        assert np.count_nonzero(space.corpus["fra"].lengths) == sentences
    assert os.path.samestat(before, (tmp_path / "duals.1.npy").stat())
    assert len(list(tmp_path.glob("duals.*"))) == 2
    assert space.align("fra", "eng").equals(coco.add_edition(consensus, draft("fra")).align("fra", "eng"))


def test_loading_while_a_save_replaces_the_files(tmp_path, monkeypatch):
    random_space(0).save(tmp_path)
    loads = json.loads

    def overtaken(text):
        monkeypatch.undo()
        random_space(1).save(tmp_path)
        return loads(text)

    monkeypatch.setattr(json, "loads", overtaken)
    assert_same(coco.load(tmp_path), random_space(1))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("moves", [1, 4])
@pytest.mark.parametrize("write", ["save", "export_projector"])
def test_a_kill_while_files_move_into_an_empty_folder(tmp_path, moves, write):
    def killed():
        replace, moved = os.replace, []

        def move(*paths):
            replace(*paths)
            moved.append(paths)
            if len(moved) == moves:
                os.kill(os.getpid(), signal.SIGKILL)

        os.replace = move
        getattr(space, write)(tmp_path / "killed")

    space = random_space(0)
    (tmp_path / "killed").mkdir()
    saver = multiprocessing.get_context("fork").Process(target=killed)
    saver.start()
    saver.join()
    assert saver.exitcode == -signal.SIGKILL
    for folder in ("killed", "plain"):
        getattr(space, write)(tmp_path / folder)
    assert len(os.listdir(tmp_path / "killed")) == len(os.listdir(tmp_path / "plain"))


def test_a_closed_space_holds_no_file(consensus, tmp_path):
    def held():
        process = psutil.Process()
        return [f.path for f in (*process.open_files(), *process.memory_maps()) if str(tmp_path) in f.path]

    consensus.save(tmp_path)
    space, word = coco.load(tmp_path), spell(3, "eng")
    space.translate(word, "eng"), space.search(word, "eng"), space.neighbours(word, "eng")
    space.align("eng", "deu")
    assert held()
    space.close()
    assert not held()
    with pytest.raises(coco.CocoError, match="closed"):
        space.vectors("eng")


def test_a_loaded_space_travels_to_other_processes(consensus, tmp_path):
    consensus.save(tmp_path / "space")
    space, texts = coco.load(tmp_path / "space"), [spell(3, "eng")]
    links, expected = space.align("eng", "deu"), space.embed(texts, "eng")
    shutil.rmtree(tmp_path / "space")
    [found] = joblib.Parallel(2, max_nbytes=100)([joblib.delayed(space.embed)(texts, "eng")])
    assert np.array_equal(found, expected)
    assert pickle.loads(pickle.dumps(space)).align("eng", "deu").equals(links)
    assert copy.deepcopy(space) is space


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
