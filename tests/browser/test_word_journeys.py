import re

import pytest
from playwright.sync_api import expect

from planted import spell

pytestmark = pytest.mark.browser
WORD = spell(9, "eng")


def test_translate_read_the_evidence_share_and_go_back(page, go, ask, download):
    go()
    ask(WORD[:-1])
    page.get_by_role("button", name=WORD).click()
    page.locator(".card", has_text=spell(9, "spa")).click()
    expect(page.locator(".pair mark", has_text=spell(9, "spa")).first).to_be_visible()
    expect(page).to_have_url(re.compile(f"space=planted.*word={WORD}.*to=spa"))
    assert spell(9, "fra") in [row[0] for row in download(page.get_by_role("button", name="CSV").first)]
    page.reload()
    expect(page.locator(".card.chosen")).to_contain_text(spell(9, "spa"))
    ask(spell(10, "eng"))
    expect(page).to_have_url(re.compile(spell(10, "eng")))
    page.go_back()
    expect(page.locator(".card.chosen")).to_contain_text(spell(9, "spa"))
    page.get_by_role("link", name="Round trip").click()
    page.locator(".node", has_text=spell(9, "fra")).click()
    expect(page.locator(".notice.success")).to_contain_text(spell(9, "fra"))
