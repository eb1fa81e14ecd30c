"""Bible chapters with several topics each, from Nave's Topical Bible."""

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.evaluate.labels import is_bible
from coco.evaluate.scoring import bundled_table
from coco.plumbing.errors import CocoError

_DEAL = np.array(["train"] * 5 + ["dev"] + ["test"] * 2)


def topic_chapters(corpus: Corpus, seed: int = 0) -> pd.DataFrame:
    """A row a verse: id, document (its chapter), label (a tuple of topics) and split.

    Of the chapters with a topic, five in eight are for training, one for tuning and two for testing.
    The others are parallel text.
    """
    if not is_bible(corpus):
        raise CocoError("Topics need Bible verse IDs such as 43011035. Give this corpus labels of its own.")
    topics = bundled_table("nave-topics.tsv").set_index("chapter").topics.str.split("; ").map(tuple)
    ids = pd.Series(corpus.ids)
    chapter = ids.str[:5]
    labelled = np.random.default_rng(seed).permutation(topics.index.intersection(chapter).sort_values())
    splits = dict(zip(labelled, np.resize(_DEAL, len(labelled)).tolist(), strict=True))
    label = chapter.map(lambda name: topics.get(name, ()))
    split = chapter.map(lambda name: splits.get(name, "parallel"))
    return pd.DataFrame({"id": ids, "document": chapter, "label": label, "split": split})
