"""`coco lab`: copy the notebooks into a folder, and open JupyterLab there."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from coco.plumbing.errors import CocoError
from coco.plumbing.paths import bundled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default="coco-notebooks", help="default: coco-notebooks")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> None:
    folder = Path(arguments.folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    notebooks = sorted(bundled("notebooks").glob("*.ipynb"))
    new = [path for path in notebooks if not (folder / path.name).exists()]
    for path in new:
        (folder / path.name).write_bytes(path.read_bytes())
    untouched = f" The {len(notebooks) - len(new)} already there are untouched." * (new != notebooks)
    print(f"Copied {len(new)} of {len(notebooks)} notebooks to {folder}.{untouched}", flush=True)
    if arguments.copy_only:
        return
    if not (find_spec("jupyterlab") and find_spec("matplotlib")):
        raise CocoError(f'To open them, first run: "{sys.executable}" -m pip install jupyterlab matplotlib')
    from jupyterlab.labapp import main as jupyterlab

    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, which has Coco, before the user's own
    jupyterlab([str(folder.absolute()), *["--no-browser"] * arguments.no_browser])
