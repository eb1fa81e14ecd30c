"""Co+Co in slow motion, on a few sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

import coco
from coco import CocoError

_LINES = [
    ("Children drink water", "Kinder trinken Wasser", "Los niños beben agua"),
    ("Children eat bread", "Kinder essen Brot", "Los niños comen pan"),
    ("Kings drink wine", "Könige trinken Wein", "Los reyes beben vino"),
    ("Kings eat fish", "Könige essen Fisch", "Los reyes comen pescado"),
    ("Guests drink water", "Gäste trinken Wasser", "Los invitados beben agua"),
    ("Guests eat bread", "Gäste essen Brot", "Los invitados comen pan"),
]
SENTENCES = {
    language: "\n".join(lines)
    for language, *lines in zip(("English", "German", "Spanish"), *_LINES, strict=True)
}
MOST_SENTENCES = 12
MOST_CHARACTERS = 1200  # in a box
EPOCHS = (1, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256)


def usual_name(language: str, text: str, place: int) -> str:
    """What to call a box: its example's `language`, while at least half of its lines are the example's."""
    lines = text.strip().splitlines()
    unchanged = sum(line in SENTENCES[language].splitlines() for line in lines)
    return language if 2 * unchanged >= len(lines) else f"Language {place}"


def small_corpus(texts: dict[str, str]) -> coco.Corpus:
    """A corpus from one text an edition, with a sentence on each line."""
    lines = {edition: text.rstrip().splitlines() for edition, text in texts.items()}
    counts = {len(sentences) for sentences in lines.values()}
    if len(counts) > 1 or not 1 <= max(counts) <= MOST_SENTENCES:
        found = ", ".join(str(len(sentences)) for sentences in lines.values())
        raise CocoError(
            f"Each box needs the same number of lines, from 1 to {MOST_SENTENCES}. They have {found}."
        )
    if max(map(len, texts.values())) > MOST_CHARACTERS:
        raise CocoError(f"A box holds up to {MOST_CHARACTERS:,} characters.")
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


def training_lines(corpus: coco.Corpus, concepts: coco.Concepts) -> pd.DataFrame:
    from coco.methods.coco import method  # slow to import, and two of the steps do without it

    return method.training_lines(corpus, concepts)


def drawing_together(corpus: coco.Corpus, concepts: coco.Concepts) -> pd.DataFrame:
    """Where each word lies after ever longer training, seen from one angle.

    Columns: epochs, edition, word, and x and y from 0 to 1.
    """
    frames, vectors = [], []
    for epochs in EPOCHS:
        space = coco.train(corpus, "coco", concepts=concepts, dimensions=4, epochs=epochs, rate=0.05)
        vectors.append(np.concatenate([space.vectors(edition) for edition in space.editions]))
        frames += [
            pd.DataFrame({"epochs": epochs, "edition": e, "word": space.words(e)}) for e in space.editions
        ]
    middle = vectors[-1].mean(axis=0)
    axes = np.linalg.svd(vectors[-1] - middle)[2][:2].T
    x, y = ((np.concatenate(vectors) - middle) @ axes).T
    x, y = ((axis - axis.min()) / (np.ptp(axis) or 1) for axis in (x, y))
    return pd.concat(frames, ignore_index=True).assign(x=x, y=y)
