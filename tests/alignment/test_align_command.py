import pandas as pd
import pytest

import coco
from coco import evaluate, explore
from coco.cli import main
from planted import cipher_texts, spell

GERMAN = {spell(meaning, "eng"): spell(meaning, "deu") for meaning in range(150)}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """English and German with a full stop as a token. Line 3 is empty in German, and line 5 in both."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").mkdir()
    for name, lines in cipher_texts(2, 300).items():
        lines = [
            "" if row == 4 or (row, name) == (2, "deu") else f"{line} ." for row, line in enumerate(lines)
        ]
        (tmp_path / "text" / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    return tmp_path


def test_pharaoh_lines_count_the_users_lines_and_tokens(folder, capsys):
    assert main(["align", "text", "--from", "eng", "--to", "deu", "--keep-tokens", "-o", "links.txt"]) == 0
    lines = (folder / "links.txt").read_text().splitlines()
    texts = [(folder / "text" / name).read_text().splitlines() for name in ("eng.txt", "deu.txt")]
    assert (folder / "links.txt.tokens").read_text().splitlines() == [
        f"{a} ||| {b}" for a, b in zip(*texts, strict=True)
    ]
    assert [row for row, line in enumerate(lines) if not line] == [2, 4]
    pairs = [
        (english.split()[int(i)], german.split()[int(j)])
        for line, english, german in zip(lines, *texts, strict=True)
        for i, j in (link.split("-") for link in line.split())
    ]
    assert pairs.count((".", ".")) == 298
    assert sum(GERMAN.get(a, ".") == b for a, b in pairs) > 0.98 * len(pairs)
    assert "lacks them: 2" in capsys.readouterr().err

    main(["align", "text", "--from", "eng", "--to", "deu", "--keep-tokens"])
    assert capsys.readouterr().out.splitlines() == lines


def test_a_space_gives_a_table_with_the_words(folder):
    coco.train(coco.read_corpus("text"), "sid").save("space")
    assert main(["align", "space", "--from", "eng", "--to", "deu", "-o", "links.CSV"]) == 0
    table = pd.read_csv("links.CSV")
    assert (table["source_word"].map(GERMAN) == table["target_word"]).mean() > 0.98


def test_verses_keep_their_ids(tmp_path):
    for name, lines in cipher_texts(2, 40).items():
        (tmp_path / f"{name}.txt").write_text(
            "".join(f"410010{n:02}\t{line}\n" for n, line in enumerate(lines, 1))
        )
    main(["align", str(tmp_path), "--from", "eng", "--to", "deu", "-o", str(tmp_path / "out" / "links")])
    assert (tmp_path / "out" / "links.ids").read_text().split()[:2] == ["41001001", "41001002"]


@pytest.fixture(scope="module")
def in_order():
    """A space whose first sentence is certain to be linked 0-0 1-1 2-2 3-3."""
    texts = cipher_texts(3)
    texts = {
        name: [" ".join(spell(m, name) for m in range(4)) + "!", *lines] for name, lines in texts.items()
    }
    return coco.train(coco.Corpus.from_texts(texts), "sid")


@pytest.mark.parametrize(
    ("name", "content"),
    [("gold.txt", "0-0 1-1 2?2 3-2\n\n"), ("gold.csv", "ID;Sure;Possible\n1;0-0 1-1 3-2;2-2\n2;;\n")],
)
def test_the_error_rate_is_och_and_neys(in_order, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    scores = evaluate.alignment(in_order, tmp_path / name, "eng", "deu").iloc[0].tolist()
    assert scores == pytest.approx([100 * (1 - (2 + 3) / (4 + 3)), 75, 200 / 3, 1])


@pytest.mark.parametrize(
    ("content", "cause"), [("1-1 4-4", "count from 0"), ("0:0", "not a link"), ("", "no sure")]
)
def test_a_bad_gold_file_is_explained(in_order, tmp_path, content, cause):
    (tmp_path / "gold.txt").write_text(content)
    with pytest.raises(coco.CocoError, match=cause):
        evaluate.alignment(in_order, tmp_path / "gold.txt", "eng", "deu")


def test_an_interlinear_keeps_the_text_and_links_every_edition(in_order):
    words = explore.interlinear(in_order, "1")
    german = words[words["edition"] == "deu"]
    assert "".join(german["before"] + german["word"] + german["after"]) == in_order.corpus.text("deu", "1")
    assert sorted(words["partners"][5]) == [1, 9]


def test_a_sentence_is_found_by_id_word_or_paraphrase(in_order):
    corpus, word = in_order.corpus, spell(100, "eng")
    assert explore.find_sentences(in_order, "17", "eng") == ["17"]
    assert explore.find_sentences(in_order, word, "eng") == [
        i for i in corpus.ids if word in corpus.tokens("eng", i)
    ]
    assert explore.find_sentences(in_order, " ".join(corpus.tokens("eng", "17")[::-1]), "eng")[0] == "17"
    with pytest.raises(coco.CocoError, match="no sentence"):
        explore.find_sentences(in_order, "MRK 10:25", "eng")
