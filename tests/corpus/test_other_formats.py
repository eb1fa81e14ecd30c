import datetime
import io
import json
import shutil
import unicodedata
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

import coco
from coco import CocoError
from coco.corpus.formats.tables import read_table

PAIRS = [("Good bread", "Gutes Brot"), ("Cold water", "Kaltes Wasser")]
NESTED = [{"id": n, "translation": {"en": en, "de": de}} for n, (en, de) in enumerate(PAIRS)]


def each(template):
    return "".join(template.format(n=n, en=en, de=de) for n, (en, de) in enumerate(PAIRS))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), content := io.BytesIO())
    return content.getvalue()


def ods(rows, last=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:a><table:table table:name="a">{body}{last}</table:table></office:a>'
        )
    return content.getvalue()


def xlsx(rows, **cells):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(content := io.BytesIO())
    return content.getvalue()


def columns(corpus):
    return {name: corpus[name].text.to_pylist() for name in corpus.editions}


FORMATS = {
    "a.xlf": '<xliff><file source-language="en" target-language="de"><body><group>'
    + each(
        '<trans-unit id="{n}"><source><g id="1">{en}</g> %s</source><target>{de}<x id="2"/>{{name}}</target>'
        "<alt-trans><target>no</target></alt-trans><note>no</note></trans-unit>"
    )
    + '<trans-unit id="9"><source>No</source><target state="new">No</target></trans-unit>'
    "</group></body></file></xliff>",
    "b.xliff": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">'
    '<file><unit id="1">'
    + each('<segment><source><pc id="1">{en}</pc></source><target><ph id="1"/>{de}</target></segment>')
    + "<ignorable><source>no</source></ignorable></unit></file></xliff>",
    "a.jsonl": json_lines(NESTED),
    "a.json": json.dumps(NESTED, indent=1),
    "flat.jsonl": json_lines({"en": en, "de": de, "score": 0.5, "meta": {}} for en, de in PAIRS),
    "a.parquet": parquet(NESTED),
    "multi.parquet": parquet(
        [{"translations": {"language": ["en", "de"], "translation": pair}} for pair in PAIRS]
    ),
    "flores.parquet": parquet([{"topic": "food", "sentence_en": en, "sentence_de": de} for en, de in PAIRS]),
    "text.de-en": each("{de} ||| {en}\n"),
    "news.en-de.tsv": each("{en}\t{de}\n\n"),
    "WikiMatrix.en-de.tsv": each("1.0{n}\t{en}\t{de}\n"),
    "en-de.txt": each("{en}\t{de}\n"),
    "en_de.csv": "en,de\n" + each("{en},{de}\n"),
    "a.ods": ods([("en", "de"), *PAIRS]),
    "ui.csv": "Screen,en,de,Translator,Owner,App,source\n" + each("Home,{en},{de},Ann,Bo{n},Mail,wiki\n"),
    "text.EN-DE": each("{en} ||| {de}\n"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_pairs(write, name):
    expected = dict(zip(["en", "de"], map(list, zip(*PAIRS, strict=True)), strict=True))
    folder = write({name: FORMATS[name]})
    assert columns(coco.read_corpus(folder)) == columns(coco.read_corpus(folder / name)) == expected


UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv></tu>\n'
ENTRY = 'msgid "{0}"\nmsgstr "{0}"\n\n'


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", '{"en": "one"}\n{"en": "cut\n{"en": "three"}', 2),
        ("a.jsonl", '{"en": "one"}\n{"en": "\\ud800"}\n{"en": "three"}', 2),
        ("a.en-de", "one ||| a\ntwo\nthree ||| c", 2),
        ("words.en-de.txt", "one a\nnew york b\nthree c", 2),
        ("a.en-de.tsv", "one\ta\nt\tw\to\nthree\tc", 2),
        ("a.csv", "en,de\none,a\nt,w,o\nthree,c", 3),
        ("a.csv", 'en,de\none,a\n"t,w,o\nthree,c', 3),
        ("en.txt", "1\tone\ntwo\n3\tthree", 2),
        ("a.tmx", f"<tmx>{UNIT.format('one')}<tu><tuv/></tu>{UNIT.format('three')}</tmx>", 2),
        ("de.po", f'{ENTRY.format("one")}msgid "two"\nmsg "b"\n\n{ENTRY.format("three")}', 5),
    ],
    ids=range(10),
)
def test_one_bad_line_is_reported_and_the_rest_is_read(write, name, content, line):
    corpus = coco.read_corpus(write({name: content}))
    assert corpus["en"].text.to_pylist() == ["one", "three"]
    assert [note.detail.rpartition(name)[2].rpartition("(")[2] for note in corpus.notes] == [
        f"1): line {line}"
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_control_characters_in_xml_part_words(read, encoding):
    units = UNIT.format("é&#x1E;b&#11;c\x0bd &amp; e") * 2000
    found = read({"a.tmx": f'<?xml version="1.0" encoding="{encoding}"?><tmx>{units}</tmx>'.encode(encoding)})
    assert list(found["en"].values()) == ["é b c d & e"] * 2000


def test_a_first_pair_of_short_words_is_no_header(write):
    corpus = coco.read_corpus(write({"de-en.tsv": "der\tthe\nHund\tdog\n"}))
    assert columns(corpus) == {"de": ["der", "Hund"], "en": ["the", "dog"]}


def test_moses_escapes_are_undone_and_tokens_keep_their_places(write):
    corpus = coco.read_corpus(write({"t.en": "&quot; a @-@ b &amp; c &#91; &quot;\n"}), keep_tokens=True)
    assert corpus.tokens("en", "1") == ['"', "a", "-", "b", "&", "c", "[", '"']


@pytest.mark.parametrize("key", ["menu.open", "MENU_OPEN", "open"])
def test_the_keys_of_monolingual_catalogues_are_not_english(write, key):
    files = {
        f"{code}.po": f'msgid "{key}"\nmsgstr "{text}"\n'
        for code, text in [("de", "Tür auf"), ("en", "Open it")]
    }
    assert columns(coco.read_corpus(write(files))) == {"de": ["Tür auf"], "en": ["Open it"]}


def test_a_folder_of_opus_zips_is_joined_on_the_shared_language(write, tmp_path):
    for pair, sides in {"de-en": ("ja\nnein\n", "yes\nno\n"), "en-fr": ("no\n", "non\n")}.items():
        files = {
            f"{pair}/Books.{pair}.{code}": text for code, text in zip(pair.split("-"), sides, strict=True)
        }
        folder = write(files | {f"{pair}/README": "", f"{pair}/Books.{pair}.xml": "<cesAlign/>"}) / pair
        shutil.make_archive(tmp_path / "zips" / f"{pair}.txt", "zip", folder)
    expected = {"en": ["yes", "no"], "de": ["ja", "nein"], "fr": ["", "non"]}
    assert (
        columns(coco.read_corpus(tmp_path / "zips")) == columns(coco.read_corpus(folder.parent)) == expected
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n"),
        ("en.txt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n"),
        ("en.json", '{"open": "Open"}'),
        ("en.yaml", "open: Open\n"),
        ("en.html", "<p>Open</p>"),
        ("en.properties", "open=Open\n"),
        ("en.whatever", "Open\n"),
        ("en.xml", "<resources/>"),
    ],
)
def test_an_unknown_format_is_refused_by_name(write, name, content):
    folder = write({name: content})
    for source in (folder, folder / name):
        with pytest.raises(CocoError, match=f"cannot read {name}"):
            coco.read_corpus(source)


