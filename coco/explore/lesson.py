"""Co+Co in slow motion, on a few sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

import coco
from coco.errors import CocoError
from coco.explore.maps import pca

SENTENCES = {
    "eng": "Children drink water\nChildren eat bread\nKings drink wine\nKings eat fish\nGuests drink water\nGuests eat bread",
    "deu": "Kinder trinken Wasser\nKinder essen Brot\nKönige trinken Wein\nKönige essen Fisch\nGäste trinken Wasser\nGäste essen Brot",
    "spa": "Los niños beben agua\nLos niños comen pan\nLos reyes beben vino\nLos reyes comen pescado\nLos invitados beben agua\nLos invitados comen pan",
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
        space = coco.train(corpus, "coco", concepts=concepts, dimensions=8, epochs=epochs, rate=0.05)
        vectors.append(np.concatenate([space.vectors(edition) for edition in space.editions]))
        frames += [
            pd.DataFrame({"epochs": epochs, "edition": e, "word": space.words(e)}) for e in space.editions
        ]
    middle = vectors[-1].mean(axis=0)
    axes = np.linalg.lstsq(vectors[-1] - middle, pca(vectors[-1]), rcond=1e-4)[0]
    x, y = ((np.concatenate(vectors) - middle) @ axes).T
    return pd.concat(frames, ignore_index=True).assign(x=x, y=y)
