"""How far to trust a translation, from the links behind it."""

import numpy as np

WEAK = 0.3

Columns = dict[str, np.ndarray]

# A logistic model of whether a dictionary lists the pair. benchmarks/confidence.py fits and checks it.
_WEIGHTS = np.array([-3.0, 2.5, 0.5, 0.5, 0.5, 0.5, 1.0, -1.0])


def features(answers: Columns) -> np.ndarray:
    """The model's inputs, a row an answer. None comes from the vectors, so one model serves every method."""
    uses, compared, rival = (answers[name] for name in ("uses", "compared", "rival"))
    independent = np.minimum(uses, answers["apart"])
    return np.column_stack(
        [
            np.ones(len(uses)),
            uses / (compared + 1),
            answers["loyalty"],
            np.log1p(independent.clip(max=50)),
            (uses - rival) / (uses + rival + 1),
            uses >= rival,
            answers["probability"],
            answers["length"] > 1,
        ]
    )


def confidence(answers: Columns) -> np.ndarray:
    """From 0 to 1 for each answer."""
    uses, compared, apart = (answers[name] for name in ("uses", "compared", "apart"))
    fitted = 1 / (1 + np.exp(-features(answers) @ _WEIGHTS))
    sure = np.where(answers["word"] == "", uses / (compared + 2), fitted * (uses > 0))
    # Words that never part are told apart by their order alone, however often the sentence is repeated.
    return np.where((apart == 0) & (compared > 2), np.minimum(sure, WEAK / 2), sure)
