"""What a visitor to the dashboard asks, and when the answer counts as shown."""

import random
import time

from browser import settle
from playwright.sync_api import Page

import coco
from coco import default_edition

_ANSWERED = """([key, query]) => new URLSearchParams(location.search).get(key) === query
    && document.querySelector('[data-test-script-state="notRunning"]')
    && [...document.querySelectorAll(".chart")].every(chart => chart.dataset.drawn === chart.revision)"""
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Queries:
    """Words and sentences of a space, drawn at random so that no answer is already cached."""

    def __init__(self, space: coco.Space) -> None:
        edition, self.random = default_edition(space.editions), random.Random(0)
        self.words = space.words(edition)[20:2000]
        self.sentences = [text for text in space.corpus[edition].text[:5000].to_pylist() if text]

    def draw(self, key: str) -> str:
        if key == "text":
            return self.random.choice(self.sentences)
        return ", ".join(self.random.sample(self.words, 10 if key == "terms" else 1))


def open_page(page: Page, address: str) -> None:
    """Load a page, and wait for any background work that it starts."""
    page.goto(address)
    settle(page)
    page.wait_for_function("() => !document.querySelector('.job')", timeout=900_000)
    settle(page)


def answer(page: Page, key: str, query: str) -> float:
    """Seconds from entering `query` in the box `key` to the painted answer."""
    page.locator(f".st-key-view-{key} :is(input, textarea)").fill(query)
    start = time.perf_counter()
    page.keyboard.press("Control+Enter" if key == "terms" else "Enter")
    page.wait_for_function(_ANSWERED, arg=[key, query])
    page.evaluate(PAINTED)
    return time.perf_counter() - start
