import planted_bible as bible
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import coco
from coco.explore import check_terms, name_spellings, save_terms
from coco.review.term_files import read_terms
from coco.review.term_lists import as_terms

HOLY, TOWN = bible.having("holy spirit"), bible.having("Kapernaumiin", "fin")


@pytest.fixture(scope="module")
def checked(space):
    """A draft with an evil spirit for the holy one, and two misspellings of Capernaum."""
    draft = bible.text("fin")
    draft[HOLY[3]] = draft[HOLY[3]].replace("pyhä", "paha")
    for key, spelling in zip(TOWN, ("Kafarnaumiin", "Kapernauniin"), strict=False):
        draft[key] = draft[key].replace("Kapernaumiin", spelling)
    return coco.add_edition(space, bible.corpus_of(draft))


@pytest.mark.parametrize(
    "terms",
    ["Holy Spirit", "holy spirit = Pyh* Hen*", "holy spirit = pyhä henki", "holy spirit = pyh* ** hen*"],
)
def test_a_phrase_is_checked_whole_and_in_any_inflection(checked, terms):
    summary, missing = check_terms(checked, terms, "eng", "fin")
    assert (summary.sentences.item(), missing.id.tolist()) == (len(HOLY), [HOLY[3]])
    assert {"pyhä henki", "pyhän hengen"} <= set(summary.forms.item().split(", ")) or "**" in terms


def test_a_term_is_checked_in_every_form(checked):
    summary, _ = check_terms(checked, ["disciple"], "eng", "fin")
    everywhere = len(bible.having("disciple") + bible.having("disciples"))
    assert summary[["rendering", "sentences", "rendered"]].to_numpy().tolist() == [
        ["oppilas", everywhere, everywhere]
    ]


@pytest.mark.parametrize("wrong", ["ongeloof", "geloog", "geest", "!"])
def test_an_approved_rendering_counts_only_where_it_is(checked, wrong):
    summary, missing = check_terms(checked, {"faith": wrong}, "eng", "nld")
    assert (summary.rendered.item(), set(missing.instead)) == (0, {"geloof"})
    assert check_terms(checked, "unbelief = geloof", "eng", "nld").summary.rendered.item() == 0


def test_a_term_that_the_source_lacks_is_said(checked):
    summary, missing = check_terms(checked, ["faiht", "!", "evil faith"], "eng", "nld")
    assert summary.note.str.startswith("Not in the source").all()
    assert "faith" in summary.note[0]
    assert missing.empty


def test_misspelt_names_are_listed_and_are_not_forms(checked):
    table = name_spellings(checked, "eng", "fin")
    assert table[["name", "spelling", "id"]].to_numpy().tolist() == [
        ["Capernaum", "Kafarnaumiin", TOWN[0]],
        ["Capernaum", "Kapernauniin", TOWN[1]],
    ]
    assert check_terms(checked, "Capernaum", "eng", "fin").missing.id.tolist() == TOWN[:2]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("grace", {"grace": ()}),
        (" faith, hope ,\nlove\t\n# a remark", {"faith": (), "hope": (), "love": ()}),
        (
            "grace = Gnade, Gunst\r\n\nholy spirit\tGeist",
            {"grace": ("Gnade", "Gunst"), "holy spirit": ("Geist",)},
        ),
        ("faith = geloof, temple = tempel", {"faith": ("geloof",), "temple": ("tempel",)}),
        (["boat = boot; schip (rare, old)", "Boat = bo*||boot"], {"boat": ("boot", "schip", "bo*")}),
        ({"boat": "boot; schip", "sea": ["zee"]}, {"boat": ("boot", "schip"), "sea": ("zee",)}),
    ],
)
def test_term_lists_as_people_type_them(typed, meant):
    assert {term.text: term.renderings for term in as_terms(typed)} == meant


@pytest.mark.parametrize("line", ["= geloof", "faith = geloof temple = tempel", "faith == geloof"])
def test_a_line_that_cannot_be_read_is_named(line):
    with pytest.raises(coco.CocoError, match="Line 2"):
        as_terms(f"grace\n{line}")


@given(st.text("ab =,;|\t\n()*#", max_size=20))
def test_any_text_is_a_list_of_terms_or_a_message(typed):
    try:
        terms = as_terms(typed)
    except coco.CocoError:
        return
    assert all(
        piece == piece.strip() != "" and "=" not in piece
        for term in terms
        for piece in (term.text, *term.renderings)
    )


def test_paratexts_files_are_read_and_written_back(checked, tmp_path):
    verses = "".join(f"<Verse>0{key}00002</Verse>" for key in [*HOLY[:5], "01001001"])
    (tmp_path / "ProjectBiblicalTerms.xml").write_text(
        f'<BiblicalTermsList><Term Id="πνεῦμα-1"><Gloss>Holy Spirit; ghost</Gloss>'
        f"<References>{verses}</References>"
        '</Term><Term Id="πίστις"><Gloss>faith</Gloss></Term></BiblicalTermsList>',
        encoding="utf-16",
    )
    (renderings := tmp_path / "TermRenderings.xml").write_text(
        '<TermRenderingsList><TermRendering Id="πνεῦμα-1" Guess="false">'
        "<Renderings>Pyh* Hen* (of God)||Lohduttaja"
        '</Renderings><Notes>Agreed</Notes></TermRendering><TermRendering Id="πίστις" Guess="true">'
        "<Renderings>toivo</Renderings></TermRendering></TermRenderingsList>",
        encoding="utf-8-sig",
    )
    summary, missing = check_terms(checked, tmp_path, "eng", "fin")
    assert summary.approved.tolist() == ["Pyh* Hen*; Lohduttaja", ""]
    assert (summary.sentences[0], summary.rendering[1], missing.id.tolist()) == (5, "usko", [HOLY[3]])

    save_terms(checked, renderings, "eng", "fin", renderings)
    spirit = etree.parse(renderings).getroot()[0]
    assert (spirit.findtext("Renderings"), spirit.findtext("Notes")) == (
        "Pyh* Hen* (of God)||Lohduttaja",
        "Agreed",
    )


def test_typed_terms_go_to_paratext_and_to_tables(checked, tmp_path):
    terms = "faith, holy spirit = Pyh* Hen*; <b>&"
    for name in ("TermRenderings.xml", "ProjectBiblicalTerms.xml", "terms.xlsx", "terms.csv"):
        save_terms(checked, terms, "eng", "fin", tmp_path / name)
        assert [term[:2] for term in read_terms(tmp_path / name)] == [term[:2] for term in as_terms(terms)]
    guess = etree.parse(tmp_path / "TermRenderings.xml").getroot()[0]
    assert (guess.get("Guess"), guess.findtext("Renderings")) == ("true", "usko")
    assert list(read_terms(tmp_path)[1].verses) == HOLY


def test_saving_into_a_paratext_file_keeps_its_other_terms(checked, tmp_path):
    file = tmp_path / "TermRenderings.xml"
    save_terms(checked, "faith = toivo, two = kaksi, five = viisi", "eng", "fin", file)
    save_terms(checked, "faith = usko\ntwo\nnine = yhdeksän", "eng", "fin", file)
    assert [term.renderings for term in read_terms(file)] == [
        ("usko",),
        ("kaksi",),
        ("viisi",),
        ("yhdeksän",),
    ]
