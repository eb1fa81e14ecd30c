import gzip
import shutil

import polib
import pytest

import coco
from coco import CocoError

MARK = r"""\id MRK a draft
\h Mark
\mt1 The Gospel
\ip An introduction.
\c 1
\s1 A heading
\p
\v 1 The \w start|strong="G1"\w*\f + \fr 1:1 \ft Or \+w head|x\+w*.\f* of \wj it\wj*.
\v 2 \va 3\va* A voice\x - \xo 1:2 \xt Isa 40:3\x*
\q1 that cries
\s Inside \nd a\nd* verse
\r (Luke 3:1)
\q2 \qt-s |who="John"\*out~loud.\qt-e\*\fig A map|src="a.png"\fig*
\v 3-4 Two at once.
\v 5a First half,
\v 5b second half.
\esb \p A sidebar. \esbe
\c 2
\d A title
\v 1 Later.
"""
CES = "<cesDoc><text>{}</text></cesDoc>"


def segments(*references):
    return CES.format("".join(f'<seg id="b.{name}">\n\t verse {name}\n</seg>' for name in references))


def test_only_lf_and_crlf_end_a_line(read):
    files = {
        "eng.txt": "a\u2028b\nc\rd\x0ce\n\nf",
        "spa.txt": "\ufeffg\r\nh\r\ni\r\nj\r\n\r\n",
        "fra.txt": "\n",
    }
    assert read(files) == {
        "eng": {"1": "a\u2028b", "2": "c\rd\x0ce", "4": "f"},
        "fra": {},
        "spa": {"1": "g", "2": "h", "3": "i", "4": "j"},
    }


@pytest.mark.parametrize(
    ("names", "editions"),
    [
        (
            ["Europarl.de-en.de", "Europarl.de-en.en", "Europarl.de-en.ids", "README", ".DS_Store"],
            ["de", "en"],
        ),
        (["help.deu.gz", "help.eng.gz", "LICENSE.txt"], ["deu", "eng"]),
        (["eng-kjv.txt.gz", "deu.v2.TXT"], ["deu.v2", "eng-kjv"]),
        (["eng/text.txt", "deu/text.txt"], ["deu", "eng"]),
    ],
)
def test_edition_names_in_a_folder_and_its_zip(write, tmp_path, names, editions):
    folder = write({name: gzip.compress(b"word\n") if name.endswith("gz") else "word\n" for name in names})
    assert coco.read_corpus(folder).editions == editions
    assert coco.read_corpus(shutil.make_archive(tmp_path / "all", "zip", folder)).editions == editions


def test_a_moses_prefix_picks_its_files_and_unchosen_editions_are_not_read(write):
    folder = write({"train.en": "a\n", "train.de": "b\n", "train.fr": b"\xff\n", "dev.en": "c\nd\n"})
    assert coco.read_corpus(folder / "train", editions=["eng", "de"]).editions == ["en", "de"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"eng.txt": "a\nb\nc\n", "spa.txt": "a\nb\n"}, r"eng.txt has 3 lines and .*spa.txt has 2"),
        ({"eng.txt": "é\n".encode("cp1252")}, r"eng.txt is not utf-8.*encoding"),
        ({"eng.txt": "a\n".encode("utf-16-le")}, r"eng.txt is not utf-8.*encoding"),
        ({"eng.txt": "a\rb\r"}, "CR alone"),
        ({"eng.txt.gz": gzip.compress(b"a\n" * 99)[:-9]}, "Could not read .*eng.txt.gz"),
        ({"eng.txt": "a\n", "spa.txt": "40001001\tb\n"}, "eng.txt has no sentence IDs"),
        ({"eng.txt": "4.00E+07\ta\n4.00E+07\tb\n"}, r"Line 1 of .*eng.txt has the ID 4.00E\+07"),
        ({"eng.txt": "40001001\ta\n", "spa.txt": "40:1:1\tb\n"}, "spa.txt has IDs such as '40:1:1'"),
        ({"eng.txt": "a\n", "vref.txt": "MRK 1:1\nMRK 1:2\n"}, "has 1 lines, but vref.txt has 2"),
        ({"eng.txt": "a\n", "eng.txt.gz": gzip.compress(b"a\n")}, "would both be"),
        ({"a.tmx": "<tmx><body><tu>"}, "a.tmx is damaged"),
        ({"de.po": "what is this\n"}, "de.po is not a readable"),
        ({"de.mo": b"\xde\x12\x04\x95 cut"}, "de.mo is not a readable"),
        ({"a.usfm": "\\id MRK\n\\c 1\n\\v text"}, "without a number"),
        ({"a.zip": "no zip"}, "Could not read .*a.zip"),
        ({"a.pdf": "%PDF"}, "nothing to read"),
    ],
)
def test_bad_files_are_named(read, files, message):
    with pytest.raises(CocoError, match=message):
        read(files)


