"""Where Coco keeps things."""

import os
from itertools import count
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder for downloads and trained spaces: `COCO_HOME`, or the platform's user data folder."""
    return Path(os.environ.get("COCO_HOME") or user_data_path("coco", appauthor=False)).expanduser()


def bundled(name: str) -> Path:
    """The folder `app` or `data`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def space_folder(corpus: str | Path, method: str) -> Path:
    """A free folder among the saved spaces, named after the corpus and the method."""
    stem = f"{Path(corpus).resolve().name.lstrip('.').partition('.')[0] or 'corpus'}-{method}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(folder for name in names if not (folder := home() / "spaces" / name).exists())
