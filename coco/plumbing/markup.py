"""HTML in which users' text is always text. The dashboard and Jupyter both show it."""

import html
import json
import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from coco.plumbing.paths import bundled

_SHEETS = ["ui/style.css", "views/translate.css", "views/align.css"]
_RULE = re.compile(r"^((?:\.|:root)[^{]*)\{[^}]*\}", re.MULTILINE)
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_FRAME = (
    ".coco { color-scheme: light; } [data-jp-theme-light=false] .coco { color-scheme: dark; }"
    ".coco * { box-sizing: border-box; } .coco button { font: inherit; color: inherit; text-align: start; }"
)


class Html(str):
    """Markup that `tag` built. Any other string is escaped."""

    def _repr_html_(self) -> str:
        """For Jupyter: the markup, with those of the dashboard's style rules that it uses."""
        used = {"stApp", *" ".join(re.findall(r' class="([^"]*)"', self)).split()}
        sheets = "\n".join((bundled("app") / name).read_text(encoding="utf-8") for name in _SHEETS)
        rules = [
            rule[0] for rule in _RULE.finditer(sheets) if set(re.findall(r"\.([\w-]+)", rule[1])) <= used
        ]
        nested = " ".join(rules).replace(":root", "&")
        style = f"<style>{_FRAME} .coco {{ {nested} }}</style>"
        return f'<div class="coco">{style}<div class="stApp">{self}</div></div>'

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For a console: the text alone."""
        printer.text(" ".join(html.unescape(re.sub("<[^>]*>", " ", self)).split()))


def tag(
    name: str, classes: str = "", *content: object, go: dict[str, str] | None = None, **attributes: object
) -> Html:
    """An element. A click on it changes the view by `go`, where the key "page" opens another page."""
    attributes["class"] = classes
    if go:
        attributes["data-go"] = _as_json(go)
    written = [f' {key}="{html.escape(str(value))}"' for key, value in attributes.items() if value != ""]
    inside = [part if isinstance(part, Html) else html.escape(str(part)) for part in content]
    return Html(f"<{name}{''.join(written)}>{''.join(inside)}</{name}>")


def word_tag(word: str, classes: str = "") -> Html:
    """A word, isolated so that its writing direction cannot disturb its neighbours."""
    return tag("bdi", classes, word)


def meter(share: float, classes: str = "") -> Html:
    return tag("span", f"meter {classes}", tag("i", "", style=f"width:{100 * max(share, 0):.0f}%"))


def plural(count: Any, noun: str, nouns: str = "") -> str:
    """A count with its noun: "1 edition", "1,800 sentences". Give `nouns` if it is not `noun` with an s."""
    return f"{count:,.0f} {noun if count == 1 else nouns or noun + 's'}"


def tiles(figures: Mapping[str, object]) -> Html:
    """A row of large figures, each over its caption. Beside the count 1, "edition(s)" reads "edition"."""
    drawn = []
    for caption, figure in figures.items():
        text = f"{figure:,}" if isinstance(figure, Integral) else figure
        caption = caption.replace("(s)", "" if figure == 1 else "s")
        drawn.append(tag("div", "", tag("b", "", text), tag("span", "", caption)))
    return tag("div", "tiles", *drawn)