@pytest.mark.parametrize("name", ["fra.txt", "fra.tsv"])
@pytest.mark.parametrize("line", ["{0}\t{1}\r\n", "{1}\t{0}\r\n"], ids=["ID first", "ID last"])
@pytest.mark.parametrize(
    "ids",
    [
        ("01001001", "40001002"),
        ("1001001", "40001002"),
        ("1.001.001", "40.001.002"),
        ('"1,001,001"', '"40,001,002"'),
        ("1\xa0001\xa0001,0", "40 001 002,0"),
        ("０１００１００１", "40001002"),
        ("GEN 1:1", "MAT 1:2"),
    ],
)
def test_verse_ids_line_up_however_they_were_saved(read, name, line, ids):
    rows = [("# language_name:", "French"), (ids[0], "Au début"), (ids[1], "Isaac")]
    found = read({name: "".join(line.format(*row) for row in rows), "eng.txt": "40001002\tIsaac\n"})
    assert found == {"eng": {"40001002": "Isaac"}, "fra": {"01001001": "Au début", "40001002": "Isaac"}}


def test_a_catalogue_is_chosen_by_its_macrolanguage(read):
    files = {
        f"{code}.po": f'msgid "Open"\nmsgstr "{word}"\n' for code, word in [("nb", "Åpne"), ("de", "Auf")]
    }
    assert list(read(files, editions=["de", "no"])) == ["de", "nb"]


@pytest.mark.parametrize("source", ["", "missing", "~no-such-user/text", "x" * 5000], ids=range(4))
def test_a_missing_source_is_named(source):
    with pytest.raises(CocoError, match="There is no file, folder or data set"):
        coco.read_corpus(source)


def test_the_encoding_option(read):
    assert read({"fra.txt": "thé\n".encode("utf-16")}, encoding="utf-16") == {"fra": {"1": "thé"}}
    with pytest.raises(CocoError, match="no encoding 'rot13'"):
        read({}, encoding="rot13")


def test_a_repeated_id_keeps_its_first_text_and_is_reported(write):
    corpus = coco.read_corpus(write({"eng.txt": "# title: x\n41001001\tone\n41001001\ttwo\n41001002\t\n"}))
    assert corpus.text("eng", "41001001") == "one"
    assert corpus.notes == (("eng", "repeated IDs", "The first text was kept (1): MRK 1:1", ()),)


def test_usfm_is_the_verses_alone(read):
    assert read(
        {"draft/42MRKxyz.SFM": MARK, "draft/Settings.xml": "<a/>", "draft/A0FRT.SFM": "\\id FRT\n\\p x"}
    ) == {
        "draft": {
            "41001001": "The start of it.",
            "41001002": "A voice that cries out loud.",
            "41001003-41001004": "Two at once.",
            "41001005": "First half, second half.",
            "41002001": "Later.",
        }
    }


def test_all_bible_formats_share_verse_ids(read):
    found = read(
        {
            "42MRKabc.usfm": "\\id MRK\n\\c 1\n\\v 1 usfm",
            "French.xml": segments("MAR.1.1"),
            "deu-x-bible.txt": "41001001\tkeyed\n",
            "spa-a.txt": "line\n",
            "vref.txt": "MRK 1:1\n",
            "table.csv": "Reference,ita,por\nMRK 1:1,a,b\n",
        }
    )
    assert {name: list(verses) for name, verses in found.items()} == {
        name: ["41001001"] for name in ("French", "deu-x-bible", "spa-a", "abc", "ita", "por")
    }


