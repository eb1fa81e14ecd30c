import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr

import coco
import planted
from coco import evaluate
from coco.evaluate import oracles

PAIRS = [("water", "Wasser"), ("null", "null"), ("water", "Gewässer")]


def pairs(rows, source="eng", target="deu"):
    frame = pd.DataFrame(rows, columns=["word", "translation"])
    return frame.assign(source=source, target=target)


def test_translation_counts_unknown_queries_as_errors(corpus, ideal):
    right = [(planted.spell(n, "eng"), planted.spell(n, "deu").upper()) for n in range(6)]
    others = [(right[0][0], "also"), (planted.spell(7, "eng"), "wrong"), ("zzqx", "x")]
    table = evaluate.translation(ideal(corpus), pairs(right + others, "en", "German"))
    assert table.to_numpy().tolist() == [["deu", 75, 87.5, 8]]


def test_a_language_stands_for_its_editions_and_an_edition_for_itself(space_of):
    space = space_of({name: {"a": [1, 0]} for name in ("fra", "deu-a", "deu-b")})
    assert evaluate.translation(space, pairs([("a", "a")], "fr", "de")).edition.tolist() == ["deu-a", "deu-b"]
    assert evaluate.translation(space, pairs([("a", "a")], "fr", "deu-b")).edition.tolist() == ["deu-b"]
    assert evaluate.translation(space, pairs([("a", "a")], "de", "fr")).edition.tolist() == ["fra"]
    with pytest.raises(coco.CocoError, match="leads from eng"):
        evaluate.translation(space)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("eng-deu.5000-6500.txt", "water Wasser\r\n\r\nnull\tnull\r\nwater  Gewässer\r\n"),
        ("wide.csv", "My glossary\n\nENG;deu\nwater;Wasser | Gewässer\nnull;null\nfire;\n"),
        ("long.tsv", "Edition\teng\tTranslation\n" + "".join(f"deu\t{a}\t{b}\n" for a, b in PAIRS)),
        ("full.csv", "source,word,target,translation\n" + "".join(f"eng,{a},deu,{b}\n" for a, b in PAIRS)),
    ],
)
def test_every_layout_gives_the_same_dictionary(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    found = evaluate.read_dictionary(tmp_path / name)
    assert set(found.itertuples(index=False)) == {("eng", a, "deu", b) for a, b in PAIRS}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("words.txt", "a b", "en-de.txt"), ("en-de.txt", "", "no pairs")],
)
def test_a_bad_dictionary_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(coco.CocoError, match=message):
        evaluate.read_dictionary(tmp_path / name)


def test_a_line_that_is_no_pair_is_reported_and_the_others_are_used(tmp_path):
    (tmp_path / "words.en-de.txt").write_text("sun Sonne\nice cream Eis\nmoon Mond")
    with pytest.warns(UserWarning, match="1 of its lines, first line 2"):
        pairs = evaluate.read_dictionary(tmp_path / "words.en-de.txt")
    assert pairs.values.tolist() == [["en", "sun", "de", "Sonne"], ["en", "moon", "de", "Mond"]]


def test_the_bundled_dictionary_has_two_separate_halves():
    dev, test = (evaluate.default_dictionary(part) for part in ("dev", "test"))
    assert not set(dev.word) & set(test.word)
    assert test.groupby("target").word.nunique().tolist() == [test.word.nunique()] * 12


@pytest.mark.parametrize(("name", "gap"), [("ratings.txt", " "), ("ratings.tsv", "\t"), ("ratings.csv", ";")])
def test_similarity_is_spearmans_correlation_on_known_pairs(corpus, ideal, tmp_path, name, gap):
    space, rng = ideal(corpus), np.random.default_rng(0)
    words, vectors = space.words("eng"), space.vectors("eng")
    cosines = (vectors[:30] * vectors[30:60]).sum(axis=1)
    ratings = np.round(10 * cosines + rng.normal(size=30))
    rows = [("one", "two", "rating"), *zip(words, words[30:60], ratings, strict=False), ("zzqx", words[0], 1)]
    (tmp_path / name).write_text("\n".join(gap.join(map(str, row)) for row in rows))
    row = evaluate.similarity(space, tmp_path / name).iloc[0]
    assert row.score == pytest.approx(100 * spearmanr(cosines, ratings).statistic)
    assert row.low < row.score < row.high and row.coverage == pytest.approx(3000 / 31)


def test_the_shipped_ratings_are_found(corpus, ideal):
    table = evaluate.similarity(ideal(corpus))
    assert table["items"].tolist() == [353, 999] and table.score.isna().all()


def test_qvec_follows_its_definition():
    rng = np.random.default_rng(0)
    vectors, features = rng.normal(size=(50, 4)), rng.random((50, 3))
    best = [max(pearsonr(x, y).statistic for y in features.T) for x in vectors.T]
    assert oracles.qvec_score(vectors, features) == pytest.approx(100 * np.mean(best), abs=1e-3)

    x, y = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (vectors, features))
    c = np.cov(x.T, y.T)
    squares = np.linalg.eigvals(np.linalg.solve(c[4:, 4:], c[4:, :4]) @ np.linalg.solve(c[:4, :4], c[:4, 4:]))
    rotated = vectors @ np.linalg.qr(rng.normal(size=(4, 4))).Q
    for matrix in (vectors, rotated):
        assert oracles.qvec_cca_score(matrix, features) == pytest.approx(
            100 * np.sqrt(squares).mean(), abs=1e-3
        )
    assert np.isnan(oracles.qvec_cca_score(vectors[:5], features[:5]))


def test_qvec_finds_planted_features_in_the_oracles_language(corpus, ideal, tmp_path, monkeypatch):
    space = ideal(corpus)
    rows = zip(space.words("deu"), space.vectors("deu").tolist(), strict=True)
    lines = [f"{word}\t{json.dumps(dict(enumerate(row)))}" for word, row in rows]
    (tmp_path / "oracle.de").write_text("\n".join([*lines, 'zzqx\t{"0": 1}']))
    monkeypatch.setattr(oracles, "CHECKSUMS", {"oracle.de": "", "oracle.da": ""})
    monkeypatch.setattr(oracles, "download", lambda url, target, checksum: tmp_path / target.name)
    table = evaluate.qvec(space)
    assert table.edition.tolist() == ["deu"] * 2 and table.score.tolist() == pytest.approx(
        [100, 100], abs=0.01
    )
    assert (table.chance < 60).all() and table.coverage[0] == pytest.approx(15000 / 151)

    (tmp_path / "oracle.de").write_text("word\t[1]")
    with pytest.raises(coco.CocoError, match="Line 1"):
        evaluate.qvec(space)
