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


def test_markup_in_hovers_messages_and_downloads(page, go, ask, download, marked_up):
    go(f"map?{urlencode(marked_up | {'word': MARKUP[1], 'view': 'near'})}")
    page.locator(".scatterlayer .point").first.hover(force=True)
    assert page.locator(".hovertext").text_content().startswith(tuple(MARKUP))
    ask("<u>absent</u>")
    expect(page.locator(".notice")).to_contain_text("<u>absent</u>")
    go(f"?{urlencode(marked_up | {'word': '=1+1'})}")
    rows = download(page.get_by_role("button", name="CSV").first)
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
