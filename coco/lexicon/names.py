"""What to call a lexeme or phrase, given places at which it stands."""

import numpy as np

from coco.lexicon.index import Index
from coco.lexicon.written import as_tokens, written


def citation(index: Index, starts: np.ndarray, length: int) -> str:
    """The name of the lexeme or phrase that stands at each of `starts`, as the edition writes it."""
    if length == 1:
        form = naming_form(index, starts)
        own = starts[index.part.tokens[starts] == form]
        return written(index, own if len(own) > 2 else index.places([form]))

    # Headwords side by side need not agree, so a phrase is named by a form that it really has.
    def plainness(variant: tuple[int, ...]) -> float:
        plain = int(index.is_headword[list(variant)].sum())
        return len(attested[variant]) * 4**plain

    attested = variants(index, starts, length)
    return written(index, attested[max(attested, key=plainness)], length)


def naming_form(index: Index, starts: np.ndarray) -> int:
    """The form that names the lexeme at `starts`: its headword, unless that is too seldom among them.

    Lexemes are learnt, and may hold two words. `liberty` is linked with `Freiheit`, and never with `frei`.
    """
    forms = index.forms(index.lexemes.of_form[index.part.tokens[starts[0]]])
    if len(forms) == 1:
        return int(forms[0])
    uses = np.bincount(forms.searchsorted(index.part.tokens[starts]), minlength=len(forms))
    counts = index.form_counts[forms]
    expected = counts * len(starts) / counts.sum()
    shortfall = np.log((uses + 0.2) / (expected + 0.2)).clip(max=0)
    return int(forms[np.argmax(index.lexemes.citation[forms] + 3 * shortfall)])


def forms_at(index: Index, starts: np.ndarray, length: int) -> dict[str, int]:
    """What stands at `starts`, spelt as tokens, and how often. Commonest first."""
    return {
        as_tokens(index, places[0], length): len(places)
        for places in variants(index, starts, length).values()
    }


def variants(index: Index, starts: np.ndarray, length: int) -> dict[tuple[int, ...], np.ndarray]:
    """Each run of forms that stands at `starts`, with its places. Commonest first."""
    runs, found = index.part.tokens[starts[:, None] + np.arange(length)], {}
    if (runs == runs[0]).all():
        return {tuple(runs[0].tolist()): starts}
    order = np.lexsort(runs.T)
    changes = np.flatnonzero((runs[order[1:]] != runs[order[:-1]]).any(axis=1)) + 1
    for members in sorted(np.split(order, changes), key=len, reverse=True):
        found[tuple(runs[members[0]].tolist())] = starts[members]
    return found
