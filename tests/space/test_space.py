import io

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import coco
from coco.plumbing.spreadsheet import table_bytes
from coco.space.vectors import make_word_vectors, top
from planted import cipher_corpus, spell

TEXTS = {"eng": ["sun moon", "sun star", "null"], "deu": ["Sonne Mond", "Sonne Stern", "Null"]}
ANGLES = {
    "eng": {"sun": 0, "moon": 60, "star": 80, "null": 180},
    "deu": {"sonne": 5, "mond": 72, "stern": 100, "null": 185, "bánh mì": 270, "bánh_mì": 280},
}


@pytest.fixture(scope="module")
def space():
    """Words on a circle, so that every cosine is known."""
    corpus, tables = coco.Corpus.from_texts(TEXTS), {}
    for name, angles in ANGLES.items():
        turns = np.radians(list(angles.values()))
        tables[name] = make_word_vectors(
            corpus[name], np.c_[np.cos(turns), np.sin(turns)], list(angles), centred=False
        )
    return coco.Space(corpus, tables)


def test_translate_follows_the_links_whatever_the_vectors_say():
    """Spaces of format 1 have distorted vectors, whose nearest word may share no sentence with the query."""
    corpus, rng = cipher_corpus(2), np.random.default_rng(0)
    noise = {name: rng.normal(size=(len(part.words), 8)) for name, part in corpus.parts.items()}
    space = coco.Space(corpus, {name: make_word_vectors(corpus[name], noise[name]) for name in noise})
    found = space.translate(f" {spell(9, 'eng').upper()}! ", "English", "de", k=1000)
    assert found.word[0] == spell(9, "deu")
    assert (found.shared > 0).all()
    assert found.confidence.idxmax() == 0
    here, there = (space.query(spell(9, edition), edition).vector for edition in ("eng", "deu"))
    assert found.score[0] == pytest.approx(here @ there, abs=1e-4)


def test_neighbours_span_editions_and_leave_out_the_word(space):
    assert list(space.neighbours("moon", "eng", k=3).word) == ["mond", "star", "stern"]


def test_a_round_trip_shows_every_hop(space):
    trip = space.roundtrip("moon", "eng", k_t=2)
    assert trip[["via", "back", "success"]].values.tolist() == [
        ["mond", "star", False],
        ["mond", "moon", True],
    ]


def test_unknown_words_and_editions_get_help(space):
    with pytest.raises(coco.CocoError, match="Did you mean: moon"):
        space.translate("mooon", "eng")
    with pytest.raises(coco.CocoError, match="eng, deu"):
        space.translate("moon", "eng", "fra")
    with pytest.raises(coco.CocoError, match="at least 1"):
        space.translate("moon", "eng", k=0)


@pytest.mark.parametrize("text", ["zzqx", "", " ?! ", None, float("nan"), "\udc80"])
def test_nothing_is_invented_for_no_known_words(space, text):
    assert not space.embed([text], "eng").any()
    for ask in (space.search, space.translate, space.roundtrip):
        with pytest.raises(coco.CocoError, match="No known words"):
            ask(text, "eng")


def test_a_sentence_is_the_idf_weighted_sum_of_its_words(space):
    expected = np.log(4 / 2) * np.array([1, 0]) + np.log(4) * np.array([0.5, 0.75**0.5])
    assert space.embed(["Sun, moon, comet."], "eng")[0] == pytest.approx(
        expected / np.hypot(*expected), abs=1e-4
    )
    assert space.embed([], "eng").shape == (0, 2)


def test_search_returns_the_sentence_as_written(space):
    assert space.search("null", "eng", k=1)[["id", "edition", "text"]].values.tolist() == [
        ["3", "deu", "Null"]
    ]


def test_the_glossary_agrees_with_translate(space):
    glossary = space.lexicon("eng", "deu", k=2, min_count=1)
    for word, rows in glossary.groupby("source"):
        found = space.translate(word, "eng", "deu", k=2)
        assert (list(rows.target), list(rows.shared)) == (list(found.word), list(found.shared))
        assert list(rows.confidence) == pytest.approx(list(found.confidence), abs=1e-3)
    assert set(glossary.source) == {"sun", "moon", "star", "null"}
    assert space.lexicon("eng", "deu", min_count=99).empty


@pytest.mark.parametrize("binary", [False, True])
def test_word2vec_export_loads_in_gensim(space, tmp_path, binary):
    space.export_word2vec(tmp_path / "vectors", binary=binary)
    loaded, direct = KeyedVectors.load_word2vec_format(tmp_path / "vectors", binary=binary), space.to_gensim()
    assert loaded.index_to_key == direct.index_to_key
    assert {"deu:bánh%20mì", "deu:bánh_mì", "eng:null"} <= set(loaded.index_to_key)
    assert loaded.vectors == pytest.approx(direct.vectors, abs=1e-5)
    assert direct.most_similar("eng:sun")[0][0] == "deu:sonne"


def test_projector_files_line_up(space, tmp_path):
    space.export_projector(tmp_path, words=3)
    labels = pd.read_csv(tmp_path / "metadata.tsv", sep="\t", keep_default_na=False)
    assert list(labels.language) == ["English"] * 3 + ["German"] * 3
    assert np.loadtxt(tmp_path / "vectors.tsv")[3:] == pytest.approx(space.vectors("deu")[:3], abs=1e-5)


def test_spreadsheets_hold_no_formula():
    frame = pd.DataFrame({"=name": ["=1+1", "@cmd", "NA"], "score": [-1.5, 2, 3]})
    assert table_bytes(frame).decode("utf-8-sig").split() == [
        "'=name,score",
        "'=1+1,-1.5",
        "'@cmd,2.0",
        "NA,3.0",
    ]
    column = load_workbook(io.BytesIO(table_bytes(frame, ".xlsx"))).active["A"]
    assert [(cell.value, cell.data_type) for cell in column] == [
        (text, "s") for text in ["=name", *frame["=name"]]
    ]


@given(st.lists(st.integers(-5, 5), min_size=1), st.integers(1, 12))
def test_top_is_the_head_of_a_sort(values, k):
    scores = np.array(values, float)
    assert list(scores[top(scores, k)]) == sorted(values, reverse=True)[:k]


def test_exported_numbers_are_written_as_printf_writes_them(tmp_path):
    corpus, rng = cipher_corpus(2, 600, 400), np.random.default_rng(0)
    vectors = rng.normal(size=(len(corpus["eng"].words), 7)) ** 5
    vectors[:2] = np.eye(2, 7) * [[1], [-1]]
    space = coco.Space(corpus, {"eng": make_word_vectors(corpus["eng"], vectors)})
    space.export_word2vec(tmp_path / "vectors.txt")
    written = [line.split(" ")[1:] for line in (tmp_path / "vectors.txt").read_text().splitlines()[1:]]
    assert written == [[f"{value:.6f}" for value in row] for row in space.vectors("eng").tolist()]
