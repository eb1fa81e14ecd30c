import shutil
from collections import Counter

import pytest

import coco
from coco import CocoError, Corpus
from coco.corpus import passages
from coco.corpus.verses import parse_reference, reference
from coco.corpus.versification import NAMES, english_id, likeliest_schemes, scheme


def book(code, body):
    return f"\\id {code}\n\\c 1\n\\p\n{body}"


def settings(language="tr:Latn::", versification=4, encoding=65001):
    return (
        f"<ScriptureText><LanguageIsoCode>{language}</LanguageIsoCode><Encoding>{encoding}</Encoding>"
        f"<Versification>{versification}</Versification>"
        '<Naming PrePart="" PostPart="X.txt" BookNameForm="MAT"/></ScriptureText>'
    )


def shown(corpus, edition):
    return {reference(key): corpus.text(edition, key) for key in corpus.ids if corpus.text(edition, key)}


@pytest.mark.parametrize(
    "body",
    [
        "\\v1 One two.",
        "\\v 1\nOne\ntwo.",
        "\\v 1 One\\fm \\f + \\ft no\\f* two.",
        "\\v 1 One\\fm a\\fm* \\rq Isa 1\\rq* two.",
        '\\v 1 \\zaln-s | x-strong="G1" x-lemma="no"\n\\w One|x="1"\\w*\n\\zaln-e\\* two.',
        '\\v 1 \\nd One|x-no="no"\\nd* \\wg two|G2\\wg*.',
        "\\v 1 \\zMy-mark One\\zMy-mark* \\ts\\*\\qt-s |Peter\\*two.",
        "\\v 1 \\tr \\tc1-2 One \\tcr3 two.",
        "\\v 1a One \\v 1b two.",
        "\\v 1 One\\fe + no\\f* two.",
    ],
)
def test_markup_never_becomes_words_or_hides_them(read, body):
    assert read({"eng/a.sfm": book("MRK", body)}) == {"eng": {"41001001": "One two."}}


def test_a_bar_that_ends_a_sentence_hides_nothing(read):
    found = read({"hin/a.sfm": book("MRK", "\\v 1 \\wj एक| दो|\\wj*")})
    assert found["hin"] == {"41001001": "एक| दो|"}


def test_faults_are_reported_by_line_and_the_rest_is_read(write):
    body = "Lost.\n\\v 1 One.\n\\v Two.\n\\v 3 Three\\f + open\n\\c\n\\v 1 Nowhere.\n\\c 3\n\\v 1 Back."
    files = {"eng/41.sfm": book("MRK", body), "eng/42.sfm": "", "eng/43.sfm": "\\id JHN\n\\c 1\n\\v 1"}
    corpus = coco.read_corpus(write(files))
    assert shown(corpus, "eng") == {"MRK 1:1": "One.", "MRK 1:3": "Three", "MRK 3:1": "Back."}
    details = "\n".join(note.detail for note in corpus.notes)
    assert all(f"41.sfm (1): line {line}" in details for line in (4, 6, 7, 8))
    assert "42.sfm does not start" in details and "43.sfm has no verses" in details


def test_usx_reads_as_usfm_does(read):
    usx = """<usx version="3.0"><book code="MRK">Draft</book><chapter number="1"/><para style="s1">No</para>
    <para style="p"><verse number="1"/>One<note style="f"><char style="ft">no</char></note>
    <char style="w" lemma="no">t</char>wo<figure>no</figure></para><para style="q1">three
    <verse eid="MRK 1:1"/>
    <verse number="2-3"/><char style="va">4</char>Four<optbreak/>five</para><chapter eid="MRK 1"/></usx>"""
    expected = {"eng": {"41001001": "One two three", "41001002-41001003": "Four five"}}
    assert read({"eng/release/USX_1/MRK.usx": usx}) == expected


def test_folders_of_one_name_are_told_apart_and_two_testaments_are_one_edition(read):
    folders = {"eng/text": "MRK", "deu/text": "MRK", "spa/OT": "GEN", "spa/NT": "MRK"}
    found = read({f"{folder}/a.sfm": book(code, "\\v 1 a") for folder, code in folders.items()})
    assert {name: len(verses) for name, verses in found.items()} == {"deu": 1, "eng": 1, "spa": 2}


