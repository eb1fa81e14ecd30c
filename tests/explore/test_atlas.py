import itertools

import numpy as np
import pandas as pd
import pytest
from planted_atlas import JOINED, KIN, ROOTED, SPLIT, SYNONYMS, atlas_corpus, eng
from pycldf import Dataset

import coco
from coco.cli import main
from coco.explore.atlas_figures import language_map_figure, world_map_figure
from coco.explore.cldf import METADATA, write_cldf
from coco.explore.distribution import by_family, distinctions, one_word
from coco.explore.languages import language_map
from coco.explore.network import colexifications
from planted import cipher_texts, spell


@pytest.fixture(scope="module")
def space():
    return coco.train(atlas_corpus())


def row_of(pairs, meanings):
    words = {eng(meaning) for meaning in meanings}
    return pairs[pairs["first"].isin(words) & pairs["second"].isin(words)].squeeze()


def test_languages_and_families_are_counted_and_editions_are_not(space):
    pair = row_of(colexifications(space, "eng"), JOINED)
    assert (pair.languages, pair.families, pair.apart, pair.kind) == (3, 3, 5, "two meanings")


def test_three_families_are_stronger_than_three_languages_of_one(space):
    pairs = colexifications(space, "eng")
    spread, kin = row_of(pairs, JOINED), row_of(pairs, KIN)
    assert (kin.languages, kin.families) == (3, 1)
    assert spread.strength > 2 * kin.strength
    assert pairs.strength.is_monotonic_decreasing


def test_synonyms_and_derivations_are_told_from_two_meanings(space):
    pairs = colexifications(space, "eng")
    assert row_of(pairs, SYNONYMS).kind == "synonyms"
    derived = pairs[pairs.second.str.endswith("hood") | pairs["first"].str.endswith("hood")].squeeze()
    assert derived.kind == "derivation"
    assert max(derived.strength, row_of(pairs, SYNONYMS).strength) < row_of(pairs, JOINED).strength
    assert eng(ROOTED[0]) in (derived["first"], derived.second)


def test_a_derivation_that_only_other_languages_show_is_marked():
    texts = cipher_texts(8)
    for number, edition in enumerate(list(texts)[1:]):
        old, root = spell(11, edition), spell(10, edition)
        new = root if number < 2 else f"un{root}"
        texts[edition] = [" ".join(new if w == old else w for w in line.split()) for line in texts[edition]]
    pair = row_of(colexifications(coco.train(coco.Corpus.from_texts(texts)), "eng"), (10, 11))
    assert (pair.kind, pair.languages) == ("derivation", 2)


def test_changing_a_table_leaves_the_next_answer_alone(space):
    pairs = colexifications(space, "eng")
    pairs["strength"] = 0
    assert colexifications(space, "eng").strength.any()


def test_nothing_is_found_where_nothing_was_planted():
    assert colexifications(coco.train(coco.Corpus.from_texts(cipher_texts(4))), "eng").languages.sum() == 0


@pytest.mark.parametrize("lines", [["a b", "c d"], ["a b", "a c", "a d"]])
def test_a_corpus_too_small_for_any_pair_gives_an_empty_table(lines):
    space = coco.train(coco.Corpus.from_texts({"eng": lines, "deu": lines}))
    assert colexifications(space, "eng").empty


def test_a_pair_is_the_same_from_either_word(space):
    one, two = (colexifications(space, "eng", word=eng(meaning)).iloc[0] for meaning in JOINED)
    assert (one["first"], one.second) == (two.second, two["first"]) == tuple(map(eng, JOINED))
    assert one.iloc[2:].equals(two.iloc[2:])


def test_the_map_shows_what_the_network_counts(space):
    for pair in colexifications(space, "eng").itertuples():
        states = one_word(space, pair.first, pair.second, "eng").state
        assert ((states == "one word").sum(), (states == "different words").sum()) == (
            pair.languages,
            pair.apart,
        )


