import re

import pandas as pd
import pytest
from planted_labels import labelled
from playwright.sync_api import expect

import coco
import planted

pytestmark = pytest.mark.browser


def choose(page, menu, option):
    page.get_by_role("combobox", name=menu).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()


def predictions(page, download):
    return download(page.locator(".st-key-download-predictions-csv").get_by_role("button"))


@pytest.fixture
def topics(served):
    folder = served.home / "classifiers" / "topics"
    coco.train_classifier(planted.cipher_corpus(3), *labelled("eng"), method="joint").save(folder)
    return "classify?classifier=topics&input=file"


def test_a_classifier_its_upload_and_predictions_last_until_deleted(page, go, served, upload, download):
    go("classify?classifier=/")
    table = pd.DataFrame(dict(zip(["Feedback", "Team"], labelled("eng"), strict=True)))
    upload({"tickets.csv": table.to_csv(index=False)})
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Training a classifier")).to_be_visible()
    page.get_by_role("link", name="Saved work").click()
    page.get_by_role("button", name="Open it").click()
    page.get_by_text("A whole file").click()
    expect(page.get_by_text("Upload a file.")).to_be_visible()
    upload({"de.txt": "\n".join(labelled("deu", 6)[0])})
    expect(page.get_by_text("6 of 6 rows labelled")).to_be_visible()
    before = predictions(page, download)

    served.restart()
    go("classify")
    expect(page.get_by_text("6 of 6 rows labelled")).to_be_visible()
    assert predictions(page, download) == before and [row[1] for row in before[1:]] == labelled("deu", 6)[1]

    go("library")
    page.locator(".st-key-saved-classifier-tickets").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete it").click()
    expect(page.locator(".st-key-saved-classifier-tickets")).to_have_count(0)
    assert not (served.home / "classifiers" / "tickets").exists()


def test_a_classifier_opens_from_saved_work(page, go, topics, upload):
    go("classify?classifier=/")
    page.get_by_role("link", name="Saved work").click()
    page.locator(".st-key-saved-classifier-topics").get_by_role("button", name="Open").click()
    expect(page).to_have_url(re.compile("classify.*classifier=topics"))
    page.get_by_text("A whole file").click()
    upload({"opened.txt": "\n".join(labelled("fra", 7)[0])})
    expect(page.get_by_text("7 of 7 rows labelled")).to_be_visible()


def test_a_german_file_is_read_as_german_whatever_was_preset(page, go, upload, topics):
    go(f"{topics}&to=fra")
    upload({"mail.txt": "\n".join(labelled("deu", 9)[0])})
    expect(page.get_by_text("9 read as German")).to_be_visible()
    choose(page, "Your texts are in", "French")
    expect(page.get_by_role("alert").filter(has_text="look like deu, not fra")).to_be_visible()


def test_a_windows_file_with_its_own_columns_returns_whole(page, go, upload, download, topics):
    texts, answers = labelled("deu", 5)
    texts[2] = answers[2] = ""
    notes = ["Größe: " + "sehr lang, " * 30] * 4 + ["kurz"]
    table = pd.DataFrame({"Änderung": [-5, 2, 3, 4, 5], "Feedback": texts, "text": notes})
    go(topics)
    upload({"umfrage.csv": table.to_csv(index=False).encode("cp1252")})
    expect(page.get_by_role("alert").filter(has_text="umfrage.csv")).to_be_visible()
    expect(page.get_by_text("--encoding")).to_have_count(0)
    choose(page, "Encoding", "Western European (cp1252)")
    choose(page, "Text column", "Feedback")
    expect(page.get_by_text("4 of 5 rows labelled")).to_be_visible()
    head, *rows = predictions(page, download)
    assert head[:4] == ["Änderung", "Feedback", "text", "label"] and rows[0][:3] == ["-5", texts[0], notes[0]]
    assert [row[3] for row in rows] == answers
    expect(page.locator("th").first).to_have_text("label")


def test_compare_names_its_spaces_and_does_not_deny_a_rare_word(page, go, served, download, phone):
    coco.train(planted.cipher_corpus(), "sid", min_count=60).save(served.home / "spaces" / "common")
    go(f"compare?space=common&with=planted&word={planted.spell(40, 'eng')}")
    expect(page.get_by_text("too rare to have a vector")).to_be_visible()
    expect(page.get_by_text("does not have")).to_have_count(0)
    head, *rows = download(page.get_by_role("button", name="CSV"))
    assert {"nearest_common", "nearest_planted"} <= set(head)
    assert planted.spell(40, "deu") in [row[head.index("translation")] for row in rows]
    heights = page.locator(".versus .lead").evaluate_all("words => words.map(word => word.offsetHeight)")
    assert heights and max(heights) < 35  # no word is broken over lines
