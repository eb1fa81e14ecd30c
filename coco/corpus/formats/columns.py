"""Tables and DataFrames with a column for each edition."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from coco.corpus.corpus import Note
from coco.corpus.formats.files import File
from coco.corpus.formats.pairs import languages_in
from coco.corpus.formats.source import Found, Source, Text, counted, not_read
from coco.corpus.formats.tables import ROLE, Cells, is_heading, read_cells, refuse_broken
from coco.corpus.formats.workbooks import as_text
from coco.corpus.languages import broad_language, is_language, short_code
from coco.corpus.verses import BOOKS, parse_reference, tidy_ids
from coco.plumbing.errors import CocoError

_ID = re.compile(r"(?i)(?:\w+[ _-])?(?:id|key|no\.?|nr\.?|number)|#|sid|v?ref|reference|verse|index|line|row")
_ABOUT = re.compile(
    r"(?i)(?:\w+[ _-])?(?:note|comment|remark|context|description|status|label|tag|category|url|translator"
    r"|reviewer|author|screen|page|file|date|domain|topic|type|lang|language|length|by)s?"
    r"|book|chapter|score|split|(?:column|unnamed:) \d+"
)
_FORMULA_ERROR = re.compile(r"#(?:N/A|(?:VALUE|REF|DIV/0|NUM|NULL)!|NAME\?)")
_SAMPLE = 200  # rows that show what a column holds

Columns = dict[str, list[str]]


def table_sources(file: File, encoding: str, prefix: str, wanted: Sequence[str] | None) -> Found:
    """`prefix` goes before row numbers that serve as IDs, to tell several tables' rows apart."""
    named = languages_in(file)
    cells = read_cells(file, encoding, header=not named)
    if named and _is_header([column[0] for column in cells.columns if column], named):
        named, cells = None, read_cells(file, encoding)
    if len(cells.broken) >= len(cells.numbers):
        refuse_broken(file, cells.broken)
    names = _named_after_file(file, cells, named) if named else cells.names
    sentences = [name for name in names if name.endswith(tuple(".?!。？！")) or len(name) > 60]
    sentences = [name for name in sentences if not _ID.fullmatch(name)]
    ends = [] if _ID.fullmatch(names[0]) else [names[0], names[-1]]  # where an ID may stand
    numbered = any(tidy_ids([name])[0].isdecimal() for name in ends)
    if (sentences or numbered) and not any(map(is_language, names)):
        raise _no_header(file)
    sources, notes = column_sources(str(file), dict(zip(names, cells.columns, strict=True)), prefix, wanted)
    notes += not_read(f"Outside the table in {file}", cells.outside)
    faults = f"Rows of {file} with too many cells or an open quotation mark"
    return sources, notes + not_read(faults, [f"line {number}" for number in sorted(cells.broken)])


def _is_header(row: list[str], languages: tuple[str, str]) -> bool:
    """Many short words are also the code of some language, but not of the two that a file's name gives."""
    named = set(map(broad_language, languages))
    return (
        sum(
            is_heading(cell) and (len(cell) > 3 or broad_language(cell) in {*named, "src", "tgt"})
            for cell in row
        )
        > 1
    )


def _named_after_file(file: File, cells: Cells, languages: tuple[str, str]) -> list[str]:
    """Names for the columns of a table without a header. The two that hold words are the two languages."""
    worded = [name for name, column in zip(cells.names, cells.columns, strict=True) if _is_worded(column)]
    if len(worded) != 2:
        raise _no_header(file)
    return [dict(zip(worded, languages, strict=True)).get(name, name) for name in cells.names]


def _no_header(file: File) -> CocoError:
    return CocoError(
        f"{file} needs a header row that names each column's language or edition, "
        "or a name that gives its two languages, such as text.de-en.tsv."
    )


