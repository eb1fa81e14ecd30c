"""Where Coco keeps things."""

import os
import re
from itertools import count
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder for downloads and trained spaces: `COCO_HOME`, or the platform's user data folder."""
    return Path(os.environ.get("COCO_HOME") or user_data_path("coco", appauthor=False)).expanduser()


def bundled(name: str) -> Path:
    """The folder `app` or `data`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def library() -> Path:
    """The folder of the spaces that the dashboard lists."""
    return home().absolute() / "spaces"


def safe_name(name: str) -> str:
    """`name`, made fit for a folder on any system."""
    return re.sub(r'[\s<>:"/\\|?*\x00-\x1f]+', "-", name)[:60].strip("-.") or "space"


def shelve(folder: Path, name: str, shelf: Path | None = None) -> str:
    """Move a folder into `shelf` or the library. Its name there is `name`, numbered if that is taken."""
    shelf, name = shelf or library(), safe_name(name)
    shelf.mkdir(parents=True, exist_ok=True)
    places = (shelf / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return folder.rename(next(place for place in places if not place.exists())).name
