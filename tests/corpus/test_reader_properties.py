"""Whatever is written in a format comes back, and no damage to a file gives anything but a CocoError."""

import csv
import io
import json
import tempfile
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coco
from coco.plumbing.spreadsheet import table_bytes

word = st.builds(
    "{}{}".format, st.sampled_from(["x", "Ж", "NA", '"q', "猫"]), st.text("aé,;\"'#=>", max_size=4)
)
sentences = st.lists(st.lists(word, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=6)


def delimited(lines, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([["eng", "deu"], *(["word", line] for line in lines)])
    return content.getvalue()


def catalogue(lines):
    entries = polib.POFile()
    entries.extend(polib.POEntry(msgid=f"message {n}", msgstr=line) for n, line in enumerate(lines))
    return entries


def each(template, lines):
    return "".join(template.format(n=n, line=line, xml=escape(line)) for n, line in enumerate(lines, 1))


WRITERS = {
    "lines": lambda s: {"deu.txt": each("{line}\r\n", s)},
    "keyed": lambda s: {"deu.txt": each("4000100{n}\t{line}\n", s)},
    "ebible": lambda s: {"deu.txt": each("{line}\n", s), "vref.txt": each("MRK 1:{n}\n", s)},
    "ces": lambda s: {"deu.xml": "<cesDoc>" + each('<seg id="b.MAR.1.{n}">{xml}</seg>', s) + "</cesDoc>"},
    "usfm": lambda s: {
        "deu/a.sfm": "\\id MRK\n\\c 1\n" + each("\\s no\n\\p \\v {n} {line}\\f + no\\f*\n", s)
    },
    "tmx": lambda s: {
        "a.tmx": "<tmx>" + each('<tu><tuv lang="de"><seg>{xml}</seg></tuv></tu>', s) + "</tmx>"
    },
    "usx": lambda s: {
        "deu/a.usx": '<usx><book code="MRK"/><para style="p">'
        + each('<verse number="{n}"/>{xml}', s)
        + "</para></usx>"
    },
    "xliff": lambda s: {
        "a.xlf": '<xliff trgLang="de">'
        + each('<unit id="{n}"><segment><source>a</source><target>{xml}</target></segment></unit>', s)
        + "</xliff>"
    },
    "jsonl": lambda s: {"a.jsonl": "".join(json.dumps({"translation": {"de": line}}) + "\n" for line in s)},
    "parquet": lambda s: {"a.parquet": pd.DataFrame({"de": s}).to_parquet()},
    "bars": lambda s: {"a.en-de": each("word ||| {line}\n", s)},
    "po": lambda s: {"de.po": str(catalogue(s))},
    "mo": lambda s: {"de.mo": catalogue(s).to_binary()},
    "csv": lambda s: {"a.csv": delimited(s, ",")},
    "semicolons": lambda s: {"a.csv": delimited(s, ";")},
    "tsv": lambda s: {"a.tsv": delimited(s, "\t")},
    "xlsx": lambda s: {"a.xlsx": table_bytes(pd.DataFrame({"eng": "word", "deu": s}), ".xlsx")},
}


def read(files, spoil=lambda content: content):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(spoil(content.encode() if isinstance(content, str) else content))
        return coco.read_corpus(folder)


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=20)
@given(sentences)
def test_sentences_come_back(kind, lines):
    assert read(WRITERS[kind](lines))["deu"].text.to_pylist() == lines


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=20)
@given(
    st.integers(0, 9999),
    st.integers(0, 9),
    st.binary(max_size=3) | st.text('\\"\n\t<,0', max_size=3).map(str.encode),
)
def test_damage_gives_a_sound_corpus_or_a_message(kind, place, cut, junk):
    def spoil(content):
        start = place % len(content)
        return content[:start] + junk + content[start + cut :]

    with suppress(coco.CocoError):
        corpus = read(WRITERS[kind](["one two", 'say "three"', "vier"]), spoil)
        assert len(set(corpus.ids)) == len(corpus)
        assert all(len(part.lengths) == len(part.text) == len(corpus) for part in corpus.parts.values())
