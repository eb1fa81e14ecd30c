"""Held-out sentences, and whether they find their twins across languages."""

from functools import partial

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.evaluate.scoring import across, half, percent, source_edition, target_editions
from coco.evaluate.splitting import HELD_OUT, sentence_hashes, unseen
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.translator import Translator


def tested_editions(model: Translator, test: Corpus, source: str, editions: Editions) -> list[str]:
    """The target editions that have some text in `test`."""
    targets = target_editions(model.corpus, source, editions)
    targets = [name for name in targets if name in test.parts and len(test[name].tokens)]
    if not targets:
        raise CocoError(f"The test sentences are in none of the model's editions besides {source}.")
    return targets


def retrieval(
    model: Translator,
    test: Corpus,
    source: str | None = None,
    editions: Editions = None,
    limit: int = HELD_OUT,
    part: str = "all",
) -> pd.DataFrame:
    """How often a held-out sentence finds its twin in `source` first, among up to `limit` sentences.

    Sentences that the model was trained on are left out, and so are those that an edition left untranslated.
    With `part` "dev" or "test" only that half of the sentences is asked, though all remain candidates.
    Columns: edition, score, coverage (sentences with a vector; the others fail), items.
    """
    require_at_least(2, limit=limit)
    source = source_edition(model.corpus, source)
    test = unseen(model.corpus, test, source, limit)
    targets = tested_editions(model, test, source, editions)
    texts = np.array(test[source].text.to_pylist(), object)
    twins = partial(Space.embed, texts=texts, edition=source)
    score = partial(_retrieve, test, texts, in_part(test, source, part))
    rows = across(model, source, targets, twins, score, "Retrieval")
    return pd.DataFrame(rows, columns=["edition", "score", "coverage", "items"])


def in_part(test: Corpus, source: str, part: str) -> np.ndarray:
    """Whether each sentence is in `part`. Its words decide, so it is in the same half on every run."""
    return np.isin(sentence_hashes(test[source]) % 2, half(part))


def translated(
    test: Corpus, originals: np.ndarray, asked: np.ndarray, edition: str
) -> tuple[np.ndarray, np.ndarray]:
    """The rows and texts of the `asked` sentences that an edition has, and did not copy from `originals`."""
    texts = np.array(test[edition].text.to_pylist(), object)
    rows = np.flatnonzero(asked & (texts != "") & (texts != originals))
    return rows, texts[rows]


def _retrieve(
    test: Corpus, texts: np.ndarray, asked: np.ndarray, space: Space, twins: np.ndarray, edition: str
) -> tuple[str, float, float, int]:
    rows, foreign = translated(test, texts, asked, edition)
    vectors = space.embed(foreign, edition)
    known = vectors.any(axis=1)
    right = known & (texts[(vectors @ twins.T).argmax(axis=1)] == texts[rows])
    return edition, percent(right), percent(known), len(rows)
