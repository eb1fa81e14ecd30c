import numpy as np
import pandas as pd
import pytest
from planted_labels import labelled
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import coco
import planted
from coco.cli import main


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embed") / "space"
    coco.train(planted.cipher_corpus(2)).save(folder)
    return folder


def test_a_pipeline_fitted_on_one_language_reads_another(folder):
    space, (german, answers) = coco.load(folder), labelled("deu", seed=1)
    pipeline = make_pipeline(coco.Embedder(space), LogisticRegression(alpha=0.1)).fit(*labelled("eng"))
    assert pipeline.score(german, answers) > 0.9
    assert np.allclose(pipeline[0].transform(german), space.embed(german, "deu"))
    assert pipeline[0].set_output(transform="pandas").transform(german).columns[0] == "coco0"


def test_a_loaded_space_goes_to_other_processes(folder):
    pipeline = make_pipeline(coco.Embedder(coco.load(folder), "eng"), LogisticRegression(alpha=0.1))
    assert cross_val_score(pipeline, *labelled("eng"), cv=2, n_jobs=2, error_score="raise").min() > 0.9


def test_the_classifier_is_cloned_and_searched(folder):
    estimator = coco.TextClassifier(coco.load(folder))
    assert is_classifier(estimator) and clone(estimator).corpus is estimator.corpus
    with pytest.raises(NotFittedError):
        estimator.predict(["a"])
    search = GridSearchCV(estimator, {"method": ["joint", "space"]}, cv=2, error_score="raise")
    texts, labels = labelled("eng", 61)
    best = search.fit(pd.Series(texts), np.array(labels)).best_estimator_
    assert best.score(*labelled("deu", seed=1)) > 0.9
    assert list(best.predict(["zzqx"])) == ["farm"] and not hasattr(clone(best), "model_")


def test_the_command_writes_a_row_for_each_line(folder, tmp_path, capsys):
    texts = [*labelled("deu", 3)[0], "", "zzqx"]
    (tmp_path / "de.txt").write_text("\n".join(texts))
    command, expected = (
        ["embed", str(folder), str(tmp_path / "de.txt")],
        coco.load(folder).embed(texts, "deu"),
    )
    assert main([*command, "-o", str(tmp_path / "de.npy")]) == 0
    assert np.allclose(np.load(tmp_path / "de.npy"), expected) and "2 of 5" in capsys.readouterr().err
    assert main([*command, "--from", "deu", "-o", str(tmp_path / "de.csv")]) == 0
    assert np.allclose(pd.read_csv(tmp_path / "de.csv").drop(columns="text"), expected, atol=1e-5)
    assert main([*command, "--from", "eng", "-o", str(tmp_path / "en.npy")]) == 1
    assert main([*command, "-o", str(tmp_path / "de.pdf")]) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["de.csv", "de.npy", "de.txt"]
