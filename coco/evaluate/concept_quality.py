"""How large concepts are, and how much of a vocabulary they reach: Table 6 of the Co+Co paper."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from coco.concepts.concepts import Concepts
from coco.corpus.corpus import Corpus
from coco.corpus.languages import KING_JAMES
from coco.evaluate.scoring import percent, source_edition
from coco.methods.coco.method import concept_lines


def concept_sizes(concepts: Concepts) -> pd.DataFrame:
    """A row a concept: how many editions and how many tokens it has."""
    texts = concepts.table["texts"].combine_chunks()
    members = texts.flatten()
    tokens = 1 + pc.count_substring(members.dictionary, " ").to_numpy()[members.indices.to_numpy()]
    totals = np.bincount(pc.list_parent_indices(texts).to_numpy(), tokens, len(concepts))
    return pd.DataFrame({"editions": concepts.sizes, "tokens": totals.astype(int)})


def concept_coverage(
    concepts: Concepts, corpus: Corpus, edition: str | None = None, min_count: int = 2
) -> pd.Series:
    """The share of an edition's words that are in a concept.

    Entries: all, relevant (seen `min_count` times), and rare and frequent (the bottom and top tenth).
    """
    edition = source_edition(corpus, edition, KING_JAMES)
    counts, covered = corpus[edition].counts, concept_lines(corpus, edition, concepts).sum(axis=1) > 0
    low, high = np.percentile(counts, [10, 90], method="nearest")
    groups = {
        "all": counts > 0,
        "relevant": counts >= min_count,
        "rare": counts <= low,
        "frequent": counts >= high,
    }
    return pd.Series({name: percent(covered[chosen]) for name, chosen in groups.items()})