def test_a_projects_settings_give_its_books_language_and_encoding(write, tmp_path):
    files = {
        "KJV/Settings.xml": settings(encoding=1254),
        "KJV/MRKX.txt": book("MRK", "\\v 1 IŞIK").encode("cp1254"),
        "KJV/old.SFM": book("MRK", "\\v 1 old"),
        "KJV/eng.txt": "1\tno\n",
        "KJV/shared/notes.tsv": "eng\tdeu\na\tb\n",
    }
    folder = write(files)
    for source in (folder, folder / "KJV", shutil.make_archive(tmp_path / "all", "zip", folder)):
        corpus = coco.read_corpus(source, editions=["KJV"])
        assert (corpus.editions, corpus.tokens("tr", "MRK 1:1")) == (["tur-KJV"], ["ışık"])
        assert all(name in corpus.notes[0].detail for name in ("old.SFM", "eng.txt", "notes.tsv"))
    assert coco.read_corpus(folder / "KJV" / "MRKX.txt")["tr"].words == ["ışık"]


@pytest.mark.parametrize(
    ("number", "own", "english"),
    [
        (1, "JOL 3:1", "JOL 2:28"),
        (2, "JER 38:31", "JER 31:31"),
        (3, "MRK 8:39", "MRK 9:1"),
        (3, "ACT 7:55", "ACT 7:55-56"),
        (4, "PSA 3:1", "PSA 3:1"),
        (5, "PSA 22:1", "PSA 23:1"),
        (5, "PSA 50:3", "PSA 51:1"),
        (6, "PSA 115:1", "PSA 116:10"),
        (6, "ROM 14:24-26", "ROM 16:25-27"),
        (1, "PSA 3:1-3", "PSA 3:1-2"),
        (4, "LUK 1:81", "LUK 2:1"),  # by custom.vrs
    ],
)
def test_each_scheme_is_turned_into_the_english_one(write, number, own, english):
    chapter, verse = own[4:].split(":")
    files = {
        "p/Settings.xml": settings(versification=number),
        "p/custom.vrs": "# ours\r\nLUK 1:81\r\nLUK 1:81 = LUK 2:1 # moved\r\n",
        f"p/{own[:3]}X.txt": f"\\id {own[:3]}\n\\c {chapter}\n\\v {verse} word",
    }
    assert shown(coco.read_corpus(write(files)), "tur") == {english: "word"}


def verses(key, books):
    lengths = scheme(key).lengths.items()
    return [f"{at}{verse:03}" for at, length in lengths if at[:2] in books for verse in range(1, length + 1)]


@pytest.mark.parametrize("key", NAMES)
def test_chapter_lengths_show_a_psalters_scheme(key):
    ids = verses(key, ["19"])
    found = likeliest_schemes(ids).get("19", scheme("eng"))
    assert [english_id(verse, found) for verse in ids] == [english_id(verse, scheme(key)) for verse in ids]


def test_a_greek_psalter_that_does_not_count_its_headings():
    counts = Counter(verse[:5] for verse in verses("rsc", ["19"]) if english_id(verse, scheme("rsc")))
    found = likeliest_schemes(f"{psalm}{length:03}" for psalm, length in counts.items())["19"]
    assert [english_id(verse, found) for verse in ("19022001", "19050001")] == ["19023001", "19051001"]


def test_books_are_judged_one_by_one_and_an_unfinished_draft_is_english(write):
    mixed = verses("org", ["19"]) + verses("eng", ["29", "39"])
    assert {book: found.name for book, found in likeliest_schemes(mixed).items()} == {"19": "Original"}
    assert likeliest_schemes(verses("eng", ["01", "19"])[::3]) == {}
    assert likeliest_schemes([f"19{chapter:03}199" for chapter in range(1, 151)]) == {}
    psalter = "".join(f"{verse}\tat {reference(verse)}\n" for verse in verses("rsc", ["19"]))
    corpus = coco.read_corpus(write({"bel.txt": psalter}))
    assert corpus.text("bel", "Psalm 23:1") == "at PSA 22:1"
    assert [note.problem for note in corpus.notes] == ["renumbered", "not read"]


