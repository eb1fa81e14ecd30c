"""Retake the pictures in docs/images from the demo space. The Noto fonts must be installed.

python benchmarks/pictures.py SPACE [NAME ...]
"""

import sys
from pathlib import Path

from browser import chromium, server
from visitor import open_page

import coco

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PICTURES = {
    "translate": ("?word=holy+spirit&to=arb-vandyke", "light"),
    "splits": ("meanings?word=know&to=deu-elberfelder", "light"),
    "atlas": ("atlas", "light"),
    "map": ("map", "dark"),
}


def main(space: str, *names: str) -> None:
    with server(coco.home(), space) as url, chromium() as browser:
        for name in names or PICTURES:
            path, theme = PICTURES[name]
            page = browser.new_page(viewport={"width": 1366, "height": 820})
            page.emulate_media(color_scheme="dark" if theme == "dark" else "light")
            open_page(page, f"{url}/{path}")
            page.wait_for_timeout(3000)  # charts draw after the page's script has ended
            page.screenshot(path=IMAGES / f"{name}.png")
            page.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
