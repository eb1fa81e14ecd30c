import subprocess
import sys

import pandas as pd
import pytest

import coco
import planted
from coco import evaluate
from coco.cli import main
from coco.concepts.anymalign import perfect_alignments


@pytest.fixture
def folder(tmp_path):
    """A corpus of line-aligned files, with a MUSE dictionary beside it."""
    (tmp_path / "corpus").mkdir()
    for name, lines in planted.cipher_texts(editions=3, sentences=400).items():
        (tmp_path / "corpus" / f"{name}.txt").write_text("\n".join(lines))
    pairs = [f"{planted.spell(n, 'eng')} {planted.spell(n, 'deu')}" for n in range(40)]
    (tmp_path / "en-de.txt").write_text("\n".join(pairs))
    return tmp_path


def test_a_report_says_why_a_task_has_no_score(corpus, ideal):
    training, test = evaluate.split(corpus.select(["deu", "fra"]))
    table = evaluate.report(ideal(training), test).set_index("task")
    assert table.score.dropna().groupby("task").min().to_dict() == {"retrieval": 100, "roundtrip": 100}
    assert "English" in table.note["sentiment"] and "verse IDs" in table.note["classification"]
    assert "qvec" not in table.index
    with pytest.raises(coco.CocoError, match="The tasks are"):
        evaluate.report(ideal(training), tasks="roundtrip,parsing")


def test_one_sentence_is_reported_on(space_of):
    table = evaluate.report(space_of({"eng": {"a": [1, 0]}, "deu": {"b": [1, 0]}}))
    assert table.score[0] == 100 and table.note.ne("").sum() == 3


def test_a_sweep_scores_models_with_and_without_a_shared_space(corpus):
    training, test = evaluate.split(corpus)
    runs = {name: {"method": name} for name in ("sid", "biling", "c-simple")}
    table = evaluate.sweep(training, runs, [0, 1], corpus=test, tasks="roundtrip,retrieval")
    assert table[table.measure == "S16"].score.gt(50).tolist() == [True] * 6
    retrieval = table[table.task == "retrieval"].set_index(["run", "seed"])
    assert retrieval.score["biling"].min() > 80 and "no vectors" in retrieval.note["c-simple", 0]
    alone = evaluate.retrieval(coco.train(training, "sid", seed=1), test)
    assert retrieval.score["sid", 1] == alone.score.mean()


def test_concept_sizes_and_coverage():
    corpus = coco.Corpus.from_texts({"eng": ["a b x", "c x", "x y"], "deu": ["d", "e", ""]})
    concepts = perfect_alignments(corpus, ["1", "2"])
    members = concepts.to_frame()
    tokens = members.text.str.split().str.len().groupby(members.concept).sum()
    assert evaluate.concept_sizes(concepts).tokens.tolist() == tokens.tolist()
    covered = set(" ".join(members.text[members.edition == "eng"]).split())
    assert {"a", "b", "c"} <= covered
    assert evaluate.concept_coverage(concepts, corpus)[["all", "rare"]].tolist() == [20 * len(covered), 75]


def test_the_command_compares_methods_on_a_corpus(folder, capsys):
    files = ["--dictionary", str(folder / "en-de.txt"), "-o", str(folder / "scores.csv")]
    assert main(["evaluate", str(folder / "corpus"), "--method", "sid,c-simple", *files]) == 0
    scores = pd.read_csv(folder / "scores.csv").groupby(["method", "task"]).score.min()
    assert scores["sid", "translation"] > 90 and scores["sid", "retrieval"] > 80
    assert scores["c-simple", "translation"] > 50
    output = capsys.readouterr()
    assert "S16" in output.out and "320 sentences, with 80 held out" in output.err


def test_the_command_scores_a_saved_space(folder, corpus, ideal, capsys):
    ideal(evaluate.split(corpus)[0]).save(folder / "space")
    command = ["evaluate", str(folder / "space"), "--tasks", "retrieval"]
    assert main(command) == 1
    assert "--test" in capsys.readouterr().err
    assert main([*command, "--test", str(folder / "corpus"), "--editions", "deu"]) == 0
    assert "100.0" in capsys.readouterr().out


def test_the_command_scores_links_against_a_gold_file(folder, corpus, capsys):
    def gold(sentence):
        english, german = (corpus.tokens(name, sentence) for name in ("eng", "deu"))
        twins = {planted.spell(n, "eng"): planted.spell(n, "deu") for n in range(150)}
        links = [(i, j) for i, a in enumerate(english) for j, b in enumerate(german) if twins[a] == b]
        return " ".join(f"{i}{'-' if english.count(english[i]) == 1 else '?'}{j}" for i, j in links)

    (folder / "gold.txt").write_text("\n".join(map(gold, corpus.ids[:20])))
    command = ["evaluate", str(folder / "corpus"), "--links", str(folder / "gold.txt"), "--from", "eng"]
    assert main([*command, "--to", "deu", "-o", str(folder / "links.csv")]) == 0
    scores = pd.read_csv(folder / "links.csv").iloc[0]
    assert scores.error_rate < 5 and scores.sentences == 20 and "error_rate" in capsys.readouterr().out
    assert main(command) == main([*command, "--to", "deu", "--dev"]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "sid,nope"], "The methods are"),
        (["--from", "nope"], "The editions are"),
        (["--oracles", "nope"], "no file nope"),
        (["-o", "scores.pdf"], ".csv"),
    ],
)
def test_the_command_refuses_bad_input_before_training(folder, capsys, arguments, message):
    assert main(["evaluate", str(folder / "corpus"), *arguments]) == 1
    error = capsys.readouterr().err
    assert message in error and "Training" not in error


def test_every_name_resolves_and_none_is_imported_early():
    assert all(callable(getattr(evaluate, name)) for name in dir(evaluate))
    code = "import sys, coco.cli.evaluate; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
