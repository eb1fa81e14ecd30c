import numpy as np
import planted_bible as bible
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coco
from coco.alignment.links import Links
from coco.corpus.verses import reference
from coco.review.names import figures
from coco.review.support import _leave_one_out, token_rows, weakest_runs
from coco.review.suspects import review

DRAFT, PLANTED = bible.faulty()


@pytest.fixture(scope="module")
def table(space):
    return space.review(bible.corpus_of(DRAFT))


def marked(row, side=""):
    return [row[f"{side}text"][start:end] for start, end in row[f"{side}marked"]]


def test_the_planted_faults_come_first_with_their_reasons(table):
    top = table.head(len(PLANTED))
    assert dict(zip(top.problem, top.id, strict=True)) == PLANTED
    assert table.score.is_monotonic_decreasing
    assert sorted(table.id) == bible.IDS
    assert (table.problem != "").sum() <= len(PLANTED) + 3


def test_a_reason_points_at_the_words(table):
    rows = {problem: table.set_index("id").loc[key] for problem, key in PLANTED.items()}
    assert (marked(rows["name"]), marked(rows["name"], "beside_")) == (["Jaakob"], ["Peter"])
    assert rows["number"].detail == "It has “seitsemän” where eng has “five”."
    assert rows["added"].marked[0][0] >= 0.8 * len(bible.text("fin")[PLANTED["added"]])
    assert rows["omitted"].beside_marked[0][1] > 0.8 * len(rows["omitted"].beside_text)
    twin = next(key for key, text in bible.text("fin").items() if text == rows["other text"].text)
    assert rows["other text"].detail == f"It reads like {reference(twin)}."


def test_the_edition_shown_beside_changes_no_score(space, table):
    other = space.review(bible.corpus_of(DRAFT), beside="fra")
    assert other[["id", "score"]].equals(table[["id", "score"]])
    assert set(other.beside) == {"fra"}


def test_an_added_draft_has_the_same_faults(drafted):
    top = coco.load(drafted).review("fin").head(len(PLANTED))
    assert dict(zip(top.problem, top.id, strict=True)) == PLANTED


def test_a_partial_draft_is_not_missing_the_rest(space):
    chapters = {key: text for key, text in bible.text("fin").items() if key < "40005" and key != "40002030"}
    assert space.review(bible.corpus_of(chapters)).query("problem == 'missing'").id.tolist() == ["40002030"]


def test_a_shifted_passage_is_found_before_and_after_adding(space):
    draft = bible.text("fin")
    draft |= {
        key: bible.text("fin")[later] for key, later in zip(bible.IDS[100:160], bible.IDS[101:], strict=False)
    }
    assert coco.check_draft(space, bible.corpus_of(draft)).findings.problem.tolist() == ["shifted"]
    shifted = space.review(bible.corpus_of(draft)).query("problem == 'shifted'").id
    assert len(set(shifted) ^ set(bible.IDS[100:160])) <= 2


def test_a_book_under_another_books_numbers(space):
    draft = bible.corpus_of({f"40{key[2:]}": text for key, text in bible.text("fin").items() if key > "41"})
    detail = "What is numbered as MAT is MRK in eng."
    assert coco.check_draft(space, draft).findings.detail.tolist() == [detail]
    assert set(space.review(draft).detail) == {detail}


def test_the_check_counts_and_shows_what_matched(space):
    matched, samples, findings = coco.check_draft(
        space, bible.corpus_of(bible.text("fin") | {"42001001": "uusi"})
    )
    assert matched.to_numpy().tolist() == [["fin", 601, 600, 1, False]]
    assert samples.reference.tolist() == ["MAT 1:1", "MRK 1:1", "MRK 10:30"]
    assert samples.beside_text[1] == bible.text("eng")["41001001"]
    assert "LUK 1:1" in findings.detail.item()


def test_figures_are_compared_with_figures_and_with_words(space):
    draft, (right, wrong) = bible.text("fin"), bible.having("seven")[:2]
    draft[right], draft[wrong] = (
        draft[right].replace("seitsemän", "7"),
        draft[wrong].replace("seitsemän", "70"),
    )
    table = space.review(bible.corpus_of(draft)).set_index("id")
    found = table.query("problem == 'number'")
    assert found.detail.tolist() == ["It has “70” where eng has “seven”."]
    assert table.problem[right] == ""
    assert figures("5,000 or 5 000, ٧ and 3.14").keys() == {5000, 7, 3, 14}


