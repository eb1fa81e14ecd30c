"""The small networks that weigh the evidence about forms. `benchmarks/lexemes.py` fits them.

They see counts, lengths and cosines but no letters, so one set of weights serves every language.
"""

import json
from functools import cache
from importlib.resources import files

import numba
import numpy as np


def log_odds(network: str, evidence: np.ndarray) -> np.ndarray:
    """The log odds for each row of `evidence`, by the network of this name."""
    return _forward(np.ascontiguousarray(evidence, np.float32), *weights()[network])


@cache
def weights() -> dict[str, list[np.ndarray]]:
    """Each network's weights for its hidden layer and its output. The last row of each is the bias."""
    saved = json.loads((files("coco.data") / "lexeme-weights.json").read_text("utf-8"))
    return {name: [np.array(layer, np.float32) for layer in layers] for name, layers in saved.items()}


@numba.njit(cache=True, nogil=True)
def _forward(evidence: np.ndarray, hidden: np.ndarray, output: np.ndarray) -> np.ndarray:
    found, units = np.empty(len(evidence), np.float32), np.empty(hidden.shape[1], np.float32)
    for row in range(len(evidence)):
        for unit in range(len(units)):
            units[unit] = hidden[-1, unit]
        for column in range(evidence.shape[1]):
            value = evidence[row, column]
            for unit in range(len(units)):
                units[unit] += value * hidden[column, unit]
        score = output[-1]
        for unit in range(len(units)):
            score += max(units[unit], np.float32(0)) * output[unit]
        found[row] = score
    return found
