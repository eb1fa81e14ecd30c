from types import SimpleNamespace

import numpy as np
import pytest

import coco
from coco.methods.training import require_room_to_save
from coco.progress import reporting
from planted import cipher_corpus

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
    for path in unfinished.glob("*/*"):  # as a kill in the middle of a write leaves them
        path.write_bytes(path.read_bytes() + b'{"cut')
    space, totals = totals_of("consensus")
    assert totals["Fitting editions"] == 1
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


def test_a_job_that_cannot_fit_is_refused_with_the_estimate(monkeypatch, tmp_path):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=100_000))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=100_000))
    with pytest.raises(coco.CocoError, match=r"at least [\d.]+ GB of memory.*fewer editions"):
        coco.train(CORPUS, "coco")
    with pytest.raises(coco.CocoError, match="GB free"):
        require_room_to_save(CORPUS, "consensus", {}, tmp_path / "new" / "space")
    require_room_to_save(CORPUS, "consensus", {"dimensions": 8}, tmp_path)
