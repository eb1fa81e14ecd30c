import re

import pytest
from playwright.sync_api import expect

from planted import spell

pytestmark = pytest.mark.browser
WORD = spell(9, "eng")


def test_a_click_or_lasso_lists_words_and_opens_their_concepts(page, go):
    go(f"map?projection=pca&word={WORD}")
    page.locator(".js-plotly-plot .annotation").first.wait_for()
    label = page.locator(".annotation", has_text=WORD).bounding_box()
    page.mouse.move(label["x"] + label["width"] / 2, label["y"] + label["height"] / 2 + 18)
    page.locator(".hovertext").wait_for()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("heading", name="1 word selected")).to_be_visible()
    box = page.locator(".nsewdrag").bounding_box()
    corners = [
        (box["x"] + box["width"] * x, box["y"] + box["height"] * y)
        for x, y in [(0.1, 0.1), (0.6, 0.1), (0.6, 0.9), (0.1, 0.9)]
    ]
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    expect(page.get_by_role("heading", name=re.compile(r"\d+ words selected"))).to_be_visible()
    word = page.locator("button.item bdi").first.inner_text()
    page.locator("button.item").first.click()
    expect(page.get_by_role("heading", name="Concepts", exact=True)).to_be_visible()
    expect(page.get_by_label("Word", exact=True)).to_have_value(word)


def test_umap_replaces_pca_and_is_kept(page, go, served):
    go("map")
    expect(page.get_by_text("PCA is shown meanwhile")).to_be_visible()
    expect(page.locator(".job")).to_have_count(0, timeout=400_000)
    go("map")
    expect(page.locator(".js-plotly-plot .annotation").first).to_be_visible()
    assert not page.locator(".job, .notice").count()
    assert list((served.home / "cache").glob("*/*.parquet"))
