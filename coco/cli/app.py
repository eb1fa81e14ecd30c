"""`coco app`: open the dashboard."""

import argparse
import os
from pathlib import Path

from coco.plumbing.errors import CocoError
from coco.plumbing.paths import bundled, library


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("space", nargs="?", help="a saved space to open: a folder, or its name in the app")
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    from coco.space.storage import read_manifest

    if arguments.space:
        folder = Path(arguments.space).expanduser()
        folder = library() / folder if not folder.exists() and (library() / folder).exists() else folder
        read_manifest(folder)
        os.environ["COCO_SPACE"] = os.path.abspath(folder)
    options = []
    if arguments.port is not None:
        if not 1 <= arguments.port <= 65535:
            raise CocoError(f"A port is from 1 to 65535, not {arguments.port}.")
        options.append(f"--server.port={arguments.port}")
    if arguments.no_browser:
        options.append("--server.headless=true")
    # The settings that keep the app private are in .streamlit/config.toml, beside the script.
    streamlit(["run", str(bundled("app") / "main.py"), *options], standalone_mode=False)
