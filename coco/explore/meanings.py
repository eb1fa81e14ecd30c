"""Splits and mergers: where other languages draw the borders of a word's meaning."""

from collections.abc import Iterable
from itertools import product

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.lexicon.index import Index, index_of, prepare
from coco.lexicon.occurrences import Occurrences, lexemes_at, occurring, sample_size, spanning
from coco.lexicon.renderings import Renderings, render_each
from coco.space.space import Space
from coco.space.trained import Editions

_SPLIT, _MERGED = 0.07, 0.1  # the least share of a word's occurrences for a second rendering
_CHANCE = 2  # occurrences, on top of that share
_RECURRING = 3  # and is in this many sentences
_STEM = 4  # letters; a shorter word may be inside another by chance, as `ear` is in `hear`


def splits(space: Space, word: str, source: str, editions: Editions = None) -> pd.DataFrame:
    """The different words with which each edition renders `word`, the most evenly split edition first.

    One row a rendering: edition, word (a headword or phrase), forms (in which it renders `word`), sentences,
    share (of the occurrences of `word`) and split (the edition has more than one). An edition without a
    counterpart has no row.

    >>> explore.splits(space, "know", "eng", "fra").word.tolist()
    ['savoir', 'connaître']
    """
    found, editions, by_edition = occurring(space.links, word, source), space.others(source, editions), []
    prepare(space.links, editions)
    for out in render_each(space.links, [(found, name) for name in editions], sample_size(len(editions))):
        main, shares = _main(out, _SPLIT), out.uses / len(out.choice)
        by_edition.append(
            [
                (
                    out.edition,
                    out.word(n),
                    list(out.forms(n)),
                    out.sentences(out.members(n)),
                    shares[n],
                    len(main) > 1,
                )
                for n in main
            ]
        )
    by_edition.sort(key=lambda rows: -rows[1][4] if rows[1:] else 0)
    columns = ["edition", "word", "forms", "sentences", "share", "split"]
    return pd.DataFrame([row for rows in by_edition for row in rows], columns=columns)


def mergers(space: Space, word: str, source: str, editions: Editions = None) -> pd.DataFrame:
    """The other words of `source` that an edition renders with one of its usual words for `word`.

    One row a merger, the most widespread meaning first: meaning (the other source word), meaning_forms,
    edition, word (that does both jobs), forms, sentences (in which it renders `meaning`), share (of its own
    occurrences).

    >>> explore.mergers(space, "wife", "eng", "fra")[["meaning", "word"]].values.tolist()
    [['woman', 'femme']]
    """
    links, editions, rows = space.links, space.others(source, editions), []
    found, home, limit = occurring(links, word, source), index_of(links, source), sample_size(len(editions))
    own = {lexeme for lexemes in lexemes_at(home, found) for lexeme in lexemes}
    prepare(links, editions)
    outs = render_each(links, [(found, name) for name in editions], limit)
    usual = [(out, number) for out in outs for number in _main(out, _MERGED)]
    backs = render_each(links, [(_everywhere(links, *word), source) for word in usual], limit)
    others = [
        (*word, back, other)
        for word, back in zip(usual, backs, strict=True)
        for other in _main(back, _MERGED)
        if not _akin(home, own, back.lexemes(other)) and len(back.rows(other)) >= _RECURRING
    ]
    # Counted from the source's side, as its translations and its evidence are.
    questions = [(_everywhere(links, back, other), out.edition) for out, _, back, other in others]
    names: dict[tuple[int, ...], str] = {}
    for (out, number, back, other), again in zip(others, render_each(links, questions, limit), strict=True):
        for same in (n for n in _main(again, _MERGED) if again.lexemes(n) == out.lexemes(number)):
            meaning = back.lexemes(other)
            name = names.get(meaning) or names.setdefault(meaning, back.word(other))
            merged = out.word(number), list(again.forms(same)), again.sentences(again.members(same))
            share = back.uses[other] / len(back.choice)
            rows.append((name, list(back.forms(other)), out.edition, *merged, share))
    columns = ["meaning", "meaning_forms", "edition", "word", "forms", "sentences", "share"]
    frame = pd.DataFrame(rows, columns=columns)
    spread = frame.groupby("meaning").edition.transform("nunique")
    order = frame.assign(spread=-spread, share=-frame.share).sort_values(["spread", "meaning", "share"])
    return frame.loc[order.index].reset_index(drop=True)


def _everywhere(links: Links, renderings: Renderings, number: int) -> Occurrences:
    """All occurrences of a rendering, whatever they render."""
    starts = renderings.places(number)
    return spanning(links, renderings.edition, starts, starts + len(renderings.lexemes(number)))


def _akin(index: Index, lexemes: Iterable[int], others: Iterable[int]) -> bool:
    """Whether the two have a lexeme in common, or one that is built on the other: `know` and `knowledge`."""
    pairs = product(*([index.lexemes.headwords[lexeme] for lexeme in side] for side in (lexemes, others)))
    by_length = (sorted(pair, key=len) for pair in pairs)
    return any(short == long or (len(short) >= _STEM and short in long) for short, long in by_length)


def _main(renderings: Renderings, share: float) -> list[int]:
    """The usual rendering, and each frequent one that neither holds a commoner one nor is part of it."""
    if not len(renderings) or renderings.lacks_counterpart():
        return []
    main = [0]
    for number in np.flatnonzero(renderings.uses >= share * len(renderings.choice) + _CHANCE)[1:].tolist():
        lexemes = set(renderings.lexemes(number))
        nested = any(
            lexemes <= other or other <= lexemes for other in (set(renderings.lexemes(n)) for n in main)
        )
        if len(renderings.rows(number)) >= _RECURRING and not nested:
            main.append(number)
    return main
