"""`coco embed`: from a file of texts to their vectors."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import coco
from coco.plumbing.errors import CocoError

_SUFFIXES = (".npy", ".csv", ".tsv", ".xlsx")


def configure(parser: ArgumentParser) -> None:
    parser.description = "Turn texts into unit vectors that compare across languages, a row for each text."
    parser.epilog = "Example: coco embed my-space de.txt -o de.npy"
    add = parser.add_argument
    add("space", metavar="FOLDER", help="a saved space")
    add("texts", metavar="TEXTS", help="one text a line, or a table")
    add("--from", dest="source", metavar="EDITION", help="the edition of the texts (default: recognised)")
    add("-o", "--output", metavar="FILE", required=True, help=".npy, or a table: .csv, .tsv or .xlsx")
    add("--text-column", metavar="NAME", help="default: text, or else the wordiest column")
    add("--encoding", default="utf-8", help="of the texts (default: %(default)s)")


def run(arguments: Namespace) -> int:
    import numpy as np
    import pandas as pd

    from coco.classify.embedding import embed_texts
    from coco.classify.inputs import beside
    from coco.plumbing.atomic import new_file
    from coco.plumbing.spreadsheet import write_table

    output = Path(arguments.output).expanduser()
    if output.suffix.lower() not in _SUFFIXES:
        raise CocoError(f"Vectors are saved as {', '.join(_SUFFIXES)}, not as {output.name}.")
    if output.resolve() == Path(arguments.texts).expanduser().resolve():
        raise CocoError(f"{output} is the input. Write the vectors to another file.")
    table, column = coco.read_texts(arguments.texts, arguments.text_column, arguments.encoding)
    vectors = embed_texts(coco.load(arguments.space), table[column], arguments.source)
    if output.suffix.lower() == ".npy":
        with new_file(output) as new, new.open("wb") as file:
            np.save(file, vectors)
    else:
        write_table(beside(table, pd.DataFrame(vectors.astype(float).round(6)).add_prefix("coco")), output)
    print(f"Wrote {len(vectors):,} × {vectors.shape[1]:,} numbers to {output}.", file=sys.stderr)
    if unread := np.count_nonzero(~vectors.any(axis=1)):
        print(f"No known words: {unread:,} of {len(vectors):,} texts got a row of zeros.", file=sys.stderr)
    return 0
