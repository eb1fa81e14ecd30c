import csv
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import coco
import planted
from planted import spell

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)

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


def ask(page, word):
    page.get_by_label("Word", exact=True).fill(word)
    page.keyboard.press("Enter")


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return list(csv.reader(started.value.path().read_text("utf-8-sig").splitlines()))


def test_translate_read_the_evidence_share_and_go_back(page, go):
    go()
    ask(page, WORD[:-1])
    page.get_by_role("button", name=WORD).click()
    page.locator(".card", has_text=spell(9, "spa")).click()
    expect(page.locator(".pair mark", has_text=spell(9, "spa")).first).to_be_visible()
    expect(page).to_have_url(re.compile(f"space=planted.*word={WORD}.*to=spa"))
    assert spell(9, "fra") in [row[0] for row in download(page, page.get_by_role("button", name="CSV").first)]
    page.reload()
    expect(page.locator(".card.chosen")).to_contain_text(spell(9, "spa"))
    ask(page, spell(10, "eng"))
    expect(page).to_have_url(re.compile(spell(10, "eng")))
    page.go_back()
    expect(page.locator(".card.chosen")).to_contain_text(spell(9, "spa"))
    page.get_by_role("link", name="Round trip").click()
    page.locator(".node", has_text=spell(9, "fra")).click()
    expect(page.locator(".notice.success")).to_contain_text(spell(9, "fra"))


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


def test_upload_cancel_train_while_browsing_and_explore(page, go, served):
    go("corpus")
    texts = planted.cipher_texts(3, 400)
    files = [
        {"name": f"{e}.txt", "mimeType": "text/plain", "buffer": "\n".join(texts[e]).encode()} for e in texts
    ]
    page.locator("input[type=file]").set_input_files(files)
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Your saved spaces are as they were")).to_be_visible()
    assert not (served.home / "spaces" / "my-corpus").exists()
    page.get_by_role("button", name="Train", exact=True).click()
    page.locator(".job").wait_for()
    page.get_by_role("link", name="Translate").click()
    expect(page.locator(".card")).to_have_count(3)
    expect(page.get_by_text("my-corpus is ready")).to_be_visible(timeout=200_000)
    page.get_by_role("link", name="Saved spaces").click()
    page.locator(".st-key-open-my-corpus button").click()
    expect(page.locator(".card")).to_have_count(2)


@pytest.fixture(scope="module")
def marked_up(served):
    lines = [f"{MARKUP[row % 9]} {MARKUP[(row + 1 + row // 9) % 9]}" for row in range(72)]
    corpus = coco.Corpus.from_texts(dict.fromkeys(("eng", "<i>deu", "**fra**"), lines), keep_tokens=True)
    coco.train(corpus).save(served.home / "spaces" / "**markup**")
    return {"space": "**markup**", "from": "eng"}


@pytest.mark.parametrize(
    "path", ["", "meanings", "concepts", "roundtrip", "search", "terms", "map", "languages", "library"]
)
def test_markup_is_shown_literally(page, go, marked_up, path):
    word = MARKUP[2]
    query = marked_up | dict.fromkeys(["word", "text", "terms"], word) | {"projection": "pca"}
    go(f"{path}?{urlencode(query)}")
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("<i>deu" if path in ("languages", "library") else word)
    if path in ("map", "languages"):
        page.locator(".chart[data-drawn]").wait_for()
    if path in ("", "meanings", "concepts", "roundtrip", "search", "map"):
        shown = main.inner_text() + " ".join(page.locator("svg text").all_text_contents())
        assert sum(piece in shown for piece in MARKUP) >= 4
    assert not main.locator("img, u, em, strong, .katex, i:not(:empty), tspan[style*=italic]").count()


def test_markup_in_hovers_messages_and_downloads(page, go, marked_up):
    go(f"map?{urlencode(marked_up | {'word': MARKUP[1], 'view': 'near'})}")
    page.locator(".scatterlayer .point").first.hover(force=True)
    assert page.locator(".hovertext").text_content().startswith(tuple(MARKUP))
    ask(page, "<u>absent</u>")
    expect(page.locator(".notice")).to_contain_text("<u>absent</u>")
    go(f"?{urlencode(marked_up | {'word': '=1+1'})}")
    rows = download(page, page.get_by_role("button", name="CSV").first)
    assert "'=1+1" in [row[0] for row in rows]
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_right_to_left_and_unspaced_text(page, go, served):
    texts = {
        "eng": ["we drink water", "we eat bread", "water is cold"],
        "heb": ["אנחנו שותים מַיִם", "אנחנו אוכלים לחם", "מַיִם קרים"],
        "tha": ["เราดื่มน้ำ", "เรากินขนมปัง", "น้ำหนาว"],
    }
    coco.train(coco.Corpus.from_texts(texts), "sid").save(served.home / "spaces" / "scripts")
    go("?space=scripts&from=heb&word=מים&to=tha&as=น้ำ")
    hebrew, thai = page.locator(".pair").first.locator("p").all()
    expect(hebrew).to_have_css("direction", "rtl")
    expect(hebrew.locator("mark")).to_have_text("מַיִם")
    expect(thai.locator("mark")).to_have_text("น้ำ")
