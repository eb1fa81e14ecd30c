import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coco
from coco.corpus.languages import default_edition
from coco.explore.concordance import evidence, highlight
from coco.explore.examples import completions, example_words, varied_editions
from coco.explore.meanings import mergers, splits
from coco.explore.names import edition_label
from coco.explore.trips import explain_roundtrip
from planted import spell


def eng(meaning):
    return spell(meaning, "eng")


def test_evidence_is_what_a_scan_of_the_text_finds(reshaped):
    space, texts, _ = reshaped

    def holders(word, edition):
        return {str(row + 1) for row, line in enumerate(texts[edition]) if word in line.split()}

    here, there = holders(eng(4), "eng"), holders(spell(4, "fra"), "fra")
    found = evidence(space, eng(4).upper(), "eng", spell(4, "fra"), "fra")
    assert {*found.both.id, *found.source_only.id, *found.unlinked.id} == here
    assert len(found.both) > 0.95 * len(here & there)
    assert set(found.both.id) <= here & there
    assert set(found.target_only.id) == there - here
    assert found.target_only.instead.mode()[0] == eng(5)
    assert found.both.source.tolist() == [texts["eng"][int(name) - 1] for name in found.both.id]


def test_only_the_planted_split_is_found(space):
    table = splits(space, eng(3), "eng")
    assert table[table.split][["edition", "word"]].values.tolist() == [
        ["deu", spell(3, "deu")],
        ["deu", "quoxhy"],
    ]
    assert table.share.iloc[1] == pytest.approx(1 / 3, abs=0.1)
    assert not any(splits(space, eng(meaning), "eng").split.any() for meaning in range(7, 27))


def test_only_the_planted_merger_is_found(space):
    table = mergers(space, eng(4), "eng")
    assert table[["meaning", "edition", "word"]].values.tolist() == [[eng(5), "fra", spell(4, "fra")]]
    assert all(mergers(space, eng(meaning), "eng").empty for meaning in range(7, 27))


@pytest.mark.parametrize(
    ("via", "back", "reason"), [(4, 4, "home"), (4, 5, "merger"), (140, 140, "outward"), (4, 140, "return")]
)
def test_round_trips_are_diagnosed(space, via, back, reason):
    path = {"edition": "fra", "via": spell(via, "fra"), "back": eng(back), "success": back == 4}
    if reason in ("outward", "return"):  # a word that never meets the others
        apart = next(m for m in range(149, 0, -1) if _never_meets(space, m))
        path |= {"back": eng(apart)} | ({"via": spell(apart, "fra")} if reason == "outward" else {})
    assert explain_roundtrip(space, eng(4), "eng", pd.DataFrame([path])).reason.tolist() == [reason]


def _never_meets(space, meaning):
    rows = set(space.corpus["eng"].rows_with(eng(meaning)))
    return rows and rows.isdisjoint(space.corpus["fra"].rows_with(spell(4, "fra")))


@pytest.mark.parametrize(
    ("text", "word", "marked"),
    [
        ("The Holy  Spirit, the spirit.", "holy spirit", ["Holy  Spirit"]),
        ("😀我们喝水。", "我们", ["我们"]),
        ("شَرِبَ الْمَاءَ.", "الماء", ["الْمَاءَ"]),
        ("Water waters water", "water", ["Water", "water"]),
    ],
)
def test_highlights(text, word, marked):
    corpus = coco.Corpus.from_texts({"x": [text]})
    pieces = highlight(corpus, "x", corpus.text("x", "1"), {"hit": [word]})
    assert [piece for piece, mark in pieces if mark] == [
        unicodedata.normalize("NFC", part) for part in marked
    ]


@given(st.text(max_size=40))
def test_highlighting_loses_no_text(text):
    corpus = coco.Corpus.from_texts({"x": [text]})
    text = corpus.text("x", "1")
    assert "".join(piece for piece, _ in highlight(corpus, "x", text, {"hit": corpus["x"].words})) == text


def test_examples_and_completions_are_words_of_the_space(space):
    assert set(example_words(space, "deu", ["water", "bread"])) < set(space.words("deu"))
    assert example_words(space, "deu", [eng(9), eng(10)]) == [spell(9, "deu"), spell(10, "deu")]
    assert eng(9) in completions(space, eng(9)[:5].upper(), "eng")


def test_choosing_and_naming_editions():
    assert default_edition(["deu", "eng-kjv", "eng-web"]) == "eng-web"
    assert default_edition(["swh", "quc"]) == "swh"
    assert varied_editions(["eng-a", "eng-b", "eng-c", "deu", "fra"], 3) == ["eng-a", "deu", "fra"]
    labels = [edition_label(name) for name in ("deu", "deu-x-bible-luther", "de", "notes")]
    assert labels == ["German", "German (luther)", "German (de)", "notes"]
