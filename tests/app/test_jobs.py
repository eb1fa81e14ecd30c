import threading
import time

import psutil
import pytest

import coco
import planted
from backend import library, tasks
from backend.jobs import Job


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COCO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="module")
def space():
    return coco.train(planted.cipher_corpus())


@pytest.fixture
def files(tmp_path):
    (tmp_path / "text").mkdir()
    for edition, lines in planted.cipher_texts(3).items():
        (tmp_path / "text" / f"{edition}.txt").write_text("\n".join(lines))
    return str(tmp_path / "text")


def endless(files, queue=None):
    job = Job(
        "Training",
        tasks.train_space,
        queue,
        source=files,
        reading={},
        name="mine",
        method="sid",
        epochs=10**7,
    )
    while queue is None and job.active and job.step[2] is None:
        time.sleep(0.02)
    return job


def test_a_job_trains_a_space_and_never_replaces_one(space, files, home):
    space.save(library.library() / "mine")
    job = Job("Training", tasks.train_space, source=files, reading={}, name="../mine", method="sid")
    job.wait()
    assert (job.state, job.result["go"]["space"]) == ("done", "mine-2")
    first, second = library.saved_spaces()
    assert (len(first.editions), len(second.editions), second.method) == (4, 3, "sid")
    assert planted.accuracy(coco.load(second.folder)) > 0.9
    assert not list((home / "work").iterdir())


@pytest.mark.parametrize("killed", [False, True])
def test_a_cancelled_or_killed_job_leaves_nothing(files, home, killed):
    job = endless(files)
    child = psutil.Process(job._child.pid)
    assert child.nice() == psutil.Process().nice()
    child.kill() if killed else job.cancel()
    job.wait(30)
    assert job.state == ("failed" if killed else "cancelled")
    assert not child.is_running()
    assert library.saved_spaces() == []
    assert not list((home / "work").iterdir())


def test_a_job_cancelled_in_the_queue_never_starts(files):
    with (queue := threading.Lock()):
        job = endless(files, queue)
        assert job.state == "waiting"
        job.cancel()
    job.wait(30)
    assert (job.state, job._child) == ("cancelled", None)


def test_a_draft_joins_a_copy_of_a_space(space, tmp_path):
    space.save(library.library() / "base")
    (tmp_path / "ita.txt").write_text("\n".join(planted.cipher_texts(5)["ita"]))
    name = tasks.extend_space(
        tmp_path, str(library.library() / "base"), str(tmp_path / "ita.txt"), {}, "base"
    )["go"]["space"]
    assert planted.accuracy(coco.load(library.library() / name), "eng", "ita") > 0.9
    assert "ita" not in coco.load(library.library() / "base").editions


def test_the_library_names_damage_and_deletes_only_its_own(space, tmp_path):
    space.save(tmp_path / "outside")
    space.save(library.library() / "broken")
    (library.library() / "broken" / "coco-space.json").write_text("{")
    (library.library() / "link").symlink_to(tmp_path / "outside")
    saved = {entry.name: entry for entry in library.saved_spaces()}
    assert "coco-space.json is damaged" in saved["broken"].problem
    library.delete(saved["link"])
    with pytest.raises(coco.CocoError, match="left alone"):
        library.delete(library.describe(tmp_path / "outside"))
    assert coco.load(tmp_path / "outside").editions == space.editions
    assert [entry.name for entry in library.saved_spaces()] == ["broken"]
