import io

import pandas as pd
import pytest
from openpyxl import Workbook

import coco
from coco import CocoError
from coco.corpus.formats.tables import read_table

EXPECTED = {"eng": {"1": "Yes, tea; please", "2": "None"}, "nan": {"1": "NA", "2": "null"}}


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


ROWS = [["id", "eng", "nan"], [1, "Yes, tea; please", "NA"], [2.0, "None", "null"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,eng,nan\n1,"Yes, tea; please",NA\n2,None,null'),
        ("a.CSV", '\ufeffPhrases;;\r\n;;\r\nID;eng;nan\r\n1;"Yes, tea; please";NA\r\n;;\r\n2;None;null\r\n'),
        ("a.csv", "sep=|\nMade:|today\neng|nan|Notes\nYes, tea; please|NA|check this\nNone|null|\n"),
        ("a.csv", ',eng,nan\n1.0,"Yes, tea; please",NA\n2.0,None,null\n'),
        ("a.tsv", "eng\tnan\tkey\nYes, tea; please\tNA\t1\neng\tnan\tkey\nNone\tnull\t2\n"),
        ("a.txt", "eng\tnan\nYes, tea; please\tNA\nNone\tnull\n"),
        ("a.xlsx", workbook(cover=[["About"]], data=[["Phrases"], [], *ROWS])),
        ("a.xlsx", workbook(one=ROWS[:2], two=ROWS[::2])),
        ("a.csv", '```csv\neng,nan\n"Yes, tea; please",NA\nNone,null\n```\n\n'),
        ("a.txt", "Here it is:\n```\neng\tnan\nYes, tea; please\tNA\nNone\tnull\n```"),
        ("a.csv", "| eng | nan |\n|---|:--|\n| Yes, tea; please | NA |\n| None | null |\n"),
    ],
    ids=range(11),
)
def test_a_table_reads_alike_however_it_was_saved(read, name, content):
    assert read({name: content}) == EXPECTED


def test_a_dataframe(texts):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    nested = pd.DataFrame({"translation": frame[["eng", "nan"]].to_dict("records")})
    for form in (frame, frame.set_index("id"), frame.assign(label="x"), nested):
        assert texts(coco.read_corpus(form)) == EXPECTED
    gaps = pd.DataFrame({"eng": ["a", None, float("nan")], "deu": [pd.NA, "b", "c"]})
    assert texts(coco.read_corpus(gaps)) == {"eng": {"1": "a"}, "deu": {"2": "b", "3": "c"}}


def test_an_open_quotation_mark_swallows_nothing(read):
    found = read({"a.tsv": 'eng\tspa\n"Wait\tEspera\nfor me."\tpor mí\n"two\nlines"\tdos\n'})
    assert list(found["eng"].values()) == ['"Wait', 'for me."', "two\nlines"]


def test_id_is_indonesian_when_it_holds_sentences(read):
    assert read({"a.csv": "en,id\ngood morning,selamat pagi\n"})["id"] == {"1": "selamat pagi"}


def test_verse_ids_regain_their_zero(read):
    assert list(read({"a.csv": "id,eng,deu\n1001001,a,b\n"})["eng"]) == ["01001001"]
    assert list(read({"a.csv": "id;eng;deu\n1.001.001;a;b\n"})["eng"]) == ["01001001"]
    assert list(read({"a.csv": "Book,Chapter,Verse,eng\nGen,1,2,a\n"})["eng"]) == ["01001002"]


def test_rows_with_one_id_are_both_kept_and_reported(write, texts):
    corpus = coco.read_corpus(write({"a.csv": "id,eng,deu\n7,a,b\n7,c,#N/A\n"}))
    assert texts(corpus) == {"eng": {"7": "a", "7 (2)": "c"}, "deu": {"7": "b"}}
    assert [note.problem for note in corpus.notes] == ["repeated IDs"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "eng,deu\nyes, please,ja\nno,nein\n", "Line 2 .* has 3 cells"),
        ("a.csv", 'eng,deu\n"open,a,b\nno,nein\n', "Line 2 .* quotation mark"),
        ("a.csv", "eng,eng\na,b\n", "2 columns called 'eng'"),
        ("a.tsv", "Go away.\tVete.\nI see.\tYa veo.\n", "needs a header row"),
        ("spa.txt", "Go.\tVe.\nHi.\tHola.\n", "needs a header row"),
        ("a.xlsx", "text", "not a readable .xlsx"),
        ("a.xlsx", workbook(one=ROWS, two=[["x", "y"], ["a", "b"]]), "sheets one, two"),
        ("a.xls", "text", "not a readable .xls"),
        ("spa.txt", "Ve ya\t1\nHola amigo\t2\n", "needs a header row"),
    ],
    ids=range(9),
)
def test_an_unclear_table_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(CocoError, match=message):
        read({name: content})


def test_read_table_gives_text_cells_by_row_number(write):
    folder = write({"a.csv": "Title\n\ntext,label\n007,NA\nx,\n", "terms.txt": "bread, fresh\nwater\nsalt\n"})
    assert read_table(folder / "a.csv").to_dict() == {"text": {4: "007", 5: "x"}, "label": {4: "NA", 5: ""}}
    assert list(read_table(folder / "terms.txt", header=False)[0]) == ["bread, fresh", "water", "salt"]