def test_two_editions_filter_a_corpus(tmp_path):
    english, finnish = (np.array(list(bible.text(name).values())) for name in ("eng", "fin"))
    pairs, moved = set(zip(english, finnish, strict=True)), np.arange(5, 600, 10)
    finnish[moved] = finnish[np.roll(moved, 7)]
    corpus = coco.Corpus.from_texts({"eng": english.tolist(), "fin": finnish.tolist()})
    table = review(Links(corpus), "fin")
    assert set(table.id[:60].astype(int) - 1) == set(moved)

    dropped = coco.explore.save_cleaned(corpus, table, tmp_path / "clean")
    clean = coco.read_corpus(tmp_path / "clean")
    assert len(clean) == 600 - dropped > 530
    assert {(clean.text("eng", key), clean.text("fin", key)) for key in clean.ids} <= pairs
    with pytest.raises(coco.CocoError, match="left alone"):
        coco.explore.save_cleaned(corpus, table, tmp_path / "clean")


@pytest.mark.parametrize(
    "texts", [{"eng": ["one"], "deu": ["eins"]}, {"eng": ["a b", "", "!"], "deu": ["c", "d", "e"]}]
)
def test_tiny_corpora_have_finite_scores(texts):
    assert np.isfinite(review(Links(coco.Corpus.from_texts(texts)), "eng").score).all()


def test_a_sentence_that_nobody_else_has_is_said_to_be_unjudged():
    table = review(Links(coco.Corpus.from_texts({"eng": ["one", "two"], "deu": ["", "zwei"]})), "eng")
    assert (table.id.tolist(), table.score.isna().tolist()) == (["2", "1"], [False, True])
    assert "No other edition" in table.detail[1]


def test_nothing_to_compare_with_is_said():
    with pytest.raises(coco.CocoError, match="nothing to compare"):
        review(Links(coco.Corpus.from_texts({"eng": ["one", ""], "deu": ["", "zwei"]})), "eng")


@given(st.lists(st.integers(-5, 5), max_size=12))
def test_the_weakest_run_is_the_weakest_of_all(odds):
    (total,), ((first, end),) = weakest_runs(np.array(odds, np.float32), np.array([0, len(odds)]))
    assert total == -sum(odds[first:end]) == max(-sum(odds[a:b]) for b in range(13) for a in range(b + 1))


@given(st.integers(0, 1000))
def test_leaving_one_out_is_counting_without_the_sentence(seed):
    rng = np.random.default_rng(seed)
    offsets = np.arange(0, 25, 4)
    lexemes, others, rows = rng.integers(0, 5, 24), rng.integers(0, 4, 24), token_rows(offsets)
    partners, counts = np.where(rng.random(24) < 0.7, others, -1), np.bincount(others).astype(float)
    expected, absence = _leave_one_out(
        np.argsort(lexemes, kind="stable"), lexemes, rows, partners, others, offsets, counts
    )
    for place in range(24):
        elsewhere = partners[(lexemes == lexemes[place]) & (rows != rows[place]) & (partners >= 0)]
        twin = others[rows == rows[place]]
        assert expected[place] == pytest.approx(sum((elsewhere == b).sum() / counts[b] for b in twin))
        usually = len(elsewhere) / (((lexemes == lexemes[place]) & (rows != rows[place])).sum() + 0.5)
        present = np.isin(elsewhere, twin).sum() / max(len(elsewhere), 1)
        assert absence[place] == pytest.approx(usually * max(1 - 5 * present, 0))


def test_half_an_edition_left_untranslated_spoils_no_other_verdict():
    english, finnish = (list(bible.text(name).values()) for name in ("eng", "fin"))
    finnish[:350] = english[:350]
    links = Links(coco.Corpus.from_texts({"eng": english, "fin": finnish}))
    counts = review(links, "fin").problem.value_counts()
    assert counts["untranslated"] == 350
    assert counts[""] > 235
    assert (review(links, "eng").problem == "").sum() > 580


def test_a_verse_range_is_neither_added_nor_missing(drafted):
    draft = {key: text for key, text in bible.text("fin").items() if key != "40001004"}
    draft["40001003"] += " " + bible.text("fin")["40001004"]
    draft = {"40001003-40001004" if key == "40001003" else key: text for key, text in draft.items()}
    table = coco.load(drafted).review(bible.corpus_of(draft)).set_index("reference")
    assert table.problem["MAT 1:3-4"] == ""
    assert (table.problem != "").sum() <= 3


def test_a_book_that_fits_nothing_is_told_from_one_that_is_cut_short(space):
    sound, rng = (
        {key: text for key, text in bible.text("fin").items() if key > "41"},
        np.random.default_rng(0),
    )
    shuffled = dict(zip(sound, rng.permutation(list(sound.values())).tolist(), strict=True))
    cut = {key: " ".join(text.split()[: rng.integers(2, 9)]) for key, text in sound.items()}
    assert "mismatched" in coco.check_draft(space, bible.corpus_of(shuffled)).findings.problem.tolist()
    assert set(space.review(bible.corpus_of(shuffled)).problem) == {"other text"}
    assert (space.review(bible.corpus_of(cut)).problem == "other text").mean() < 0.1
