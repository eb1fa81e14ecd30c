"""Write api.md from the docstrings of the public names: `make docs`. The tests check that it is current."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import coco

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# API reference

This page is made from the docstrings by `make docs`. The tests run its examples, after these lines:

```python
import coco
from coco import evaluate, explore

corpus = coco.read_corpus("bible", editions=["eng-web", "deu", "fra", "spa"])
space = coco.train(corpus)
```

An edition may be named in full or by its language. Bad input raises `coco.CocoError`.
"""


def documented() -> Iterator[tuple[str, Any]]:
    """Each public package, function, class, method and property, under its full name."""
    for package in (coco, coco.explore, coco.evaluate):
        yield package.__name__, package
        for name in sorted(package.__all__, key=lambda name: (name[0].isupper(), name)):
            value = getattr(package, name)
            if callable(value):
                yield f"{package.__name__}.{name}", value
            if inspect.isclass(value):
                yield from ((f"{name}.{key}", member) for key, member in _members(value))


def _members(kind: type) -> Iterator[tuple[str, Any]]:
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("coco.")]
    for name in sorted({name for base in ours for name in vars(base) if not name.startswith("_")}):
        member = getattr(kind, name)
        kept = inspect.isroutine(member) or isinstance(member, property | cached_property)
        if kept and member.__doc__ and not name.startswith("set_"):  # scikit-learn adds setters
            yield name, member


def _call(name: str, value: Any) -> str:
    """The name with its parameters and their defaults, as the source has them."""
    function = inspect.unwrap(value) if callable(value) else None
    if not inspect.isfunction(function) and not inspect.ismethod(function):
        return name
    arguments = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0].args  # type: ignore[attr-defined]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    if name[0].isupper():  # a method, whose first argument is its object
        del arguments.args[0]
    return f"{name}({ast.unparse(arguments)})"


def page() -> str:
    parts = [INTRODUCTION]
    for name, value in documented():
        level = "##" if inspect.ismodule(value) else "####" if name[0].isupper() else "###"
        text = re.sub(
            r"^>>>.*(?:\n.+)*", "```pycon\n\\g<0>\n```", inspect.cleandoc(value.__doc__ or ""), flags=re.M
        )
        parts.append(f"{level} `{_call(name, value)}`\n\n{text}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
