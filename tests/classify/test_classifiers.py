import json
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted_labels import TOPICS, labelled, words
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import MultiLabelBinarizer

import coco
import planted
from coco import CocoError, Corpus
from coco.classify import joint
from coco.classify.baselines import logistic, naive_bayes
from coco.classify.examples import make_examples
from coco.classify.features import _cut, count_words, gram_hashes
from coco.classify.training import _SCORING_FIFTH, _TUNING_FIFTH
from coco.methods.joint.objective import Logistic

CORPUS = planted.cipher_corpus(3)
TEXTS, LABELS = labelled("eng")
SYSTEMS = {
    "combined": {},
    "l2": {"method": "joint"},
    "selective": {"selective": True},
    "l1": {"regularizer": "l1"},
    "ns": {"regularizer": "ns", "iterations": 30, "dimensions": 10},
    "paper": {"features": "average", "solver": "adagrad", "mu": 0.01, "mu_source": 1e-3, "mu_target": 0},
    "translate": {"method": "translate"},
    "add": {},
    "bi": {},
    "consensus": {"method": "space"},
}
every_system = pytest.mark.parametrize("name", SYSTEMS)


@cache
def trained(name, several=False):
    base = coco.train(CORPUS, name) if name in ("add", "bi", "consensus") else CORPUS
    return coco.train_classifier(base, *labelled("eng", several=several), "eng", **SYSTEMS[name])


@every_system
def test_labels_carry_over_with_the_words_behind_them(name):
    model, (texts, labels) = trained(name), labelled("fra", seed=1)
    assert model.score(texts, labels, "French") > 0.9
    chances = model.predict_proba(texts, "fra")
    assert list(model.classes_) == list(TOPICS)
    assert np.allclose(chances.sum(axis=1), 1)
    assert (model.classes_[chances.argmax(axis=1)] == model.predict(texts, "fra")).all()
    leading = model.explain(texts, "fra", k=1)
    assert list(leading.text) == list(range(len(texts)))
    assert np.mean([row.word in words(row.label, "fra") for row in leading.itertuples()]) > 0.9


@every_system
def test_a_text_without_known_words_gets_no_label(name):
    model, sea = trained(name), " ".join(words("sea", "deu"))
    texts = ["zzqx", "", None, "?!", words("sea", "deu")[0] + "x", sea]
    assert list(model.predict(texts, "deu")) == [None] * 5 + ["sea"]
    assert np.isnan(model.predict_proba(texts, "deu")[:5]).all()
    assert list(model.classify(texts, "deu").note) == ["No known words"] * 5 + [""]
    assert model.explain(["zzqx", ""], "deu").empty and model.explain([""], "deu").empty
    assert len(model.predict([], "deu")) == len(model.classify([], "deu")) == 0


@pytest.mark.parametrize("name", ["combined", "l2", "translate", "add"])
def test_several_labels_with_a_tuned_threshold(name):
    model, (texts, labels) = trained(name, several=True), labelled("deu", seed=1, several=True)
    binary = MultiLabelBinarizer().fit(labels)
    f1 = f1_score(binary.transform(labels), binary.transform(model.predict(texts, "deu")), average="micro")
    assert model.score(texts, labels, "deu") == pytest.approx(f1) and f1 > 0.85
    assert model.threshold == model.trials.threshold[model.trials.chosen].item()
    assert list(model.predict(["zzqx"], "deu")) == [[]]


def test_predictions_take_the_form_of_the_labels():
    numbers = pd.Series([len(label) + (label == "sky") * 7 for label in LABELS], index=range(100, 160))
    model = coco.train_classifier(CORPUS, pd.Series(TEXTS), numbers, "eng", method="bayes")
    assert model.predict(TEXTS).dtype.kind == "i" and (model.predict(TEXTS) == numbers).all()
    texts, lists = labelled("eng", several=True)
    matrix = MultiLabelBinarizer().fit_transform(lists)
    model = coco.train_classifier(CORPUS, texts, matrix, "eng", method="bayes", threshold=0.5)
    assert model.threshold == 0.5 and f1_score(matrix, model.predict(texts), average="micro") > 0.9


@settings(deadline=None, max_examples=25)
@given(st.lists(st.sampled_from([*words("sea", "deu"), *words("sky", "deu"), "zzqx", "\n"]), max_size=12))
def test_the_words_shares_add_up_to_the_scores(tokens):
    for name in "l2", "paper", "translate":
        scorer, texts = trained(name).scorer, [" ".join([*tokens, words("farm", "deu")[0]])]
        shares = scorer.shares(texts, *count_words(texts, scorer.tokenizer("deu")), "deu")
        assert np.allclose(shares.sum(axis=0), scorer.scores(texts, "deu")[0], atol=1e-4)


