import pytest

from coco.explore.places import places_of
from coco.plumbing.errors import CocoError


@pytest.mark.parametrize(
    ("edition", "family", "glottocode"),
    [
        ("deu-luther", "Indo-European", "stan1295"),
        ("fi", "Uralic", "finn1318"),
        ("Wolof", "Atlantic-Congo", "nucl1347"),
        ("zho-chiuns", "Sino-Tibetan", "mand1415"),
        ("ara", "Afro-Asiatic", "stan1318"),
        ("eus", "Basque", "basq1248"),
        ("draft", "Unplaced", ""),
    ],
)
def test_an_editions_name_gives_its_place(edition, family, glottocode):
    place = places_of([edition]).iloc[0]
    assert (place.family, place.glottocode) == (family, glottocode)


@pytest.mark.parametrize("language", ["wol", "Wolof", "nucl1347"])
def test_an_unplaced_edition_can_be_named(language):
    place = places_of(["draft"], {"draft": language}).iloc[0]
    assert (place.edition, place.language, place["name"], place.area) == ("draft", "wol", "Wolof", "Africa")


def test_an_unknown_language_or_edition_is_refused():
    with pytest.raises(CocoError, match="no language 'Elvish'"):
        places_of(["draft"], {"draft": "Elvish"})
    with pytest.raises(CocoError, match="no edition 'daft'"):
        places_of(["draft"], {"daft": "wol"})
