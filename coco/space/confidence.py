"""How far to trust a translation, from the links behind it."""

import numpy as np

WEAK = 0.3

Columns = dict[str, np.ndarray]

# A logistic model of whether a dictionary lists the pair. benchmarks/confidence.py fits and checks it.
_WEIGHTS = np.array([-4.12, 2.08, 1.16, 2.3, -0.26, 0.15, -3.64, 0.14, 0.38, 2.26, -1.67, -3.74, 0.52])


def features(answers: Columns) -> np.ndarray:
    """The model's inputs, a row an answer. None comes from the vectors, so one model serves every method."""
    uses, vote, rival, exact = answers["uses"].clip(1), answers["vote"], answers["rival"], answers["exact"]
    return np.column_stack(
        [
            np.ones(len(uses)),
            # Is it the right word?
            vote,
            (vote - rival) / (vote + rival).clip(1e-9),
            answers["probability"],
            np.log1p(_independent(answers).clip(max=50)),
            answers["loyalty"],
            answers["grown"] / uses,
            # Is this the form of it that a dictionary gives for the form that was typed?
            answers["plain"],
            np.log1p(exact.clip(max=20)),
            (exact + 0.3) / (answers["typed"] + 1),
            answers["named"] / uses,
            exact == 0,
            answers["shortest"],
        ]
    )


def confidence(answers: Columns) -> np.ndarray:
    """From 0 to 1 for each answer."""
    uses, compared, independent = answers["uses"], answers["compared"], _independent(answers)
    listed = (uses > 0) / (1 + np.exp(-features(answers) @ _WEIGHTS))
    # No dictionary lists `houses` as `Haus`, but a word's usual rendering is not weak for that.
    sure = np.maximum(listed, answers["vote"] * independent / (2 * independent + 2))
    sure = np.where(answers["word"] == "", uses / (compared + 2), sure)
    # Words that never part are told apart by their order alone, however often the sentence is repeated.
    return np.where((independent == 0) & (compared > 2), np.minimum(sure, WEAK / 2), sure)


def _independent(answers: Columns) -> np.ndarray:
    return np.minimum(answers["uses"], answers["apart"])
