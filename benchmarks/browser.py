"""Start the dashboard on loopback and drive it in Chromium. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card, for the word map
]


@contextmanager
def server(home: Path, *arguments: str) -> Iterator[str]:
    """Run `coco app` with its own `COCO_HOME`, and give its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "coco", "app", *arguments, f"--port={port}", "--no-browser"]
    process = subprocess.Popen(command, env=os.environ | {"COCO_HOME": str(home)}, stdout=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        else:
            raise RuntimeError("The app did not start.")
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def settle(page: Page, seconds: float = 60) -> None:
    """Wait until the page has been drawn and its script has ended."""
    idle = """() => document.querySelector('[data-test-script-state="notRunning"] header.page')
        && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
    page.wait_for_function(idle, timeout=1000 * seconds)


_FAULTS = r"""() => {
    const main = document.querySelector('[data-testid="stMain"]'), faults = new Set();
    if (main.scrollWidth > main.clientWidth) faults.add('the page scrolls sideways');
    const bar = document.querySelector('[data-testid="stHeaderLogo"]')?.getBoundingClientRect();
    const title = main.querySelector('h1').getBoundingClientRect();
    if (bar && title.height && bar.bottom > title.top) faults.add('the logo covers the title');
    const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), range = document.createRange();
    while (texts.nextNode()) {
        const node = texts.currentNode;
        if (!node.parentElement.checkVisibility() || node.parentElement.closest('svg, textarea')) continue;
        for (const word of node.data.matchAll(/(?<=^|\s)[\p{sc=Latin}\p{sc=Cyrillic}\d.]{2,20}(?=$|\s)/gu)) {
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.bottom)));
            if (lines.size > 1) faults.add(`${word[0]} is broken across lines`);
        }
    }
    return [...faults];
}"""


def layout_faults(page: Page) -> list[str]:
    """What a narrow window does to the page: sideways scrolling, a covered title, and words cut in two."""
    return page.evaluate(_FAULTS)
