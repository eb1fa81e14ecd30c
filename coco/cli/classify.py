"""`coco classify`: from a table of labelled texts to a table of predictions."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import coco
from coco.cli.options import add_corpus_arguments, corpus_from
from coco.plumbing.errors import CocoError

if TYPE_CHECKING:
    from coco.classify.model import Classifier


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Learn labels from texts in one edition, and predict them for texts in another. "
        "In place of CORPUS, give a saved space to build on, or a saved classifier to skip training."
    )
    parser.epilog = "Example: coco classify bible --labelled en.csv --texts de.csv -o out.csv"
    add_corpus_arguments(parser)
    add = parser.add_argument
    add("--labelled", metavar="FILE", help="a table with the columns text and label; several labels as a;b")
    add(
        "--from",
        dest="source",
        metavar="EDITION",
        help="the edition of the labelled texts (default: recognised)",
    )
    add("--texts", metavar="FILE", help="what to classify: a table with a text column, or one text a line")
    add("--to", dest="target", metavar="EDITION", help="the edition of those texts (default: recognised)")
    add("-o", "--output", metavar="FILE", help=".csv, .tsv or .xlsx (default: CSV on standard output)")
    add("--save", metavar="FOLDER", help="keep the classifier, for every edition")
    add("--method", metavar="NAME", help="combined (default), joint, space, translate or bayes")
    add("--regularizer", choices=["l2", "l1", "ns"], help="use the joint model, with this distance")
    add("--text-column", metavar="NAME", help="default: text, or else the wordiest column")
    add("--label-column", metavar="NAME", help="default: label, or else the only likely one")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")


def run(arguments: Namespace) -> int:
    import pandas as pd

    from coco.classify.inputs import beside
    from coco.classify.storage import CLASSIFIERS
    from coco.plumbing.atomic import check_replaceable
    from coco.plumbing.spreadsheet import table_bytes, write_table

    saved, texts = CLASSIFIERS.holds(arguments.corpus), []
    _check(arguments, saved)
    # Whatever can fail is tried before any time goes into training.
    table_bytes(pd.DataFrame(), Path(arguments.output or "out.csv").suffix.lower())
    if arguments.save:
        check_replaceable(arguments.save, CLASSIFIERS.marker)
    if arguments.texts:
        table, column = coco.read_texts(arguments.texts, arguments.text_column, arguments.encoding)
        texts = table[column].tolist()

    model = coco.load_classifier(arguments.corpus) if saved else _train(arguments, texts)
    if arguments.save:
        model.save(arguments.save)
    if arguments.texts:
        predictions = model.classify(texts, arguments.target)
        if arguments.output:
            write_table(beside(table, predictions), arguments.output)
        else:
            sys.stdout.write(table_bytes(beside(table, predictions)).decode("utf-8-sig"))
        read = predictions.get("edition", pd.Series([], dtype=str))
        for edition, count in read[read != ""].value_counts().items():
            print(f"Read as {edition}: {count:,} of {len(texts):,} texts in {column!r}.", file=sys.stderr)
        for note, count in predictions.note[predictions.note != ""].value_counts().items():
            print(f"{note}: {count:,} of {len(texts):,} texts got no label.", file=sys.stderr)
    return 0


def _check(arguments: Namespace, saved: bool) -> None:
    if saved and (arguments.labelled or arguments.method or arguments.regularizer):
        raise CocoError(f"{arguments.corpus} is a trained classifier. To train another, give a corpus.")
    if not saved and not arguments.labelled:
        raise CocoError("Give the labelled texts with --labelled.")
    if not arguments.texts and (arguments.output or not arguments.save):
        raise CocoError("Give the texts to classify with --texts, or keep the classifier with --save alone.")
    inputs = [
        Path(path).expanduser().resolve()
        for path in (arguments.labelled, arguments.texts, arguments.corpus)
        if path
    ]
    if arguments.output and Path(arguments.output).expanduser().resolve() in inputs:
        raise CocoError(f"{arguments.output} is one of the inputs. Write the predictions to another file.")


def _train(arguments: Namespace, unlabelled: list[str]) -> Classifier:
    """Learn for every edition if the classifier is to be saved, and otherwise for those of `unlabelled`."""
    from coco.space.storage import is_space

    columns = arguments.text_column, arguments.label_column
    texts, labels = coco.read_labelled(arguments.labelled, *columns, arguments.encoding)
    saved = is_space(arguments.corpus)
    base = coco.load(arguments.corpus) if saved else corpus_from(arguments)
    targets = arguments.editions if saved else None
    target = arguments.target and base.edition(arguments.target)
    if not arguments.save:
        needed = {target} if target else set(coco.recognise(base, unlabelled))
        sources = [base.edition(arguments.source)] if arguments.source else coco.recognise(base, texts)
        if needed - {None, *sources}:  # a classifier needs a second edition to learn from
            targets = [name for name in base.editions if name in needed]
    settings = {"regularizer": arguments.regularizer} if arguments.regularizer else {}
    method, seed = arguments.method or ("joint" if settings else "combined"), arguments.seed
    model = coco.train_classifier(
        base, texts, labels, arguments.source, method=method, targets=targets, seed=seed, **settings
    )
    held = (
        "too few to hold any out"
        if model.held_out is None
        else f"{model.measure} {model.held_out:.0%} on a fifth held out"
    )
    learnt = f"Learnt {len(model.classes_)} labels from {len(texts):,} texts in {model.source}"
    print(f"{learnt}: {held}.", file=sys.stderr)
    return model