def frame_sources(frame: Any, wanted: Sequence[str] | None) -> Found:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise CocoError(f"A corpus is read from a path, a name or a DataFrame, not a {type(frame).__name__}.")
    if len({str(name).strip() for name in frame.columns}) < len(frame.columns):
        raise CocoError("Two columns of the DataFrame have the same name.")
    if any(name in frame for name in ("translation", "translations")):
        frame = pd.DataFrame(list(map(flattened, frame.to_dict("records"))), index=frame.index)
    values = frame.astype(object).where(frame.notna(), None)
    columns = {
        str(name).strip(): [as_text(value).strip() for value in values[name]] for name in frame.columns
    }
    indexed = frame.index.name or not pd.api.types.is_integer_dtype(frame.index)
    ids = tidy_ids([as_text(key) for key in frame.index]) if indexed else None
    return column_sources("the DataFrame", columns, "", wanted, ids)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A record with a field for each language, from any of Hugging Face's layouts."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if name in ("translation", "translations") and isinstance(value, dict):
            lists = [value.get(key) for key in ("language", "translation")]
            paired = all(isinstance(items, list | np.ndarray) for items in lists)
            flat |= {str(key): text for key, text in (zip(*lists, strict=False) if paired else value.items())}
        else:
            language = str(name).removeprefix("sentence_")  # as in FLORES
            flat[language if is_language(language) else name] = value
    return flat


def column_sources(
    origin: str, columns: Columns, prefix: str, wanted: Sequence[str] | None, ids: list[str] | None = None
) -> Found:
    ids = ids or _take_ids(columns) or [""] * max(map(len, columns.values()), default=0)
    prefix += "row " if any(ids) else ""
    ids, repeated = _distinct([key or f"{prefix}{row}" for row, key in enumerate(ids, 1)])
    editions = _editions(columns, wanted or ())
    others = [name for name in columns if name not in editions]
    notes = not_read(f"Columns of {origin} that are not editions", others, most=100)
    if repeated:
        notes.append(
            Note("", "repeated IDs", counted(f"Later rows of {origin} got a number after the ID", repeated))
        )
    return [Source(name, origin, partial(_text, columns[name], ids)) for name in editions], notes


def _text(cells: list[str], ids: list[str]) -> Text:
    return Text(("" if _FORMULA_ERROR.fullmatch(cell) else cell for cell in cells), ids)


def _editions(columns: Columns, wanted: Sequence[str]) -> list[str]:
    """The columns that hold editions. Beside two that are named as such, any other must look like one."""
    asked = [name for name in columns if name.casefold() in map(str.casefold, wanted)]
    possible = [name for name in columns if not _ABOUT.fullmatch(name)]  # although Label is a language too
    # App, Day and Max are also codes of small languages.
    sure = [
        name
        for name in possible
        if is_language(name) and not (len(name) == len(short_code(name)) == 3 and name.istitle())
    ]
    possible = [name for name in possible if not _ID.fullmatch(name) and _is_worded(columns[name])]
    for name in possible:
        named = ROLE.fullmatch(name) or re.fullmatch(r"[A-Z]{3,4}\d*", name)
        if named and (len(sure) < 2 or _variety(columns[name]) > _variety(columns[sure[0]]) / 2):
            sure += [name] * (name not in sure)
    others = [name for name in possible if len(sure) < 2 or _is_parallel(columns[name], columns[sure[0]])]
    chosen = {*asked, *sure, *others}
    return [name for name in columns if name in chosen]


def _variety(cells: list[str]) -> float:
    """The share of a column's texts that differ."""
    filled = list(islice(filter(None, cells), _SAMPLE))
    return len(set(filled)) / len(filled) if filled else 1


def _is_worded(cells: list[str]) -> bool:
    filled = list(islice(filter(None, cells), _SAMPLE))
    return sum(any(map(str.isalpha, cell)) for cell in filled) >= len(filled) / 2


def _is_parallel(cells: list[str], edition: list[str]) -> bool:
    """Whether a column varies as a translation of `edition` does: as often, and in length."""
    rows = list(islice(filter(all, zip(cells, edition, strict=True)), _SAMPLE))
    if len(rows) < 3 or _variety(cells) < 0.8 * _variety(edition):
        return False
    lengths = np.array([[len(cell) for cell in row] for row in rows]).T
    return bool(lengths.std(axis=1).all() and np.corrcoef(lengths)[0, 1] > max(0.4, 1.6 / len(rows) ** 0.5))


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
    code = BOOKS[int(book) - 1] if re.fullmatch(r"[0-9]{1,2}", book) and 0 < int(book) <= len(BOOKS) else book
    return parse_reference(f"{code} {chapter}:{verse}") or f"{book} {chapter}:{verse}"


def _distinct(ids: list[str]) -> tuple[list[str], list[str]]:
    """Distinct IDs, and those that were repeated. A row is aligned in itself, so none need be lost."""
    seen: Counter[str] = Counter()
    distinct = []
    for key in ids:
        seen[key] += 1
        distinct.append(key if seen[key] == 1 else f"{key} ({seen[key]})")
    return distinct, [key for key, count in seen.items() if count > 1]
