"""What stands in a sentence and is no word of it: placeholders, tags, and the escapes of Moses."""

import html
import re

_PLACEHOLDER = re.compile(
    r"%(?<!\d%)(?:\(\w+\)|\d+\$)?[-+#0]?[\d.*]{0,6}(?:[hlzjtL]{0,2}[a-zA-Z@]|<PRI\w+>)(?![a-zA-Z])|%\d+"
    r"|%[A-Z_]{3,}%?|[$%]?\{\{? ?[\w.:!$]* ?\}\}?|</?[a-zA-Z][\w:]*(?: [\w:-]+=[^<>]*)? ?/?>|\([_&~]\w\)"
)
_SPACES = re.compile(r"[ \t\r\n]+")
_ENTITY = re.compile(r"&#?\w{1,10};")
_MOSES = re.compile(r"&(?:apos|quot|amp|lt|gt|#91|#93|#124);")


def without_placeholders(text: str) -> str:
    """A program's message without its `%s`, `{name}` and `<b>`, and with single spaces."""
    if "%" in text or "{" in text or "<" in text or "&" in text or "(_" in text or "(~" in text:
        text = _ENTITY.sub(_character, _PLACEHOLDER.sub(" ", text))
    return single_spaced(text)


def single_spaced(text: str) -> str:
    return (_SPACES.sub(" ", text) if "\n" in text or "  " in text else text).strip()


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return " " if character.endswith(";") else character


def unescaped(line: str) -> str:
    """A line as it was before the Moses tokeniser escaped it. Each token keeps its place."""
    return (_MOSES.sub(_character, line) if "&" in line else line).replace(" @-@ ", " - ")
