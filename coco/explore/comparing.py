"""Two spaces on one query."""

from contextlib import suppress

import pandas as pd

from coco.plumbing.errors import CocoError
from coco.space.space import Space
from coco.space.trained import Editions

_PATH = {"via": "nearest", "via_score": "cosine", "back": "back", "success": "success"}


def side_by_side(
    first: Space,
    second: Space,
    word: str,
    source: str,
    editions: Editions = None,
    names: tuple[str, str] = ("a", "b"),
) -> pd.DataFrame:
    """Where each space's vectors take `word`, and where that leads back to; a row for each shared edition.

    Columns: edition; translation (by the word links, to judge both by); nearest, cosine, back and success,
    each ending in _ and the space's name; agree (the nearest words are the same). A space that has no
    vector for the word has no answers.

    >>> explore.side_by_side(space, space, "water", "eng", "deu", ("old", "new")).nearest_new[0]
    'wasser'
    """
    source = first.edition(source)
    chosen = [edition for edition in first.others(source, editions) if edition in second.by_edition]
    if not chosen or source not in second.by_edition:
        raise CocoError(f"The two spaces do not share {source} and another of the chosen editions.")
    if names[0] == names[1]:
        raise CocoError(f"Both spaces are named {names[0]!r}.")
    table = pd.DataFrame({"translation": _translations(first, second, word, source, chosen)})
    for space, name in zip((first, second), names, strict=True):
        paths = pd.DataFrame(columns=list(_PATH))
        with suppress(CocoError):
            paths = space.roundtrip(word, source, chosen).set_index("edition")[list(_PATH)]
        paths = paths.reindex(chosen).rename(columns=_PATH)
        table = table.join(paths.assign(success=paths.success.eq(True)).add_suffix(f"_{name}"))
    one, other = (table[f"nearest_{name}"].astype(object) for name in names)
    return table.assign(agree=one.eq(other)).rename_axis("edition").reset_index()


def _translations(first: Space, second: Space, word: str, source: str, editions: list[str]) -> pd.Series:
    """From a space whose text has the word: a consensus one if possible, since it has its links already."""
    one, other = sorted((first, second), key=lambda space: space.method != "consensus")
    try:
        found = one.translate(word, source, editions, k=1)
    except CocoError:
        found = other.translate(word, source, editions, k=1)
    return found.set_index("edition").word.reindex(editions, fill_value="")
