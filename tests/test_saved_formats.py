"""Folders in `saved/` were written by the release that brought their format, and are never written again.

They come from `cipher_corpus(2, 80, 30)`. The classifier tells whether a text has meaning 0 or meaning 1.
`consensus-2-long` is saved as editions of millions of tokens are, with an index and uncompressed text.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

import coco
from planted import accuracy, cipher_texts, spell

SAVED = Path(__file__).parent / "saved"
TEXTS = cipher_texts(3, 80, 30)


@pytest.mark.parametrize("name", ["consensus-1", "coco-1", "consensus-2", "consensus-2-long", "coco-2"])
def test_a_saved_space_opens_whole(name):
    space = coco.load(SAVED / name)
    assert accuracy(space, meanings=range(20)) == 1
    assert space.corpus["deu"].text.to_pylist() == TEXTS["deu"]
    assert space.search(TEXTS["eng"][7], "eng", "deu", k=1).text[0] == TEXTS["deu"][7]
    assert space.translate(spell(3, "eng"), "eng", "deu").word[0] == spell(3, "deu")


@pytest.mark.parametrize("version", [1, 2])
def test_saved_concepts_open(version):
    concepts = coco.load(SAVED / f"coco-{version}").concepts
    best = concepts.search(spell(3, "eng"), "eng", max_ngram=1).concept[0]
    assert concepts.members(best).text.tolist() == [spell(3, "eng"), spell(3, "deu")]


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_consensus_space_takes_a_new_edition(version):
    larger = coco.add_edition(
        coco.load(SAVED / f"consensus-{version}"), coco.Corpus.from_texts({"fra": TEXTS["fra"]})
    )
    assert accuracy(larger, target="fra", meanings=range(20)) == 1


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_classifier_opens(version):
    model = coco.load_classifier(SAVED / f"classifier-{version}")
    assert model.predict([spell(0, "deu"), spell(1, "deu")], "deu").tolist() == ["zero", "one"]


@pytest.mark.parametrize("harm", ["zeroed", "flipped"])
@pytest.mark.parametrize(
    "name",
    [
        "coco-1/vectors",
        "coco-1/tokens",
        "coco-1/offsets",
        *(f"consensus-1/{name}" for name in ("duals", "dual_rows", "dual_scales", "centres", "targets")),
        "consensus-1/target_rows",
    ],
)
def test_damage_to_format_1_is_named(tmp_path, name, harm):
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)
    path = tmp_path / f"{name}.1.npy"
    content = np.fromfile(path, np.uint8)
    if harm == "zeroed":
        content[128:] = 0
    else:  # the high byte of each number
        size = np.load(path).itemsize
        content[127 + size :: size] ^= 0x40
    content.tofile(path)
    with pytest.raises(coco.CocoError, match=f"{path.name} is damaged"):
        coco.load(path.parent).search(TEXTS["eng"][7], "eng", "deu")


@pytest.mark.parametrize(
    ("name", "load"), [("consensus-1", coco.load), ("classifier-1", coco.load_classifier)]
)
def test_saving_over_format_1_leaves_only_the_users_files_beside_the_new(tmp_path, name, load):
    shutil.copytree(SAVED / name, tmp_path / "old")
    (tmp_path / "old" / "weights-7.parquet").write_text("mine")
    for folder in ("new", "old"):
        load(tmp_path / "old").save(tmp_path / folder)
    assert (tmp_path / "old" / "weights-7.parquet").read_text() == "mine"
    assert len(list((tmp_path / "old").iterdir())) == len(list((tmp_path / "new").iterdir())) + 1
    assert load(tmp_path / "old").editions == ["eng", "deu"]
