"""Time the dashboard as its visitors see it, on loopback.

python benchmarks/app.py SPACE [--parts start,queries,map,crowd] [--pause SECONDS]
python benchmarks/app.py --parts first
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

from browser import chromium, server, settle
from clock import say, timed
from playwright.sync_api import Page
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from visitor import PAINTED, Queries, answer, open_page
from websockets.sync.client import connect
from websockets.typing import Origin

import coco
from coco import default_edition

# Path, and the box that takes the query.
QUERIES = {
    "": "word",
    "meanings?show=splits": "word",
    "meanings?show=mergers": "word",
    "concepts": "word",
    "roundtrip": "word",
    "atlas": "word",
    "map?projection=pca": "word",
    "search": "text",
    "terms": "terms",
    "align": "find",
}
VISITORS = 20
AGAIN = ForwardMsg.FINISHED_EARLY_FOR_RERUN  # as when a job ends, and the page is drawn anew


def time_queries(page: Page, url: str, queries: Queries, repeats: int) -> None:
    every = []
    for path, key in QUERIES.items():
        open_page(page, f"{url}/{path}")
        seconds = [answer(page, key, queries.draw(key)) for _ in range(repeats)]
        say(f"query: {path or 'translate'}", seconds)
        every += seconds
    say("query: all pages", every)


def time_map(page: Page, url: str) -> None:
    with timed("map of 20,000 words, computing UMAP"):
        open_page(page, f"{url}/map?size=20000")
    for what in ("first visit", "later visit"):
        if what == "first visit":
            page.goto(f"{url}/library?size=20000")
        else:
            page.get_by_role("link", name="Saved work").click()
            page.get_by_role("heading", name="Saved work").wait_for()
        settle(page)
        with timed(f"cached map of 20,000 words, {what}"):
            page.get_by_role("link", name="Word map").click()
            page.wait_for_function("() => document.querySelector('.word-map canvas')")
            page.evaluate(PAINTED)


def visit(url: str, queries: Queries, pause: float, until: float) -> list[tuple[float, bool]]:
    """One visitor's waits, and whether each answer was sound. It asks like a browser, but draws nothing."""
    waits = []
    stream = url.replace("http", "ws") + "/_stcore/stream"
    with connect(stream, origin=Origin(url), max_size=None, proxy=None) as socket:
        while time.perf_counter() + (rest := queries.random.uniform(0, 2 * pause)) < until:
            time.sleep(rest)
            path, key = queries.random.choice(list(QUERIES.items()))
            name, _, settings = path.partition("?")
            request, reply, received = BackMsg(), ForwardMsg(), b""
            request.rerun_script.page_name = name
            request.rerun_script.query_string = f"{settings}&{urlencode({key: queries.draw(key)})}"
            start = time.perf_counter()
            socket.send(request.SerializeToString())
            while reply.WhichOneof("type") != "script_finished" or reply.script_finished == AGAIN:
                received += (data := socket.recv(120, decode=False))
                reply.ParseFromString(data)
            sound = b'header class="page"' in received and b"went wrong" not in received
            waits.append((time.perf_counter() - start, sound and not reply.script_finished))
    return waits


def time_crowd(page: Page, url: str, queries: Queries, pause: float, seconds: float) -> None:
    open_page(page, f"{url}/concepts")
    open_page(page, url)
    page.locator(".st-key-switch-method button:visible").click()
    page.locator(".job").wait_for()
    until = time.perf_counter() + seconds
    with ThreadPoolExecutor(VISITORS - 1) as pool:
        visits = pool.map(lambda _: visit(url, queries, pause, until), range(VISITORS - 1))
        waits, sound = zip(*(wait for waits in visits for wait in waits), strict=True)
    say(f"{VISITORS} visitors, {pause:g} s between queries", waits)
    training = page.locator(".job").count() > 0
    print(f"  errors: {sound.count(False)}; still training at the end: {training}")
    if training:
        page.get_by_role("button", name="Cancel").click()
        page.locator(".job").wait_for(state="detached")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("space", nargs="?", help="a saved space")
    parser.add_argument("--parts", default="start,queries,map,crowd", help="`first` times an empty home")
    parser.add_argument("--repeats", type=int, default=20, help="queries on each page")
    parser.add_argument(
        "--pause", type=float, nargs="+", default=[5, 0], help="mean time between a visitor's queries"
    )
    parser.add_argument("--seconds", type=float, default=30, help="how long each crowd stays")
    parser.add_argument("--home", type=Path, help="keeps layouts and concepts between runs")
    options = parser.parse_args()
    parts = options.parts.split(",")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page, home = browser.new_page(viewport={"width": 1366, "height": 860}), options.home or Path(scratch)
        if "first" in parts:
            os.environ["NUMBA_CACHE_DIR"] = f"{scratch}/numba"
            with timed("first start, with nothing cached"), server(Path(scratch)) as url:
                page.goto(url)
                page.locator(".card").first.wait_for(timeout=900_000)
            return
        with timed("coco.load"):
            space = coco.load(options.space)
        queries, source, trips = Queries(space), default_edition(space.editions), []
        for _ in range(options.repeats if "queries" in parts else 0):
            start = time.perf_counter()
            space.roundtrip(queries.draw("word"), source)
            trips.append(time.perf_counter() - start)
        if trips:
            say("space.roundtrip through all editions", trips)
        start = time.perf_counter()
        with server(home, options.space) as url:
            page.goto(url)
            page.locator(".pair").first.wait_for()
            if "start" in parts:
                say("from the command to the first result", [time.perf_counter() - start])
            if "queries" in parts:
                time_queries(page, url, queries, options.repeats)
            if "map" in parts:
                time_map(page, url)
            for pause in options.pause if "crowd" in parts else []:
                time_crowd(page, url, queries, pause, options.seconds)


if __name__ == "__main__":
    main()
