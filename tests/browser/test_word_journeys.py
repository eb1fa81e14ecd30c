import re

import pytest
from playwright.sync_api import expect

import coco
import planted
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


def test_the_panel_follows_a_new_word(page, go, ask):
    go(f"?word={WORD}&to=fra&as={spell(9, 'fra')}")
    ask(spell(10, "eng"))
    expect(page.locator(".card.chosen")).to_contain_text(spell(10, "fra"))
    expect(page.locator(".st-key-evidence h3")).to_contain_text(f"{spell(10, 'eng')} → {spell(10, 'fra')}")


def test_a_form_is_one_click_away_and_can_be_asked_alone(page, go):
    go(f"?word={WORD}&to=fra")
    page.get_by_text("Forms", exact=True).click()
    page.locator(".forms .chip", has_text=spell(9, "fra")).click()
    expect(page.get_by_label("Word", exact=True)).to_have_value(f'"{spell(9, "fra")}"')
    expect(page.locator(".card.chosen")).to_contain_text(WORD)


def test_a_copied_address_keeps_the_page_of_sentences(page, go, ask):
    go(f"meanings?word={WORD}")
    first = page.locator(".pair .reference").first
    opening = first.inner_text()
    page.locator(".st-key-evidence").get_by_role("button", name=re.compile(r"\b2\b")).last.click()
    expect(first).not_to_have_text(opening)
    expect(page).to_have_url(re.compile("sentences_page=2"))
    second = first.inner_text()
    page.reload()
    expect(first).to_have_text(second)


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_a_click_in_the_list_shows_its_sentences_and_no_word_is_cut(page, go, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    go(f"meanings?word={WORD}")
    page.locator(".list .chip", has_text=spell(9, "spa")).click()
    expect(page.locator(".st-key-evidence h3")).to_contain_text(spell(9, "spa"))
    expect(page.locator(".pair").first).to_be_in_viewport()
    cut = "words => words.filter(word => word.scrollWidth > word.clientWidth + 1).length"
    assert page.locator(".chip, .node bdi, .item, .stMain").evaluate_all(cut) == 0


def test_a_pasted_word_list_is_scored_and_its_unknown_words_named(page, go, phone):
    go("roundtrip?send=list&from=fra")
    page.get_by_label("Words", exact=True).fill(f"{spell(9, 'fra')}\n{spell(10, 'fra')}, zzqx")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.warning")).to_contain_text("zzqx")
    expect(page.locator(".tiles div", has_text="R1. Relaxed")).to_contain_text("66.7")
    expect(page.locator(".heatmaplayer image")).to_be_visible()


def test_verses_have_references_and_the_direction_of_their_script(page, go, served):
    texts = planted.cipher_texts(2, 200)
    arabic = str.maketrans("bdfgklmnprstvzaeiou", "بدفغكلمنطرستثزاعيحو")
    texts["arb"] = ["\u200e" + line.translate(arabic) for line in texts.pop("deu")]
    ids = [f"41{10 + row // 40:03}{1 + row % 40:03}" for row in range(200)]
    coco.train(coco.Corpus.from_texts(texts, ids)).save(served.home / "spaces" / "verses")
    go(f"?space=verses&word={WORD}")
    expect(page.locator(".pair .reference").first).to_have_text(re.compile(r"MRK 1\d:\d+"))
    expect(page.locator(".pair p:not(.source)").first).to_have_css("direction", "rtl")