@pytest.mark.parametrize(
    ("names", "editions", "passed"),
    [
        (
            ["t.bak", "t.eng", "t.srt", "t.eng.bak", "t.log", "a.xml"],
            ["bak", "eng", "srt"],
            "a.xml, t.eng.bak, t.log",
        ),
        (["eng.txt", "eng.bak", "deu.txt"], ["deu", "eng"], "eng.bak"),
        (["n-ref.tha.txt", "n-src.eng.txt", "README.md"], ["tha", "eng"], "README.md"),
        (["n-ref-2.spa.txt", "n-ref.spa.txt", "x.pdf"], ["spa-n-ref-2", "spa-n-ref"], "x.pdf"),
        (
            ["eng_Latn.devtest", "tha_Thai.devtest", "old/x.txt"],
            ["eng_Latn.devtest", "tha_Thai.devtest"],
            "x.txt",
        ),
        (
            ["corpus/eng-a.txt", "metadata/vref.txt", "metadata/a.csv", "notes.txt"],
            ["eng-a"],
            "a.csv, notes.txt",
        ),
    ],
)
def test_whatever_is_passed_over_is_listed(write, names, editions, passed):
    texts = {name: "a\nb\n" if "log" in name else "MRK 1:1\n" if "vref" in name else "a\n" for name in names}
    corpus = coco.read_corpus(write(texts))
    assert corpus.editions == editions
    assert corpus.notes[0].detail.endswith(passed)


