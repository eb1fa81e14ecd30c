import multiprocessing
import random
import time
from types import SimpleNamespace

import numpy as np
import pytest

import coco
from coco.methods.estimates import saved_bytes
from coco.plumbing.progress import reporting
from planted import cipher_corpus, cipher_texts

CORPUS = cipher_corpus(4, 200)


@pytest.fixture
def unfinished(monkeypatch, tmp_path):
    monkeypatch.setenv("COCO_HOME", str(tmp_path))
    monkeypatch.setattr("coco.methods.checkpoints.LONG", 0)
    return tmp_path / "unfinished"


def interrupted(method, at, **settings):
    def stop(label, done, total):
        if (label, done) == at:
            raise KeyboardInterrupt

    with reporting(stop), pytest.raises(KeyboardInterrupt):
        coco.train(CORPUS, method, **settings)


def totals_of(method, **settings):
    totals = {}
    with reporting(lambda label, done, total: totals.update({label: total})):
        return coco.train(CORPUS, method, **settings), totals


def assert_as_if_short(space, monkeypatch):
    monkeypatch.undo()
    plain, texts = coco.train(CORPUS, space.method), CORPUS["spa"].text.to_pylist()
    assert all(np.array_equal(space.vectors(name), plain.vectors(name)) for name in CORPUS.editions)
    assert np.array_equal(space.embed(texts, "spa"), plain.embed(texts, "spa"))


def test_consensus_goes_on_from_the_editions_it_had_fitted(unfinished, monkeypatch):
    interrupted("consensus", ("Fitting editions", 3))
    next(unfinished.glob("*/fits-2/duals*")).write_bytes(b"damaged")
    space, totals = totals_of("consensus")
    assert totals["Fitting editions"] == 2
    assert not list(unfinished.glob("*/*"))
    assert_as_if_short(space, monkeypatch)


def test_co_co_keeps_its_concepts(unfinished, monkeypatch):
    interrupted("coco", ("Training", 1))
    space, totals = totals_of("coco")
    assert "Sampling concepts" not in totals
    assert_as_if_short(space, monkeypatch)


def test_another_seed_starts_afresh(unfinished):
    interrupted("consensus", ("Fitting editions", 3), dimensions=16)
    assert totals_of("consensus", dimensions=16, seed=1)[1]["Fitting editions"] == 4


def test_a_run_that_is_stopped_while_saving_need_not_train_again(unfinished, tmp_path, monkeypatch):
    interrupted("consensus", ("Saving", 2), output=tmp_path / "space")
    assert not (tmp_path / "space").exists()
    space, totals = totals_of("consensus", output=tmp_path / "space")
    assert totals["Fitting editions"] == 0
    assert not list(unfinished.glob("*/*"))
    assert_as_if_short(space, monkeypatch)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["consensus", "coco"])
def test_a_space_survives_training_that_is_killed(unfinished, tmp_path, method):
    folder, moments = tmp_path / "space", random.Random(0)
    began = time.monotonic()
    wanted = [coco.train(CORPUS, method, seed, output=folder).vectors("deu") for seed in (1, 0)][::-1]
    one_run = min((time.monotonic() - began) / 2, 1)
    for _ in range(8):
        run = multiprocessing.get_context("fork").Process(
            target=coco.train, args=(CORPUS, method, 1), kwargs={"output": folder}
        )
        run.start()
        time.sleep(moments.uniform(0, one_run))
        run.kill()
        run.join()
        found = coco.load(folder)
        assert np.array_equal(found.vectors("deu"), wanted[found.settings["seed"]])
    assert np.array_equal(coco.train(CORPUS, method, 1, output=folder).vectors("deu"), wanted[1])


def test_a_job_that_cannot_fit_in_memory_is_refused_with_the_estimate(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=100_000))
    with pytest.raises(coco.CocoError, match=r"about [\d.]+ GB of memory.*fewer editions"):
        coco.train(CORPUS, "coco")


def test_files_that_cannot_fit_in_memory_are_refused_unread(monkeypatch, tmp_path):
    for edition, lines in cipher_texts(4, 200).items():
        (tmp_path / f"{edition}.txt").write_text("\n".join(lines))
    memory = 5 * (tmp_path / "eng.txt").stat().st_size
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=memory))
    assert len(coco.read_corpus(tmp_path, ["eng", "deu"])) == 200
    monkeypatch.delattr("coco.corpus.assembly.tokenize_edition")
    with pytest.raises(coco.CocoError, match=r"Reading.*GB of memory.*fewer editions"):
        coco.read_corpus(tmp_path)


def test_the_disk_must_hold_the_stages_and_the_space_together(unfinished, monkeypatch, tmp_path):
    def before_training(label, *_):
        assert label not in ("Linking words", "Fitting editions")

    free = 1.3 * saved_bytes(CORPUS, "consensus", 512)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
    with reporting(before_training), pytest.raises(coco.CocoError, match=r"GB free.*another disk"):
        coco.train(CORPUS, output=tmp_path / "new" / "space")
    assert coco.train(CORPUS, output=tmp_path / "new" / "space", dimensions=64).dimensions == 64


@pytest.mark.parametrize("method, dimensions", [("consensus", 512), ("coco", 100)])
def test_the_disk_estimate_is_close_and_not_below(tmp_path, method, dimensions):
    coco.train(CORPUS, method, output=tmp_path)
    size = sum(path.stat().st_size for path in tmp_path.iterdir())
    assert size <= saved_bytes(CORPUS, method, dimensions) < 1.5 * size
