"""Co+Co in slow motion, on a few sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

import coco
from coco.explore.maps import pca
from coco.plumbing.errors import CocoError

_LINES = [
    ("Children drink water", "Kinder trinken Wasser", "Los niños beben agua"),
    ("Children eat bread", "Kinder essen Brot", "Los niños comen pan"),
    ("Kings drink wine", "Könige trinken Wein", "Los reyes beben vino"),
    ("Kings eat fish", "Könige essen Fisch", "Los reyes comen pescado"),
    ("Guests drink water", "Gäste trinken Wasser", "Los invitados beben agua"),
    ("Guests eat bread", "Gäste essen Brot", "Los invitados comen pan"),
]
SENTENCES = {
    edition: "\n".join(lines) for edition, *lines in zip(("eng", "deu", "spa"), *_LINES, strict=True)
}
MOST_SENTENCES = 12
EPOCHS = (1, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256)


def small_corpus(texts: dict[str, str]) -> coco.Corpus:
    """A corpus from one text an edition, with a sentence on each line."""
    lines = {edition: text.rstrip().splitlines() for edition, text in texts.items()}
    counts = {len(sentences) for sentences in lines.values()}
    if len(counts) > 1 or not 2 <= max(counts) <= MOST_SENTENCES:
        found = ", ".join(str(len(sentences)) for sentences in lines.values())
        raise CocoError(
            f"Each box needs the same number of lines, from 2 to {MOST_SENTENCES}. They have {found}."
        )
    return coco.Corpus.from_texts(lines)


def occurrences(corpus: coco.Corpus, ids: Sequence[str]) -> pd.DataFrame:
    """The words of a subsample, grouped by the sentences that hold them: ids, then a column an edition."""
    groups: dict[tuple[str, ...], dict[str, list[str]]] = {}
    for edition in corpus.editions:
        sentences = {sentence: corpus.tokens(edition, sentence) for sentence in ids}
        for word in dict.fromkeys(word for tokens in sentences.values() for word in tokens):
            holders = tuple(sentence for sentence, tokens in sentences.items() if word in tokens)
            groups.setdefault(holders, {name: [] for name in corpus.editions})[edition].append(word)
    return pd.DataFrame(
        [{"ids": holders} | words for holders, words in groups.items()], columns=["ids", *corpus.editions]
    )


def drawing_together(corpus: coco.Corpus, concepts: coco.Concepts) -> pd.DataFrame:
    """Where each word lies after ever longer training, seen from one angle: epochs, edition, word, x, y."""
    frames, vectors = [], []
    for epochs in EPOCHS:
        space = coco.train(corpus, "coco", concepts=concepts, dimensions=4, epochs=epochs, rate=0.05)
        vectors.append(np.concatenate([space.vectors(edition) for edition in space.editions]))
        frames += [
            pd.DataFrame({"epochs": epochs, "edition": e, "word": space.words(e)}) for e in space.editions
        ]
    middle = vectors[-1].mean(axis=0)
    axes = np.linalg.lstsq(vectors[-1] - middle, pca(vectors[-1]), rcond=1e-4)[0]
    x, y = ((np.concatenate(vectors) - middle) @ axes).T
    return pd.concat(frames, ignore_index=True).assign(x=x, y=y)
