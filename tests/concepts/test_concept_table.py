import pyarrow.parquet as pq
import pytest

from coco import CocoError, Concepts, Corpus
from coco.concepts.anymalign import perfect_alignments, sample_concepts

TEXTS = {
    "fin": ["", "", "", "", "", "Liian monta sanaa tässä"],
    "eng-web": ["Water", "Water", "Water", "Living water", "Bread", "Waterfall"],
    "deu": ["Wasser", "Wasser", "Wassers", "Lebendiges Wasser", "Brot", "Wasserfall"],
    "fra": ["Eau", "Eau", "Eau", "Eau vive", "Pain", ""],
    "tur": ["Su", "Su", "Su", "Diri su", "IRMIK", ""],
}


@pytest.fixture(scope="module")
def corpus():
    return Corpus.from_texts(TEXTS, ids=list("abcdef"))


@pytest.fixture(scope="module", params=["new", "saved"])
def concepts(request, corpus, tmp_path_factory):
    found = sample_concepts(corpus, 0, None, 2, 3, 0)
    if request.param == "new":
        return found
    path = tmp_path_factory.mktemp("concepts") / "concepts.parquet"
    pq.write_table(found.table, path)
    return Concepts(pq.ParquetFile(path).read_row_group(0))


def test_members_and_sentences(concepts):
    (number,) = concepts.search("Wasser", "deu", including="deu", min_editions=4, max_ngram=1).concept
    members = concepts.members(number)
    assert dict(zip(members.edition, members.text, strict=True)) == {
        "eng-web": "water",
        "deu": "wasser",
        "fra": "eau",
        "tur": "su",
    }
    assert concepts.sentences(number) == ["a", "b"]
    assert concepts.settings["min_editions"] == 2


def test_frame_has_a_row_for_each_member(concepts):
    frame = concepts.to_frame()
    assert list(frame) == ["concept", "edition", "text", "count"]
    assert frame["count"].is_monotonic_decreasing
    for number, rows in frame.groupby("concept"):
        assert rows.text.tolist() == concepts.members(number).text.tolist()


def test_near_duplicates_take_one_row(concepts):
    collapsed, spread = (concepts.search("water", "eng", variants=variants) for variants in (False, True))
    assert collapsed.text.tolist() == ["water", "living water"]
    assert spread.text.tolist() == ["water", "water", "water", "living water"]
    assert collapsed.variants.tolist() == [3, 1]
    assert collapsed.total.sum() == spread["count"].sum()


def test_a_row_has_its_whole_familys_members_and_sentences(concepts):
    row = next(concepts.search("water", "eng").itertuples())
    assert len(row.family) == row.variants
    sentences = {name for concept in row.family for name in concepts.sentences(concept)}
    assert concepts.sentences(row.family) == sorted(sentences) and row.sentences == len(sentences)
    members = concepts.to_frame().query("concept in @row.family")
    times = members.groupby(["edition", "text"])["count"].sum()
    assert row.editions == members.edition.nunique()
    for edition, text in concepts.members(row.family).to_numpy():
        assert times[edition][text] == times[edition].max()


def test_search_is_by_whole_word_and_edition(concepts):
    assert concepts.search("wasser", "eng").empty
    assert concepts.search("wass").empty
    assert concepts.search(edition="fin").empty
    assert concepts.search(".*").empty
    assert concepts.search(" EAU  vive ").text.tolist() == ["eau vive"]


def test_search_spells_as_the_edition_does(concepts, corpus):
    assert concepts.search("“IRMIK!”", "tur", corpus=corpus).text.tolist() == corpus.tokens("tur", "e")
    assert len(concepts.search("Bread?", corpus=corpus)) == 1


def test_filters(concepts):
    assert "waterfall" in concepts.search().text.tolist()
    assert "waterfall" not in concepts.search(min_editions=3).text.tolist()
    assert "waterfall" not in concepts.search(including=["deu", "fra"]).text.tolist()
    assert concepts.search(min_count=3).text.tolist() == ["water"]
    assert len(concepts.search(limit=2)) == 2


def test_matrix_agrees_with_the_frame(concepts):
    texts, matrix = concepts.matrix("deu")
    rows = concepts.to_frame().query("edition == 'deu'")
    found = {(texts[row].as_py(), column) for row, column in zip(*matrix.nonzero(), strict=True)}
    assert found == set(zip(rows.text, rows.concept, strict=True))


def test_unknown_things_are_named(concepts):
    with pytest.raises(CocoError, match="eng-web"):
        concepts.search("water", "xyz")
    with pytest.raises(CocoError, match="no concept 99"):
        concepts.members(99)


def test_no_concepts_at_all(tmp_path):
    corpus = Corpus.from_texts({"eng": ["a b c d"], "deu": ["e f g h"]})
    pq.write_table(perfect_alignments(corpus, ["1"]).table, tmp_path / "none.parquet")
    none = Concepts(pq.ParquetFile(tmp_path / "none.parquet").read_row_group(0))
    assert len(none) == len(none.to_frame()) == len(none.search("a", "eng")) == len(none.search()) == 0
    assert none.matrix("deu")[1].shape == (0, 0)
