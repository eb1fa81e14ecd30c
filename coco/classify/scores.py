"""How well predicted labels match the true ones. Both are texts × labels, true or false."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def indicator(lists: Sequence[Sequence[Any]], classes: Sequence[Any]) -> np.ndarray:
    """Texts × `classes`, from a list of labels a text. Other labels are passed over."""
    columns = {label: column for column, label in enumerate(classes)}
    matrix = np.zeros((len(lists), len(columns)), bool)
    for row, labels in enumerate(lists):
        matrix[row, [columns[label] for label in labels if label in columns]] = True
    return matrix


def indicators(
    truth: Sequence[Sequence[Any]], given: Sequence[Sequence[Any]]
) -> tuple[np.ndarray, np.ndarray]:
    """True and predicted lists of labels as two matrices, with a column for each label in either."""
    classes = list(dict.fromkeys(label for labels in [*truth, *given] for label in labels))
    return indicator(truth, classes), indicator(given, classes)


def tally(truth: np.ndarray, given: np.ndarray, several: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the points earned and the points possible.

    Their `ratio` is accuracy or, where a text may have `several` labels, micro-averaged F1.
    """
    possible = (truth.sum(axis=1) + given.sum(axis=1)) / 2 if several else np.ones(len(truth))
    return (truth * given).sum(axis=1), possible


def ratio(earned: np.ndarray, possible: np.ndarray, axis: int = -1) -> Any:
    """The score from 0 to 1; 0 if no point was possible."""
    return earned.sum(axis) / np.maximum(possible.sum(axis), 0.5)


def macro_f1(truth: np.ndarray, given: np.ndarray) -> float:
    """The mean of each label's F1."""
    return float(np.mean(np.divide(*tally(truth.T, given.T, several=True))))
