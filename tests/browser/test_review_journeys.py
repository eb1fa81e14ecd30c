import planted_bible as bible
import pytest
from playwright.sync_api import expect

import coco
from coco.corpus.verses import reference

pytestmark = pytest.mark.browser
DRAFT, PLANTED = bible.faulty()
MARKUP = '<img src="planted.png" onerror="alert(1)">'


@pytest.fixture(scope="module", autouse=True)
def gospels(served):
    draft = DRAFT | {PLANTED["added"]: f"{DRAFT[PLANTED['added']]} {MARKUP}"}
    folder = served.home / "spaces" / "gospels"
    coco.add_edition(bible.space(), bible.corpus_of(draft)).save(folder)
    return folder


def card(page, key):
    return page.locator('[class*="st-key-finding-"]').filter(has=page.get_by_text(reference(key), exact=True))


def saved(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_text("utf-8")


def test_a_mark_outlasts_a_restart_and_lapses_with_its_text(page, go, served, gospels):
    go("review?space=gospels")
    expect(card(page, PLANTED["name"]).locator("mark")).to_have_text(["Jaakob", "Peter"])
    expect(card(page, PLANTED["added"])).to_contain_text(MARKUP)
    for problem in ("name", "omitted"):
        card(page, PLANTED[problem]).get_by_role("button", name="Fine").click()
        expect(card(page, PLANTED[problem]).get_by_role("button", name="Undo")).to_be_visible()
    assert "2 more were marked as fine" in saved(page, "Web page")

    newer = bible.corpus_of(DRAFT | {PLANTED["omitted"]: DRAFT[PLANTED["omitted"]][:30]})
    coco.update(gospels, lambda space: coco.add_edition(space, newer))
    served.restart()
    go("review?space=gospels")
    expect(card(page, PLANTED["omitted"]).get_by_role("button", name="Fine")).to_be_visible()
    expect(card(page, PLANTED["name"])).to_have_count(0)
    go("review?space=gospels&problem=fine")
    card(page, PLANTED["name"]).get_by_role("button", name="Undo").click()
    expect(card(page, PLANTED["name"]).get_by_role("button", name="Fine")).to_be_visible()


def test_a_paratext_rendering_is_corrected_and_handed_back(page, go, upload):
    go("terms?space=gospels&list=file")
    entry = '<TermRendering Id="faith" Guess="false"><Renderings>toivo</Renderings></TermRendering>'
    upload({"TermRenderings.xml": f"<TermRenderingsList>{entry}</TermRenderingsList>"})
    expect(card(page, bible.having("faith")[0]).locator("mark")).to_have_text(["faith", "usko"])
    page.get_by_label("Approved renderings").fill("usk*")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("button.item.chosen")).to_contain_text("usk*")
    page.reload()
    expect(page.get_by_label("Approved renderings")).to_have_value("usk*")
    page.get_by_role("button", name="Download").click()
    assert "<Renderings>usk*</Renderings>" in saved(page, "Renderings for Paratext")


def test_on_a_phone_a_term_leads_to_its_sentences(page, go, phone, driver):
    terms = ["unrighteousnesses", *(words[0].split()[0] for words in bible.WORDS)]
    go(f"terms?space=gospels&terms={', '.join(terms)}")
    assert not driver.layout_faults(page)
    page.locator("button.item", has_text="seven").click()
    expect(page.get_by_text("“seven” without its rendering")).to_be_in_viewport()
