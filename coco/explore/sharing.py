"""Whether an edition has one word for two meanings: the rule behind every dot and count of the atlas."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from coco.explore.places import places_of
from coco.lexicon.lexemes import prepare_lexemes
from coco.lexicon.renderings import Renderings
from coco.plumbing.errors import CocoError
from coco.space.space import Space

SAMPLE = 200  # occurrences of a meaning, evenly spread, on which it is judged
ONE, DIFFERENT, UNKNOWN = 1, -1, 0
STATES = {ONE: "one word", DIFFERENT: "different words", UNKNOWN: "too little evidence"}
_USUAL = 0.2  # a usual word renders this share of a meaning's occurrences, and two at least

Languages = Mapping[str, str] | None  # the user's names for unplaced editions


def compared_editions(space: Space, source: str, languages: Languages) -> pd.DataFrame:
    """The places of the editions that are in another language than `source`."""
    table = places_of(space.editions, {space.edition(name): code for name, code in (languages or {}).items()})
    table = table[table.language != table.language[table.edition == source].item()]
    if table.empty:
        raise CocoError(f"An atlas needs an edition in another language than {source}.")
    prepare_lexemes(space.links, [source, *table.edition])
    return table.reset_index(drop=True)


def words_used(found: Renderings, exact: bool = False) -> np.ndarray:
    """A number for the word or phrase that renders each occurrence, whatever its term; -1 for none.

    The forms of a lexeme have one number, unless they are to be `exact`.
    """
    lexemes, tokens = found.index.lexemes.of_form, found.index.part.tokens
    lexemes = np.arange(len(lexemes)) if exact else lexemes
    keys = np.zeros(len(found.start), np.uint64)
    for step in range(int((found.stop - found.start).max(initial=0))):
        inside = found.start + step < found.stop
        keys[inside] += pd.util.hash_array(lexemes[tokens[found.start[inside] + step]] + 1)
    return np.unique(np.append(keys, np.uint64(0)), return_inverse=True)[1][:-1] - 1


def is_usual(uses: np.ndarray, occurrences: np.ndarray) -> np.ndarray:
    """Whether a word with so many uses is usual for a meaning with so many occurrences."""
    return (uses >= 2) & (uses / occurrences >= _USUAL)


def vote(states: np.ndarray) -> np.ndarray:
    """A language's state from those of its editions, along the first axis. Half of them make it one word."""
    one, different = (np.count_nonzero(states == state, axis=0) for state in (ONE, DIFFERENT))
    return np.where(one + different == 0, UNKNOWN, np.where(one >= different, ONE, DIFFERENT)).astype(np.int8)