def test_the_baselines_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    rows, y = rng.poisson(1, (50, 6)).astype(np.float32), np.arange(50) % 3
    truth = np.eye(3, dtype=np.float32)[y]
    for ours, theirs in (
        (logistic, LogisticRegression(alpha=0.5, tol=1e-8)),
        (naive_bayes, MultinomialNB(alpha=0.5)),
    ):
        weights, bias = ours(rows, truth, False, 0.5)
        assert np.allclose(
            softmax(rows @ weights + bias, 1), theirs.fit(rows, y).predict_proba(rows), atol=5e-3
        )
        weights, bias = ours(rows, truth, True, 0.5)
        odds = np.diff(theirs.fit(rows, y == 1).predict_log_proba(rows))[:, 0]
        assert np.allclose((rows @ weights + bias)[:, 1], odds, atol=3e-2)


def test_tuning_chooses_the_least_held_out_loss_and_leaves_given_settings_alone():
    model = coco.train_classifier(CORPUS, TEXTS, LABELS, "eng", validation=labelled("eng", 30, 2), mu=0.2)
    best = model.trials.loc[model.trials.loss.idxmin()]
    assert best.chosen and all(
        model.settings[key] == best[key] for key in ("mu_source", "mu_target", "tolerance")
    )
    assert set(model.trials.mu) == {0.2} and model.trials.mu_source.nunique() == 3
    stops = coco.train_classifier(CORPUS, TEXTS, LABELS, "eng", **SYSTEMS["paper"]).trials.iterations
    assert sorted(stops) == [40, 60, 80, 100]


def test_a_small_class_is_not_swallowed_by_a_large_one():
    texts, labels = labelled("eng", 600)
    kept = [row for row, label in enumerate(labels) if label == "farm" or row < 30]
    examples = [texts[row] for row in kept], [labels[row] for row in kept]
    model = coco.train_classifier(CORPUS, *examples, "eng", mu_source=0.1)
    assert model.trials.lift[model.trials.chosen].item() > 0
    assert model.score(*labelled("deu", seed=1), "deu") > 0.9


@pytest.mark.parametrize("method", ["joint", "bayes"])
def test_the_held_out_score_is_chance_on_random_labels_even_with_repeated_texts(method):
    small, scores = CORPUS.select(["eng", "deu"]), []
    for seed in range(8):
        texts = labelled("eng", 50, seed)[0]
        labels = np.random.default_rng(seed).permutation(np.arange(50) % 2).tolist()
        scores.append(coco.train_classifier(small, texts * 3, labels * 3, "eng", method=method).held_out)
    assert 0.35 < np.mean(scores) < 0.62
    assert trained("l2").held_out > 0.9


def test_the_texts_that_are_scored_chose_no_setting():
    examples = make_examples(TEXTS, LABELS)
    (_, tuning), (rest, scored) = (examples.hold_out(0, fifth) for fifth in (_TUNING_FIFTH, _SCORING_FIFTH))
    assert len(tuning.texts) == len(scored.texts) == 12
    assert set(scored.texts).isdisjoint(tuning.texts + rest.texts)


def test_the_default_is_the_mean_of_the_joint_model_and_the_one_on_a_consensus_space():
    texts = labelled("deu", seed=1)[0]
    parts = [trained(name) for name in ("combined", "selective", "consensus")]
    both, first, second = (model.decision_function(texts, "deu") for model in parts)
    gap = both / parts[0].sharpness - (first + second) / 2
    assert parts[0].settings["method"] == "combined" and np.allclose(gap, gap[0], atol=1e-3)


def test_a_feature_is_telling_only_if_the_labels_use_it_at_different_rates():
    # In every text, in the small class alone, and in none.
    documents, truth = np.ones((40, 3), np.float32) * [1, 0, 0], np.eye(2)[[0] * 36 + [1] * 4]
    documents[36:, 1] = 1
    everywhere, marker, unseen = joint._telling(Logistic(csr_array(documents), truth, np.eye(2)))
    assert everywhere == pytest.approx(unseen) and marker > 10 * everywhere


def test_labels_that_look_alike_are_one():
    labels = [
        ["caf\u00e9", "cafe\u0301"][row % 2] if label == "sea" else label for row, label in enumerate(LABELS)
    ]
    assert len(coco.train_classifier(CORPUS, TEXTS, labels, method="bayes").classes_) == 3


@given(st.lists(st.text("abé水는<", min_size=1, max_size=7), min_size=1, max_size=5, unique=True))
def test_grams_are_those_that_the_first_format_saved_as_text(vocabulary):
    def grams(word):
        size, marked = 4 if word < "\u3040" else 3, f"<{word}>"
        return [marked[start : start + size] for start in range(max(1, len(marked) - size + 1))]

    counts, hashes = _cut(pa.array(vocabulary), "grams")
    saved = list(dict.fromkeys(gram for word in vocabulary for gram in grams(word)))
    assert gram_hashes(saved, np.array([len(gram) for gram in saved]), ("", ""))[1] == hashes
    assert counts.toarray().tolist() == [[grams(word).count(gram) for gram in saved] for word in vocabulary]


