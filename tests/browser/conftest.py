import csv
import runpy
import shutil
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

import coco
import planted


@pytest.fixture(scope="session")
def driver():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "browser.py")))


@pytest.fixture(scope="session")
def served(driver, tmp_path_factory):
    """The app on the planted space: its `home`, its `url`, a browser `context`, and `restart()`."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    home = tmp_path_factory.mktemp("served")
    coco.train(planted.cipher_corpus(), "coco").save(home / "spaces" / "planted")
    with ExitStack() as server, driver.chromium() as browser:

        def restart():
            server.close()
            app.url = server.enter_context(driver.server(home, "planted"))

        context = browser.new_context(viewport={"width": 1366, "height": 900})
        app = SimpleNamespace(home=home, context=context, restart=restart)
        restart()
        yield app


@pytest.fixture
def page(served):
    """A tab that may raise no script error, open no dialog and ask nothing of any other host."""
    shutil.rmtree(served.home / "outcomes", ignore_errors=True)  # earlier tests' notices would cover the page
    page, faults = served.context.new_page(), []
    page.set_default_timeout(60_000)

    def check(request):
        local = request.url.startswith(("http://127.0.0.1:", "data:", "blob:"))
        if not local or request.url.endswith("planted.png"):
            faults.append(request.url)

    page.on("request", check)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    if page.url.startswith("http"):
        page.evaluate("localStorage.clear()")  # the theme and the sidebar's state
    assert not page.locator(".fault").count()
    page.close()
    assert not faults


@pytest.fixture
def go(page, served, driver):
    """Open an address, such as "map?word=water", and wait until it is drawn."""

    def open_page(path=""):
        page.goto(f"{served.url}/{path}")
        driver.settle(page)

    return open_page


@pytest.fixture
def ask(page):
    """Type a word into the page's Word box."""

    def type_word(word):
        page.get_by_label("Word", exact=True).fill(word)
        page.keyboard.press("Enter")

    return type_word


@pytest.fixture
def upload(page):
    """Give files, as {name: text or bytes}, to the page's first uploader or to its `nth`."""

    def give(files, nth=0):
        contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        given = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in contents.items()]
        page.locator("input[type=file]").nth(nth).set_input_files(given)

    return give


@pytest.fixture
def download(page):
    """Click a CSV button, and read the rows that it gives."""

    def rows(button):
        with page.expect_download() as started:
            button.click()
        return list(csv.reader(started.value.path().read_text("utf-8-sig").splitlines()))

    return rows


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 390, "height": 844})
