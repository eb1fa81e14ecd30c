"""Round-trip translation (Dufter et al. 2018): to another edition's nearest words, and back again."""

from functools import partial

import numpy as np
import pandas as pd

from coco.corpus.languages import KING_JAMES
from coco.evaluate.queries import Queries, roundtrip_queries
from coco.evaluate.scoring import foreign, interval, percent, source_edition, target_editions
from coco.plumbing.cluster import spread_map
from coco.space.space import Space
from coco.space.trained import Editions
from coco.space.translator import Translator

MEASURES = ("S1", "R1", "S4", "S16")


def roundtrip(
    model: Translator, queries: Queries = "test", source: str | None = None, editions: Editions = None
) -> pd.DataFrame:
    """The paper's scores, a row a measure. See `roundtrip_detail` and `roundtrip_scores`.

    >>> evaluate.roundtrip(space, ["water", "bread"]).measure.tolist()
    ['S1', 'R1', 'S4', 'S16']
    """
    return roundtrip_scores(roundtrip_detail(model, queries, source, editions))


def roundtrip_detail(
    model: Translator, queries: Queries = "test", source: str | None = None, editions: Editions = None
) -> pd.DataFrame:
    """A row for each query and intermediate edition (by default, those in other languages).

    Columns: query, source, edition, known (the model has the query; if not, it fails), via and back (the
    best path), and 1 or 0 for each measure. S1 follows one word out and one back, S4 two and two, S16 two and
    eight. R1 is S1 with other forms of the query accepted: those listed with the test queries or, for a list
    of your own, those in `space.lexemes`. Without either it is NaN.
    """
    asked = roundtrip_queries(model.corpus, queries, source)
    if not isinstance(queries, str) and isinstance(model, Space):
        asked["forms"] = _inflections(model, list(asked["query"]), asked.source[0])
    targets = target_editions(model.corpus, source_edition(model.corpus, source, KING_JAMES), editions)
    groups = {
        str(home): dict(zip(group["query"], group["forms"], strict=True))
        for home, group in asked.groupby("source", sort=False)
    }
    trips = spread_map(partial(_through, model, groups), targets, "Round trips")
    columns = ["query", "source", "edition", "known", "via", "back", *MEASURES]
    detail = pd.DataFrame([row for rows in trips for row in rows], columns=columns)
    return detail.astype(dict.fromkeys(MEASURES, float))


def roundtrip_scores(detail: pd.DataFrame) -> pd.DataFrame:
    """Each query's success rate over editions, summed up over queries.

    A trip through the query's own language counts only if there is no other.

    Columns: measure, mean, median, low and high (95% bootstrap interval of the mean), coverage, covered (the
    paper's N), queries.
    """
    abroad = foreign(detail.edition.unique(), detail.source.iloc[0])
    by_query = detail[detail.edition.isin(abroad)].groupby("query", sort=False)
    rates, known = 100 * by_query[list(MEASURES)].mean(), by_query["known"].any()
    rows = [(name, rate.mean(), rate.median(), *interval(rate)) for name, rate in rates.items()]
    scores = pd.DataFrame(rows, columns=["measure", "mean", "median", "low", "high"])
    return scores.assign(coverage=percent(known), covered=int(known.sum()), queries=len(known))


def _inflections(space: Space, words: list[str], edition: str) -> list[frozenset[str]]:
    """Each word with the other forms of its lexeme."""
    lexemes = space.lexemes(edition)
    wanted = lexemes[lexemes.lexeme.isin(lexemes.lexeme[lexemes.form.isin(words)])]
    families = {form: frozenset(forms) for _, forms in wanted.groupby("lexeme").form for form in forms}
    return [families.get(word, frozenset([word])) for word in words]


def _through(model: Translator, groups: dict[str, dict], edition: str) -> list[tuple]:
    """The rows for one intermediate edition. `groups` maps home editions to queries, and those to forms."""
    rows = []
    for home, forms in groups.items():
        if home == edition:
            continue
        there = model.nearest(list(forms), home, edition, 2)
        stops = list(dict.fromkeys(word for words in there for word in words))
        back = dict(zip(stops, model.nearest(stops, edition, home, 8), strict=True))
        for query, vias in zip(forms, there, strict=True):
            paths = [back[via] for via in vias]
            first = paths[0][0] if paths and paths[0] else ""
            relaxed = first in forms[query] if forms[query] else np.nan
            s4, s16 = (any(query in path[:k] for path in paths) for k in (2, 8))
            best = (vias[0] if vias else "", first)
            rows.append((query, home, edition, bool(vias), *best, first == query, relaxed, s4, s16))
    return rows
