import os
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from distributed import Client
from pandas.testing import assert_frame_equal

import coco
from coco.cli import main
from coco.lexicon.lexemes import prepare_lexemes
from coco.plumbing.cluster import spread_map
from coco.plumbing.progress import reporting
from planted import cipher_corpus

CORPUS = cipher_corpus(8, 200)


@pytest.fixture(scope="module")
def address():
    """A scheduler and two workers, started as a user would start them."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *command, *private])
        for command in (["scheduler", "--port", str(port)], worker, worker)
    ]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_concepts_are_the_same_on_a_cluster(address):
    with coco.on_cluster(address):
        there = coco.induce_concepts(CORPUS, samples=3000)
    assert there.table.equals(coco.induce_concepts(CORPUS, samples=3000).table)


def test_evaluations_and_sweeps_are_the_same_on_a_cluster(address, tmp_path):
    train, test = coco.evaluate.split(CORPUS.select(["eng", "deu", "fra"]))
    coco.train(train, dimensions=32).save(tmp_path)

    def scores():
        space, runs = coco.load(tmp_path), {size: {"dimensions": size} for size in (8, 16)}
        sweep = coco.evaluate.sweep(train, runs, tasks=["roundtrip"])
        return coco.evaluate.roundtrip(space), coco.evaluate.retrieval(space, test), sweep

    with coco.on_cluster(address):
        there = scores()
    for remote, local in zip(there, scores(), strict=True):
        assert_frame_equal(remote, local)


def test_links_and_lexemes_are_the_same_on_a_cluster(address, monkeypatch):
    def found():
        space = coco.train(CORPUS, "sid", dimensions=8, epochs=1)
        first, second = [name for name in space.editions if name not in space.links.pivots][:2]
        prepare_lexemes(space.links, [first, second])
        return coco.align(CORPUS, first, second), space.align(first, second), space.lexemes(first)

    here = found()
    monkeypatch.setattr("coco.alignment.anchoring.anchor", None)  # so only the workers can link the two
    with coco.on_cluster(address):
        there = found()
    for remote, local in zip(there, here, strict=True):
        assert_frame_equal(remote, local)


def test_reviews_are_the_same_on_a_cluster(address, monkeypatch):
    space = coco.train(CORPUS, "sid", dimensions=8, epochs=1)
    lines = CORPUS["fin"].text.to_pylist()
    lines[7], lines[90] = lines[90], lines[7]
    draft = coco.Corpus.from_texts({"fin-draft": lines})

    def reviews():
        return space.review(draft), space.review(space.links.pivots[0])

    with monkeypatch.context() as patch, coco.on_cluster(address):
        patch.setattr("coco.review.evidence.support", None)  # so only the workers can compare
        there = reviews()
    assert set(there[0].id[:2]) == {"8", "91"}
    for remote, local in zip(there, reviews(), strict=True):
        assert_frame_equal(remote, local)


def test_a_killed_worker_changes_nothing(address):
    with coco.on_cluster(address):
        workers = set(spread_map(lambda _: os.getpid(), range(8)))
        assert os.getpid() not in workers
        doomed = [min(workers)]

        def kill_one(label, done, total):
            if (label, done) == ("Fitting editions", 1):
                os.kill(doomed.pop(), signal.SIGKILL)

        with reporting(kill_one):
            there = coco.train(CORPUS, dimensions=64)
    assert not doomed
    here = coco.train(CORPUS, dimensions=64)
    assert all(np.array_equal(there.vectors(name), here.vectors(name)) for name in CORPUS.editions)


def test_a_bad_address_gets_a_sentence(capsys):
    assert main(["train", "nothing", "--scheduler", "nonsense://x"]) == 1
    assert "No Dask scheduler answers" in capsys.readouterr().err
