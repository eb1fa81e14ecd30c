"""JSON Lines and Parquet, as Hugging Face lays out parallel text: a record a sentence."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from coco.corpus.formats.columns import column_sources, flattened
from coco.corpus.formats.files import File, check_unpacked
from coco.corpus.formats.source import Found, not_read
from coco.corpus.formats.workbooks import as_text, check_cells
from coco.plumbing.errors import CocoError


def record_sources(file: File, encoding: str, prefix: str, wanted: Sequence[str] | None) -> Found:
    broken: list[str] = []
    records = _parquet(file) if file.suffix == ".parquet" else _json(file, encoding, broken)
    columns = _columns(file, map(flattened, records))
    if prefix and "id" in columns and all(map(str.isdecimal, columns["id"])):
        columns["id"] = [prefix + key for key in columns["id"]]  # each split counts from 0
    sources, notes = column_sources(str(file), columns, prefix, wanted)
    return sources, not_read(f"Not a JSON object in {file}", broken) + notes


def _columns(file: File, records: Iterable[dict[str, Any]]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    count = 0
    for count, record in enumerate(records, 1):
        for name, value in record.items():
            if name not in columns:
                check_cells(file, (len(columns) + 1) * count)
            column = columns.setdefault(name, [])
            column += [""] * (count - 1 - len(column))
            column.append("" if isinstance(value, dict | list | bytes) else as_text(value).strip())
    check_cells(file, len(columns) * count)
    return {name: cells + [""] * (count - len(cells)) for name, cells in columns.items()}


def _json(file: File, encoding: str, broken: list[str]) -> Iterator[dict[str, Any]]:
    """The objects of a file that has one a line, or of one that is a list of them."""
    lines: Iterable[str] = file.lines(encoding)
    if file.head(encoding).lstrip().startswith("["):
        lines = ["".join(lines)]
    for number, line in enumerate(lines, 1):
        try:
            found = json.loads(line) if line.strip() and not line.startswith("```") else []
            if "\\ud" in line.lower():
                json.dumps(found, ensure_ascii=False).encode()  # half of a surrogate pair is no text
        except (ValueError, RecursionError):
            found = None
        for record in found if isinstance(found, list) else [found]:
            if isinstance(record, dict):
                yield record
            else:
                broken.append(f"line {number}")


def _parquet(file: File) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet as pq

    with file.open() as stream:
        content = pa.BufferReader(stream.read())
    try:
        table = pq.ParquetFile(content)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_unpacked(file, file.size, sum(group.total_byte_size for group in groups))
        check_cells(file, table.metadata.num_rows)
        unpacked = 0
        for batch in table.iter_batches(256):
            check_unpacked(file, file.size, unpacked := unpacked + batch.nbytes)
            yield from batch.to_pylist()
    except CocoError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise CocoError(f"{file} is not a readable Parquet file: {error}") from error
