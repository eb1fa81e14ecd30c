import os
import subprocess
import sys
from functools import partial

import pandas as pd
import pytest
from gensim.models import KeyedVectors

import coco
from coco.cli import COMMANDS, main
from planted import cipher_texts, spell

TEXTS = cipher_texts(3, 300)
WORD = spell(7, "eng")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    (folder / "corpus").mkdir()
    for name, lines in TEXTS.items():
        (folder / "corpus" / f"{name}.txt").write_text("\n".join(lines) + "\n")
    options = ["-o", str(folder / "space"), "--editions", "eng,deu", "--set", "dimensions=128"]
    assert main(["train", str(folder / "corpus"), *options]) == 0
    return folder


@pytest.fixture
def run(folder, capsys, monkeypatch):
    monkeypatch.chdir(folder)

    def run(*arguments, status=0):
        assert main(arguments) == status
        printed = capsys.readouterr()
        return printed.err + printed.out

    return run


def test_translate(run):
    best = run("translate", "space", WORD.upper(), "--from", "English").splitlines()[1]
    assert best.split()[:2] == ["deu", spell(7, "deu")]
    assert f"Did you mean: {WORD}?" in run("translate", "space", WORD + "s", "--from", "eng", status=1)


def test_search(run):
    assert TEXTS["deu"][3] in run("search", "space", TEXTS["eng"][3], "--from", "eng", "-k", "1")


def test_add(run):
    assert "300 of its 300" in run("add", "space", "corpus/fra.txt", "-o", "larger")
    assert spell(7, "fra") in run("translate", "larger", WORD, "--from", "eng", "--to", "fra", "-k", "1")
    assert coco.load("space").editions == ["eng", "deu"]


@pytest.mark.parametrize(
    ("name", "read"), [("words.csv", pd.read_csv), ("words.xlsx", partial(pd.read_excel, engine="openpyxl"))]
)
def test_export_a_glossary(run, name, read):
    run("export", "space", "-o", name, "--from", "eng", "--to", "deu")
    row = read(name).set_index("source").loc[WORD]
    assert (row.target, row.weak) == (spell(7, "deu"), False)


def test_export_vectors(run, folder):
    run("export", "space", "-o", "all.bin")
    assert f"eng:{WORD}" in KeyedVectors.load_word2vec_format("all.bin", binary=True)
    run("export", "space", "-o", "projector", "--words", "5")
    assert len((folder / "projector" / "vectors.tsv").read_text().splitlines()) == 10


def test_training_without_a_folder_never_replaces_a_saved_space(run):
    first, second = (run("train", "corpus", "--set", "dimensions=8").split()[-1] for _ in range(2))
    assert first.endswith("corpus-consensus")
    assert second == f"{first}-2"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("translate space zzqx --from eng", "No known words"),
        ("translate space a --from xyz", "eng, deu"),
        ("translate nowhere a --from eng", "nowhere is not a saved space"),
        ("train corpus -o corpus", "left alone"),
        ("train corpus --set citation=0", "citation setting was removed"),
        ("train corpus --set size=3", "no setting 'size'"),
        ("train corpus --set dimensions=many", "dimensions must be a whole number"),
        ("train corpus --set dimensions=2.5", "dimensions must be a whole number"),
        ("train corpus --set dimensions=5000", "at most"),
        ("train corpus --editions eng", "two editions"),
        ("export space -o words.csv", "--from"),
    ],
)
def test_bad_input_gets_a_sentence(run, arguments, cause):
    assert cause in run(*arguments.split(), status=1)


def test_redirected_training_prints_a_line_a_stage(run):
    lines = run("train", "corpus", "-o", "stages", "--set", "dimensions=8").splitlines()
    assert (lines.count("Fitting editions..."), lines.count("Saving...")) == (1, 1)


def test_a_pipe_that_is_not_utf_8_loses_no_letter(tmp_path):
    (tmp_path / "水.txt").write_text("水", encoding="utf-8")
    command = [sys.executable, "-m", "coco", "check", str(tmp_path)]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "水" in done.stdout.decode()


def test_ctrl_c_leaves_nothing(run, folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = set(folder.iterdir())
    monkeypatch.setattr("coco.plumbing.records.Writer.write", interrupt)
    assert "Stopped" in run("train", "corpus", "-o", "stopped", "--set", "dimensions=8", status=130)
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"coco {command}" in capsys.readouterr().out


def test_starting_loads_no_heavy_library():
    script = "import sys, coco.cli; sys.exit(bool({'numpy', 'pandas', 'numba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("name", ["corpus", "method", "output"])
def test_an_argument_of_train_is_no_setting(name, tmp_path, capsys):
    assert main(["train", str(tmp_path), "--set", f"{name}=x"]) == 1
    assert f"no setting {name!r}" in capsys.readouterr().err
