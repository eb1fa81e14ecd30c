"""Where Coco keeps things."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder for downloads and trained spaces: `COCO_HOME`, or the platform's user data folder."""
    return Path(os.environ.get("COCO_HOME") or user_data_path("coco", appauthor=False)).expanduser()


def bundled(name: str) -> Path:
    """The folder `app` or `data`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def library() -> Path:
    """The folder of the spaces that the dashboard lists."""
    return home().absolute() / "spaces"
