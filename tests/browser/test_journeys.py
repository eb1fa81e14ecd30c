import re
from itertools import combinations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import coco
import planted
from planted import spell

pytestmark = pytest.mark.browser

WORD = spell(9, "eng")
MARKUP = [
    "=1+1",
    "<i>slanted</i>",
    "<img/src=planted.png/onerror=alert(1)>",
    "![p](planted.png)",
    ":blue[sea]",
    "$a$b$",
    "**loud**",
    '"><u>&amp;',
    "%{x}",
]
RENDERED = "img, u, em, strong, .katex, i:not(:empty), tspan[style*=italic]"


def test_upload_cancel_train_while_browsing_and_explore(page, go, served, upload):
    go("corpus")
    upload({f"{edition}.txt": "\n".join(lines) for edition, lines in planted.cipher_texts(3, 400).items()})
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Your saved work is as it was")).to_be_in_viewport()
    assert not (served.home / "spaces" / "my-corpus").exists()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".job")).to_be_in_viewport()
    page.get_by_role("link", name="Translate").click()
    expect(page.get_by_text("my-corpus is ready")).to_be_visible(timeout=200_000)
    page.get_by_role("button", name="Open it").click()
    expect(page.locator(".card")).to_have_count(2)
    expect(page.get_by_text("my-corpus is ready")).to_have_count(0)


def test_a_draft_and_its_outcome_last_across_pages_reloads_and_restarts(page, go, served, upload):
    coco.train(planted.cipher_corpus()).save(served.home / "spaces" / "base")
    go("corpus?space=base")
    upload({"ita.txt": "\n".join(planted.cipher_texts(5)["ita"][:400])})
    expect(page.locator(".tiles")).to_contain_text("400sentences matched")
    page.get_by_role("link", name="Saved work").click()
    expect(page.get_by_role("heading", name="Classifiers")).to_be_visible()
    page.get_by_role("link", name="Your corpus").click()
    expect(page.locator(".uploaded")).to_contain_text("ita.txt")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page).to_have_url(re.compile("job="))
    page.reload()
    expect(page.get_by_text("with-ita now has Italian")).to_be_visible(timeout=200_000)
    page.get_by_role("link", name="Translate").click()
    expect(page.locator(".card.chosen")).to_contain_text("Italian")
    served.restart()
    go("corpus")
    expect(page.locator(".uploaded")).to_contain_text("ita.txt")
    page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".uploaded, .tiles, .notice")).to_have_count(0)
    assert not list((served.home / "uploads").rglob("ita.txt"))


def test_a_word_leads_from_page_to_page(page, go):
    go(f"?word={WORD}&to=deu")
    page.locator(".pair mark", has_text=spell(9, "deu")).first.click()
    page.get_by_role("menuitem", name="Concepts").click()
    expect(page).to_have_url(re.compile(f"concepts.*from=deu.*word={spell(9, 'deu')}"))
    page.locator(".onward").click()
    page.get_by_role("menuitem", name="Search").click()
    expect(page).to_have_url(re.compile(f"search.*text={spell(9, 'deu')}"))


def test_filters_show_their_values_when_opened_after_a_click(page, go):
    go(f"concepts?space=planted&word={WORD}&max_ngram=3")
    page.locator(".card", has_text="Spanish").click()
    expect(page.locator(".card.chosen")).to_contain_text("Spanish")
    page.get_by_role("button", name="Filters are on").click()
    expect(page.get_by_label("Most words in the phrase")).to_have_value("3")


def test_the_dark_theme_lasts_when_another_page_is_reloaded(page, go, driver):
    def background():
        return page.locator(".stApp").evaluate("app => getComputedStyle(app).backgroundColor")

    go()
    light = background()
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Saved work").click()
    expect(page).to_have_url(re.compile("library"))
    page.reload()
    driver.settle(page)
    assert background() != light


def test_play_is_in_view_and_draws_translations_together_without_overlap(page, go):
    page.set_viewport_size({"width": 1280, "height": 720})
    go("how?step=vectors")
    expect(page.get_by_role("button", name="Play")).to_be_in_viewport()
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).to_have_text("256 epochs")
    page.locator(".stage").evaluate("s => Promise.all(s.getAnimations({subtree: true}).map(a => a.finished))")
    boxes = {label.inner_text(): label.bounding_box() for label in page.locator(".stage bdi").all()}
    for one, other in combinations(boxes.values(), 2):
        assert any(
            one[at] + one[size] <= other[at] + 1 or other[at] + other[size] <= one[at] + 1
            for at, size in (("x", "width"), ("y", "height"))
        )
    assert abs(boxes["water"]["x"] - boxes["wasser"]["x"]) < 80


