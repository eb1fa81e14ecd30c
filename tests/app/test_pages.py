import io

import pandas as pd
import pytest
import streamlit as st

import coco
from planted import spell

WORD = spell(9, "eng")
WORD_PAGES = ["translate", "meanings", "concepts", "roundtrip", "map", "compare"]
QUICK = {"space": "planted-coco", "projection": "pca"}  # these start no child process


@pytest.mark.parametrize("page", WORD_PAGES)
def test_a_word_page_opens_on_an_example_answers_and_suggests(visit, page):
    app = visit(page, **QUICK)
    example = app.text_input(key="view-word").value
    meaning = next(meaning for meaning in range(150) if spell(meaning, "eng") == example)
    assert spell(meaning, "deu") in app.words
    assert spell(9, "deu") in app.text_input(key="view-word").set_value(WORD.upper()).run().words
    assert app.query_params["word"] in (WORD.upper(), [WORD.upper()])
    app.text_input(key="view-word").set_value(WORD[:3]).run()
    assert "No known words" in app.words
    assert f"Did you mean {WORD}" in app.words
    app.text_input(key="view-word").set_value("").run()
    assert ("times, in" if page == "concepts" else "Type a word") in app.words


def test_a_stale_link_still_gives_a_page(visit):
    app = visit("roundtrip", space="gone", word=WORD, k_i="-3", k_t="x", to="?", **{"from": "zz", "in": "zz"})
    assert "There is no space “gone” here" in app.words
    assert "100% of 3 trips came home" in app.words


def test_the_word_follows_a_change_of_language_and_of_page(visit):
    app = visit("translate", word=WORD).selectbox(key="view-from").select("deu").run()
    assert app.text_input(key="view-word").value == spell(9, "deu")
    assert app.switch_page("views/meanings.py").run().text_input(key="view-word").value == spell(9, "deu")


def test_co_co_is_one_click_away_even_before_it_is_trained(visit, home):
    assert (
        visit("translate").button(key="switch-method").click().run().selectbox(key="view-space").value
        == "planted-coco"
    )
    (home / "spaces" / "planted-coco").unlink()
    app = visit("translate").button(key="switch-method").click().run()
    assert "Training Co+Co" in app.words
    assert app.finish().selectbox(key="view-space").value == "planted-coco"
    first, twin = (coco.load(home / "spaces" / name) for name in ("planted", "planted-coco"))
    assert all(twin.derived.has("links", name) for name in first.editions)
    assert twin.align("eng", "deu").equals(first.align("eng", "deu"))


def test_every_page_copes_with_one_sentence_and_no_english(visit, home):
    tiny = coco.Corpus.from_texts({"swh": ["maji <b>safi</b>"], "quc": ["ja' ch'ajch'oj"]})
    coco.train(tiny).save(home / "spaces" / "tiny")
    for page in [*WORD_PAGES, "search", "terms", "library"]:
        app = visit(page, space="tiny")
        assert "<b>safi" not in app.markup
    assert visit("translate", space="tiny", word="maji").markup.count("<mark") == 2
    assert "needs three editions" in visit("languages", space="tiny").finish().words


@pytest.mark.parametrize("page", [*WORD_PAGES, "search", "terms"])
def test_every_download_is_a_table(visit, monkeypatch, page):
    files = {}
    monkeypatch.setattr("streamlit.download_button", lambda _, make, name, **__: files.update({name: make()}))
    visit(page, word=WORD, terms=WORD, text=WORD, **QUICK)
    assert any(spell(9, "deu").encode() in content for content in files.values())
    for name, content in files.items():
        if name.endswith(".csv"):
            table = pd.read_csv(io.BytesIO(content))
            sheet = pd.read_excel(io.BytesIO(files[name.replace(".csv", ".xlsx")]), engine="calamine")
            assert table.shape == sheet.shape and len(table.columns) > 1
    assert files


def test_a_large_space_is_read_only_where_asked(visit, home):
    texts = {f"x{number:03}-a": [f"a{number} b{number}", f"b{number} c{number}"] for number in range(160)}
    coco.train(coco.Corpus.from_texts(texts), "sid").save(home / "spaces" / "large")
    assert visit("translate", space="large").markup.count('class="card') - 1 == 20
    assert "Find the concepts?" in visit("concepts", space="large").words
    visit("roundtrip", space="large")
    from backend.library import describe
    from ui import space

    vectors = space(describe(home / "spaces" / "large")).by_edition
    assert sum(entry in entry.record.reader.memo for entry in vectors.entries.values()) == 21
    assert visit("translate", space="large", **{"in": "*"}).markup.count('class="card') - 1 == 159


def test_many_editions_are_listed_by_family(visit, home):
    names = [f"{language}-{number}" for language in ("deu", "est", "fin", "fra") for number in range(11)]
    texts = {name: [f"a{place} b{place}", f"b{place} c{place}"] for place, name in enumerate(names)}
    coco.train(coco.Corpus.from_texts(texts), "sid").save(home / "spaces" / "many")
    captions = visit("concepts", space="many").selectbox(key="view-from").options
    assert captions[::11] == [
        "French (0) · Indo-European",
        "German (0) · Indo-European",
        "Estonian (0) · Uralic",
        "Finnish (0) · Uralic",
    ]


def test_boxes_are_filled_in_again_after_an_interrupted_run(visit, monkeypatch):
    interruptions = [st.rerun]
    monkeypatch.setattr("ui.work.show_runs", lambda but: interruptions and interruptions.pop()())
    app = visit("translate", word=WORD)
    assert not interruptions and app.text_input(key="view-word").proto.set_value
    assert not app.text_input(key="view-word").set_value(WORD.upper()).run().text_input[0].proto.set_value
