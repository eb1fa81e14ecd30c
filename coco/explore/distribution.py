"""Which languages have one word for two meanings, or several words for one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from coco.corpus.verses import reference
from coco.explore.places import UNPLACED
from coco.explore.sharing import (
    DIFFERENT,
    ONE,
    SAMPLE,
    STATES,
    UNKNOWN,
    Languages,
    compared_editions,
    is_usual,
    vote,
    words_used,
)
from coco.lexicon.names import citation
from coco.lexicon.occurrences import Occurrences, occurring, spread
from coco.lexicon.renderings import Renderings, render_each
from coco.lexicon.written import written
from coco.plumbing.errors import CocoError
from coco.space.space import Space

_SIDES = ("first", "second")
_SPLITS = 3  # the most that are looked for in one word
_FEWEST = 4  # occurrences on either side of a split


def one_word(space: Space, first: str, second: str, source: str, languages: Languages = None) -> pd.DataFrame:
    """A row a language: whether it has one word for two words or phrases of `source`.

    The state is "one word", "different words" or "too little evidence". Beside the columns of `places_of`
    stand editions (how many the language has), agreeing (with the state), and for the first of those:
    first_word, first_share (of the occurrences that it renders), first_sentences (each an ID, the span in
    `source` and the span in the edition), and the same for second.

    >>> explore.one_word(space, "woman", "wife", "eng").set_index("name").state["French"]
    'one word'
    """
    source = space.edition(source)
    editions = compared_editions(space, source, languages)
    sides = [_sample(space, word, source) for word in (first, second)]
    if np.array_equal(sides[0].start, sides[1].start):
        raise CocoError(f"{first!r} and {second!r} are forms of one word. Choose two different words.")
    sides[1] = sides[1]._replace(term=sides[1].term + 1)
    found = Occurrences(source, *map(np.concatenate, zip(sides[0][1:], sides[1][1:], strict=True)))
    rendered = _rendered(space, found, editions)
    return _by_language(
        space, editions, rendered, [own.found.term for own in rendered], list(map(words_used, rendered))
    )


def distinctions(space: Space, word: str, source: str, languages: Languages = None) -> pd.DataFrame:
    """The ways in which several languages agree to divide the uses of a word, as with inclusive `we`.

    There are up to three, numbered from 1 in the column split, the clearest first. Each has the rows of
    `one_word`, whose first and second now stand for the two sets of uses.
    """
    source = space.edition(source)
    editions, found = compared_editions(space, source, languages), _sample(space, word, source)
    rendered = _rendered(space, found, editions)
    positions = [np.searchsorted(found.start, own.found.start) for own in rendered]
    words = np.full((len(rendered), len(found.start)), -1)
    for row, own, at in zip(words, rendered, positions, strict=True):
        row[at] = words_used(own)
    tables = []
    for division in _divisions(words, editions):
        sides = [division[at] for at in positions]
        table = _by_language(space, editions, rendered, sides, list(map(_telling_words, rendered, sides)))
        tables += [table] if (table.state == STATES[DIFFERENT]).sum() >= 2 else []
    numbered = [table.assign(split=number) for number, table in enumerate(tables, 1)]
    return pd.concat(numbered, ignore_index=True) if tables else pd.DataFrame(columns=["split", "state"])


def by_family(table: pd.DataFrame) -> pd.DataFrame:
    """Count the languages of `one_word` or of a split in each state: a row a family, the largest first."""
    counts = pd.crosstab(table.family, table.state).reindex(columns=list(STATES.values()), fill_value=0)
    order = np.lexsort((-counts.sum(axis=1), counts.index == UNPLACED))
    return counts.iloc[order].rename_axis(columns=None).reset_index()


def without_sentences(table: pd.DataFrame) -> pd.DataFrame:
    """A table from `one_word` or `distinctions` for a spreadsheet, with only the sentences' references."""
    columns = [column for column in table if column.endswith("_sentences")]
    return table.assign(
        **{c: ["; ".join(dict.fromkeys(reference(s[0]) for s in own)) for own in table[c]] for c in columns}
    )


def _sample(space: Space, word: str, source: str) -> Occurrences:
    found = occurring(space.links, word, source)
    return found.take(spread(len(found.row), SAMPLE))


def _rendered(space: Space, found: Occurrences, editions: pd.DataFrame) -> list[Renderings]:
    return render_each(space.links, [(found, name) for name in editions.edition], None)


def _state(sides: np.ndarray, words: np.ndarray) -> tuple[int, np.ndarray]:
    """An edition's state, and its word on each side: one that both share, or else the commonest usual one."""
    width = words.max(initial=0) + 2
    uses = np.bincount(sides * width + words + 1, minlength=3 * width).reshape(3, width)[:2]
    occurrences = uses.sum(axis=1, keepdims=True).clip(1)
    shares, usual = uses[:, 1:] / occurrences, is_usual(uses[:, 1:], occurrences)
    if usual.all(axis=0).any():
        return ONE, np.repeat((shares * usual).min(axis=0).argmax(), 2)
    known = usual.any(axis=1)
    return DIFFERENT if known.all() else UNKNOWN, np.where(known, (shares * usual).argmax(axis=1), -2)


