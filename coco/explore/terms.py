"""The term check and the spellings of names, for a space and with the decisions that its folder holds."""

from itertools import chain
from pathlib import Path

import pandas as pd

from coco.explore.reviews import printable
from coco.plumbing.atomic import new_file
from coco.plumbing.errors import CocoError
from coco.plumbing.spreadsheet import table_bytes
from coco.review import term_files
from coco.review.decisions import Decisions, read_decisions
from coco.review.spellings import Spellings
from coco.review.term_lists import Term, Terms, as_terms, split_renderings
from coco.review.terms import TermCheck, TermChecker
from coco.space.space import Space


def check_terms(space: Space, terms: Terms | Path, source: str, target: str) -> TermCheck:
    """How `target` renders each term of `source`, and the sentences that lack that rendering.

    `terms` is a text such as "grace, faith = Glaube", a list of such lines, a mapping from terms to their
    approved renderings, or the `Path` of a file. Without approved renderings, the commonest one is expected.

    >>> summary, missing = explore.check_terms(space, "boat, grace = Gnade", "eng", "deu")
    >>> summary.rendering.tolist()
    ['Schiff', 'Gnade']
    """
    return _checker(space, source, target).check(listed_terms(terms))


def name_spellings(space: Space, source: str, target: str) -> pd.DataFrame:
    """The sentences in which `target` spells a name of `source` unlike elsewhere, inflections aside.

    Columns: name, usual, spelling, id, reference, text, marked, fine.
    """
    source, target = _editions(space, source, target)
    return spellings_with_decisions(space, Spellings(space.links, source, target).table(), target)


def spellings_with_decisions(space: Space, table: pd.DataFrame, target: str) -> pd.DataFrame:
    decisions = read_decisions(space.folder, target)
    fine = [decisions.are_fine([row.id], [row.text], row.spelling)[0] for row in table.itertuples()]
    return table.assign(fine=pd.Series(fine, dtype=bool))


def save_terms(space: Space, terms: Terms | Path, source: str, target: str, path: str | Path) -> None:
    """Save a term check's summary as a table or, for `.xml`, as Paratext's term renderings.

    A file called ProjectBiblicalTerms.xml gets the terms and their verses instead. Either file of
    Paratext's is added to if it exists.
    """
    content = terms_bytes(space, listed_terms(terms), source, target, Path(path).name)
    if Path(path).suffix.lower() == ".xml" and Path(path).expanduser().exists():
        content = term_files.merged(content, Path(path))
    with new_file(path) as new:
        new.write_bytes(content)


def terms_bytes(space: Space, terms: list[Term], source: str, target: str, name: str) -> bytes:
    if name.lower().endswith("biblicalterms.xml"):
        rows = [found[1] for found in map(_checker(space, source, target).occurrences, terms)]
        return term_files.terms_xml(terms, [[space.corpus.ids[row] for row in found] for found in rows])
    summary = check_terms(space, terms, source, target).summary
    if not name.lower().endswith(".xml"):
        return table_bytes(printable(summary), Path(name).suffix.lower())
    approved = [
        term._replace(renderings=split_renderings(text))
        for term, text in zip(terms, summary.approved, strict=True)
    ]
    return term_files.renderings_xml(approved, [split_renderings(forms) for forms in summary.forms])


def decisions_on(space: Space, terms: list[Term], target: str) -> Decisions:
    """What has been decided about these terms. While it stays the same, so does their check."""
    return read_decisions(space.folder, target).about(term.key for term in terms)


def listed_terms(terms: Terms | Path) -> list[Term]:
    return term_files.read_terms(terms) if isinstance(terms, Path) else as_terms(terms)


def uploaded_terms(paths: list[Path]) -> list[Term]:
    """The terms of several files, of which those in XML are one Paratext project's."""
    project = [path for path in paths if path.suffix.lower() == ".xml"]
    lists = [term_files.read_terms(path) for path in paths if path not in project]
    return as_terms(chain(term_files.paratext_terms(project) if project else [], *lists))


def _checker(space: Space, source: str, target: str) -> TermChecker:
    source, target = _editions(space, source, target)
    return TermChecker(space.links, source, target, read_decisions(space.folder, target))


def _editions(space: Space, source: str, target: str) -> tuple[str, str]:
    source, target = space.edition(source), space.edition(target)
    if source == target:
        raise CocoError(f"The terms and the edition to check are both {source}. Choose two editions.")
    return source, target
