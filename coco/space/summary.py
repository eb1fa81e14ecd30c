"""How a space looks in Jupyter."""

from coco.corpus.languages import language_of
from coco.plumbing.markup import tag, tiles
from coco.space.trained import Trained

_NAMED = 40  # editions


def summary_html(space: Trained) -> str:
    figures = {
        "method": space.method,
        "edition(s)": len(space.editions),
        "language(s)": len(set(map(language_of, space.editions))),
        "sentence(s)": len(space.corpus),
        "dimension(s)": space.dimensions,
    }
    names = [tag("span", "chip", name) for name in space.editions[:_NAMED]]
    rest = f"and {len(space.editions) - _NAMED:,} more" if len(space.editions) > _NAMED else ""
    return tag(
        "div", "", tiles(figures), tag("div", "row", *names, rest, style="margin-top: 0.6rem")
    )._repr_html_()