def test_each_language_has_its_state_word_and_sentences(space):
    table = one_word(space, *map(eng, JOINED), "eng").set_index("language")
    assert set(table.index[table.state == "one word"]) == {"deu", "fin", "tgl"}
    assert table.state["kor"] == "too little evidence"
    german = table.loc["deu"]
    assert (german.editions, german.agreeing, german.second_word) == (2, 2, spell(JOINED[0], "deu"))
    for sentence, here, there in german.second_sentences:
        assert space.corpus.tokens("eng", sentence)[slice(*here)] == [eng(JOINED[1])]
        assert space.corpus.tokens(german.edition, sentence)[slice(*there)] == [german.second_word]
    assert by_family(table).iloc[0].tolist() == ["Indo-European", 1, 3, 0]


def test_a_word_is_not_compared_with_itself(space):
    with pytest.raises(coco.CocoError, match="forms of one word"):
        one_word(space, eng(3), eng(3), "eng")


def test_an_unplaced_edition_counts_in_a_family_once_it_is_named(space):
    before = one_word(space, *map(eng, JOINED), "eng").set_index("edition")
    after = one_word(space, *map(eng, JOINED), "eng", {"draft": "wol"}).set_index("edition")
    assert (before.family["draft"], after.family["draft"]) == ("Unplaced", "Atlantic-Congo")
    dots = [sum(len(trace.customdata or ()) for trace in world_map_figure(t).data) for t in (before, after)]
    assert dots == [8, 9]


def test_a_split_that_the_source_lacks_is_found(space):
    table = distinctions(space, eng(SPLIT[0]), "eng").query("split == 1").set_index("language")
    assert set(table.index[table.state == "different words"]) == {"tgl", "fin", "draft", "fra", "spa", "kor"}
    assert set(table.loc["tgl", ["first_word", "second_word"]]) == {spell(m, "tgl") for m in SPLIT}
    assert distinctions(space, eng(5), "eng").empty


def test_cldf_is_valid_and_holds_the_counts(space, tmp_path):
    write_cldf(space, "eng", tmp_path / "cldf")
    dataset = Dataset.from_metadata(tmp_path / "cldf" / METADATA)
    assert dataset.validate()
    values = pd.DataFrame(dataset["ValueTable"])
    for parameter in dataset["ParameterTable"]:
        own = values[values.Parameter_ID == parameter["ID"]]
        assert (own.Value == "one").sum() == parameter["Languages"]
    assert "stan1295" in [language["Glottocode"] for language in dataset["LanguageTable"]]


def test_the_command(space, tmp_path, capsys):
    space.save(tmp_path / "space")
    command = ["colexify", str(tmp_path / "space")]
    assert main([*command, "--from", "eng", "-o", str(tmp_path / "pairs.csv")]) == 0
    assert "Unplaced, and in no family: draft" in capsys.readouterr().err
    assert len(pd.read_csv(tmp_path / "pairs.csv")) == len(colexifications(space, "eng"))
    assert main([*command, *map(eng, JOINED), "--from", "eng", "--languages", "draft=wol"]) == 0
    assert "Wolof" in capsys.readouterr().out
    assert main([*command, "--from", "eng", "--languages", "draft=nothing"]) == 1


@pytest.mark.parametrize("method", ["consensus", "sid"])
def test_editions_that_merge_the_same_meanings_lie_together(method):
    texts, kin = cipher_texts(6, 400), {"eng": "deu", "fra": "spa", "ita": "nld"}
    for shift, pair in enumerate(kin.items(), 1):
        for edition, meaning in itertools.product(pair, range(0, 60, 4)):
            merged, used = spell(meaning + shift, edition), spell(meaning, edition)
            texts[edition] = [line.replace(merged, used) for line in texts[edition]]
    layout = language_map(coco.train(coco.Corpus.from_texts(texts), method))
    kin |= {second: first for first, second in kin.items()}
    assert dict(zip(layout.edition, layout.nearest.str[0], strict=True)) == kin
    points = layout[["x", "y"]].to_numpy()
    closest = np.argsort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1]
    assert dict(zip(layout.edition, layout.edition[closest], strict=True)) == kin
    ring = language_map_figure(layout, "fra").data[-1]
    assert (ring.x[0], ring.y[0]) == tuple(points[2])
