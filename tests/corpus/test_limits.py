import gzip
import io
import zipfile

import pytest

import coco
from coco import CocoError
from coco.corpus.formats import files

UNIT = '<tmx><tu><tuv lang="en"><seg>{}</seg></tuv></tu></tmx>'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("eng.txt", "a" * (files.MAX_LINE + 1), "line of over 1,000,000"),
        ("eng.txt", "a" + "\u0301\u0323" * 5000, "1,000 accents"),
        ("a.tmx", UNIT.format("a" * (files.MAX_LINE + 1)), "limit of 1,000,000"),
        ("a.tmx", UNIT.format("<hi>" * 300 + "</hi>" * 300), "256 deep"),
        ("a.tmx", f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{LAUGHS}]>' + UNIT.format("&e9;"), "unsafe XML"),
    ],
    ids=["line", "accents", "segment", "nesting", "entities"],
)
def test_input_past_a_limit_is_refused(read, name, content, message):
    with pytest.raises(CocoError, match=message):
        read({name: content})


@pytest.mark.parametrize("name", ["eng.txt.gz", "a.zip", "a.xlsx"])
def test_a_file_that_unpacks_too_far_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_UNPACKED", 100_000)
    text = b"a\n" * 500_000
    with pytest.raises(CocoError, match="unpacks to over"):
        read({name: gzip.compress(text) if name.endswith("gz") else zipped({"eng.txt": text})})


def test_xml_loads_nothing_from_outside(read, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    (tmp_path / "other.dtd").write_text('<!ENTITY x "private">')
    for doctype in (
        f'[<!ENTITY x SYSTEM "{tmp_path.as_uri()}/other.txt">]',
        f'SYSTEM "{tmp_path.as_uri()}/other.dtd"',
    ):
        with pytest.raises(CocoError, match="unsafe XML"):
            read({"a.tmx": f"<!DOCTYPE tmx {doctype}>" + UNIT.format("a &x;")})


def test_an_archive_writes_nothing(write, tmp_path):
    folder = write({"a.zip": zipped({"../eng.txt": "a\n", "../deu.txt": "b\n"})})
    assert coco.read_corpus(folder).editions == ["deu", "eng"]
    assert [path.name for path in tmp_path.rglob("*")] == ["corpus", "a.zip"]


def test_a_very_long_sentence_keeps_every_token(write):
    assert len(coco.read_corpus(write({"eng.txt": "word " * 20_000})).tokens("eng", "1")) == 20_000
