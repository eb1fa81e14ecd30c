from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from planted_labels import labelled, words

import planted
from coco import CocoError
from coco.classify.inputs import read_labelled
from coco.cli import main

TRAIN = "classify corpus --labelled en.csv --from eng"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    for edition, lines in planted.cipher_texts(3).items():
        (tmp_path / "corpus" / f"{edition}.txt").write_text("\n".join(lines))
    pd.DataFrame(dict(zip(["text", "label"], labelled("eng"), strict=True))).to_csv("en.csv", index=False)
    texts = [" ".join(words("sky", "deu")), "=zzqx"]
    pd.DataFrame({"id": ["007", "8"], "Text": texts, "Label": ["mine", "too"]}).to_csv("de.csv", index=False)
    return tmp_path


def test_from_a_labelled_table_to_a_table_of_predictions(capsys):
    assert main(f"{TRAIN} --texts de.csv --to deu -o out.csv".split()) == 0
    out = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    assert list(out) == ["id", "Text", "Label", "predicted label", "probability", "words", "note"]
    assert list(out.id) == ["007", "8"] and list(out["predicted label"]) == ["sky", ""]
    assert out.Text[1] == "'=zzqx" and out.words[0].split()[0] in words("sky", "deu")
    assert "No known words: 1 of 2" in capsys.readouterr().err


def test_a_saved_classifier_reads_plain_lines(folder, capsys):
    (folder / "fr.txt").write_text(f"{words('sea', 'fra')[0]}\n\n{words('farm', 'fra')[0]}\n")
    assert main(f"{TRAIN} --save model".split()) == 0
    assert main(["classify", "model", "--texts", "fr.txt", "--to", "fr"]) == 0
    assert [line.split(",")[1] for line in capsys.readouterr().out.splitlines()] == [
        "label",
        "sea",
        "",
        "farm",
    ]


def test_editions_and_columns_are_recognised_and_every_row_returns(folder, capsys):
    pd.read_csv("en.csv").set_axis(["Feedback", "Team"], axis=1).to_csv("en.csv", index_label="Ticket")
    texts, answers = labelled("deu", 20)
    texts[4] = answers[4] = ""
    (folder / "de.csv").write_text("\n".join(["Feedback", *texts, ""]))
    assert main(["classify", "corpus", "--labelled", "en.csv", "--texts", "de.csv", "-o", "out.csv"]) == 0
    out = pd.read_csv("out.csv", keep_default_na=False)
    assert list(out.Feedback) == texts and list(out.label) == answers
    assert "Read as deu: 19 of 20" in capsys.readouterr().err
    assert main(f"{TRAIN} --texts de.csv --to fra --method joint --save model".split()) == 1
    assert "look like deu, not fra" in capsys.readouterr().err


def test_other_columns_return_as_they_came(folder):
    assert main(f"{TRAIN} --method joint --save model".split()) == 0
    sea, book = words("sea", "deu")[0], openpyxl.Workbook()
    rows = [("n", "when", "code", "text"), (-5, date(2024, 3, 1), "007", f" {sea}"), (0.5, None, "12", sea)]
    for row in rows:
        book.active.append(row)
    book.save("in.xlsx")
    (folder / "in.csv").write_text(f"n,when,code,text\n-5,2024-03-01,007, {sea}\n0.5,,12,{sea}\n")
    for given, when in ("in.xlsx", datetime(2024, 3, 1)), ("in.csv", "2024-03-01"):
        for out in "out.csv", "out.xlsx":
            assert main(["classify", "model", "--texts", given, "-o", out]) == 0
        assert (folder / "out.csv").read_text().splitlines()[1].startswith(f"-5,2024-03-01,007, {sea},sea,")
        first, second = list(openpyxl.load_workbook("out.xlsx").active.values)[1:]
        assert first[:5] == (-5, when, "007", f" {sea}", "sea") and second[:3] == (0.5, None, "12")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("classify corpus --texts de.csv --to deu", "--labelled"),
        (f"{TRAIN} --texts de.csv --to kor", "The editions are"),
        (f"{TRAIN} --texts de.csv --to deu -o en.csv", "one of the inputs"),
        (f"{TRAIN} --texts de.csv --to deu -o out.pdf", ".csv, .tsv or .xlsx"),
        (f"{TRAIN} --save corpus", "already holds something else"),
        (f"{TRAIN} --save model --label-column genre", "needs a column headed 'genre'"),
    ],
)
def test_mistakes_are_named(command, message, capsys):
    assert main(command.split()) == 1
    assert message in capsys.readouterr().err


def test_a_table_as_people_save_it(folder):
    path = folder / "mine.csv"
    path.write_text("My labels\n\nCategory;TEXT\nsea;one, two\n;\nSea ;three\nsea;four\nNA;five\n")
    assert read_labelled(path) == (["one, two", "three", "four", "five"], ["sea", "sea", "sea", "NA"])
    path.write_text("text,label\none,sea; sky\ntwo,sky\nthree,sky|sea\n")
    assert read_labelled(path)[1] == [["sea", "sky"], ["sky"], ["sky", "sea"]]
    path.write_text("text,label\none,sea\ntwo,\nthree,sky\n")
    with pytest.raises(CocoError, match="no label in 1 of its rows, first in row 3"):
        read_labelled(path)
    path.write_text("Feedback,Team,Mood\nvery long,a,x\nalso long,a,y\nthe third,b,y\n")
    with pytest.raises(CocoError, match="Choose one of: 'Team', 'Mood'"):
        read_labelled(path)
