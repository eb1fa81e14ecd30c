"""`coco lab`, the check on exercises, and what Jupyter displays."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import coco
import planted
from coco import explore
from coco.cli import lab, main
from coco.plumbing.markup import tag


def test_lab_copies_the_notebooks_and_never_overwrites_one(tmp_path, capsys):
    folder = tmp_path / "my class"
    assert main(["lab", str(folder), "--copy-only"]) == 0
    first, second, *_ = sorted(folder.glob("*.ipynb"))
    first.write_text("my answers")
    second.unlink()
    assert main(["lab", str(folder), "--copy-only"]) == 0
    assert first.read_text() == "my answers" and second.exists()
    assert "Copied 1 of" in capsys.readouterr().out


def test_lab_opens_jupyter_in_the_folder(tmp_path, monkeypatch):
    started = []
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    monkeypatch.setattr(lab, "find_spec", lambda name: True)
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", SimpleNamespace(main=started.append))
    assert main(["lab", str(tmp_path), "--no-browser"]) == 0
    assert started == [[str(tmp_path), "--no-browser"]]


def test_lab_says_how_to_get_jupyter(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(lab, "find_spec", lambda name: None)
    assert main(["lab", str(tmp_path)]) == 1
    assert "pip install jupyterlab" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("answer", "right", "said"),
    [
        (" Brot", "brot", "Right"),
        (np.int64(27), 27.0, "Right"),
        (14.29, 100 / 7, "Right"),
        (-1e-9, 0, "Right"),
        ({"b", "a"}, ["a", "b"], "Right"),
        (26, 27, "Not yet"),
        (..., 27, "Put your answer"),
    ],
)
def test_an_answer_is_checked_by_its_value(answer, right, said, capsys):
    pytest.importorskip("matplotlib")
    from coco.lab import check, fingerprint

    check(answer, fingerprint(right))
    assert capsys.readouterr().out.startswith(said)


def test_jupyter_gets_only_the_style_rules_in_use():
    shown = tag("div", "cards", tag("span", "meter"))._repr_html_()
    assert ".cards {" in shown and ".meter {" in shown and "--teal:" in shown
    assert ".tiles" not in shown and "data-testid" not in shown


def test_text_stays_text_in_jupyter():
    texts = planted.cipher_texts(2, 80, 30)
    texts["deu"][0] += " <img src=x>"
    space = coco.train(coco.Corpus.from_texts({"eng": texts["eng"], "deu-<b>": texts["deu"]}), "sid")
    cards = explore.show_translations(space, planted.spell(0, "eng"), "eng")
    sentence = explore.show_sentence(space, "1")
    assert planted.spell(0, "deu") in cards and "&lt;" in sentence
    for shown in (space, cards, sentence):
        assert "<img" not in shown._repr_html_() and "deu-<b>" not in shown._repr_html_()