def test_a_range_of_ebible_has_the_id_of_all_its_verses(write, texts):
    files = {"metadata/vref.txt": "MRK 1:1\nMRK 1:2\nMRK 1:3\n", "corpus/eng.txt": "both\n<range>\nthird\n"}
    corpus = coco.read_corpus(write(files) / "corpus")
    assert texts(corpus) == {"eng": {"41001001-41001002": "both", "41001003": "third"}}
    assert corpus.notes[0].problem == "verse ranges"


def test_hebrew_verse_numbers_become_english_ones(read):
    verses = ["GEN 1:1", "1SA 20:42", "1SA 21:1", "PSA 51:2", "PSA 51:3", "JOL 3:1", "MAL 3:18", "MAL 3:24"]
    assert read({"vref.txt": "\n".join(verses), "eng.txt": "\n".join("abcdefgh")})["eng"] == {
        "01001001": "a",
        "09020042": "b c",
        "19051001": "e",
        "29002028": "f",
        "39003018": "g",
        "39004006": "h",
    }


def test_glued_chapters_are_mended_but_a_true_chapter_11_is_not(write):
    files = {"glued.xml": segments("1CO.11.1", "1CO.12.1", "2JO.21.3"), "part.xml": segments("1CO.11.1")}
    corpus = coco.read_corpus(write(files))
    assert corpus.ids == ["46001001", "46002001", "46011001", "63001003"]
    assert corpus.text("part", "46011001") == corpus.text("glued", "46001001") == "verse 1CO.11.1"
    assert corpus.notes[0].detail.endswith("1CO, 2JN")


def test_tmx_drops_codes_and_joins_spellings_of_a_language(read):
    memory = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>
    <tu><note>no</note><tuv xml:lang="EN-us"><seg>Shut<ph>{1}</ph>it <hi>now</hi></seg></tuv>
        <tuv lang="nl"><seg><bpt>&lt;b></bpt>S<ept>&lt;/b></ept>luit<!-- no --> het</seg></tuv></tu>
    <tu><tuv xml:lang="en_US"><seg><it>x</it>Go<ut>y</ut></seg></tuv></tu></body></tmx>"""
    assert read({"m.tmx": memory.encode("utf-16")}) == {
        "en-US": {"1": "Shut it now", "2": "Go"},
        "nl": {"1": "Sluit het"},
    }


def test_two_memories_do_not_pair_their_units_by_number(read):
    unit = '<tmx><tu><tuv lang="en"><seg>{}</seg></tuv><tuv lang="{}"><seg>x</seg></tuv></tu></tmx>'
    found = read({"a.tmx": unit.format("one", "de"), "b.tmx": unit.format("two", "fr")})
    assert found == {
        "en": {"a.tmx:1": "one", "b.tmx:1": "two"},
        "de": {"a.tmx:1": "x"},
        "fr": {"b.tmx:1": "x"},
    }


def test_catalogues_line_up_by_context_and_message(write):
    german = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=ISO-8859-1\n"

msgctxt "verb"
msgid "_Open"
msgstr "Ö_ffnen"

msgctxt "state"
msgid "_Open"
msgstr "Offen"

msgid "%d <b>file</b>"
msgid_plural "{count} files"
msgstr[0] "%d Datei"
msgstr[1] "{count} "
"Dateien"

#, fuzzy
msgid "Guess"
msgstr "Falsch"

msgid "Undone"
msgstr ""

#~ msgid "Old"
#~ msgstr "Alt"
"""
    french = polib.POFile()
    french.append(polib.POEntry(msgctxt="state", msgid="_Open", msgstr="Ouvert"))
    files = {
        "de.po": german.encode("latin-1"),
        "fr/LC_MESSAGES/app.mo": french.to_binary(),
        "app.pot": "",
        "it.po": "unread",
    }
    corpus = coco.read_corpus(write(files), editions=["en", "de", "fr"])
    assert [[corpus.text(name, key) for name in corpus.editions] for key in corpus.ids] == [
        ["Open", "Öffnen", ""],
        ["Open", "Offen", "Ouvert"],
        ["file", "Datei", ""],
        ["files", "Dateien", ""],
    ]
