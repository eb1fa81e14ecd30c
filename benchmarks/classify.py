"""Cross-lingual classification: accuracy on labelled documents, and the speed of one fit at the paper's size.

python benchmarks/classify.py accuracy HELP11_FOLDER DOCUMENTS_TSV [--split dev] [--systems "l2,l1"]
python benchmarks/classify.py speed
python benchmarks/classify.py page BIBLE_SPACE
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

import coco
from coco.evaluate import documents, parallel_part, read_labels, train_on, transfer
from coco.methods.joint.objective import Logistic, Objective, Pairs
from coco.methods.joint.solvers import adagrad

SOURCE, TARGETS = "eng", ["deu", "fra", "ces", "ell", "ita", "dan"]
SYSTEMS: dict[str, dict[str, Any]] = {
    "combined": {},
    "l2": {"method": "joint"},
    "l2-selective": {"selective": True},
    "l1": {"regularizer": "l1"},
    "ns": {"regularizer": "ns"},
    "combined-no-dev": {"dev": False},
    "l2-words": {"features": "words"},
    "l2-average": {"features": "average"},
    "translate": {"method": "translate"},
    **{name: {"space": name, "method": "space"} for name in ("consensus", "joint-aux", "add", "bi")},
}
PEERS = ("svm-english", "svm-target")


def accuracy(arguments: argparse.Namespace) -> None:
    corpus = coco.read_corpus(arguments.corpus, [SOURCE, *TARGETS])
    labels = read_labels(arguments.documents)
    parallel = parallel_part(corpus, labels)

    def ours(space: str | None = None, dev: bool = True, **settings: Any) -> Callable[[], list[float]]:
        base = coco.train(parallel, space, arguments.seed) if space else parallel
        seen = labels if dev else labels[labels.split != "dev"]
        model = train_on(base, corpus, seen, SOURCE, seed=arguments.seed, **settings)
        return lambda: transfer(model, corpus, labels, TARGETS, arguments.split).score.tolist()

    def peer(name: str) -> Callable[[], list[float]]:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        svms = {
            edition: make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0)).fit(
                *documents(corpus, labels, edition if name == "svm-target" else SOURCE, "train")
            )
            for edition in TARGETS
        }
        return lambda: [100 * svms[e].score(*documents(corpus, labels, e, arguments.split)) for e in TARGETS]

    rows = {}
    for name in arguments.systems.split(","):
        start = time.process_time()
        score = peer(name) if name in PEERS else ours(**SYSTEMS[name])
        seconds, scores = time.process_time() - start, score()
        rows[name] = [*scores, np.mean(scores), seconds]
    print(pd.DataFrame(rows, [*TARGETS, "mean", "CPU seconds"]).T.round(1).to_string())


def zipfian(rng: np.random.Generator, rows: int, length: int, words: int) -> csr_array:
    """Counts of Zipf-distributed words, in rows of about `length` tokens."""
    offsets = np.concatenate([[0], np.cumsum(1 + rng.poisson(length - 1, rows))]).astype(np.int32)
    shares = np.cumsum(1 / np.arange(1, words + 1))
    tokens = np.searchsorted(shares / shares[-1], rng.random(offsets[-1])).astype(np.int32)
    counts = csr_array((np.ones(len(tokens), np.float32), tokens, offsets), (rows, words))
    counts.sum_duplicates()
    return counts


def speed(arguments: argparse.Namespace) -> None:
    """One ℓ1 fit: 100 passes over 500,000 pairs and 1,000 documents, in batches of 50,000 and 100."""
    rng = np.random.default_rng(0)
    bags = [zipfian(rng, 500_000, 28, 70_000), zipfian(rng, 500_000, 26, 175_000)]
    truth = np.eye(4, dtype=np.float32)[rng.integers(4, size=1000)]
    loss = Logistic(zipfian(rng, 1000, 250, 70_000) * np.float32(0.1), truth, np.eye(4))
    with threadpool_limits(1):
        next(adagrad(Objective(Pairs([bag[:100] for bag in bags]), loss, "l1", 1e-3, 1e-5, 0)))  # compiles
        start = time.perf_counter()
        objective = Objective(Pairs.shuffled(bags, 0), loss, "l1", 1e-3, 1e-5, 0)
        *_, table = islice(adagrad(objective), 100)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # kB on Linux
    before, after = objective(objective.zeros())[0], objective(table)[0]
    print(f"{seconds:.1f} s, peak {peak:.2f} GB; the objective fell from {before:.3f} to {after:.3f}")


def page(arguments: argparse.Namespace) -> None:
    """From a click on Train to the first prediction, in a new server."""
    from browser import chromium, server, settle

    with (
        tempfile.TemporaryDirectory() as home,
        server(Path(home), arguments.space) as url,
        chromium() as browser,
    ):
        tab = browser.new_page()
        tab.goto(f"{url}/classify")
        settle(tab)
        start = time.perf_counter()
        tab.get_by_role("button", name="Train the example").click()
        tab.locator("mark").first.wait_for(timeout=120_000)
        print(f"{time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("speed").set_defaults(run=speed)
    command = commands.add_parser("page")
    command.set_defaults(run=page)
    command.add_argument("space")
    command = commands.add_parser("accuracy")
    command.set_defaults(run=accuracy)
    command.add_argument("corpus")
    command.add_argument("documents")
    command.add_argument("--split", default="test", choices=["dev", "test"])
    command.add_argument("--systems", default=",".join([*SYSTEMS, *PEERS]))
    command.add_argument("--seed", type=int, default=0)
    chosen = parser.parse_args()
    chosen.run(chosen)
