import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coco
import planted
from coco import evaluate
from coco.evaluate.held_out import in_part


@settings(max_examples=15)
@given(st.integers(0, 99), st.integers(1, 399), st.sets(st.integers(1, 400).map(str), max_size=50))
def test_a_split_parts_the_sentences(corpus, seed, size, including):
    training, test = evaluate.split(corpus, size, seed, including)
    assert sorted(training.ids + test.ids) == sorted(corpus.ids)
    assert including <= set(test.ids) and len(test) == max(size, len(including))


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=10, max_size=25), st.integers(0, 9)
)
def test_no_held_out_sentence_is_in_training_under_another_id(pairs, seed):
    pairs += [(number, number) for number in range(100, 110)]
    english = [f"{'Aa'[row % 2]}{a}{'.!'[row % 2]}" for row, (a, _) in enumerate(pairs)]
    corpus = coco.Corpus.from_texts({"eng": english, "deu": [f"b{b}" if b else "" for _, b in pairs]})
    training, test = evaluate.split(corpus, seed=seed, including=["1"])
    assert "1" in test.ids and len(training) + len(test) == len(pairs) and len(test) >= len(pairs) // 5
    assert all(set(training[name].words).isdisjoint(test[name].words) for name in corpus.editions)


def test_development_and_test_sentences_are_apart(corpus, ideal):
    training, test = evaluate.split(corpus.select(["eng", "deu"]))
    texts = {name: test[name].text.to_pylist() for name in test.editions}
    spoilt = zip(texts["deu"], in_part(test, "eng", "dev"), strict=True)
    test = coco.Corpus.from_texts(texts | {"deu": ["zzqx" if dev else text for text, dev in spoilt]})
    space, parts = ideal(training), ("dev", "test")
    assert [evaluate.report(space, test, "retrieval", part=part).score[0] for part in parts] == [0, 100]
    sizes = [evaluate.retrieval(space, test, part=part)["items"][0] for part in parts]
    assert sum(sizes) == len(test) and min(sizes) > len(test) / 3


def test_retrieval_finds_twins_in_a_shared_space_only(corpus, ideal):
    training, test = evaluate.split(corpus)
    assert evaluate.retrieval(ideal(training), test).score.tolist() == [100, 100]
    assert evaluate.retrieval(ideal(training, noise=50), test).score.max() < 10


def test_training_sentences_never_test(corpus, ideal):
    training, test = evaluate.split(corpus)
    assert set(evaluate.retrieval(ideal(training), corpus)["items"]) == {len(test)}
    with pytest.raises(coco.CocoError, match="held out"):
        evaluate.retrieval(ideal(training), training)
    texts = {name: corpus[name].text.to_pylist()[::-1] for name in corpus.editions}
    assert set(evaluate.retrieval(ideal(training), coco.Corpus.from_texts(texts))["items"]) == {len(test)}
    same_ids = planted.cipher_corpus(editions=3, sentences=30, seed=1)
    assert set(evaluate.retrieval(ideal(training), same_ids)["items"]) == {30}


def test_retrieval_with_gaps_copies_repeats_and_unknown_words(corpus, ideal):
    english, german = ([planted.spell(n, name) for n in (0, 1, 2, 3, 3)] for name in ("eng", "deu"))
    test = coco.Corpus.from_texts({"eng": english, "deu": ["zzqx", "", english[2], *german[3:]]})
    row = evaluate.retrieval(ideal(corpus), test).iloc[0]
    assert row.tolist() == ["deu", pytest.approx(200 / 3), pytest.approx(200 / 3), 3]


