"""Labelled documents, as a table with a row a sentence: id, document, label, split.

The split is "train", "dev" or "test", or "parallel" for text that a space may be learnt from.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.errors import CocoError, require_at_least
from coco.evaluate.scoring import bundled_table

SPLITS = ("train", "dev", "test", "parallel")
# Each genre's chapters are dealt out in this order: 20% train, 15% test, 5% dev, and 60% stay parallel text.
_DEAL = [SPLITS[int(digit)] for digit in "03233130332303323033"]


def genre_passages(corpus: Corpus, verses: int = 5, seed: int = 0) -> pd.DataFrame:
    """Passages of about `verses` verses, labelled with their book's genre. A chapter stays in one split."""
    require_at_least(1, verses=verses)
    genres = bundled_table("genres.tsv").set_index("book").genre
    ids = pd.Series(sorted(corpus.ids), dtype=str)
    ids = ids[ids.str.fullmatch(r"\d{8}") & ids.str[:2].isin(genres.index)].reset_index(drop=True)
    if ids.empty:
        raise CocoError("Genres need Bible verse IDs such as 43011035. Give this corpus labels of its own.")
    chapter, label = ids.str[:5], ids.str[:2].map(genres)
    rng, splits = np.random.default_rng(seed), {}
    for _, chapters in chapter.groupby(label):
        splits |= {name: _DEAL[n % len(_DEAL)] for n, name in enumerate(rng.permutation(chapters.unique()))}
    within = ids.groupby(chapter)
    size = within.transform("size")
    passage = within.cumcount() * np.maximum(size // verses, 1) // size
    document = ids.groupby([chapter, passage]).transform("first")
    return pd.DataFrame({"id": ids, "document": document, "label": label, "split": chapter.map(splits)})


def parallel_part(corpus: Corpus, labels: pd.DataFrame) -> Corpus:
    """The corpus without the sentences of any training, development or test document."""
    return corpus.drop(labels.id[labels.split != "parallel"])


def documents(
    corpus: Corpus, labels: pd.DataFrame, edition: str, split: str | Iterable[str]
) -> tuple[list[str], list[str]]:
    """The texts and labels of one or more splits' documents, as far as the edition has them."""
    chosen = labels[labels.split.isin([split] if isinstance(split, str) else list(split))]
    rows = np.array([corpus.rows.get(sentence, -1) for sentence in chosen.id], int)
    chosen, sentences = chosen[rows >= 0], corpus[edition].text.take(rows[rows >= 0]).to_pylist()
    found: dict[tuple[str, str], list[str]] = {}
    for document, label, sentence in zip(chosen.document, chosen.label, sentences, strict=True):
        if sentence:
            found.setdefault((document, label), []).append(sentence)
    return [" ".join(parts) for parts in found.values()], [label for _, label in found]
