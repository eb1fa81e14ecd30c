"""The review: an edition's sentences, the most suspect first, each with a reason."""

import numpy as np
import pandas as pd

from coco.alignment.links import Links
from coco.corpus.corpus import Corpus
from coco.corpus.languages import default_edition, language_of
from coco.corpus.verses import reference
from coco.plumbing.errors import CocoError
from coco.review import gaps, names
from coco.review.evidence import Evidence
from coco.review.reasons import Reason, reason
from coco.review.support import ranked_references, weakest_runs

PROBLEMS = {
    "other text": "Another sentence's text",
    "omitted": "Something omitted",
    "added": "Something added",
    "replaced": "Different words",
    "name": "A different name",
    "number": "A different number",
    "untranslated": "Left untranslated",
    "missing": "Missing",
    "shifted": "Shifted",
}
REFERENCES = 12
_SURE = 6.0  # the log odds of a problem that is seen rather than estimated
_IN_PASSAGE = 1.0  # and of a sentence that looks sound in a shifted passage
_PLACED = 300  # sentences whose true place is looked for


def review(links: Links, edition: str, beside: str | None = None) -> pd.DataFrame:
    """The sentences of `edition`, the most suspect first. `Space.review` describes the columns."""
    corpus, edition = links.corpus, links.corpus.edition(edition)
    if not (ranked := ranked_references(links, edition)):
        raise CocoError(f"No other edition has any sentence of {edition}: there is nothing to compare with.")
    beside = corpus.edition(beside) if beside else usual_beside(corpus, edition)
    if beside == edition:
        raise CocoError(f"Choose another edition than {edition} to show beside it.")
    # Two more in the reader's language, for the sentences in which `beside` shows nothing.
    readable = [name for name in ranked if language_of(name) == language_of(beside) and name != beside][:2]
    table = _table(Evidence(links, edition, ranked[:REFERENCES], [beside, *readable]))
    table.attrs["edition"] = edition
    return table


def usual_beside(corpus: Corpus, edition: str) -> str:
    """The edition to show beside `edition`: a full one in another language, English if there is one."""
    others = [name for name in corpus.editions if name != edition]
    foreign = [name for name in others if language_of(name) != language_of(edition)]
    english = [name for name in others if language_of(name) == "eng"]
    return default_edition(corpus.select(english or foreign or others).well_covered())


def _table(evidence: Evidence) -> pd.DataFrame:
    corpus, part = evidence.corpus, evidence.corpus[evidence.edition]
    problems, scores = _verdicts(evidence)
    problems[~(scores > 0)] = ""
    rows = np.flatnonzero((part.lengths > 0) | (scores > 0))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    shown, beside_text = _shown_beside(evidence, problems == "omitted")[rows], np.full(len(rows), "", object)
    for name in set(shown):
        beside_text[shown == name] = corpus[name].text.take(rows[shown == name]).to_pylist()
    places = gaps.true_places(
        evidence.links, evidence.edition, rows[problems[rows] == "other text"][:_PLACED]
    )
    sound, alone = Reason(""), Reason("No other edition has a translation of it to compare with.")
    reasons = [
        reason(evidence, problems[row], row, name, places) if problems[row] else alone if unscored else sound
        for row, name, unscored in zip(rows.tolist(), shown, np.isnan(scores[rows]), strict=True)
    ]
    ids = [corpus.ids[row] for row in rows]
    columns = {
        "id": ids,
        "reference": list(map(reference, ids)),
        "score": scores[rows].round(2),
        "problem": problems[rows],
        "detail": [found.detail for found in reasons],
        "text": part.text.take(rows).to_pylist(),
        "beside": shown,
        "beside_text": beside_text,
        "marked": [list(found.marked) for found in reasons],
        "beside_marked": [list(found.beside_marked) for found in reasons],
    }
    return pd.DataFrame(columns).assign(fine=False)


def _verdicts(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's likeliest problem, and the log odds of any; NaN where nothing can be compared."""
    odds = evidence.content | {kind: swaps.odds.copy() for kind, swaps in evidence.swaps.items()}
    odds["number"][names.settled_by_figures(evidence.corpus, evidence.edition, evidence.references)] = -np.inf
    odds["number"][list(evidence.figures)] = 1 + np.log(len(evidence.references))
    judged = np.any([s.shared for s in evidence.supports], axis=0)
    scores = np.where(judged, np.logaddexp.reduce(list(odds.values())), np.nan)
    problems = np.array(list(odds), object)[np.argmax(list(odds.values()), axis=0)]
    for kind in evidence.swaps:  # one wrong word is the plainer reason, unless much more is wrong
        problems[(problems == "replaced") & (odds[kind] > odds["replaced"] - 2)] = kind

    for row, (problem, _) in evidence.passages.items():
        if judged[row]:
            problems[row], scores[row] = (
                problem,
                max(scores[row], _IN_PASSAGE if problem == "shifted" else _SURE + 1),
            )
    missing = gaps.missing_shares(evidence.corpus, evidence.edition, evidence.references)
    problems[missing > 0], scores[missing > 0] = "missing", _SURE * (2 * missing[missing > 0] - 1)
    copied = list(evidence.copies)
    problems[copied], scores[copied] = "untranslated", np.fmax(scores[copied], _SURE)
    return problems, scores


def _shown_beside(evidence: Evidence, omitted: np.ndarray) -> np.ndarray:
    """For each sentence, the first of the other editions that has it, and that has the omitted words."""
    parts = [evidence.corpus[name] for name in evidence.others]
    runs = [
        weakest_runs(s.theirs.odds, part.offsets)[0]
        for s, part in zip(evidence.beside.values(), parts, strict=True)
    ]
    telling = ~omitted | (np.array(runs) >= 0.4 * np.median(runs, axis=0))
    present = np.array([part.lengths > 0 for part in parts])
    return np.array(evidence.others, object)[np.argmax(present * (1 + telling), axis=0)]
