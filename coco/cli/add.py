"""`coco add`: check a draft against a space, then fit it in."""

import argparse
import logging

import coco
from coco.cli.check import show_draft_check
from coco.cli.options import add_corpus_arguments, corpus_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", metavar="FOLDER", help="a saved consensus space")
    add_corpus_arguments(parser)
    parser.add_argument("-o", "--output", metavar="FOLDER", help="by default, the space itself grows")
    parser.epilog = "A draft replaces one that was added under the same name. Marks and renderings are kept."


def run(arguments: argparse.Namespace) -> None:
    draft, earlier = corpus_from(arguments, show_notes=False), {}

    def add(space: coco.Space) -> coco.Space:
        findings = show_draft_check(space, draft)
        shown = tuple(f"{row.edition}: {row.problem}:" for row in findings.itertuples())
        earlier.update({name: _size(space.corpus, name) for name in draft.editions if name in space.editions})
        log, unsaid = logging.getLogger("coco"), lambda record: not record.getMessage().startswith(shown)
        log.addFilter(unsaid)  # add_edition reports most of the findings again
        try:
            return coco.add_edition(space, draft)
        finally:
            log.removeFilter(unsaid)

    larger, folder = coco.update(arguments.space, add, arguments.output), arguments.output or arguments.space
    print()
    for name in draft.editions:
        used = f"{_size(larger.corpus, name):,} of its {_size(draft, name):,} sentences"
        replaced = f", in place of the earlier one of {earlier[name]:,}" if name in earlier else ""
        print(f"Added {name} to {folder}, from {used}{replaced}")


def _size(corpus: coco.Corpus, edition: str) -> int:
    return int((corpus[edition].lengths > 0).sum()) if edition in corpus.parts else 0
