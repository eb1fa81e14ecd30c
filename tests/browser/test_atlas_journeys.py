import re
from urllib.parse import urlencode

import pytest
from planted_atlas import JOINED, SPLIT, atlas_corpus, eng
from playwright.sync_api import expect

import coco
from planted import spell

pytestmark = pytest.mark.browser
FIRST, SECOND, BOTH = "<u>one</u>", "=**two**", "<img/src=planted.png>"

_PLACE = """(chart, name) => {
    const dots = [...chart.querySelectorAll('.scatterlayer .point')];
    const box = dots.find((dot) => dot.__data__.htx?.includes(name)).getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""


@pytest.fixture(scope="module")
def world(served):
    """The planted atlas, with markup for the JOINED words of English and Finnish, and in one name."""
    corpus, texts = atlas_corpus(), {}
    marked = {eng(JOINED[0]): FIRST, eng(JOINED[1]): SECOND, spell(JOINED[0], "fin"): BOTH}
    for edition in corpus.editions:
        lines = (line.split() for line in corpus[edition].text.to_pylist())
        texts[edition.replace("draft", "<i>draft")] = [
            " ".join(marked.get(w, w) for w in own) for own in lines
        ]
    coco.train(coco.Corpus.from_texts(texts, keep_tokens=True)).save(served.home / "spaces" / "world")
    return lambda path, **query: f"{path}?{urlencode({'space': 'world', 'from': 'eng'} | query)}"


@pytest.fixture
def click_dot(page, driver):
    """Click the dot whose hover text has this name, with the mouse."""

    def click(name):
        driver.settle(page)
        chart = page.locator(".chart[data-drawn]")
        chart.scroll_into_view_if_needed()
        page.mouse.move(*chart.evaluate(_PLACE, name), steps=3)
        expect(page.locator(".hoverlayer")).to_contain_text(name)
        page.mouse.down()
        page.mouse.up()

    return click


def test_a_dot_opens_its_sentences(page, go, world, click_dot):
    go(world("atlas", word=FIRST, language="deu"))
    expect(page.get_by_role("heading", name="German: one word")).to_be_visible()
    click_dot("Turkish")
    expect(page.get_by_role("heading", name="Turkish: different words")).to_be_visible()
    for meaning in JOINED:
        expect(page.locator(".pair .hit", has_text=spell(meaning, "tur")).first).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Turkish: different words")).to_be_visible()


def test_a_second_click_on_a_dot_of_the_language_map_counts(page, go, world, click_dot):
    go(world("languages"))
    for _ in range(2):
        click_dot("Turkish")
        page.wait_for_url(re.compile("near=tur"))
        page.locator("button.item", has_text=re.compile("French|Spanish|Italian|German")).first.click()
        page.wait_for_url(re.compile("near=(?!tur)"))


@pytest.mark.parametrize("view", ["pair", "neighbours", "splits", "all"])
def test_markup_stays_text_and_fits_a_phone(page, go, world, driver, phone, view):
    go(world("atlas", show=view, word=eng(SPLIT[0]) if view == "splits" else FIRST, language="fin"))
    main = page.get_by_test_id("stMain")
    for text in {"pair": [FIRST, SECOND, BOTH], "splits": ["<i>draft"]}.get(view, [FIRST, SECOND]):
        expect(main).to_contain_text(text)
    driver.settle(page)
    assert not main.locator("img, u, em, strong, .katex, i:not(:empty), tspan[style*=italic]").count()
    assert not driver.layout_faults(page)


def test_markup_stays_text_over_a_dot_and_in_a_download(page, go, world, click_dot, download):
    go(world("atlas", word=FIRST))
    click_dot("Finnish")
    expect(page.get_by_role("heading", name="Finnish: one word")).to_be_visible()
    page.mouse.move(*page.locator(".chart[data-drawn]").evaluate(_PLACE, "Finnish"), steps=3)
    expect(page.locator(".hoverlayer")).to_contain_text(BOTH)
    go(world("atlas", show="all"))
    cells = [cell for row in download(page.get_by_role("button", name="CSV").first) for cell in row]
    assert f"'{SECOND}" in cells
    assert not any(cell.startswith("=") for cell in cells)