@pytest.fixture(scope="module")
def marked_up(served):
    lines = [f"{MARKUP[row % 9]} {MARKUP[(row + 1 + row // 9) % 9]}" for row in range(72)]
    corpus = coco.Corpus.from_texts(dict.fromkeys(("eng", "<i>deu", "**fra**"), lines), keep_tokens=True)
    coco.train(corpus).save(served.home / "spaces" / "**markup**")
    return {"space": "**markup**", "from": "eng"}


@pytest.mark.parametrize(
    "path",
    ["", "meanings", "concepts", "roundtrip", "search", "terms", "align", "map", "languages", "library"],
)
def test_markup_is_shown_literally(page, go, marked_up, path):
    word = MARKUP[2]
    query = marked_up | dict.fromkeys(["word", "text", "terms", "find"], word) | {"projection": "pca"}
    go(f"{path}?{urlencode(query)}")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("<i>deu" if path in ("languages", "library") else word)
    if path == "languages":
        page.locator(".chart[data-drawn]").wait_for()
    if path in ("", "meanings", "concepts", "roundtrip", "search", "map"):
        shown = main.inner_text() + " ".join(page.locator("svg text").all_text_contents())
        assert sum(piece in shown for piece in MARKUP) >= 4
    assert not main.locator(RENDERED).count()


def test_markup_in_a_review_is_shown_literally(page, go, served):
    texts, row = planted.cipher_texts(4, 300), 7
    texts["<i>ita"] = planted.cipher_texts(5, 300)["ita"]
    texts["<i>ita"][row] = " ".join(MARKUP)
    texts["eng"][row] += f" {MARKUP[2]}"
    ids = [f"<u>{number}" for number in range(300)]
    corpus = coco.Corpus.from_texts(texts, ids, keep_tokens=True)
    coco.train(corpus, "sid", epochs=1).save(served.home / "spaces" / "reviewed")
    go(f"review?{urlencode({'space': 'reviewed', 'to': '<i>ita', 'from': 'eng'})}")
    finding = page.locator('[class*="st-key-finding-"]').first
    for text in (ids[row], texts["<i>ita"][row], texts["eng"][row]):
        expect(finding).to_contain_text(text)
    assert not page.get_by_test_id("stMain").locator(RENDERED).count()
    with page.expect_download() as started:
        page.get_by_role("button", name="Web page").click()
    page.set_content(started.value.path().read_text("utf-8"))
    expect(page.locator("body")).to_contain_text(texts["<i>ita"][row])
    assert not page.locator("img, u, i").count()


def test_markup_in_messages_and_downloads(page, go, ask, download, marked_up):
    go(f"?{urlencode(marked_up)}")
    ask("<u>absent</u>")
    expect(page.locator(".notice")).to_contain_text("<u>absent</u>")
    go(f"?{urlencode(marked_up | {'word': '=1+1'})}")
    rows = download(page.get_by_role("button", name="CSV").first)
    assert "'=1+1" in [row[0] for row in rows]
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_right_to_left_and_unspaced_text(page, go, served):
    texts = {
        "eng": ["we drink water", "we eat bread", "water is cold"],
        "heb": ["\u200eאנחנו שותים מַיִם", "אנחנו אוכלים לחם", "\u200eמַיִם קרים"],
        "tha": ["เราดื่มน้ำ", "เรากินขนมปัง", "น้ำหนาว"],
    }
    coco.train(coco.Corpus.from_texts(texts), "sid").save(served.home / "spaces" / "scripts")
    go("?space=scripts&from=heb&word=מים&to=tha&as=น้ำ")
    hebrew, thai = page.locator(".pair").first.locator("p").all()
    expect(hebrew).to_have_css("direction", "rtl")
    expect(hebrew.locator("mark")).to_have_text("מַיִם")
    expect(thai.locator("mark")).to_have_text("น้ำ")
