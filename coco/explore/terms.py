"""The term check: whether an edition renders key terms consistently."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from coco.explore.concordance import parallel
from coco.explore.forms import alike
from coco.explore.renderings import group, link, rows_with_any, usage
from coco.plumbing.errors import CocoError
from coco.plumbing.progress import track
from coco.space.space import Space

MAX_TERMS = 2000


class TermCheck(NamedTuple):
    # A row a term: term, rendering, forms, sentences, rendered, missing, consistency, others, note
    summary: pd.DataFrame
    # A row a sentence without the usual rendering: term, rendering, id, source, target, instead
    missing: pd.DataFrame


def parse_terms(text: str) -> dict[str, list[str]]:
    """One term a line, with any approved renderings after `=` or a tab: `grace = Gnade, Gunst`."""
    terms: dict[str, list[str]] = {}
    for line in text.splitlines():
        term, _, approved = line.replace("\t", "=", 1).partition("=")
        renderings = [word.strip() for word in approved.replace("\t", ",").split(",") if word.strip()]
        for name in [term] if renderings else term.split(","):
            if name.strip():
                terms.setdefault(name.strip(), []).extend(renderings)
    return terms


def check_terms(
    space: Space, terms: Iterable[str] | Mapping[str, list[str]], source: str, target: str
) -> TermCheck:
    """How `target` renders each term of `source`, and the sentences where the usual rendering is missing.

    A mapping gives approved renderings, which then stand in for the usual one.
    """
    approved = terms if isinstance(terms, Mapping) else {term: [] for term in terms}
    if not 0 < len(approved) <= MAX_TERMS:
        raise CocoError(f"Give from 1 to {MAX_TERMS:,} terms, not {len(approved):,}.")
    (target,) = space.others(source, target)
    checked = [
        _check(space, term, approved[term], source, target) for term in track(approved, "Checking terms")
    ]
    missing = pd.concat([sentences for _, sentences in checked], ignore_index=True)
    return TermCheck(pd.DataFrame([row for row, _ in checked]), missing)


def _check(
    space: Space, term: str, approved: list[str], source: str, target: str
) -> tuple[dict, pd.DataFrame]:
    part = space.corpus[target]
    used = usage(space, [" ".join(space.corpus[source].tokenizer(term))], source)
    rows, linked = link(space, used, target)
    found = group(rows, linked)
    if approved:
        forms = [" ".join(part.tokenizer(word)) for word in approved]
        single = [form for form in forms if " " not in form]
        forms += [word for r in found for word in r.forms if any(alike(form, word) for form in single)]
    else:
        forms = found[0].forms if found else []
    forms = list(dict.fromkeys(forms))
    absent = ~np.isin(rows, rows_with_any(space, forms, target)) if forms else np.ones(len(rows), bool)
    # A rare inflection may have no vector, yet it holds the word.
    stems = [form[: max(4, len(form) - 2)] for form in forms[:3] if len(form) > 3 and " " not in form]
    for place in np.flatnonzero(absent):
        absent[place] = not any(stem in word for word in part.sentence(rows[place]) for stem in stems)

    usual = forms[0] if forms else ""
    instead = np.array(linked, object)[absent]
    others = group(rows[absent], instead.tolist())
    summary = {
        "term": term,
        "rendering": usual,
        "forms": ", ".join(forms),
        "sentences": len(rows),
        "rendered": int((~absent).sum()),
        "missing": int(absent.sum()),
        "consistency": 1 - absent.mean() if len(rows) else np.nan,
        "others": ", ".join(f"{r.forms[0]} ({len(r.rows)})" for r in others[:4]),
        "note": _note(space, term, source, len(used.rows), len(rows)),
    }
    sentences = parallel(space.corpus, rows[absent], source, target).assign(instead=instead)
    sentences.insert(0, "rendering", usual)
    sentences.insert(0, "term", term)
    return summary, sentences


def _note(space: Space, term: str, source: str, in_source: int, in_both: int) -> str:
    if not in_source:
        close = space.suggest(term, source, 3)
        return "Not in the source text." + (f" Did you mean: {', '.join(close)}?" if close else "")
    return "" if in_both else "The edition has none of this term's sentences."
