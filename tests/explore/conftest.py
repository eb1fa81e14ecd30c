import pytest

import coco
import planted
from planted import spell


@pytest.fixture(scope="session")
def reshaped():
    """A space in which deu splits meaning 3, fra merges 4 and 5, and spa drops 6 from three sentences."""
    texts = planted.cipher_texts()
    texts["deu"] = [
        line.replace(spell(3, "deu"), "quoxhy") if row % 3 == 0 else line
        for row, line in enumerate(texts["deu"])
    ]
    texts["fra"] = [line.replace(spell(5, "fra"), spell(4, "fra")) for line in texts["fra"]]
    dropped = [row for row, line in enumerate(texts["spa"]) if spell(6, "spa") in line][:3]
    for row in dropped:
        texts["spa"][row] = texts["spa"][row].replace(spell(6, "spa"), "")
    space = coco.train(coco.Corpus.from_texts(texts))
    return space, texts, [str(row + 1) for row in dropped]


@pytest.fixture
def space(reshaped):
    return reshaped[0]