@pytest.mark.parametrize("header", ["source,target,", "Ours,Theirs,", "Title,,\n\nOurs,Theirs,"])
def test_a_header_with_an_unnamed_column_is_no_title(write, header):
    corpus = coco.read_corpus(write({"a.csv": header + "\n" + each("{en},{de},x{n}\n") * 2}))
    assert (len(corpus.editions), len(corpus)) == (2, 4)
    assert corpus.notes[0].detail.endswith("column 3")


def test_a_column_of_no_known_language_is_an_edition_if_it_varies_like_one_or_is_asked_for(write):
    rows = "".join(f"{'a ' * n},{'b ' * n},{'c ' * n},Room {n}\n" for n in (1, 5, 2, 8, 3))
    folder = write({"a.csv": "en,de,Ours,Place\n" + rows})
    assert coco.read_corpus(folder).editions == ["en", "de", "Ours"]
    assert coco.read_corpus(folder, editions="en,place").editions == ["en", "Place"]


FAR = (
    '<table:table-row table:number-rows-repeated="999999">'
    '<table:table-cell table:number-columns-repeated="999" '
    'office:value-type="float" office:value="1"/></table:table-row>'
)


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_workbook_that_spans_too_far_is_refused(read, name):
    with pytest.raises(CocoError, match="spans over"):
        read({name: xlsx(PAIRS, XFD1048576="x") if name == "a.xlsx" else ods(PAIRS, FAR)})


def test_other_sheets_and_rival_translations_are_listed(write):
    book = Workbook()
    book.active.append(["About"])
    for title in ("data", "secret"):
        for row in [("en", "de"), *PAIRS]:
            (book[title] if title in book else book.create_sheet(title)).append(row)
    book["secret"].sheet_state = "hidden"
    book.save(content := io.BytesIO())
    files = {f"{name}/de.po": f'msgid "Open"\nmsgstr "{name}"\n' for name in ("Auf", "Offen")}
    corpus = coco.read_corpus(write(files | {"a.xlsx": content.getvalue()}))
    listed = [note.detail.rpartition(": ")[2] for note in corpus.notes]
    assert (len(corpus), listed) == (3, ["the sheet Sheet, the sheet secret", "'Offen'"])


def test_a_verbatim_table_comes_as_it_was(write):
    day = datetime.date(2024, 2, 1)
    files = {
        "a.xlsx": xlsx([["Title"], ["text", "n", "day"], [" a ", 7, day], [], ["text", 1.5, True]]),
        "a.csv": "text\nYes, please\n\ntext\n\n",
        "b.csv": unicodedata.normalize("NFD", "text,café\nthé,été\n"),
    }
    folder = write(files)
    rows = read_table(folder / "a.xlsx", verbatim=True).to_numpy().tolist()
    assert repr(rows) == repr([[" a ", 7, day], ["", "", ""], ["text", 1.5, True]])
    assert list(read_table(folder / "a.csv", verbatim=True).text) == ["Yes, please", "", "text", ""]
    assert list(read_table(folder / "b.csv")["café"]) == ["été"]
