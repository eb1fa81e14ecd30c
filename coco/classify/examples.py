"""Labelled texts, checked and turned into a matrix."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from coco.classify.scores import indicator
from coco.plumbing.errors import CocoError

MAX_LABELS = 500
_MOST_HELD = 2000  # texts; more would slow tuning without changing its choice


@dataclass(frozen=True, eq=False)
class Examples:
    texts: list[str]
    truth: np.ndarray  # texts × classes, 0 or 1
    classes: np.ndarray
    form: str  # how labels came, and so how predictions go: "one" a text, "lists", or a 0/1 "matrix"

    def take(self, rows: np.ndarray) -> Examples:
        return replace(self, texts=[self.texts[row] for row in rows], truth=self.truth[rows])

    def hold_out(self, seed: int, fifth: int) -> tuple[Examples, Examples]:
        """The other texts, and one `fifth` (0 to 4) of each class that has five. Repeats stay together."""
        distinct = pd.factorize(np.array(self.texts, object))[0]
        firsts = np.unique(distinct, return_index=True)[1]
        order = np.random.default_rng(seed).permutation(len(firsts))
        rarest = (self.truth / np.maximum(self.truth.sum(axis=0), 1)).argmax(axis=1)[firsts[order]]
        places = pd.Series(rarest).groupby(rarest).cumcount().to_numpy()
        chosen = order[(places % 5 == fifth) & (np.bincount(rarest)[rarest] >= 5)][:_MOST_HELD]
        held = np.isin(distinct, chosen)
        return self.take(np.flatnonzero(~held)), self.take(np.flatnonzero(held))


def as_texts(texts: str | Iterable[str]) -> list[str]:
    """A list of strings. A missing value, as pandas reads an empty cell, is an empty text."""
    if isinstance(texts, pd.DataFrame | Mapping) or not isinstance(texts, Iterable):
        raise CocoError(f"The texts must be a list or one column of strings, not a {type(texts).__name__}.")
    listed = ["" if _missing(text) else text for text in ([texts] if isinstance(texts, str) else texts)]
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise CocoError(f"Text {number} is a {type(text).__name__}, not a string.")
    return listed


def make_examples(texts: Iterable[str], labels: Any, like: Examples | None = None) -> Examples:
    """Check `labels`: one a text, a list a text, or a 0/1 matrix. Validation texts are `like` the rest."""
    listed, (lists, form, named) = as_texts(texts), label_lists(labels)
    if len(lists) != len(listed):
        raise CocoError(f"There are {len(listed):,} texts but {len(lists):,} labels.")
    found = {label for given in lists for label in given}
    if like is None:
        _check_classes(found)
    classes, form = (like.classes, like.form) if like else (np.array(named or sorted(found)), form)
    if found and found.isdisjoint(classes.tolist()):  # one rare label may well be missing from training
        raise CocoError(f"No training text has the validation label {min(found, key=str)!r}, or any other.")
    return Examples(listed, indicator(lists, classes.tolist()).astype(np.float32), classes, form)


def label_lists(labels: Any) -> tuple[list[list[Any]], str, list[Any]]:
    """Each text's labels, the form that they came in, and a matrix's column names."""
    if isinstance(labels, str | Mapping) or not isinstance(labels, Iterable):
        raise CocoError("The labels are missing: give a list with an entry for each text.")
    if isinstance(labels, np.ndarray | pd.DataFrame) and labels.ndim == 2:
        frame = pd.DataFrame(labels)
        if frame.shape[1] > 1 and frame.isin([0, 1]).all(axis=None):
            return [frame.columns[row].tolist() for row in frame.to_numpy(bool)], "matrix", list(frame)
        labels = frame.iloc[:, 0] if frame.shape[1] == 1 else frame.to_numpy().tolist()
    entries = list(labels)
    several = [isinstance(entry, Iterable) and not isinstance(entry, str) for entry in entries]
    lists = [list(entry) if many else [entry] for entry, many in zip(entries, several, strict=True)]
    if gaps := [number for number, given in enumerate(lists, 1) if any(map(_missing, given))]:
        raise CocoError(f"Labels are missing for {len(gaps):,} of the texts, first for text {gaps[0]}.")
    lists = [[_plain(label) for label in given] for given in lists]
    if not all(isinstance(label, str | int | float) for given in lists for label in given):
        raise CocoError("A label must be a string or a number.")
    return lists, "lists" if any(several) else "one", []


def _plain(label: Any) -> Any:
    """A Python value, with accents composed so that labels which look the same are the same."""
    label = label.item() if isinstance(label, np.generic) else label
    return unicodedata.normalize("NFC", label) if isinstance(label, str) else label


def _missing(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def _check_classes(found: set[Any]) -> None:
    if len(found) < 2:
        there = f"only one class, {found.pop()!r}" if found else "no labelled texts"
        raise CocoError(f"A classifier needs at least two classes, and it was given {there}.")
    if len(found) > MAX_LABELS:
        raise CocoError(f"There are {len(found):,} different labels, and the limit is {MAX_LABELS}.")
    if len({isinstance(label, str) for label in found}) > 1:
        raise CocoError("The labels mix strings and numbers. Use one or the other.")
