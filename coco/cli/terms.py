"""`coco terms`: how an edition renders key terms, and how it spells names."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import coco
from coco.cli.options import names
from coco.cli.output import show

if TYPE_CHECKING:
    import pandas as pd


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("space", metavar="FOLDER", help="a saved space")
    parser.add_argument(
        "terms",
        metavar="TERMS",
        nargs="?",
        help='"grace, faith = Glaube", a file of such lines, a table, or a Paratext project or its XML',
    )
    parser.add_argument("--from", dest="source", required=True, metavar="EDITION", help="the terms' edition")
    parser.add_argument("--to", dest="target", required=True, metavar="EDITION", help="the edition to check")
    parser.add_argument(
        "-k", type=int, default=20, metavar="N", help="sentences to print (default: %(default)s)"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save the terms: .xlsx, .csv, .tsv or Paratext's .xml"
    )
    parser.add_argument("--sentences", metavar="FILE", help="save the sentences that lack their rendering")
    parser.add_argument("--approve", action="store_true", help="keep the renderings of TERMS with the space")
    parser.add_argument("--fine", metavar="A,B", type=names, help="mark these sentences as fine for TERMS")
    parser.epilog = "Without TERMS, it lists the doubtful spellings of names."


def run(arguments: Namespace) -> None:
    from coco.explore.terms import listed_terms
    from coco.plumbing.errors import require_at_least

    require_at_least(0, k=arguments.k)
    space, editions = coco.load(arguments.space), (arguments.source, arguments.target)
    if arguments.terms is None:
        table = coco.explore.name_spellings(space, *editions)
        _list(
            table[~table.fine],
            "Doubtful spellings of names",
            ["name", "usual", "spelling", "reference"],
            arguments.k,
        )
        _save(table, arguments.output or arguments.sentences)
        return
    path = Path(arguments.terms).expanduser()
    is_file = os.path.exists(path) or path.suffix.lower() in (".txt", ".xml", ".csv", ".tsv", ".xlsx")
    terms = listed_terms(path if is_file and arguments.terms else arguments.terms)
    for term in terms:
        if arguments.approve and term.renderings:
            space.approve(arguments.target, term.key, term.renderings)
        if arguments.fine:
            space.mark_fine(arguments.target, arguments.fine, term.key)
    summary, missing = coco.explore.check_terms(space, terms, *editions)
    shares = summary.consistency.map("{:.0%}".format).where(summary.sentences > 0, "")
    columns = ["term", "rendering", "sentences", "missing", "consistency", "others", "note"]
    show(
        summary.assign(
            consistency=shares, rendering=summary.approved.where(summary.approved != "", summary.rendering)
        )[columns]
    )
    print()
    _list(
        missing[~missing.fine],
        "Sentences without the rendering",
        ["term", "reference", "instead"],
        arguments.k,
    )
    if arguments.output:
        coco.explore.save_terms(space, terms, *editions, arguments.output)
        print(f"Saved {arguments.output}.", file=sys.stderr)
    _save(missing, arguments.sentences)


def _list(table: pd.DataFrame, title: str, columns: list[str], count: int) -> None:
    print(f"{title}: {len(table):,}" + (f", of which the first {count:,}:" if 0 < count < len(table) else ""))
    if len(table) and count:
        show(table.head(count)[columns])


def _save(table: pd.DataFrame, path: str | None) -> None:
    from coco.explore.reviews import printable
    from coco.plumbing.spreadsheet import write_table

    if path:
        write_table(printable(table), path)
        print(f"Saved {path}.", file=sys.stderr)
