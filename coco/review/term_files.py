"""Files of key terms: plain text, tables, and Paratext's TermRenderings.xml and ProjectBiblicalTerms.xml."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from coco.corpus.formats.files import File
from coco.corpus.formats.markup import elements as elements
from coco.corpus.formats.markup import root_of
from coco.corpus.formats.tables import read_table
from coco.corpus.verses import is_verse
from coco.plumbing.errors import CocoError
from coco.review.term_lists import Term, as_terms, split_renderings

_PROJECT_FILES = ("termrenderings.xml", "projectbiblicalterms.xml")
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_CONTROLS = re.compile("[\x00-\x1f\ufffe\uffff]")  # XML cannot hold them


def read_terms(path: Path) -> list[Term]:
    """The terms of a file, or of a Paratext project's folder. Either of its two files brings in the other."""
    path = path.expanduser()
    if path.is_dir():
        files = [file for file in path.iterdir() if file.name.lower() in _PROJECT_FILES]
        if not files:
            raise CocoError(f"{path} has neither TermRenderings.xml nor ProjectBiblicalTerms.xml.")
        return paratext_terms(files)
    file = File.at(path)
    if file.suffix == ".xml":
        beside = [other for other in path.parent.iterdir() if other.name.lower() in _PROJECT_FILES]
        return paratext_terms([path, *beside])
    return _table(path) if file.suffix in _TABLES else as_terms(file.lines("utf-8"))


def _table(path: Path) -> list[Term]:
    """Terms in the first column and renderings in the others, or under the headings `term` and `approved`."""
    rows = read_table(path, header=False).to_numpy().tolist()
    names = [cell.strip().lower() for cell in rows[0]]
    if "term" in names and "approved" in names:  # a term check that was saved, and perhaps corrected
        rows = [[row[names.index("term")], row[names.index("approved")]] for row in rows[1:]]
    elif names[0] in ("term", "terms"):
        rows = rows[1:]
    return as_terms(Term(row[0].strip(), split_renderings(row[1:])) for row in rows if row[0].strip())


def paratext_terms(paths: Iterable[Path]) -> list[Term]:
    """The first file of each kind counts. Renderings that Paratext only guessed are not approved ones."""
    files: dict[str, File] = {}
    for file in map(File.at, paths):
        if (root := root_of(file)) not in ("TermRenderingsList", "BiblicalTermsList"):
            raise CocoError(f"{file} is neither a list of term renderings nor one of biblical terms.")
        files.setdefault(root, file)
    terms = {}
    for element in elements(files["BiblicalTermsList"], "Term") if "BiblicalTermsList" in files else ():
        key, listed = element.get("Id", ""), (verse.text or "" for verse in element.iter("Verse"))
        verses = tuple(dict.fromkeys(v.strip()[1:9] for v in listed if re.match(r"\s*0[0-9]{8}", v)))
        terms[key] = Term((element.findtext("Gloss") or "").strip() or _plain(key), (), key, verses)
    for element in (
        elements(files["TermRenderingsList"], "TermRendering") if "TermRenderingsList" in files else ()
    ):
        key, entry = element.get("Id", ""), etree.tostring(element, with_tail=False)
        terms[key] = terms.get(key, Term(_plain(key), (), key))._replace(
            renderings=_approved(element), entry=entry
        )
    return as_terms(term for term in terms.values() if term.text)


def _plain(key: str) -> str:
    """Paratext numbers the senses of a word: ἅγιος-1."""
    return re.sub(r"(-\d+)?( \(DC\))?$", "", key.strip(), count=1)


def _approved(element: etree._Element) -> tuple[str, ...]:
    listed = (element.findtext("Renderings") or "").replace("\n", "||")
    return () if element.get("Guess", "").lower() == "true" else split_renderings(listed)


def renderings_xml(terms: Sequence[Term], guesses: Sequence[Sequence[str]]) -> bytes:
    """TermRenderings.xml. A term without approved renderings gets its `guesses`, marked as such."""
    root = etree.Element("TermRenderingsList")
    for term, guessed in zip(terms, guesses, strict=True):
        element = etree.fromstring(term.entry or b"<TermRendering/>")
        if term.renderings != _approved(element) or not (element.findtext("Renderings") or "").strip():
            element.set("Id", _CONTROLS.sub(" ", term.key))
            _set_renderings(element, term.renderings or guessed, guess=not term.renderings)
        root.append(element)
    return _document(root)


def terms_xml(terms: Sequence[Term], ids: Sequence[Sequence[str]]) -> bytes:
    """ProjectBiblicalTerms.xml: each term with its verses, which are Paratext's or else those of `ids`."""
    root = etree.Element("BiblicalTermsList")
    for term, found in zip(terms, ids, strict=True):
        element = etree.SubElement(root, "Term", Id=_CONTROLS.sub(" ", term.key))
        etree.SubElement(element, "Gloss").text = _CONTROLS.sub(" ", term.text)
        references = etree.SubElement(element, "References")
        for verse in filter(is_verse, term.verses or found):
            etree.SubElement(references, "Verse").text = f"0{verse[:8]}00000"
    return _document(root)


def merged(content: bytes, path: Path) -> bytes:
    """One of Paratext's files, added to the one at `path`, whose other terms and notes are a team's work."""
    new, file = etree.fromstring(content), File.at(path)
    if root_of(file) != new.tag:
        raise CocoError(f"{path} holds something else, so it was left alone. Choose another name.")
    root = etree.Element(new.tag)
    root.extend(deepcopy(element) for element in elements(file, new[0].tag))
    earlier = {element.get("Id"): element for element in root}
    for element in list(new):
        if (old := earlier.get(element.get("Id"))) is None:
            root.append(element)
        elif _approved(element) not in ((), _approved(old)):
            _set_renderings(old, _approved(element), guess=False)
    return _document(root)


def _set_renderings(element: etree._Element, renderings: Iterable[str], guess: bool) -> None:
    element.set("Guess", str(guess).lower())
    for name in ("Renderings", "Glossary", "Changes", "Notes", "Denials"):
        if element.find(name) is None:
            etree.SubElement(element, name)
    element.find("Renderings").text = _CONTROLS.sub(" ", "||".join(text.strip('"') for text in renderings))


def _document(root: etree._Element) -> bytes:
    etree.indent(root)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
