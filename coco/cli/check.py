"""`coco check`: the size of each edition, and what is wrong with it."""

import sys
from argparse import ArgumentParser, Namespace

from coco.cli.options import add_corpus_arguments, corpus_from
from coco.cli.output import show


def configure(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="also save the table, as .csv, .tsv or .xlsx")


def run(arguments: Namespace) -> None:
    from coco.corpus.check.report import check_corpus
    from coco.plumbing.spreadsheet import write_table

    table = check_corpus(corpus_from(arguments, show_notes=False))
    sizes, findings = table[table.problem == ""], table[table.problem != ""]
    counts = {column: sizes[column].map("{:,}".format) for column in ("sentences", "tokens", "words")}
    show(sizes[["edition"]].assign(**counts, coverage=sizes.coverage.map("{:.1%}".format)))
    print(f"\nFindings: {len(findings):,}" if len(findings) else "\nNo problems found.")
    if len(findings):
        offsets = findings.offset.fillna(0).map(lambda offset: f"{offset:+}" if offset else "")
        show(findings.assign(offset=offsets)[["edition", "problem", "offset", "detail"]])
    if arguments.output:
        write_table(table, arguments.output)
        print(f"Saved {arguments.output}.", file=sys.stderr)
