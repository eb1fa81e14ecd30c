import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coco
import planted
from coco import evaluate
from coco.evaluate.scoring import bundled_table, spaced

SWADESH = bundled_table("swadesh.tsv")
TEST_WORDS = SWADESH.word[SWADESH.list == "test"].tolist()


def angle(degrees):
    return [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]


@settings(max_examples=8)
@given(st.integers(0, 1000))
def test_the_batch_agrees_with_single_round_trips(corpus, ideal, seed):
    space = ideal(corpus, noise=1.5, seed=seed)
    words = corpus["eng"].words[:6]
    detail = evaluate.roundtrip_detail(space, words).set_index(["query", "edition"])
    for measure, (k_i, k_t) in {"S1": (1, 1), "S4": (2, 2), "S16": (2, 8)}.items():
        for word in words:
            alone = space.roundtrip(word, "eng", k_i=k_i, k_t=k_t).groupby("edition").success.any()
            assert detail.loc[word][measure].to_dict() == alone.to_dict()


def test_r1_accepts_another_form_of_the_query(space_of):
    words = {word: angle(20 + 3 * n) for n, word in enumerate(TEST_WORDS[:30]) if word != "dog"}
    english = {**words, "dog": angle(0), "dogs": angle(3)}
    space = space_of({"eng": english, "deu": {"hunde": angle(4), "x": angle(180)}})
    row = evaluate.roundtrip_detail(space).set_index("query").loc["dog"]
    assert (row.via, row.back, row.S1, row.R1, row.S4) == ("hunde", "dogs", 0, 1, 1)


def test_an_unknown_query_fails_and_lowers_coverage(corpus, ideal):
    scores = evaluate.roundtrip(ideal(corpus), [*corpus["eng"].words[:3], "zzqx"]).set_index("measure")
    assert scores.loc["S1", ["mean", "median", "coverage", "covered", "queries"]].tolist() == [
        75,
        100,
        75,
        3,
        4,
    ]
    assert scores.loc["R1", "mean"] == 75


def test_scores_average_over_editions_and_then_over_queries():
    hits = [1, 1, 1, 0, 0, 0, 1, 0, 0]
    detail = pd.DataFrame(
        {"query": np.repeat(list("abc"), 3), "known": True, "source": "eng", "edition": "deu"}
    )
    row = evaluate.roundtrip_scores(detail.assign(S1=hits, R1=hits, S4=hits, S16=hits)).iloc[0]
    assert row[["mean", "median"]].tolist() == pytest.approx([400 / 9, 100 / 3])
    assert row.low < row["mean"] < row.high


def test_queries_start_from_the_king_james_or_else_another_english_edition():
    texts = {"eng-web": [" ".join(TEST_WORDS[:40])], "eng-kjv": [" ".join(TEST_WORDS[:30])], "deu": ["ja"]}
    corpus = coco.Corpus.from_texts(texts)
    assert evaluate.roundtrip_queries(corpus).source.tolist() == ["eng-kjv"] * 30 + ["eng-web"] * 10
    assert evaluate.roundtrip_queries(corpus, source="eng-kjv")["query"].tolist() == TEST_WORDS[:30]


def test_a_corpus_without_english_supplies_its_own_queries(corpus, ideal):
    foreign = corpus.select(["deu", "fra"])
    test, dev = (set(evaluate.roundtrip_queries(foreign, name)["query"]) for name in ("test", "dev"))
    assert len(test) > 40 and len(dev) > 40 and not test & dev
    assert evaluate.roundtrip(ideal(foreign)).set_index("measure").loc["S1", "mean"] == 100


def test_trips_leave_the_language_unless_told_otherwise(space_of):
    space = space_of({name: {"a": angle(0), "b": angle(90)} for name in ("eng-a", "eng-b", "deu")})
    assert set(evaluate.roundtrip_detail(space, ["a"]).edition) == {"deu"}
    assert set(evaluate.roundtrip_detail(space, ["a"], editions=space.editions).edition) == {"eng-b", "deu"}


def test_no_score_counts_trips_through_the_same_language(space_of):
    straight = {"a": angle(0), "b": angle(90)}
    space = space_of({"eng-a": straight, "eng-b": straight, "deu": {"c": angle(1)}})
    for editions in None, space.editions:
        assert evaluate.roundtrip(space, ["a", "b"], editions=editions)["mean"][0] == 50
        assert evaluate.report(space, tasks="roundtrip", queries=["a", "b"], editions=editions).score[0] == 50
    assert evaluate.roundtrip(space, ["a", "b"], editions="eng-b")["mean"][0] == 100


def test_r1_on_a_list_takes_its_forms_from_the_lexemes(space_of, monkeypatch):
    english = {"dog": angle(0), "dogs": angle(3), "cat": angle(90), "mouse": angle(93)}
    space = space_of({"eng": english, "deu": {"hunde": angle(4), "maus": angle(94)}})
    lexemes = pd.DataFrame({"lexeme": ["dog", "dog", "cat", "mouse"], "form": list(english)})
    monkeypatch.setattr(coco.Space, "lexemes", lambda *_: lexemes)
    detail = evaluate.roundtrip_detail(space, ["dog", "cat", "zzqx"])
    assert list(detail.S1) == [0, 0, 0] and list(detail.R1) == [1, 0, 0]


def test_the_lists_are_apart():
    assert len(TEST_WORDS) == 100 and SWADESH.word.is_unique


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"queries": "tset"}, "'test', 'dev'"),
        ({"queries": ["?"]}, "no words"),
        ({"editions": "eng"}, "besides"),
    ],
)
def test_bad_arguments_are_named(corpus, ideal, arguments, message):
    with pytest.raises(coco.CocoError, match=message):
        evaluate.roundtrip(ideal(corpus), **arguments)


def test_queries_are_spelt_by_the_tokeniser(corpus, ideal):
    word = planted.spell(0, "eng")
    assert set(evaluate.roundtrip_detail(ideal(corpus), [f" {word.upper()}!", "", word])["query"]) == {word}


@given(st.integers(0, 500), st.integers(1, 500))
def test_spaced_positions_are_distinct_and_in_range(count, limit):
    chosen = spaced(count, limit)
    assert len(set(chosen)) == min(count, limit) and all(0 <= place < count for place in chosen)
