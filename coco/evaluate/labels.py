"""Labelled documents, as a table with a row a sentence: id, document, label, split.

The split is "train", "dev" or "test", or "parallel" for text that a space may be learnt from.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.corpus.verses import is_verse
from coco.evaluate.scoring import bundled_table, user_table
from coco.plumbing.errors import CocoError, require_at_least

SPLITS = ("train", "dev", "test", "parallel")
# Each genre's chapters are dealt out in this order: 20% train, 15% test, 5% dev, and 60% stay parallel text.
_DEAL = [SPLITS[int(digit)] for digit in "03233130332303323033"]


def _in_canon(sentence: str) -> bool:
    return is_verse(sentence) and int(sentence[:2]) <= 66


def is_bible(corpus: Corpus) -> bool:
    """Whether most sentence IDs are verses of the 66 books, as 43011035 is."""
    return sum(map(_in_canon, corpus.ids)) > len(corpus) / 2


def genre_passages(corpus: Corpus, verses: int = 5, seed: int = 0) -> pd.DataFrame:
    """Passages of about `verses` verses, labelled with their book's genre. A chapter stays in one split."""
    require_at_least(1, verses=verses)
    genres = bundled_table("genres.tsv").set_index("book").genre
    if not is_bible(corpus):
        raise CocoError("Genres need Bible verse IDs such as 43011035. Give this corpus labels of its own.")
    ids = pd.Series(sorted(filter(_in_canon, corpus.ids)))
    chapter, label = ids.str[:5], ids.str[:2].map(genres)
    rng = np.random.default_rng(seed)
    splits: dict[str, str] = {}
    for _, chapters in chapter.groupby(label):
        splits |= {name: _DEAL[n % len(_DEAL)] for n, name in enumerate(rng.permutation(chapters.unique()))}
    within = ids.groupby(chapter)
    size = within.transform("size")
    passage = within.cumcount() * np.maximum(size // verses, 1) // size
    document = ids.groupby([chapter, passage]).transform("first")
    return pd.DataFrame({"id": ids, "document": document, "label": label, "split": chapter.map(splits)})


def read_labels(path: str | Path, seed: int = 0) -> pd.DataFrame:
    """Read a table with the columns `id` (or `line`) and `label`, and optionally `document` and `split`.

    Without documents, each sentence is one. Without splits, a third of each label's documents are tested.
    """
    table = user_table(path).map(str.strip)
    table = table if "id" in table else table.rename(columns={"line": "id"})
    if not {"id", "label"} <= set(table):
        raise CocoError(f"{path} needs the columns id and label, and has: {', '.join(table)}.")
    table = table[table.id != ""]
    table = table.assign(document=table.get("document", table.id).where(lambda name: name != "", table.id))
    if "split" not in table:
        table = table[table.label != ""]
        shuffled = table.drop_duplicates("document").sample(frac=1, random_state=seed)
        tested = shuffled.document[shuffled.groupby("label").cumcount() % 3 == 1]
        table = table.assign(split=np.where(table.document.isin(tested), "test", "train"))
    table = table.assign(split=table.split.str.lower())
    if strange := sorted(set(table.split) - set(SPLITS)):
        raise CocoError(f"{path} has the split {strange[0]!r}. The splits are: {', '.join(SPLITS)}.")
    table = table[(table.label != "") | (table.split == "parallel")]
    for column in ("label", "split"):
        counts = table.groupby("document")[column].nunique()
        if (counts > 1).any():
            raise CocoError(f"In {path}, the document {counts.idxmax()!r} has more than one {column}.")
    return table[["id", "document", "label", "split"]].drop_duplicates(ignore_index=True)


def parallel_part(corpus: Corpus, labels: pd.DataFrame) -> Corpus:
    """The corpus without the sentences of any training, development or test document."""
    return corpus.drop(labels.id[labels.split != "parallel"])


def documents(
    corpus: Corpus, labels: pd.DataFrame, edition: str, split: str | Iterable[str]
) -> tuple[list[str], list[str]]:
    """The texts (a sentence a line) and labels of some splits' documents, as far as the edition has them."""
    chosen = labels[labels.split.isin([split] if isinstance(split, str) else list(split))]
    rows = np.array([corpus.rows.get(sentence, -1) for sentence in chosen.id], int)
    chosen, sentences = chosen[rows >= 0], corpus[edition].text.take(rows[rows >= 0]).to_pylist()
    found: dict[tuple[str, str], list[str]] = {}
    for document, label, sentence in zip(chosen.document, chosen.label, sentences, strict=True):
        if sentence:
            found.setdefault((document, label), []).append(sentence)
    return ["\n".join(parts) for parts in found.values()], [label for _, label in found]
