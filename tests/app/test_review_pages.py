import planted_bible as bible
import pytest

import coco
from coco.corpus.verses import reference
from planted import spell

DRAFT, PLANTED = bible.faulty()


@pytest.fixture
def drafted(home):
    coco.add_edition(bible.space(), bible.corpus_of(DRAFT)).save(home / "spaces" / "gospels")


def test_term_check(visit):
    app = visit("terms").text_area(key="view-terms").set_value(f"{spell(9, 'eng')}\nzzqx").run()
    assert spell(9, "deu") in app.words
    assert "Not in the source text" in app.words
    assert "Type or paste" in app.text_area(key="view-terms").set_value(" ").run().words
    assert "Line 1" in app.text_area(key="view-terms").set_value("= x").run().words
    assert "Upload a file" in visit("terms", list="file").words
    assert "0 doubtful spellings" in visit("terms", list="names").words


def test_the_review_opens_on_the_draft_and_can_be_narrowed(visit, drafted):
    name, other = reference(PLANTED["name"]), reference(PLANTED["omitted"])
    app = visit("review", space="gospels")
    assert f"{name} A different name It has “Jaakob” where eng has “Peter”." in app.words
    assert other not in app.selectbox(key="view-problem").set_value("name").run().words

    def only_in(place):
        return visit("review", space="gospels", place=place).words

    assert name in only_in(name.split(":")[0])
    assert name in only_in(name[:3])
    assert "MRK 1:2 Nothing found" in only_in("Mark 1:2")
    assert "There is no sentence, chapter or book" in only_in("<b>")
