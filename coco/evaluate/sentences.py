"""Held-out sentences, and whether they find their twins across languages."""

from functools import partial

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.errors import CocoError, require_at_least
from coco.evaluate.scoring import percent, shared_space, source_edition, target_editions
from coco.parallel import thread_map
from coco.space.interface import Translator
from coco.space.space import Editions

HELD_OUT = 1500  # the paper's number of test verses


def split(corpus: Corpus, held_out: int | None = None, seed: int = 0) -> tuple[Corpus, Corpus]:
    """A training and a test corpus with no sentence in common. A fifth is held out, and 1,500 at most."""
    require_at_least(1, held_out=held_out)
    size = min(len(corpus) // 5, HELD_OUT) if held_out is None else held_out
    if not 0 < size < len(corpus):
        raise CocoError(f"A corpus of {len(corpus):,} sentences is too small to hold out {max(size, 1):,}.")
    ids = [corpus.ids[row] for row in np.random.default_rng(seed).permutation(len(corpus))[:size]]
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
    if len(ids) > limit:
        ids = [ids[row] for row in np.linspace(0, len(ids) - 1, limit).astype(int)]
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
    shared = model.between(source, targets[0])
    twins = shared.embed(texts, source) if shared is model else None  # else each edition has its own space
    rows = thread_map(partial(_retrieve, model, test, source, texts, twins), targets, "Retrieval")
    return pd.DataFrame(rows, columns=["edition", "score", "coverage", "items"])


def _retrieve(
    model: Translator, test: Corpus, source: str, texts: np.ndarray, twins: np.ndarray | None, edition: str
) -> tuple[str, float, float, int]:
    space = shared_space(model, source, edition)
    twins = space.embed(texts, source) if twins is None else twins
    foreign = np.array(test[edition].text.to_pylist(), object)
    rows = np.flatnonzero((foreign != "") & (foreign != texts))
    vectors = space.embed(foreign[rows], edition)
    known = vectors.any(axis=1)
    right = known & (texts[(vectors @ twins.T).argmax(axis=1)] == texts[rows])
    return edition, percent(right), percent(known), len(rows)