def test_sentiment_crosses_to_another_language(space_of):
    names = {"eng": ["good", "terrible", "table", "door"], "deu": ["gut", "schlimm", "tisch", "tür"]}
    draws = list(enumerate(np.random.default_rng(0).integers([0, 2], [3, 4], (150, 2))))
    texts = {name: [f"{words[a]} {words[b]} n{n}" for n, (a, b) in draws] for name, words in names.items()}
    training, test = evaluate.split(coco.Corpus.from_texts(texts))
    vectors = {name: dict(zip(words, np.eye(4), strict=True)) for name, words in names.items()}
    table = evaluate.sentiment(space_of(vectors, training), test)
    assert table.measure.tolist() == ["positive", "negative"] and table.score.tolist() == [100, 100]
    share = np.mean([text.startswith("good") for text in test["eng"].text.to_pylist()])
    assert table.chance[0] == pytest.approx(200 * share / (1 + share))

    vectors["deu"]["gut"], vectors["deu"]["schlimm"] = np.eye(4)[[1, 0]]
    assert evaluate.sentiment(space_of(vectors, training), test).score.tolist() == [0, 0]
    with pytest.raises(coco.CocoError, match="not an English edition"):
        evaluate.sentiment(space_of(vectors, training), test, source="deu")


def test_classification_is_tested_on_held_out_documents(ideal):
    topics = np.arange(60) // 2 % 3
    words = 10 * topics[:, None] + np.random.default_rng(0).integers(5, size=(60, 6))
    texts = {
        name: [" ".join(planted.spell(n, name) for n in row) for row in words] for name in ("eng", "deu")
    }
    corpus = coco.Corpus.from_texts(texts)
    splits = np.repeat(["parallel", "train", "test"], [12, 30, 18])
    labels = pd.DataFrame(
        {"id": corpus.ids, "document": np.arange(60) // 2, "label": topics, "split": splits}
    )
    labels = labels.astype(str)
    row = evaluate.classification(ideal(evaluate.parallel_part(corpus, labels)), corpus, labels).iloc[0]
    assert row.tolist() == ["deu", 100, 100, 100, 9]
    assert evaluate.classification(ideal(corpus.drop(corpus.ids[-5:])), corpus, labels)["items"][0] == 2
    with pytest.raises(coco.CocoError, match="held out"):
        evaluate.classification(ideal(corpus), corpus, labels)


def test_genre_passages_keep_a_chapter_in_one_split(corpus):
    ids = [
        f"{book}{chapter:03}{verse:03}"
        for book in (40, 66)
        for chapter in range(1, 21)
        for verse in range(1, 12)
    ]
    bible = coco.Corpus.from_texts({"eng": ids}, ids)
    labels = evaluate.genre_passages(bible)
    assert labels.groupby(labels.id.str[:5]).split.nunique().max() == 1
    assert set(labels.groupby("document").size()) == {5, 6}
    counts = labels[labels.label == "prophecy"].split.value_counts() / 11
    assert counts.to_dict() == {"parallel": 12, "train": 4, "test": 3, "dev": 1}
    texts, answers = evaluate.documents(bible, labels, "eng", "dev")
    assert answers == ["gospel"] * 2 + ["prophecy"] * 2
    assert not set(" ".join(texts).split()) & set(evaluate.parallel_part(bible, labels).ids)
    with pytest.raises(coco.CocoError, match="verse IDs"):
        evaluate.genre_passages(corpus)


def test_labels_without_splits_are_split_within_each_label(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text(
        "Line;Label\n" + "".join(f"{n:02};{'NA' if n < 6 else 'b'}\n" for n in range(9)) + "10;\n"
    )
    labels = evaluate.read_labels(path)
    assert labels.id.tolist() == [f"{n:02}" for n in range(9)]
    assert sorted(labels.label[labels.split == "test"]) == ["NA", "NA", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,label\na,b", "id and label"),
        ("id,label,split\n1,a,exam", "'exam'"),
        ("id,document,label\n1,d,a\n2,d,b", "more than one label"),
    ],
)
def test_bad_labels_are_named(tmp_path, text, message):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(coco.CocoError, match=message):
        evaluate.read_labels(tmp_path / "labels.csv")
