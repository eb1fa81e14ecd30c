"""Splits and mergers: where other languages draw the borders of a word's meaning."""

import pandas as pd

from coco.explore.forms import inflects
from coco.explore.renderings import Rendering, Usage, group, link, usage
from coco.space.space import Space
from coco.space.trained import Editions

SAMPLE = 400  # a commoner word is judged on this many of its sentences
_SHARE = 0.1  # of a word's sentences, for a rendering to count
_RECURRING = 3  # sentences, for a second rendering to count


def _main_renderings(space: Space, used: Usage, target: str) -> tuple[list[Rendering], int]:
    """The renderings that count, and the number of sentences compared."""
    rows, linked = link(space, used, target)
    found = group(rows, linked)
    return found[:1] + [r for r in found[1:] if len(r.rows) >= max(_RECURRING, _SHARE * len(rows))], len(rows)


def splits(space: Space, word: str, source: str, editions: Editions = None) -> pd.DataFrame:
    """The different words with which each edition renders `word`, the most evenly split edition first.

    One row a rendering: edition, word (its commonest form), forms, sentences, share (of the sentences with
    `word` that the edition has), split (the edition has more than one).
    """
    used = usage(space, [space.query(word, source).basis], source, SAMPLE)

    def one(edition: str) -> list[tuple]:
        found, total = _main_renderings(space, used, edition)
        return [
            (edition, r.forms[0], r.forms, len(r.rows), len(r.rows) / total, len(found) > 1) for r in found
        ]

    by_edition = sorted(
        map(one, space.others(source, editions)), key=lambda rows: -rows[1][4] if rows[1:] else 0
    )
    columns = ["edition", "word", "forms", "sentences", "share", "split"]
    return pd.DataFrame([row for rows in by_edition for row in rows], columns=columns)


def mergers(space: Space, word: str, source: str, editions: Editions = None) -> pd.DataFrame:
    """The other words of `source` that an edition renders with its usual word for `word`.

    One row a merger, the most widespread meaning first: meaning (the other source word), meaning_forms,
    edition, word (that does both jobs), forms, sentences (in which it renders `meaning`), share (of its own).
    """
    spelt = space.query(word, source).basis
    used = usage(space, [spelt], source, SAMPLE)

    def one(edition: str) -> list[tuple]:
        found, _ = _main_renderings(space, used, edition)
        if not found:
            return []
        forms = found[0].forms
        back, total = _main_renderings(space, usage(space, forms[:6], edition, SAMPLE), source)
        return [
            (r.forms[0], r.forms, edition, forms[0], forms, len(r.rows), len(r.rows) / total)
            for r in back
            if len(r.rows) >= _RECURRING and spelt not in r.forms and not inflects(spelt, r.forms[0])
        ]

    rows = [row for rows in map(one, space.others(source, editions)) for row in rows]
    columns = ["meaning", "meaning_forms", "edition", "word", "forms", "sentences", "share"]
    frame = pd.DataFrame(rows, columns=columns)
    spread = frame.groupby("meaning").edition.transform("size")
    order = frame.assign(spread=-spread, share=-frame.share).sort_values(["spread", "meaning", "share"])
    return frame.loc[order.index].reset_index(drop=True)
