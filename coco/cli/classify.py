"""`coco classify`: from a table of labelled texts to a table of predictions."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from coco.cli.options import add_corpus_arguments, corpus_from
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    from coco.classify.model import Classifier


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Learn labels from texts in one edition, and predict them for texts in another. "
        "In place of CORPUS, give a saved space to use its text, or a saved classifier to skip training."
    )
    parser.epilog = (
        "Example: coco classify bible --labelled en.csv --from eng --texts de.csv --to deu -o out.csv"
    )
    add_corpus_arguments(parser)
    add = parser.add_argument
    add("--labelled", metavar="FILE", help="a table with the columns text and label; several labels as a;b")
    add("--from", dest="source", metavar="EDITION", help="the edition of the labelled texts")
    add("--texts", metavar="FILE", help="what to classify: a table with a text column, or one text a line")
    add("--to", dest="target", metavar="EDITION", help="the edition of those texts")
    add("-o", "--output", metavar="FILE", help=".csv, .tsv or .xlsx (default: CSV on standard output)")
    add("--save", metavar="FOLDER", help="keep the classifier, for every edition")
    add("--method", metavar="NAME", help="joint (default), translate, bayes, or space for a space's vectors")
    add("--regularizer", choices=["l2", "l1", "ns"], help="of the joint model (default: l2)")
    add("--text-column", metavar="NAME", help="if it is not called text")
    add("--label-column", metavar="NAME", help="if it is not called label")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")


def run(arguments: Namespace) -> int:
    import pandas as pd

    from coco.classify.inputs import beside, read_texts
    from coco.classify.model import load_classifier
    from coco.classify.storage import MANIFEST
    from coco.plumbing.atomic import check_replaceable
    from coco.plumbing.spreadsheet import table_bytes, write_table

    saved = (Path(arguments.corpus).expanduser() / MANIFEST).is_file()
    _check(arguments, saved)
    # Whatever can fail is tried before any time goes into training.
    table_bytes(pd.DataFrame(), Path(arguments.output or "out.csv").suffix.lower())
    if arguments.save:
        check_replaceable(arguments.save, MANIFEST)
    if arguments.texts:
        table, column = read_texts(arguments.texts, arguments.text_column, arguments.encoding)

    model = load_classifier(arguments.corpus) if saved else _train(arguments)
    if arguments.save:
        model.save(arguments.save)
    if arguments.texts:
        predictions = model.classify(table[column], arguments.target)
        if arguments.output:
            write_table(beside(table, predictions), arguments.output)
        else:
            sys.stdout.write(table_bytes(beside(table, predictions)).decode("utf-8-sig"))
        for note, count in predictions.note[predictions.note != ""].value_counts().items():
            print(f"{note}: {count:,} of {len(table):,} texts got no label.", file=sys.stderr)
    return 0


def _check(arguments: Namespace, saved: bool) -> None:
    if saved and (arguments.labelled or arguments.method or arguments.regularizer):
        raise CocoError(f"{arguments.corpus} is a trained classifier. To train another, give a corpus.")
    if not saved and not (arguments.labelled and arguments.source):
        raise CocoError("Give the labelled texts with --labelled, and their edition with --from.")
    if not arguments.texts and (arguments.output or not arguments.save):
        raise CocoError("Give the texts to classify with --texts, or keep the classifier with --save alone.")
    if arguments.texts and not arguments.target:
        raise CocoError("Name the edition of the texts to classify with --to.")
    inputs = [
        Path(path).expanduser().resolve()
        for path in (arguments.labelled, arguments.texts, arguments.corpus)
        if path
    ]
    if arguments.output and Path(arguments.output).expanduser().resolve() in inputs:
        raise CocoError(f"{arguments.output} is one of the inputs. Write the predictions to another file.")


def _train(arguments: Namespace) -> Classifier:
    from coco.classify.inputs import read_labelled
    from coco.classify.training import train_classifier
    from coco.space.space import load
    from coco.space.storage import is_space

    columns = arguments.text_column, arguments.label_column
    texts, labels = read_labelled(arguments.labelled, *columns, arguments.encoding)
    saved = is_space(arguments.corpus)
    base = load(arguments.corpus) if saved else corpus_from(arguments)
    targets = arguments.editions if saved else None
    if arguments.target:
        target = base.edition(arguments.target)
        if not arguments.save and target != base.edition(arguments.source):
            targets = [target]
    settings = {"regularizer": arguments.regularizer} if arguments.regularizer else {}
    method, seed = arguments.method or "joint", arguments.seed
    model = train_classifier(
        base, texts, labels, arguments.source, method=method, targets=targets, seed=seed, **settings
    )
    held = (
        "too few to hold any out"
        if model.held_out is None
        else f"{model.measure} {model.held_out:.0%} on a fifth held out"
    )
    print(f"Learnt {len(model.classes_)} labels from {len(texts):,} texts: {held}.", file=sys.stderr)
    return model
