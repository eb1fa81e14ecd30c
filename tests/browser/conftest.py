import runpy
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
    home = tmp_path_factory.mktemp("served")
    coco.train(planted.cipher_corpus(), "coco").save(home / "spaces" / "planted")
    with driver.server(home, "planted") as url, driver.chromium() as browser:
        yield SimpleNamespace(
            home=home, url=url, context=browser.new_context(viewport={"width": 1366, "height": 900})
        )


@pytest.fixture
def page(served):
    """A tab that may raise no script error, open no dialog and ask nothing of any other host."""
    page, faults = served.context.new_page(), []
    page.set_default_timeout(60_000)

    def check(request):
        if not request.url.startswith((served.url, "data:", "blob:")) or request.url.endswith("planted.png"):
            faults.append(request.url)

    page.on("request", check)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    assert not page.locator(".fault").count()
    page.close()
    assert not faults


@pytest.fixture
def go(page, served, driver):
    def open_page(path=""):
        page.goto(f"{served.url}/{path}")
        driver.settle(page)

    return open_page
