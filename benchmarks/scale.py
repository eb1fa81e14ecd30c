"""Time `coco train` from files to a saved space on simulated corpora, and then the use of that space.

    python benchmarks/scale.py CORPUS FOLDER [--shapes wide long] [--methods coco consensus] [--scales 0.1 1]

CORPUS is what simulate.py copies. FOLDER keeps the corpora and spaces, 45 GB in all; a space that is already
there is only opened. Memory is the training process's peak resident size.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

from browser import chromium, server
from clock import clocked, say, timed
from visitor import Queries, answer, open_page

import coco
from coco import default_edition, explore

TARGETS = 20  # editions to translate into


def train(corpus: Path, method: str, folder: Path) -> None:
    command = [sys.executable, "-m", "coco", "train", str(corpus), "--method", method, "-o", str(folder)]
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"Training {folder.name} failed.")
    tokens = sum(len(part.tokens) for part in coco.load(folder).corpus.parts.values())
    print(f"{folder.name}: {tokens / 1e6:.0f} million tokens in {seconds:.0f} s", end=", ")
    print(f"{1e6 * seconds / tokens:.2f} µs each, {usage.ru_maxrss * 1024 / 1e9:.1f} GB of memory", end=", ")
    print(f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e9:.1f} GB saved", flush=True)


def use(folder: Path) -> None:
    """Open the space in an app that is running, and translate into editions that it has not read yet."""
    with timed("  coco.load"):
        space = coco.load(folder)
    queries, source = Queries(space), default_edition(space.editions)
    target, common = explore.foreign_edition(space.editions, source), space.words(source)

    def ask(word: str) -> None:
        best = space.translate(word, source, target).iloc[0]
        explore.evidence(space, word, source, best.forms[0] if best.word else "", target)

    with timed("  Python, the first word with its evidence"):
        ask(common[50])
    say("  Python, a common word with its evidence", [clocked(partial(ask, word))[1] for word in common[:20]])
    with timed("  coco translate"):
        command = [sys.executable, "-m", "coco", "translate", str(folder), common[0], "--from", source]
        subprocess.run([*command, "--to", target], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        (Path(home) / "spaces").mkdir()
        (Path(home) / "spaces" / folder.name).symlink_to(folder.absolute())
        with server(Path(home)) as url:
            page, others = browser.new_page(), space.others(source)
            page.goto(f"{url}/how")
            page.locator("header.page").wait_for()
            with timed("  app, to the space's first result"):
                page.get_by_role("link", name="Translate").click()
                page.locator(".st-key-evidence .stDownloadButton").first.wait_for()
            chosen = queries.random.sample(others, min(TARGETS, len(others)))
            with timed(f"  app, a link to {len(chosen)} other editions"):
                page.goto(f"{url}/?{urlencode({'in': '|'.join(chosen), 'word': queries.draw('word')})}")
                page.locator(".st-key-evidence .stDownloadButton").first.wait_for()
            say("  app, a word into them", [answer(page, "word", queries.draw("word")) for _ in range(10)])
            open_page(page, f"{url}/?{urlencode({'in': target})}")
            say("  app, a common word with its evidence", [answer(page, "word", w) for w in common[20:30]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", help="a folder, a file or a data set's name")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shapes", nargs="+", default=["wide", "long"])
    parser.add_argument("--methods", nargs="+", default=["coco", "consensus"])
    parser.add_argument("--scales", nargs="+", default=["0.1", "1"])
    parser.add_argument("--train-only", action="store_true")
    options = parser.parse_args()
    for shape, method, scale in product(options.shapes, options.methods, options.scales):
        corpus, folder = options.folder / f"{shape}-{scale}", options.folder / f"{shape}-{scale}-{method}"
        if not corpus.exists():
            simulate = [sys.executable, str(Path(__file__).with_name("simulate.py")), options.corpus]
            subprocess.run([*simulate, str(corpus), "--shape", shape, "--scale", scale], check=True)
        if not folder.exists():
            train(corpus, method, folder)
        if not options.train_only:
            use(folder)


if __name__ == "__main__":
    main()
