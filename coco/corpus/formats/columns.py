"""Tables and DataFrames with a column for each edition."""

import re
from collections import Counter
from functools import partial
from typing import Any

from coco.corpus.corpus import Note
from coco.corpus.formats.files import File
from coco.corpus.formats.source import Source, Text, listing
from coco.corpus.formats.tables import as_text, read_cells
from coco.corpus.languages import is_language
from coco.corpus.verses import book_number, reference, tidy_ids, verse_id
from coco.plumbing.errors import CocoError

_ID = re.compile(r"(?i)(?:\w+[ _-])?(?:id|key|no\.?|nr\.?|number)|#|sid|v?ref|reference|verse|index|line|row")
_ABOUT = re.compile(
    r"(?i)(?:\w+[ _-])?(?:note|comment|remark|context|description|status|label|tag|category|url)s?"
    r"|date|author|book|chapter|file|score|split|(?:column|unnamed:) \d+"
)
_FORMULA_ERROR = re.compile(r"#(?:N/A|(?:VALUE|REF|DIV/0|NUM|NULL)!|NAME\?)")


def table_sources(file: File, encoding: str, prefix: str) -> tuple[list[Source], list[Note]]:
    """`prefix` goes before row numbers that serve as IDs, to tell several tables' rows apart."""
    cells = read_cells(file, encoding)
    sentences = [name for name in cells.names if name.endswith(tuple(".?!。？！")) or len(name) > 60]
    sentences = [name for name in sentences if not _ID.fullmatch(name)]
    ends = [] if _ID.fullmatch(cells.names[0]) else [cells.names[0], cells.names[-1]]  # where an ID may stand
    numbered = any(tidy_ids([name])[0].isdecimal() for name in ends)
    if (sentences or numbered) and not any(map(is_language, cells.names)):
        raise CocoError(f"{file} needs a header row that names each column's language or edition.")
    return _sources(str(file), dict(zip(cells.names, cells.columns, strict=True)), prefix)


def frame_sources(frame: Any) -> tuple[list[Source], list[Note]]:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise CocoError(f"A corpus is read from a path, a name or a DataFrame, not a {type(frame).__name__}.")
    if "translation" in frame and all(isinstance(cell, dict) for cell in frame["translation"]):
        frame = pd.DataFrame(
            list(frame["translation"]), index=frame.index
        )  # as Hugging Face data sets have it
    names = [str(name).strip() for name in frame.columns]
    if len(set(names)) < len(names):
        raise CocoError("Two columns of the DataFrame have the same name.")
    values = frame.astype(object).where(frame.notna(), None)
    columns = {name: [as_text(value).strip() for value in values.iloc[:, i]] for i, name in enumerate(names)}
    if frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
        return _sources("the DataFrame", columns, "", tidy_ids([as_text(key) for key in frame.index]))
    return _sources("the DataFrame", columns, "")


def _sources(
    origin: str, columns: dict[str, list[str]], prefix: str, ids: list[str] | None = None
) -> tuple[list[Source], list[Note]]:
    ids = ids or _take_ids(columns) or [""] * max(map(len, columns.values()), default=0)
    prefix += "row " if any(ids) else ""
    ids, repeated = _distinct([key or f"{prefix}{row}" for row, key in enumerate(ids, 1)])
    editions = [name for name in columns if _is_edition(name, columns[name])]
    notes = []
    if others := [name for name in columns if name not in editions]:
        notes.append(Note("", "not read", f"Columns of {origin} that are not editions: {listing(others)}"))
    if repeated:
        detail = f"Later rows of {origin} got a number after the ID: {listing([*map(reference, repeated)])}"
        notes.append(Note("", "repeated IDs", detail))
    return [Source(name, origin, partial(_text, columns[name], ids)) for name in editions], notes


def _text(cells: list[str], ids: list[str]) -> Text:
    return Text(("" if _FORMULA_ERROR.fullmatch(cell) else cell for cell in cells), ids)


def _is_edition(name: str, cells: list[str]) -> bool:
    if _ABOUT.fullmatch(name):  # although Label is a language too
        return False
    filled = [cell for cell in cells if cell][:200]
    wordy = sum(any(map(str.isalpha, cell)) for cell in filled)
    return is_language(name) or (not _ID.fullmatch(name) and wordy >= len(filled) / 2)


def _take_ids(columns: dict[str, list[str]]) -> list[str] | None:
    """Remove the columns that identify the rows, and return the IDs."""
    by_case = {name.lower(): name for name in columns}
    if {"book", "chapter", "verse"} <= set(by_case):
        places = zip(*(columns.pop(by_case[name]) for name in ("book", "chapter", "verse")), strict=True)
        return [_place(*place) for place in places]
    named = [name for name in columns if _ID.fullmatch(name)]
    for name in named or list(columns)[:1]:
        sample = [cell for cell in columns[name] if cell][:200]
        coded = sum(
            bool(re.fullmatch(r"\S*[\d_]\S*|\w+(?:\.\w+)+|.{2,20} \d+[:.]\d+", cell)) for cell in sample
        )
        if name.lower() in ("id", "no"):  # which are also the codes of Indonesian and Norwegian
            keys = coded > len(sample) / 2 or (name == next(iter(columns)) and " " not in "".join(sample))
        else:
            keys = bool(named) or (coded == len(sample) and not is_language(name))
        if keys:
            return tidy_ids(columns.pop(name))
    return None


def _place(book: str, chapter: str, verse: str) -> str:
    if all(re.fullmatch(r"[0-9]{1,3}", number) for number in (chapter, verse)):
        number = int(book) if re.fullmatch(r"[0-9]{1,2}", book) else book_number(book)
        if number:
            return verse_id(number, int(chapter), int(verse))
    return f"{book} {chapter}:{verse}"


def _distinct(ids: list[str]) -> tuple[list[str], list[str]]:
    """Distinct IDs, and those that were repeated. A row is aligned in itself, so none need be lost."""
    seen: Counter[str] = Counter()
    distinct = []
    for key in ids:
        seen[key] += 1
        distinct.append(key if seen[key] == 1 else f"{key} ({seen[key]})")
    return distinct, [key for key, count in seen.items() if count > 1]
