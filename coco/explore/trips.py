"""Why a round trip failed."""

import numpy as np
import pandas as pd

from coco.explore.forms import inflects
from coco.space.space import Space

_ATTESTED = 0.1  # of the rarer word's sentences, for two words to count as translations

REASONS = {
    "home": "Came home",
    "form": "Another form of the word",
    "merger": "One word for two meanings",
    "outward": "Lost on the way out",
    "return": "Lost on the way back",
}


def explain_roundtrip(space: Space, word: str, source: str, paths: pd.DataFrame) -> pd.DataFrame:
    """Judge each edition's best path in `paths`, from `space.roundtrip`, by the sentences its words share.

    One row an edition: edition, success, via, back, out_shared and back_shared (sentences that hold both ends
    of each hop), reason (a key of `REASONS`) and why (a sentence).
    """
    word, home = space.query(word, source).basis, space.corpus[source]
    best = (
        paths.sort_values("success", ascending=False, kind="stable").drop_duplicates("edition").sort_index()
    )
    at_home = {text: home.rows_with(text) for text in {word, *best.back}}
    rows = []
    for edition, via, back, success in zip(best.edition, best.via, best.back, best.success, strict=True):
        abroad = space.corpus[edition].rows_with(via)
        out, out_sound = _hop(at_home[word], abroad)
        returning, return_sound = _hop(at_home[back], abroad)
        if success:
            reason, why = "home", f"“{via}” leads back to “{word}”. They share {_count(out)}."
        elif not out_sound:
            reason = "outward"
            why = f"“{via}” is the nearest word there, but it shares only {_count(out)} with “{word}”."
        elif inflects(word, back):
            reason, why = "form", f"“{via}” is a sound translation, but it leads back to the form “{back}”."
        elif return_sound:
            reason = "merger"
            why = f"“{via}” stands for “{word}” in {_count(out)} and for “{back}” in {_count(returning)}."
        else:
            reason = "return"
            why = f"“{via}” is sound, but it shares only {_count(returning)} with its nearest word “{back}”."
        rows.append((edition, success, via, back, out, returning, reason, why))
    columns = ["edition", "success", "via", "back", "out_shared", "back_shared", "reason", "why"]
    return pd.DataFrame(rows, columns=columns)


def _hop(here: np.ndarray, there: np.ndarray) -> tuple[int, bool]:
    """The sentences that two words share, and whether they are enough for a translation."""
    shared = len(np.intersect1d(here, there, assume_unique=True))
    rarer = min(len(here), len(there))
    return shared, shared >= max(min(2, rarer), 1, _ATTESTED * rarer)


def _count(sentences: int) -> str:
    return f"{sentences:,} sentence{'' if sentences == 1 else 's'}"
