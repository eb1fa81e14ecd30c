"""Which USFM and USX books make up an edition, and what a Paratext project's settings say of them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from coco.corpus.formats import usfm
from coco.corpus.formats.files import File, check_encoding
from coco.corpus.formats.markup import elements, root_of
from coco.corpus.formats.source import Source
from coco.corpus.languages import broad_language, is_language, language_of
from coco.corpus.versification import NAMES, Scheme, amended, scheme
from coco.plumbing.errors import CocoError

# Folders that are named for what they hold, not for their edition.
_GENERIC = re.compile(r"(?i)(?:usx|usfm|sfm)(?:_?\d)?|release|books|[on]t|(?:old|new)[ _-]?testament")


class Project(NamedTuple):
    """A Paratext project's settings."""

    language: str
    encoding: str
    scheme: Scheme | None
    books: re.Pattern[str]  # the names of the files that are books


def find_projects(files: Sequence[File], encoding: str) -> dict[PurePath, Project]:
    """The settings of each folder that has a `Settings.xml`."""
    custom = {file.path.parent: file for file in files if file.name.lower() == "custom.vrs"}
    return {
        file.path.parent: _project(file, custom.get(file.path.parent), encoding)
        for file in files
        if file.name.lower() == "settings.xml" and root_of(file) == "ScriptureText"
    }


def _project(file: File, custom: File | None, encoding: str) -> Project:
    settings: dict[str, str] = {}
    for root in elements(file, "ScriptureText"):
        settings = {child.tag: (child.text or "").strip() for child in root}
        for naming in root.iterchildren("Naming"):
            settings |= {f"FileName{name}": value for name, value in naming.items()}
    if page := settings.get("Encoding"):
        try:
            check_encoding(
                encoding := "latin-1" if page == "28591" else f"cp{page}".replace("cp65001", "utf-8")
            )
        except CocoError:
            raise CocoError(f"{file} names the encoding {page}, which Coco lacks. Use UTF-8.") from None
    key = {str(number): key for number, key in enumerate(NAMES, 1)}.get(settings.get("Versification", ""))
    numbering = scheme(key or "eng") if key or custom else None
    if numbering and custom:
        numbering = amended(numbering, custom.lines("latin-1"))
    before, after = settings.get("FileNamePrePart", ""), settings.get("FileNamePostPart")
    form = {"41": r"\w\d", "MAT": r"\w{3}"}.get(settings.get("FileNameBookNameForm", ""), r"\w\d\w{3}")
    books = r".*\.(?:u?sfm|ptx)" if after is None else re.escape(before) + form + re.escape(after)
    language = re.split("[-:]", settings.get("LanguageIsoCode", ""))[0].lower()
    return Project(
        language_of(language) if is_language(language) else "", encoding, numbering, re.compile(books, re.I)
    )


def book_sources(
    root: Path, books: dict[File, str], projects: dict[PurePath, Project], mixed: set[PurePath], encoding: str
) -> list[Source]:
    """`books` gives each file's format. A folder of different books is one edition.

    Where it holds a book twice, or is among the `mixed` folders that hold other editions too, the files'
    names tell the editions apart.
    """
    folders: dict[PurePath, list[File]] = defaultdict(list)
    for file in books:
        folders[file.path.parent].append(file)
    folder_names = _folder_names(list(folders), root)
    sources = []
    for folder, files in folders.items():
        project = projects.get(folder) or Project("", encoding, None, re.compile(""))
        codes = [usfm.book_of(file.head(project.encoding)) for file in files]
        known = list(filter(None, codes))
        apart = folder not in projects and (folder in mixed or len(set(known)) < len(known))
        for file, code in zip(files, codes, strict=True):
            name = re.sub(rf"(?i)^[\dA-C]{{0,3}}[-_ ]?{code or '[A-Z0-9]{3}'}[-_ ]?", "", file.stem) * apart
            name = file.stem if file.path == root else name or folder_names[folder]
            if project.language and broad_language(name) != broad_language(project.language):
                name = f"{project.language}-{name}"
            read = partial(usfm.read_usfm, file, project.encoding, project.scheme)
            if books[file] == "usx":
                read = partial(usfm.read_usx, file, project.scheme)
            sources.append(Source(name, str(file), read))
    return sources


def _folder_names(folders: list[PurePath], root: Path) -> dict[PurePath, str]:
    """The name of each folder, or of one above it where its own is generic or is another folder's too."""
    homes = {}
    for folder in folders:
        above = [path for path in (folder, *folder.parents) if path.is_relative_to(root)] or [folder]
        homes[folder] = next((path for path in above if not _GENERIC.fullmatch(path.name)), above[-1])
    uses = Counter(home.name for home in set(homes.values()))
    homes = {folder: home.parent if uses[home.name] > 1 else home for folder, home in homes.items()}
    return {folder: Path(os.path.abspath(home)).name.removesuffix(".zip") for folder, home in homes.items()}