@pytest.mark.parametrize(
    "line", ["MRK 1:{} {}", "Mark 1:{}\t{}", "Mk 1:{}. {}", "{1}\tMark 1:{0}", "mark\xa01.{};{}"]
)
def test_typed_verses(write, line):
    lines = [line.format(1, "One"), line.format("2-3", "Two"), "stray", line.format(4, "Four")]
    corpus = coco.read_corpus(write({"eng.txt": "\n".join(lines)}))
    assert shown(corpus, "eng") == {"MRK 1:1": "One", "MRK 1:2-3": "Two", "MRK 1:4": "Four"}
    assert corpus.notes[0].detail.endswith("line 3")


def test_verses_without_a_book_get_a_form_that_works(write):
    with pytest.raises(CocoError, match="as in MRK 1:1"):
        coco.read_corpus(write({"eng.txt": "1:1 One\n1:2 Two\n"}))
    with pytest.raises(CocoError, match="as in MRK 1:1"):
        passages.line_up(
            Corpus.from_texts({"a": ["x"]}, ["41001001"]), Corpus.from_texts({"b": ["x"]}, ["1:1"])
        )


def test_references_stand_for_ids():
    typed = [
        "1 Cor 2:3",
        "II Kings 1:1",
        "Song of Songs 1:1",
        "Phil 1:1",
        "Jud 1:2",
        "Mark 1:45-2:1",
        "Mo 1:1",
    ]
    expected = ["1CO 2:3", "2KI 1:1", "SNG 1:1", "PHP 1:1", "JUD 1:2", "MRK 1:45-2:1", ""]
    assert [reference(parse_reference(text) or "") for text in typed] == expected
    corpus = Corpus.from_texts({"eng": ["a", "b", "c"]}, ["41001001", "41001002-41001004", "41001005"])
    assert [corpus.find(key) for key in ("Mark 1:1", "41001003", "MRK 1:2-4", "MRK 1:6", "x")] == [
        0,
        1,
        1,
        None,
        None,
    ]
    assert corpus.drop("MRK 1:4-9").ids == corpus.keep(["MRK 1:1", "no"]).ids == ["41001001"]
    with pytest.raises(CocoError, match="is 2 sentences"):
        corpus.row("MRK 1:1-2")


def typed(**editions):
    return {
        f"{name}.txt": "".join(
            f"MRK 1:{verse} {name}{verse.replace('-', 'to')}\n" for verse in verses.split()
        )
        for name, verses in editions.items()
    }


def test_overlapping_ranges_make_one_passage_and_no_verse_counts_twice(write):
    corpus = coco.read_corpus(write(typed(a="1-2 3 4", b="1 2-3 4", c="1 2 3 4", d="3 4")))
    assert list(map(reference, corpus.ids)) == ["MRK 1:1-3", "MRK 1:4"]
    assert [corpus.text(name, "MRK 1:2") for name in "abcd"] == ["a1to2 a3", "b1 b2to3", "c1 c2 c3", "d3"]
    assert corpus.tokens("c", "MRK 1:1") == ["c1", "c2", "c3"] and corpus["c"].counts.max() == 1


def test_a_mistyped_range_or_one_among_many_editions_joins_nothing(write, monkeypatch):
    monkeypatch.setattr(passages, "_MOST_PER_RANGE", 2)
    files = typed(a="1-20 3 4 5 6 8-9", b="1 2 3-4 8-9", c="1 2 3 4 8 9")
    corpus = coco.read_corpus(write(files))
    assert [reference(key)[6:] for key in corpus.ids] == ["1", "2", "3", "4", "5", "6", "8-9"]
    assert [(n.edition, n.detail.rpartition(": ")[2]) for n in corpus.notes if "Left out" in n.detail] == [
        ("a", "MRK 1:1-20"),
        ("b", "MRK 1:3-4"),
    ]


def test_a_draft_lines_up_with_ranges_on_either_side(write):
    folder = write(typed(a="1 2 3-4 5", b="1 2 3 4 5", draft="1-2 3 4 7"))
    corpus = coco.read_corpus(folder, editions="a,b")
    joined, draft, rows = passages.line_up(corpus, coco.read_corpus(folder, editions="draft"))
    assert rows.tolist() == [0, 0, 1, 2] and joined.ids == draft.ids
    assert shown(draft, "draft") == {"MRK 1:1-2": "draft1to2", "MRK 1:3-4": "draft3 draft4"}
    assert (joined["b"].tokens == corpus["b"].tokens).all() and joined.text("b", "MRK 1:2") == "b1 b2"
    assert draft.notes[-1][:3] == ("draft", "not in the space", "Sentences left out (1): MRK 1:7")
