import re

import pytest
from playwright.sync_api import expect

import coco
import planted
from coco.plumbing.paths import bundled

pytestmark = pytest.mark.browser
PAGES = sorted(script.stem for script in (bundled("app") / "views").glob("*.py"))


@pytest.fixture(scope="module")
def with_chinese(served):
    """Two spaces, so that Compare has a pair. Their Chinese has no spaces between its words."""
    texts = planted.cipher_texts(3, 200)
    characters = {planted.spell(meaning, "eng"): chr(0x4E00 + 7 * meaning) for meaning in range(150)}
    texts["cmn"] = ["".join(characters.get(word, "") for word in line.split()) for line in texts["eng"]]
    coco.train(coco.Corpus.from_texts(texts)).save(served.home / "spaces" / "chinese")
    return "space=chinese&to=cmn&projection=pca"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone(page, go, phone, driver, with_chinese, name):
    go(f"{name.replace('translate', '')}?{with_chinese}")
    page.wait_for_function("!document.querySelector('.job')", timeout=200_000)
    driver.settle(page)
    assert driver.layout_faults(page) == []
    words = page.get_by_test_id("stMain").inner_text()
    assert not re.findall(r"(?<![\d,.])1 (?:edition|sentence|word|language|time)s\b|\d,\d{3}\.0\b", words)
    assert not re.findall(r"\s--[a-z]+|\bcoco [a-z]+ |pip install", words)


def test_choosing_a_page_on_a_phone_closes_the_sidebar(page, go, phone):
    go()
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Saved work").click()
    expect(page.get_by_role("heading", name="Saved work")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
