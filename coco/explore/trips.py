"""Why a round trip failed."""

from functools import cache

import numpy as np
import pandas as pd

from coco.lexicon.index import index_of, prepare
from coco.lexicon.occurrences import Occurrences, lexemes_at, sample_size, spanning
from coco.lexicon.renderings import Renderings, render_each
from coco.space.space import Space
from coco.space.vectors import positions

_ATTESTED = 0.1  # of the rarer word's occurrences, must be linked for two words to count as translations

REASONS = {
    "home": "Came home",
    "form": "Another form of the word",
    "merger": "One word for two meanings",
    "outward": "Lost on the way out",
    "return": "Lost on the way back",
}


def explain_roundtrip(space: Space, word: str, source: str, paths: pd.DataFrame) -> pd.DataFrame:
    """Judge each edition's best path in `paths`, from `space.roundtrip`, by the links between its words.

    The trip is made by forms, and judged by their lexemes. One row an edition: edition, success, via, back,
    out_shared and back_shared (sentences in which the two ends of each hop are linked), reason (a key of
    `REASONS`) and why (a sentence).

    >>> explore.explain_roundtrip(space, "water", "eng", space.roundtrip("water", "eng", "deu")).reason[0]
    'home'
    """
    word, home = space.query(word, source).basis, index_of(space.links, source)
    best = (
        paths.sort_values("success", ascending=False, kind="stable").drop_duplicates("edition").sort_index()
    )
    prepare(space.links, best.edition)
    limit = sample_size(len(best))

    @cache
    def at_home(form: str) -> tuple[Occurrences, set[tuple[int, ...]]]:
        found = _find(space, form, source)
        return found, lexemes_at(home, found)

    trips = list(zip(best.edition, best.via, best.back, best.success, strict=True))
    abroad = {edition: _find(space, via, edition) for edition, via, *_ in trips}
    astray = {
        edition: at_home(back)[0]
        for edition, _, back, success in trips
        if not success and not at_home(word)[1] & at_home(back)[1]
    }
    outward = _hops(space, dict.fromkeys(abroad, at_home(word)[0]), abroad, limit)
    homeward, rows = outward | _hops(space, astray, abroad, limit), []
    for edition, via, back, success in trips:
        (out, out_sound), (returning, return_sound) = outward[edition], homeward[edition]
        if success:
            reason, why = "home", f"“{via}” leads back to “{word}”. They are linked in {_count(out)}."
        elif not out_sound:
            reason = "outward"
            why = f"“{via}” is the nearest word there, but it is linked with “{word}” in {_count(out)}."
        elif edition not in astray:
            reason, why = "form", f"“{via}” is a sound translation, but it leads back to the form “{back}”."
        elif return_sound:
            reason = "merger"
            why = f"“{via}” stands for “{word}” in {_count(out)} and for “{back}” in {_count(returning)}."
        else:
            reason = "return"
            why = f"“{via}” is sound, but it is linked with its nearest word “{back}” in {_count(returning)}."
        rows.append((edition, success, via, back, out, returning, reason, why))
    columns = ["edition", "success", "via", "back", "out_shared", "back_shared", "reason", "why"]
    return pd.DataFrame(rows, columns=columns)


def _find(space: Space, form: str, edition: str) -> Occurrences:
    """The occurrences of a form's lexeme; none for a pretrained word that the text lacks."""
    index = index_of(space.links, edition)
    forms = np.concatenate([positions([token], index.part.vocabulary) for token in form.split(" ")])
    slots = [index.forms(lexeme) for lexeme in index.lexemes.of_form[forms]] if forms.min() >= 0 else []
    starts = index.matches(slots) if slots else np.zeros(0, int)
    return spanning(space.links, edition, starts, starts + len(forms))


def _hops(
    space: Space, here: dict[str, Occurrences], abroad: dict[str, Occurrences], limit: int
) -> dict[str, tuple[int, bool]]:
    """`_hop` for each edition of `here`, from its word at home to its word `abroad`."""
    rendered = render_each(space.links, [(found, edition) for edition, found in here.items()], limit)
    return {edition: _hop(own, abroad[edition]) for edition, own in zip(here, rendered, strict=True)}


def _hop(renderings: Renderings, there: Occurrences) -> tuple[int, bool]:
    """The sentences in which two words are linked, and whether they are enough for a translation."""
    linked = renderings.overlaps(there)
    rarer = min(len(renderings.choice), len(there.row) * renderings.sampled[0])
    return renderings.sentences(np.flatnonzero(linked)), linked.sum() >= max(
        min(2, rarer), 1, _ATTESTED * rarer
    )


def _count(sentences: int) -> str:
    return f"{sentences:,} sentence{'' if sentences == 1 else 's'}" if sentences else "no sentence"
