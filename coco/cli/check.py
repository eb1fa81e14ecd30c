"""`coco check`: the size of each edition, and what is wrong with it."""

import sys
from argparse import ArgumentParser, Namespace

from coco.cli.options import add_corpus_arguments, corpus_from


def configure(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="also save the table, as .csv, .tsv or .xlsx")


def run(arguments: Namespace) -> None:
    from coco.corpus.check import check_corpus
    from coco.spreadsheet import write_table

    table = check_corpus(corpus_from(arguments, show_notes=False))
    sizes, findings = table[table.problem == ""], table[table.problem != ""]
    width = max(len("edition"), *map(len, table.edition))
    print(f"{'edition':{width}}  sentences  coverage       tokens      words")
    for row in sizes.itertuples():
        counts = f"{row.sentences:9,}  {row.coverage:8.1%}  {row.tokens:11,}  {row.words:9,}"
        print(f"{row.edition:{width}}  {counts}")
    print(f"\nFindings: {len(findings):,}" if len(findings) else "\nNo problems found.")
    for row in findings.fillna({"offset": 0}).itertuples():
        offset = f" (offset {row.offset:+})" if row.offset else ""
        print(f"{row.edition:{width}}  {row.problem:13}  {row.detail}{offset}")
    if arguments.output:
        write_table(table, arguments.output)
        print(f"Saved {arguments.output}.", file=sys.stderr)
