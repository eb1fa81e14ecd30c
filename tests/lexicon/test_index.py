"""Many editions in one pass, and long editions from what was saved."""

import subprocess
import sys

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import coco
from coco import explore
from coco.alignment.links import Links
from coco.lexicon.occurrences import find
from coco.lexicon.renderings import render, render_each
from planted import cipher_corpus, cipher_texts, spell

WORD = spell(3, "eng")


def columns(own):
    return [own.edition, *own.found, own.choice, own.start, own.stop, own.probability, own.joint, own.sampled]


@pytest.mark.parametrize("limit", [None, 20])
def test_one_pass_gives_what_a_pass_for_each_edition_does(limit, monkeypatch):
    texts = cipher_texts(5, 300)
    texts["deu"][::3] = [""] * 100
    texts["fra"] = [line.replace(spell(3, "fra"), "eau de vie") for line in texts["fra"]]
    texts["ita"] = [
        line * (WORD not in own.split()) for line, own in zip(texts["ita"], texts["eng"], strict=True)
    ]
    links = Links(coco.Corpus.from_texts(texts))
    outward = [(find(links, spell(n, "eng"), "eng"), name) for n in (3, 8) for name in list(texts)[1:]]
    homeward = [(find(links, spell(8, name), name), "eng") for name in list(texts)[1:]]
    homeward.append((find(links, "eau de vie", "fra"), "eng"))
    alone = [render(links, *question, limit) for question in outward + homeward]
    assert alone[1].word(0) == "eau de vie" and not len(alone[3].choice)
    monkeypatch.setattr("coco.alignment.meeting._CHUNK", 37)
    monkeypatch.setattr("coco.lexicon.renderings._BATCH", 150)
    together = render_each(links, outward, limit) + render_each(links, homeward, limit)
    np.testing.assert_equal(list(map(columns, together)), list(map(columns, alone)))


@pytest.fixture
def long(tmp_path, monkeypatch):
    """A space, and the folder in which it was saved with editions that count as long."""
    space = coco.train(cipher_corpus(3, 300), "sid", dimensions=8, epochs=1)
    monkeypatch.setattr("coco.lexicon.index.LONG", 100)
    space.translate(WORD, "eng")
    space.save(tmp_path / "long")
    return space, tmp_path / "long"


def test_a_long_edition_is_not_indexed_again(long, monkeypatch):
    space, folder = long
    inverted, sizes = coco.lexicon.index._inverted, []
    monkeypatch.setattr("coco.lexicon.index._inverted", lambda *a: sizes.append(len(a[0])) or inverted(*a))
    saved = coco.load(folder)
    assert_frame_equal(saved.translate(WORD, "eng"), space.translate(WORD, "eng"))
    tables = [explore.evidence(own, WORD, "eng", spell(3, "deu"), "deu").both for own in (saved, space)]
    assert_frame_equal(*tables)
    assert len(tables[0]) and max(sizes) <= 150  # the forms of lexemes alone
    assert saved.corpus["fra"].text.equals(space.corpus["fra"].text)


@pytest.mark.parametrize("name", ["index_places", "sentences", "sentence_bounds"])
def test_damage_to_a_long_edition_is_named(long, name):
    file = long[1] / f"{name}.1.npy"
    file.write_bytes(file.read_bytes()[:-40] + b"\xff" * 40)
    with pytest.raises(coco.CocoError, match=rf"{name}\.1\.npy is damaged"):
        coco.load(long[1]).translate(WORD, "eng")


def test_translating_from_a_saved_space_does_not_import_numba(tmp_path):
    coco.train(cipher_corpus(3, 300), dimensions=32).save(tmp_path)
    script = (
        f"import sys, coco; coco.load(sys.argv[1]).translate({WORD!r}, 'eng'); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]).strip() == b"False"
