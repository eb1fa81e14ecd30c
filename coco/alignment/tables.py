"""Links as users get them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from coco.alignment.links import Links


def link_table(links: Links, source: str, target: str, ids: Iterable[str] | None = None) -> pd.DataFrame:
    """A row a link: id, source, target (positions in `corpus.tokens`, from 0) and probability."""
    corpus = links.corpus
    found = links.between(source, target, None if ids is None else np.array([corpus.row(i) for i in ids]))
    return pd.DataFrame(
        {
            "id": np.array(corpus.ids, object)[found.row],
            "source": found.source - corpus[source].offsets[found.row],
            "target": found.target - corpus[target].offsets[found.row],
            "probability": found.probability,
        }
    )
