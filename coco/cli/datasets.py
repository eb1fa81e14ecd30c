"""`coco datasets`: the named data sets, with their licences."""

import textwrap
from argparse import ArgumentParser, Namespace

from coco.corpus.datasets import DATASETS
from coco.plumbing.paths import home


def configure(parser: ArgumentParser) -> None:
    """There are no options."""


def run(arguments: Namespace) -> None:
    for dataset in DATASETS:
        print(dataset.example)
        for line in (dataset.contents, f"Credit: {dataset.credit}", f"Licence: {dataset.licence}"):
            print(textwrap.fill(line, 100, initial_indent="    ", subsequent_indent="    "))
        print()
    print(f"Use one wherever a command takes a CORPUS. Downloads are kept in {home() / 'datasets'}.")