def _telling_words(rendered: Renderings, sides: np.ndarray) -> np.ndarray:
    """Lexemes, unless only exact forms tell the sides apart, as Tagalog's `namin` and `natin` do."""
    lexemes, forms = words_used(rendered), words_used(rendered, exact=True)
    return forms if (_state(sides, lexemes)[0], _state(sides, forms)[0]) == (ONE, DIFFERENT) else lexemes


def _by_language(
    space: Space,
    editions: pd.DataFrame,
    rendered: Sequence[Renderings],
    sides: Sequence[np.ndarray],
    words: Sequence[np.ndarray],
) -> pd.DataFrame:
    judged = [_state(*edition) for edition in zip(sides, words, strict=True)]
    states, places, rows = np.array([state for state, _ in judged]), editions.to_dict("records"), []
    for own in editions.groupby("language", sort=False).indices.values():
        state = int(vote(states[own]))
        agreeing = own[states[own] == state]
        shown = agreeing[0]
        row = places[shown]
        row |= {"state": STATES[state], "editions": len(own), "agreeing": len(agreeing)}
        for side, word in enumerate(judged[shown][1]):
            facts = _facts(space, rendered[shown], sides[shown] == side, words[shown] == word)
            row |= {f"{_SIDES[side]}_{name}": value for name, value in facts.items()}
        if state == ONE:
            row["second_word"] = row["first_word"]
        rows.append(row)
    return pd.DataFrame(rows).sort_values(["family", "name"], ignore_index=True)


def _facts(space: Space, rendered: Renderings, asked: np.ndarray, used: np.ndarray) -> dict[str, Any]:
    """The word that is `used` for the `asked` occurrences. Without one, the sentences are all of theirs."""
    chosen, found = np.flatnonzero(asked & used), rendered.found
    word, share = "", len(chosen) / max(int(asked.sum()), 1)
    if len(chosen):
        length = rendered.stop[chosen[0]] - rendered.start[chosen[0]]
        starts = rendered.start[chosen]
        exact = len(chosen) >= _FEWEST and np.ptp(rendered.index.part.tokens[starts]) == 0 and length == 1
        word = (written if exact else citation)(rendered.index, starts, int(length))
    chosen = chosen if len(chosen) else np.flatnonzero(asked)
    rows = found.row[chosen]
    here = np.c_[found.start, found.stop][chosen] - space.corpus[found.edition].offsets[rows, None]
    there = np.c_[rendered.start, rendered.stop][chosen] - rendered.index.part.offsets[rows, None]
    ids = [space.corpus.ids[row] for row in rows.tolist()]
    spans = (map(tuple, side.clip(0).tolist()) for side in (here, there))
    return {"word": word, "share": share, "sentences": list(zip(ids, *spans, strict=True))}


def _divisions(words: np.ndarray, editions: pd.DataFrame) -> list[np.ndarray]:
    """Ways to put each occurrence on side 0, side 1 or neither (2), from each edition's word for it.

    Each common word of each edition proposes to set its occurrences apart. All words then vote on
    each occurrence, and the proposals that the most families bear out are chosen.
    """
    uses = np.array([np.bincount(row + 1, minlength=len(row) + 2)[1:] for row in words])
    owner, word = np.nonzero(uses >= _FEWEST)
    linked = (words[owner] >= 0).astype(np.float32)
    used = (words[owner] == word[:, None]).astype(np.float32)
    rate = used.sum(axis=1, keepdims=True) / linked.sum(axis=1, keepdims=True).clip(1)
    telling = np.flatnonzero((rate > 0.1) & (rate < 0.9))
    owner, signs = owner[telling], (used - rate * linked)[telling]
    if not len(owner):
        return []
    signs /= np.linalg.norm(signs, axis=1, keepdims=True)
    language = pd.factorize(editions.language)[0][owner]
    weights = 1 / np.sqrt(editions.groupby("family").edition.transform("size").to_numpy())[owner]

    def agreement(sides: np.ndarray) -> np.ndarray:
        """Proposals × words: their correlation."""
        centred = sides - sides.mean(axis=1, keepdims=True)
        return centred @ signs.T / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-6)

    sides = np.sign(signs)
    for _ in range(3):
        votes = (agreement(sides) ** 3 * weights) @ signs
        reach = np.where(votes > 0, votes.max(axis=1, keepdims=True), -votes.min(axis=1, keepdims=True))
        sides = np.sign(votes) * (np.abs(votes) > 0.2 * reach)
    fit, chosen = np.abs(agreement(sides)), []
    fit[np.minimum((sides > 0).sum(axis=1), (sides < 0).sum(axis=1)) < _FEWEST] = 0
    for _ in range(_SPLITS):
        support = np.zeros((language.max() + 1, len(sides)))
        np.maximum.at(support, language, ((fit > 0.6) * weights).T)
        merit = support.sum(axis=0) * (np.count_nonzero(support, axis=0) >= 2)
        if not merit.any():
            break
        best = sides[merit.argmax()]
        chosen.append(np.select([best > 0, best < 0], [0, 1], 2))
        fit[:, fit[merit.argmax()] > 0.3] = 0  # those words are explained
    return chosen
