"""Held-out sentences, and whether they find their twins across languages."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.evaluate.scoring import across, percent, source_edition, spaced, target_editions
from coco.plumbing.errors import CocoError, require_at_least
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.translator import Translator

HELD_OUT = 1500  # the paper's number of test verses


def split(
    corpus: Corpus, held_out: int | None = None, seed: int = 0, including: Iterable[str] = ()
) -> tuple[Corpus, Corpus]:
    """A training and a test corpus with no sentence in common. By default a fifth is held out, up to 1,500.

    The IDs in `including` are held out however many they are, and random sentences make up the number.
    """
    require_at_least(1, held_out=held_out)
    require_at_least(0, seed=seed)
    ids = set(including) & corpus.rows.keys()
    size = max(min(len(corpus) // 5, HELD_OUT) if held_out is None else held_out, len(ids))
    if not 0 < size < len(corpus):
        raise CocoError(f"A corpus of {len(corpus):,} sentences is too small to hold out {max(size, 1):,}.")
    shuffled = (corpus.ids[row] for row in np.random.default_rng(seed).permutation(len(corpus))[:size])
    ids.update([sentence for sentence in shuffled if sentence not in ids][: size - len(ids)])
    return corpus.drop(ids), corpus.keep(ids)


def trained_on(model: Translator, corpus: Corpus, source: str) -> set[str]:
    """The IDs of `corpus` that the model has seen. Texts count too, as any two files have a line 1."""
    rows, seen = model.corpus.rows, model.corpus[source].text
    shared = [sentence for sentence in corpus.ids if sentence in rows]
    theirs = seen.take(np.array([rows[sentence] for sentence in shared], int)).to_pylist()
    ours = corpus[source].text.take(np.array([corpus.rows[sentence] for sentence in shared], int)).to_pylist()
    return {sentence for sentence, one, other in zip(shared, theirs, ours, strict=True) if one == other}


def unseen(model: Translator, corpus: Corpus, source: str, limit: int = HELD_OUT) -> Corpus:
    """Up to `limit` sentences of `corpus`, evenly spaced, that `source` has and the model has not seen."""
    seen = trained_on(model, corpus, source)
    ids = [corpus.ids[row] for row in np.flatnonzero(corpus[source].lengths) if corpus.ids[row] not in seen]
    if len(ids) < 2:
        raise CocoError("Fewer than two of these sentences were held out of training, so none can test it.")
    ids = [ids[row] for row in spaced(len(ids), limit)]
    return corpus if len(ids) == len(corpus) else corpus.keep(ids)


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
) -> pd.DataFrame:
    """How often a held-out sentence finds its twin in `source` first, among up to `limit` sentences.

    Sentences that the model was trained on are left out, and so are those that an edition left untranslated.
    Columns: edition, score, coverage (sentences with a vector; the others fail), items.
    """
    require_at_least(2, limit=limit)
    source = source_edition(model.corpus, source)
    test = unseen(model, test, source, limit)
    targets = tested_editions(model, test, source, editions)
    texts = np.array(test[source].text.to_pylist(), object)
    twins = partial(Space.embed, texts=texts, edition=source)
    rows = across(model, source, targets, twins, partial(_retrieve, test, texts), "Retrieval")
    return pd.DataFrame(rows, columns=["edition", "score", "coverage", "items"])


def translated(test: Corpus, originals: np.ndarray, edition: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows and texts of the sentences that an edition has, and has not just copied from `originals`."""
    texts = np.array(test[edition].text.to_pylist(), object)
    rows = np.flatnonzero((texts != "") & (texts != originals))
    return rows, texts[rows]


def _retrieve(
    test: Corpus, texts: np.ndarray, space: Space, twins: np.ndarray, edition: str
) -> tuple[str, float, float, int]:
    rows, foreign = translated(test, texts, edition)
    vectors = space.embed(foreign, edition)
    known = vectors.any(axis=1)
    right = known & (texts[(vectors @ twins.T).argmax(axis=1)] == texts[rows])
    return edition, percent(right), percent(known), len(rows)
