import re

import pytest
from playwright.sync_api import expect

from planted import spell

pytestmark = pytest.mark.browser


def test_pointing_lights_the_partners_and_a_click_opens_the_translations(page, go):
    go(f"align?word={spell(40, 'eng')}&from=eng")
    word = page.locator(".aligned .item .word", has_text=spell(40, "deu")).first
    word.hover()
    lit = page.locator(".aligned .item .word.lit")
    expect(lit).to_have_count(3)
    assert set(lit.all_inner_texts()) == {spell(40, name) for name in ("eng", "fra", "spa")}
    word.click()
    expect(page.locator(".card", has_text=spell(40, "fra"))).to_be_visible()


def test_a_sentence_by_its_id_survives_a_reload(page, go):
    go("align?find=17")
    page.get_by_role("button", name="Next").click()
    expect(page).to_have_url(re.compile("find=18"))
    page.reload()
    expect(page.locator(".aligned h3").first).to_have_text("18")


def test_on_a_phone_the_first_tap_lights_and_the_second_opens(served, driver):
    context = served.context.browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True)
    page = context.new_page()
    page.goto(f"{served.url}/align?word={spell(40, 'eng')}&from=eng")
    driver.settle(page)
    word = page.locator(".aligned .item .word", has_text=spell(40, "eng")).first
    word.tap()
    expect(page.locator(".aligned .item .word.lit")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    word.tap()
    expect(page.locator(".card", has_text=spell(40, "fra"))).to_be_visible()
    context.close()
