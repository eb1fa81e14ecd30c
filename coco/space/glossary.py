"""A bilingual glossary: every word of one edition with its translations in another."""

import numpy as np
import pandas as pd

from coco.corpus.edition import Edition
from coco.plumbing.parallel import thread_map
from coco.space.confidence import WEAK, confidence, rivals
from coco.space.vectors import WordVectors, positions

_CHUNK = 512


def candidates(
    source: WordVectors,
    target: WordVectors,
    source_text: Edition,
    target_text: Edition,
    rows: np.ndarray,
    k: int,
) -> pd.DataFrame:
    """The `k` nearest target words to the source words at `rows`, with their evidence."""
    chunks = np.split(rows, range(_CHUNK, len(rows), _CHUNK))
    nearest = thread_map(lambda chunk: target.nearest(source.vectors(chunk), k + 1), chunks, "Translating")
    found, scores = map(np.concatenate, zip(*nearest, strict=True))
    left, right = np.repeat(rows, found[:, :k].shape[1]), found[:, :k].ravel()
    frame = pd.DataFrame(
        {
            "source": source.vocabulary.take(left).to_pylist(),
            "target": target.vocabulary.take(right).to_pylist(),
            "score": scores[:, :k].ravel(),
            "rival": rivals(scores)[:, :k].ravel(),
            "source_count": source.counts[left],
            "target_count": target.counts[right],
        }
    )
    sides = []
    for table, text, picked in ((source, source_text, left), (target, target_text, right)):
        tokens = positions(table.vocabulary, text.vocabulary)[picked]
        sides.append(text.matrix().T.tocsr().sign()[tokens].multiply((tokens >= 0)[:, None]).tocsr())
    here, there = sides
    return frame.assign(
        here=here.sum(axis=1), there=there.sum(axis=1), shared=here.multiply(there).sum(axis=1)
    )


def glossary(candidates: pd.DataFrame) -> pd.DataFrame:
    sure = confidence(candidates)
    frame = candidates.assign(confidence=sure, weak=sure < WEAK, shared=candidates["shared"].astype(int))
    return frame[
        ["source", "target", "confidence", "weak", "score", "source_count", "target_count", "shared"]
    ]