def test_two_labelled_texts_are_enough():
    texts = [" ".join(words(topic, "eng")) for topic in ("sea", "sky")]
    model = coco.train_classifier(CORPUS, texts, ["sea", "sky"], "eng")
    assert model.held_out is None
    assert list(model.predict([words("sky", "deu")[0], words("sea", "deu")[0]], "deu")) == ["sky", "sea"]


def test_a_seed_repeats_on_any_number_of_threads_and_in_groups(monkeypatch):
    monkeypatch.setattr(joint, "_GROUP", 1)
    runs = []
    for threads in "1", "3":
        monkeypatch.setenv("COCO_THREADS", threads)
        model = coco.train_classifier(CORPUS, TEXTS, LABELS, "eng", regularizer="ns", iterations=10)
        runs.append(model.predict_proba(labelled("fra")[0], "fra"))
    assert (runs[0] == runs[1]).all() and model.score(*labelled("fra"), "fra") > 0.9


def test_untranslated_copies_and_unshared_sentences_teach_nothing():
    texts = planted.cipher_texts(3)
    texts["deu"][:200] = texts["eng"][:200]
    texts["fra"][:500], texts["eng"][500:] = [""] * 500, [""] * 100
    model = coco.train_classifier(Corpus.from_texts(texts), TEXTS, LABELS, "eng")
    assert list(model.predict(TEXTS[:2], "deu")) == [None, None]
    assert model.editions == ["eng", "deu"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": ["sea"] * 60}, "only one class, 'sea'"),
        ({"labels": None}, "labels are missing"),
        ({"labels": [*LABELS[:58], float("nan"), " "]}, "missing for 2 of the texts, first for text 59"),
        ({"labels": LABELS[1:]}, "60 texts but 59 labels"),
        ({"labels": [1, *LABELS[1:]]}, "mix strings and numbers"),
        ({"texts": [], "labels": []}, "no labelled texts"),
        ({"texts": labelled("deu")[0]}, "look like deu, not eng"),
        ({"texts": ["zzqx"] * 60}, "No known words"),
        ({"source": "xyz"}, "The editions are: eng, deu, fra"),
        ({"targets": ["eng"]}, "No other edition"),
        ({"validation": (["a"], ["moon"])}, "validation label 'moon'"),
        ({"regularizer": "l3"}, "one of l2, l1, ns"),
        ({"regularizer": "l1", "solver": "cg"}, "solver for l1 is adagrad"),
        ({"regularizer": "l1", "selective": True}, "selective needs the l2"),
        ({"mu": 0}, "mu must be at least"),
        ({"dimensions": 10**10}, "GB of memory"),
        ({"threshold": 0.2}, "several labels"),
        ({"method": "space"}, "needs a trained space"),
        ({"epochs": 3}, "no setting 'epochs'"),
    ],
)
def test_bad_input_gets_a_clear_error(change, message):
    with pytest.raises(CocoError, match=message):
        coco.train_classifier(CORPUS, **{"texts": TEXTS, "labels": LABELS, "source": "eng"} | change)


def test_an_unknown_edition_gets_the_list():
    with pytest.raises(CocoError, match="The editions are: eng, deu, fra"):
        trained("l2").predict(TEXTS, "kor")


@pytest.mark.parametrize(
    ("name", "several"), [("combined", False), ("l2", True), ("translate", False), ("consensus", False)]
)
def test_saving_and_loading_changes_nothing(tmp_path, name, several):
    model, texts = trained(name, several), [*labelled("deu")[0], "zzqx"]
    model.save(tmp_path / "model")
    first = coco.load_classifier(tmp_path / "model")
    first.save(tmp_path / "model")
    loaded = coco.load_classifier(tmp_path / "model")
    assert list(first.predict(texts, "deu")) == list(model.predict(texts, "deu"))
    listed = json.loads((tmp_path / "model" / "coco-classifier.json").read_text())["files"]
    assert {path.name for path in (tmp_path / "model").glob("[!.]*")} == {*listed, "coco-classifier.json"}
    pd.testing.assert_frame_equal(loaded.classify(texts, "deu"), model.classify(texts, "deu"))
    assert (loaded.settings, loaded.held_out) == (model.settings, model.held_out)
    assert {path.suffix for path in tmp_path.rglob("[!.]*.*")} <= {".json", ".parquet", ".npy"}


def test_other_folders_are_left_alone_and_damage_is_named(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(CocoError, match="already holds something else"):
        trained("l2").save(tmp_path)
    with pytest.raises(CocoError, match="not a saved classifier"):
        coco.load_classifier(tmp_path)
    trained("l2").save(tmp_path / "model")
    for path in (tmp_path / "model").glob("[!.]*"):
        whole = path.read_bytes()
        wrong = json.dumps(json.loads(whole) | {"classes": ["a"]}).encode() if path.suffix == ".json" else b""
        for content in whole[: len(whole) // 2], wrong:
            path.write_bytes(content)
            with pytest.raises(CocoError, match="damaged"):
                coco.load_classifier(tmp_path / "model")
        path.write_bytes(whole)
