import pandas as pd
import pytest

import coco
import planted
from coco import Corpus
from coco.cli import main
from coco.corpus.check import shifts
from coco.corpus.check.copies import without_copies
from coco.corpus.check.report import checked


def findings(texts, ids=None):
    table = coco.check_corpus(Corpus.from_texts(texts, ids))
    return table[table.problem != ""]


def test_a_sound_corpus_has_only_sizes():
    texts = planted.cipher_texts()
    texts["deu"][:150] = [""] * 150
    table = coco.check_corpus(Corpus.from_texts(texts))
    assert list(table.problem) == [""] * 4
    assert list(table.coverage) == [1, 0.75, 1, 1]
    assert table.tokens[0] == len(" ".join(texts["eng"]).split())


@pytest.mark.parametrize("offset", [1, -1, 3])
def test_a_shifted_passage_is_named_with_its_offset(offset):
    texts = planted.cipher_texts(editions=5)
    texts["fra"][200:220] = texts["fra"][200 + offset : 220 + offset]
    (row,) = findings(texts).itertuples()
    assert (row.edition, row.problem, row.offset) == ("fra", "shifted", offset)
    assert (int(row.first), int(row.last)) == pytest.approx((201, 220), abs=1)


def test_a_line_lost_near_the_start_shows_across_blocks(monkeypatch):
    monkeypatch.setattr(shifts, "_BLOCK", 250)
    texts = planted.cipher_texts(editions=5)
    texts["deu"] = [*texts["deu"][:20], *texts["deu"][21:], ""]
    (row,) = findings(texts).itertuples()
    assert (row.edition, row.offset) == ("deu", 1)
    assert row.sentences > 570


def test_a_passage_from_elsewhere_is_mismatched():
    texts = planted.cipher_texts(editions=5)
    texts["spa"][100:140] = texts["spa"][500:540]
    assert findings(texts)[["edition", "problem"]].to_numpy().tolist() == [["spa", "mismatched"]]


def test_empty_duplicate_and_garbled_editions():
    texts = planted.cipher_texts(sentences=20)
    texts |= {"eng-again": texts["eng"], "ita": [""] * 20, "fra": ["cafÃ©", *texts["fra"][1:]]}
    found = findings(texts)
    assert dict(zip(found.edition, found.problem, strict=True)) == {
        "ita": "empty",
        "eng-again": "duplicate",
        "fra": "garbled",
    }


def test_books_that_are_numbered_unlike_the_rest_are_named():
    ids = [f"{chapter}{verse:03}" for chapter in ("41001", "46001", "46011") for verse in range(1, 13)]
    texts = {name: lines[:24] + [""] * 12 for name, lines in planted.cipher_texts().items()}
    texts["spa"] = texts["spa"][:12] + [""] * 12 + texts["spa"][12:24]
    (row,) = findings(texts, ids).itertuples()
    assert (row.edition, row.problem, row.first) == ("spa", "unmatched IDs", "46011001")
    assert row.detail.endswith("in 1CO.")


@pytest.mark.parametrize("share", [0.05, 0.55, 1])
def test_copies_go_from_the_edition_that_copied(share):
    texts = planted.cipher_texts()
    count = int(600 * share)
    texts["deu"][:count] = texts["spa"][:count]
    texts["spa-revised"] = texts["spa"][:300] + [f"{line} ya" for line in texts["spa"][300:]]
    if share == 1:  # then only the name can tell which is the original
        texts = {"deu": texts["deu"], "eng": texts["spa"], "fra": texts["fra"]}
    cleaned = without_copies(Corpus.from_texts(texts))
    gaps = {name: int((part.lengths == 0).sum()) for name, part in cleaned.parts.items()}
    assert gaps == dict.fromkeys(texts, 0) | {"deu": count}
    assert planted.spell(0, "spa") not in cleaned["deu"].words
    assert findings(texts).query("problem == 'untranslated'").sentences.tolist() == [count]


def test_a_revision_of_unknown_language_is_no_copy_but_a_foreign_text_is():
    texts = planted.cipher_texts()
    revision = texts["eng"][:480] + [" ".join(line.split()[::-1]) + " yes" for line in texts["eng"][480:]]
    draft = texts["eng"][:100] + texts["fra"][100:]
    cleaned = without_copies(
        Corpus.from_texts({"original": texts["eng"], "revision": revision, "draft": draft})
    )
    assert [int((part.lengths == 0).sum()) for part in cleaned.parts.values()] == [0, 0, 100]
    assert [note.detail[:24] for note in cleaned.notes] == ["100 of its 600 sentences"]


def test_what_training_leaves_out_or_finds_amiss_is_noted():
    texts = planted.cipher_texts(editions=5)
    texts["fra"][200:220] = texts["fra"][201:221]
    texts["deu"][:50] = texts["eng"][:50]
    texts["spa"][0] = "cafÃ©"
    corpus = checked(Corpus.from_texts(texts | {"mya": [""] * 600}))
    assert corpus.editions == list(texts)
    expected = {("deu", "untranslated"), ("mya", "empty"), ("spa", "garbled"), ("fra", "shifted")}
    assert {note[:2] for note in corpus.notes} == expected
    assert checked(corpus).notes == corpus.notes
    assert [note[:2] for note in checked(Corpus.from_texts(texts), ["fra"]).notes] == [("fra", "shifted")]
    assert set(coco.check_corpus(Corpus.from_texts(texts), ["fra"]).edition) == {"fra"}


def test_zawgyi_is_garbled_and_unicode_burmese_is_not():
    found = findings({"mya-a": ["ေရ ျမန္မာ"], "mya-b": ["ရေ မြန်မာ ကမ္ဘာ"]})
    assert found[["edition", "problem"]].to_numpy().tolist() == [["mya-a", "garbled"]]


def test_a_name_is_not_a_copy():
    corpus = Corpus.from_texts({"eng": ["New York", "good day"], "deu": ["New York", "guten Tag"]})
    assert without_copies(corpus).fingerprint() == corpus.fingerprint()


def test_the_command_prints_and_saves_the_table(write, tmp_path, capsys):
    folder = write({"eng.txt": "1\tsun\n1\tmoon\n", "spa.txt": "1\tsol\n", "fra.txt": ""})
    assert main(["check", str(folder), "-o", str(tmp_path / "report.csv")]) == 0
    assert "repeated IDs" in capsys.readouterr().out
    assert list(pd.read_csv(tmp_path / "report.csv").problem.dropna()) == ["repeated IDs", "empty"]
