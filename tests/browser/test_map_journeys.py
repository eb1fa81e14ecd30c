import re

import pytest
from playwright.sync_api import expect

from planted import spell

pytestmark = pytest.mark.browser
WORD = spell(9, "eng")


def lasso(page, corners):
    box = page.locator(".word-map canvas").bounding_box()
    first, *rest = [(box["x"] + box["width"] * x, box["y"] + box["height"] * y) for x, y in corners]
    page.get_by_role("button", name="Lasso").click()
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()


def zoom(page):
    return page.evaluate("document.querySelector('.word-map canvas')?.map.view.zoom")


@pytest.mark.parametrize("dimensions", [2, 3])
def test_back_returns_to_the_zoom_and_the_selection(page, go, dimensions):
    go(f"map?projection=pca&dimensions={dimensions}&word={WORD}&zoom=1_0_0_0_0_0")
    page.get_by_role("button", name="+", exact=True).click()
    page.wait_for_url(re.compile("zoom=1.8"))
    lasso(page, [(0.1, 0.1), (0.6, 0.1), (0.6, 0.9), (0.1, 0.9)])
    selected = page.get_by_role("heading", name=re.compile(r"\d+ meanings selected")).inner_text()
    page.locator(".chip.onward").click()
    page.get_by_role("menuitem", name="Translate").click()
    page.wait_for_url(re.compile(f"^(?!.*/map).*word={WORD}"))
    page.go_back()
    expect(page.get_by_role("heading", name=selected)).to_be_visible()
    page.locator(".word-map canvas").wait_for()
    assert zoom(page) == 1.8


def test_a_click_on_a_dot_asks_about_its_word(page, go):
    go(f"map?projection=pca&word={WORD}&zoom=1_0_0_0_0_0")
    canvas = page.locator(".word-map canvas")
    page.wait_for_function("document.querySelector('.word-map canvas')?.map.targets?.length")
    label = canvas.evaluate("canvas => canvas.map.targets.find((target) => target.meaning >= 0)")
    word = canvas.evaluate("(canvas, meaning) => canvas.map.data.words[meaning][0]", label["meaning"])
    canvas.click(position={"x": label["left"] + 9, "y": label["top"] + 6})
    expect(page.get_by_label("Word", exact=True)).to_have_value(word)


def test_changing_the_view_leaves_the_layout_settings_alone(page, go):
    go(f"map?projection=pca&word={WORD}&zoom=2_0_0_0_0_0")
    for name, part in (("Neighbourhood", "zoom=4_"), ("Whole space", "zoom=1_")):
        page.get_by_role("button", name=name).click()
        page.wait_for_url(re.compile(part))
    page.get_by_role("button", name="Layout").click()
    expect(page.get_by_label("Meanings", exact=True)).to_have_value("2500")
    assert "size=" not in page.url
    page.get_by_label("Meanings", exact=True).fill("40")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("size=40"))
    assert "neighbours=" not in page.url


def test_umap_replaces_pca_and_is_kept(page, go):
    go("map?neighbours=20")  # a layout that no other test has had computed
    expect(page.get_by_text("PCA is shown meanwhile")).to_be_visible()
    expect(page.locator(".job")).to_have_count(0, timeout=400_000)
    go("map?neighbours=20")
    assert page.locator(".word-map canvas").evaluate("canvas => canvas.map.data.provisional") is False
