"""Word links as users get them: a row a link."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.alignment.pivots import link_pivots
from coco.corpus.corpus import Corpus
from coco.corpus.verses import reference
from coco.plumbing.errors import CocoError


def align(corpus: Corpus, source: str, target: str) -> pd.DataFrame:
    """Link the words of two editions. The corpus's other editions help, and nothing is left to chance.

    A row is a link: `id` names the sentence, `source` and `target` are positions in `corpus.tokens`, from 0,
    and `probability` says how sure the link is. A token may have several links, or none.

    >>> links = coco.align(corpus, "eng", "deu")
    >>> links[links["id"] == "43011035"][["source", "target"]].values.tolist()
    [[0, 0], [1, 1], [1, 2]]
    """
    if not isinstance(corpus, Corpus):
        raise CocoError("align takes a corpus. Read one first, with coco.read_corpus.")
    pair = _two(corpus, source, target)
    pivots = list(dict.fromkeys([*link_pivots(corpus), *pair]))
    return link_table(Links.through(corpus, pivots), *pair)


def link_table(links: Links, source: str, target: str, ids: Iterable[str] | None = None) -> pd.DataFrame:
    """The links of `align`, in the sentences `ids` or in all."""
    corpus = links.corpus
    source, target = _two(corpus, source, target)
    chosen = [ids] if isinstance(ids, str) else ids
    rows = None if chosen is None else np.array(list(dict.fromkeys(map(corpus.row, chosen))), np.int64)
    found = links.between(source, target, rows)
    return pd.DataFrame(
        {
            "id": pd.array(corpus.ids, dtype=str).take(found.row),
            "source": (found.source - corpus[source].offsets[found.row]).astype(np.int32),
            "target": (found.target - corpus[target].offsets[found.row]).astype(np.int32),
            "probability": found.probability,
        }
    )


def _two(corpus: Corpus, source: str, target: str) -> tuple[str, str]:
    source, target = corpus.edition(source), corpus.edition(target)
    if source == target:
        raise CocoError(f"Choose two editions to align, not {source} twice.")
    if not np.any(corpus[source].lengths * corpus[target].lengths):
        raise CocoError(f"{source} and {target} have no sentence in common.")
    return source, target


def readable_links(corpus: Corpus, links: pd.DataFrame, source: str, target: str) -> pd.DataFrame:
    """`links` for people to read: with references for IDs, and the two tokens beside their positions."""
    rows, words = links["id"].map(corpus.rows).to_numpy(int), {}
    for side, part in (("source", corpus[source]), ("target", corpus[target])):
        tokens = part.tokens[part.offsets[rows] + links[side].to_numpy()]
        words[f"{side}_word"] = part.vocabulary.take(tokens).to_pylist()
    names = np.array([reference(sentence) for sentence in corpus.ids], object)
    return links.assign(id=names[rows], probability=links["probability"].astype(float).round(3), **words)
