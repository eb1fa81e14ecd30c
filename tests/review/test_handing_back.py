from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import planted_bible as bible
import pytest
from lxml import html

import coco
from coco.corpus.verses import reference
from coco.explore import check_terms

DRAFT, PLANTED = bible.faulty()


def marks(folder):
    return set(coco.load(folder).review("fin").query("fine").id)


def test_marks_and_renderings_outlast_a_newer_draft(folder, tmp_path, run):
    same, changed = PLANTED["omitted"], PLANTED["added"]
    assert reference(same) not in run("review", folder, "fin", "--fine", f"{reference(same)}, {changed}")
    run("terms", folder, "faith = toivo", "--from", "eng", "--to", "fin", "--approve")
    assert marks(folder) == {same, changed}

    newer = bible.write(DRAFT | {changed: DRAFT[changed] + " lisää"}, tmp_path / "fin.txt")
    assert "in place of the earlier one" in run("add", folder, newer, "-o", tmp_path / "copy")
    run("add", folder, newer)
    for saved in (folder, tmp_path / "copy"):
        assert marks(saved) == {same}
        assert check_terms(coco.load(saved), "Faith", "eng", "fin").summary.approved.item() == "toivo"
    run("review", folder, "fin", "--not-fine", same)
    assert not marks(folder)


def test_a_correction_outranks_only_the_list_that_it_corrected(folder):
    space = coco.load(folder)
    space.approve("fin", "faith", "usko", replaces=["toivo"])
    lists = ["faith", "faith = toivo", "faith = luottamus"]
    assert [check_terms(space, terms, "eng", "fin").summary.approved.item() for terms in lists] == [
        "usko",
        "usko",
        "luottamus",
    ]


def test_a_sentence_can_be_fine_for_one_term(folder):
    space, sentences = coco.load(folder), bible.having("faith")
    space.mark_fine("fin", reference(sentences[0]), "faith")
    summary, missing = check_terms(space, "faith = toivo", "eng", "fin")
    assert (missing.query("fine").id.tolist(), summary.missing.item()) == (sentences[:1], len(missing) - 1)
    assert not marks(folder)


def test_reviewers_at_the_same_time_lose_no_mark(folder):
    space = coco.load(folder)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: space.mark_fine("fin", key), bible.IDS[:12]))
    assert marks(folder) == set(bible.IDS[:12])


@pytest.mark.parametrize("content", ['{"fine": {"fin"', '{"fine": []}'])
def test_damaged_decisions_are_not_overwritten(folder, content):
    (folder / "decisions.json").write_text(content)
    with pytest.raises(coco.CocoError, match=r"decisions\.json"):
        coco.load(folder).mark_fine("fin", "MAT 1:1")
    assert (folder / "decisions.json").read_text() == content


def test_an_unsaved_space_cannot_keep_a_mark(space):
    with pytest.raises(coco.CocoError, match="Save this space"):
        space.mark_fine("eng", "MAT 1:1")


def test_the_exports_keep_text_as_text(folder, tmp_path, run):
    text = f"=1+1 <script>alert(1)</script> {DRAFT[PLANTED['added']]} <img src=x> & <b>"
    draft = bible.write(DRAFT | {PLANTED["added"]: text}, tmp_path / "fin-new.txt")
    for name in ("review.html", "review.xlsx"):
        run("review", folder, draft, "-o", tmp_path / name)
    page = html.parse(tmp_path / "review.html").getroot()
    assert not page.xpath("//script | //img | //b | //link")
    assert text in [paragraph.text_content() for paragraph in page.iter("p")]
    assert "Jaakob" in [mark.text for mark in page.iter("mark")]
    sheet = pd.read_excel(tmp_path / "review.xlsx", engine="openpyxl").set_index("reference")
    assert sheet.text[reference(PLANTED["added"])] == text
    assert "fin-new" not in coco.load(folder).editions


def test_reviewing_a_file_says_what_it_left_out(folder, tmp_path, run, caplog):
    printed = run("review", folder, bible.write(DRAFT | {"42001001": "uusi"}, tmp_path / "fin-b.txt"))
    assert "LUK 1:1" in printed + caplog.text


def test_adding_shows_the_match_and_what_was_left_out(folder, tmp_path, run, caplog):
    printed = run("add", folder, bible.write(DRAFT | {"42001001": "uusi"}, tmp_path / "fin-b.txt"))
    printed += caplog.text
    assert "599 of its 600 sentences have an ID of the space" in printed
    assert bible.text("eng")["40001001"][:40] in printed
    assert printed.count("LUK 1:1") == printed.count("copied from eng") == 1
    assert "from 598 of its 600" in printed


def test_check_says_when_it_compared_nothing(folder, tmp_path, run):
    draft = bible.write(bible.text("fin"), tmp_path / "fin-b.txt")
    alone = run("check", draft)
    assert "nothing was compared" in alone
    assert "No problems" not in alone
    assert "No problems found" in run("check", folder, draft)
    assert "copied from eng" in run("check", folder)


def test_the_terms_command_reads_files_and_lists_names(folder, tmp_path, run):
    (terms := tmp_path / "terms.txt").write_text("faith = toivo\r\nholy spirit\r\n", encoding="utf-8-sig")
    editions = "--from", "eng", "--to", "fin"
    assert "usko" in run("terms", folder, terms, *editions, "--sentences", tmp_path / "missing.csv")
    assert reference(bible.having("faith")[0]) in pd.read_csv(tmp_path / "missing.csv").reference.tolist()
    assert "no file" in run("terms", folder, tmp_path / "mistyped.txt", *editions, status=1)
    assert "Doubtful spellings of names: 0" in run("terms", folder, *editions)
