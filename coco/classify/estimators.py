"""Coco in scikit-learn's pipelines, searches and cross-validation."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from coco.classify.embedding import embed_texts
from coco.classify.examples import as_texts, make_examples
from coco.classify.training import train_classifier
from coco.corpus.corpus import Corpus
from coco.space.space import Space


class _OnTexts(BaseEstimator):
    def __sklearn_clone__(self) -> Self:
        """Nothing changes a parameter, so clones share them rather than copy a corpus or a space."""
        return type(self)(**self.get_params(deep=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class Embedder(TransformerMixin, _OnTexts):
    """A transformer from texts to the vectors of `space.embed`.

    Without an `edition`, each text's is recognised, so a pipeline fitted on one language reads them all.

    >>> coco.Embedder(space).fit_transform(["bread and water", "Brot und Wasser"]).shape[0]
    2
    """

    def __init__(self, space: Space, edition: str | None = None) -> None:
        self.space, self.edition = space, edition

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """There is nothing to learn."""
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """One unit row a text; zeros for a text with no known words."""
        return embed_texts(self.space, X, self.edition)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"coco{number}" for number in range(embed_texts(self.space, []).shape[1])], object)


class TextClassifier(ClassifierMixin, _OnTexts):
    """`train_classifier` as an estimator. After `fit`, `model_` is the `Classifier`.

    `edition` is that of the texts to predict, and is recognised by default. A text with no known words
    gets the labels' shares in training as its probabilities, since scikit-learn has no missing prediction.
    """

    def __init__(
        self,
        corpus: Corpus | Space,
        source: str | None = None,
        edition: str | None = None,
        *,
        method: str | None = None,
        targets: str | Iterable[str] | None = None,
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> None:
        self.corpus, self.source, self.edition = corpus, source, edition
        self.method, self.targets, self.settings, self.seed = method, targets, settings, seed

    def fit(self, X: Iterable[str], y: Any) -> Self:
        texts = as_texts(X)
        options: dict[str, Any] = {"method": self.method, "targets": self.targets, "seed": self.seed}
        self.model_ = train_classifier(self.corpus, texts, y, self.source, **options, **self.settings or {})
        self.classes_, self.class_prior_ = self.model_.classes_, make_examples(texts, y).truth.mean(axis=0)
        return self

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """Texts × `classes_` probabilities."""
        check_is_fitted(self)
        chances = self.model_.predict_proba(X, self.edition)
        return np.where(np.isnan(chances), self.class_prior_, chances)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """A label for each text or, with several labels a text, a 0/1 matrix."""
        chances = self.predict_proba(X)
        if self.model_.threshold is None:
            return self.classes_[chances.argmax(axis=1)]
        return (chances >= self.model_.threshold).astype(int)
