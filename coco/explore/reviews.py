"""What a review hands back: a web page, a spreadsheet, and the corpus without its suspects."""

import io
import zipfile
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coco.corpus.corpus import Corpus
from coco.corpus.verses import parse_reference
from coco.plumbing.atomic import new_file, staging
from coco.plumbing.errors import CocoError
from coco.plumbing.paths import safe_name
from coco.plumbing.spreadsheet import table_bytes
from coco.review.marks import Span, pieces
from coco.review.suspects import PROBLEMS, usual_beside
from coco.space.reviewing import with_decisions

__all__ = [
    "PROBLEMS",
    "at_place",
    "cleaned_zip",
    "open_suspects",
    "pieces",
    "printable",
    "review_bytes",
    "save_cleaned",
    "save_review",
    "usual_beside",
    "with_decisions",
]

_CLASSES = {problem: problem.replace(" ", "-") for problem in PROBLEMS}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
article { padding: 0.7rem 0; border-top: 1px solid #8884; break-inside: avoid; overflow-wrap: anywhere; }
h2 { font-size: 1rem; margin: 0; } p { margin: 0.2rem 0; } small { opacity: 0.7; }
h2 span { font-weight: 400; margin-inline-start: 0.5rem; padding: 0 0.4rem; background: #8882; }
article div { display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 0 2rem; }
mark { color: inherit; background: #e8743b55; } .beside mark { background: #0f9d8f44; }
label { display: inline-block; margin: 0 1rem 0.6rem 0; }
"""


def open_suspects(review: pd.DataFrame) -> pd.DataFrame:
    """The rows of a review that have a problem, and that nobody has marked as fine."""
    return review[(review.problem != "") & ~review.fine]


def at_place(corpus: Corpus, review: pd.DataFrame, rows: pd.DataFrame, place: str) -> pd.DataFrame:
    """The review's row for a sentence, suspect or not; or those of `rows` in a book or chapter: `MRK 10`."""
    if (row := corpus.find(place)) is not None:
        return review[review.id == corpus.ids[row]]
    for ending, digits in ((":1", 5), (" 1:1", 2)):
        if verse := parse_reference(place + ending):
            return rows[rows.id.str.startswith(verse[:digits])]
    raise CocoError(f"There is no sentence, chapter or book “{place}”.")


def printable(table: pd.DataFrame) -> pd.DataFrame:
    """A table for a spreadsheet: without the columns that say which characters to mark."""
    return table.drop(columns=[column for column in table if column.endswith("marked")])


def review_bytes(review: pd.DataFrame, suffix: str) -> bytes:
    """A review as .html, which lists the suspects, or as .xlsx, .csv or .tsv, which list every row."""
    if suffix in (".html", ".htm"):
        return _page(review, review.attrs["edition"]).encode()
    if suffix not in (".xlsx", ".csv", ".tsv"):
        raise CocoError(f"A review is saved as .html, .xlsx, .csv or .tsv, not as {suffix or 'a bare name'}.")
    return table_bytes(printable(review), suffix)


def save_review(review: pd.DataFrame, path: str | Path) -> None:
    """Save a table from `Space.review` as a spreadsheet or, for `.html`, as a page that needs no Coco."""
    content = review_bytes(review, Path(path).suffix.lower())
    with new_file(path) as new:
        new.write_bytes(content)


def _page(review: pd.DataFrame, edition: str) -> str:
    """One file without scripts. Its filters are check boxes that the style sheet reads."""
    suspects, fine = open_suspects(review), ((review.problem != "") & review.fine).sum()
    rules = "".join(
        f"body:has(#{name}:not(:checked)) .{name} {{ display: none; }}" for name in _CLASSES.values()
    )
    filters = "".join(
        f'<label><input type="checkbox" id="{_CLASSES[problem]}" checked> '
        f"{PROBLEMS[problem]} ({count:,})</label>"
        for problem, count in suspects.problem.value_counts().items()
    )
    articles = "\n".join(_article(row, edition) for row in suspects.itertuples())
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Review of {escape(edition)}</title>
<style>{_STYLE}{rules}</style>
<h1>Review of {escape(edition)}</h1>
<p>Coco lists {len(suspects):,} of {len(review):,} sentences to look at, the most suspect first.
{f"{fine:,} more were marked as fine." if fine else ""}
A free translation may be listed and still be right.</p>
<p>{filters}</p>
{articles}
</html>
"""


def _article(row: Any, edition: str) -> str:
    detail = (
        escape(row.detail).replace("“", "“\u2068").replace("”", "\u2069”")
    )  # quotations keep their direction
    return f"""<article class="{_CLASSES[row.problem]}">
<h2>{escape(row.reference)} <span>{PROBLEMS[row.problem]}</span></h2><p>{detail}</p><div>
<section><small>{escape(edition)}</small>{_sentence(row.text, row.marked)}</section>
<section class="beside"><small>{escape(row.beside)}</small>{_sentence(row.beside_text, row.beside_marked)}
</section></div></article>"""


def _sentence(text: str, spans: Iterable[Span]) -> str:
    parts = (
        f"<mark>{escape(piece)}</mark>" if marked else escape(piece) for piece, marked in pieces(text, spans)
    )
    return f'<p dir="auto">{"".join(parts)}</p>'


def _cleaned_files(corpus: Corpus, review: pd.DataFrame) -> Iterable[tuple[str, bytes]]:
    """A text file an edition, without the suspects of a review and any row that they leave unpaired.

    Files whose IDs were line numbers stay line-aligned. In others, each line starts with its ID and a tab.
    """
    edition, ids = review.attrs["edition"], _droppable(review).id
    dropped = np.isin(np.arange(len(corpus)), [corpus.row(sentence) for sentence in ids])
    others = sum(part.lengths > 0 for name, part in corpus.parts.items() if name != edition)
    rows = np.flatnonzero(~dropped | (others > 1))
    numbered = all(key.isdecimal() and len(key) < 8 for key in corpus.ids)
    for name, part in corpus.parts.items():
        lines = []
        for row, text in zip(rows.tolist(), part.text.take(rows).to_pylist(), strict=True):
            text = "" if name == edition and dropped[row] else " ".join(text.replace("\t", " ").splitlines())
            if numbered or text:
                lines.append(f"{text}\n" if numbered else f"{corpus.ids[row]}\t{text}\n")
        yield f"{safe_name(name)}.txt", "".join(lines).encode()


def _droppable(review: pd.DataFrame) -> pd.DataFrame:
    return open_suspects(review).query("text != ''")


def cleaned_zip(corpus: Corpus, review: pd.DataFrame) -> bytes:
    """What `save_cleaned` writes, as a zip file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in _cleaned_files(corpus, review):
            archive.writestr(name, content)
    return buffer.getvalue()


def save_cleaned(corpus: Corpus, review: pd.DataFrame, folder: str | Path) -> int:
    """Write `corpus` to a new folder without the suspects of a review, and return how many they were."""
    target, suspects = Path(folder).expanduser(), _droppable(review)
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise CocoError(f"{target} already holds something, so it was left alone. Choose another folder.")
    with staging(target, target.absolute().parent) as scratch:
        for name, content in _cleaned_files(corpus, review):
            (scratch / name).write_bytes(content)
        target.mkdir(exist_ok=True)
        for file in list(scratch.iterdir()):
            file.rename(target / file.name)
    return len(suspects)
