import os
import shutil
import tomllib
from types import SimpleNamespace

import psutil
import pytest

import coco
import planted
from backend.outcomes import record
from coco.cli import main
from coco.plumbing.paths import bundled
from coco.space import storage
from planted import spell
from ui.work import board


def upload(app, texts):
    for edition, lines in texts.items():
        app.file_uploader[0].upload(f"{edition}.txt", "\n".join(lines).encode())
    return app.run().finish()


def test_upload_check_train_and_explore(visit):
    texts = planted.cipher_texts(2, 300)
    app = upload(visit("corpus"), texts | {"fra": [" "] * 300})
    assert "300 sentences" in app.words
    assert "empty" in app.words
    app.button(key="train").click().run()
    assert "my-corpus is ready" in app.finish().words
    app.press("Open it")
    assert app.selectbox(key="view-space").value == "my-corpus"
    assert spell(9, "deu") in visit("translate", space="my-corpus", word=spell(9, "eng")).words


def test_a_draft_joins_a_saved_space_unless_cancelled(visit, home):
    app = upload(visit("corpus"), {"ita": planted.cipher_texts(5)["ita"][:400]})
    app.button(key="add").click().run()
    app.press("Cancel")
    assert "Cancelled" in app.finish().words
    assert sorted(os.listdir(home / "spaces")) == ["planted", "planted-coco"]
    app.button(key="add").click().run().finish()
    assert spell(9, "ita") in visit("translate", space="with-ita", word=spell(9, "eng")).words
    assert visit("translate").query_params["to"] in ("ita", ["ita"])


def test_a_newer_draft_replaces_the_older_and_what_is_left_out_is_said(visit, home):
    lines = planted.cipher_texts(5)["ita"]
    upload(visit("corpus"), {"ita": lines[:400]}).press("Add").finish()
    app = upload(visit("corpus"), {"ita": [*lines, "one too many"]})
    assert "1 not in with-ita, so left out" in app.words
    assert "takes the place of the earlier Italian" in app.words
    assert "with-ita now has Italian" in app.press("Add").finish().words
    assert sorted(os.listdir(home / "spaces")) == ["planted", "planted-coco", "with-ita"]
    space = coco.load(home / "spaces" / "with-ita")
    assert space.corpus.text("ita", str(len(lines))) == lines[-1]
    assert space.left_out.detail[0] in app.words
    assert space.left_out.detail[0] in visit("library").words


def test_uploaded_books_take_the_name_given(visit):
    app = visit("corpus", books="swh-draft", goal="train")
    for book in ("MAT", "MRK"):
        app.file_uploader[0].upload(f"{book}.usfm", f"\\id {book}\n\\c 1\n\\p\n\\v 1 maji safi".encode())
    assert "1 edition 2 sentences" in app.run().finish().words
    assert "Swahili draft" in app.words


def test_an_upload_in_another_encoding_can_be_read_from_the_page(visit):
    app = visit("corpus")
    app.file_uploader[0].upload("both.csv", "eng,deu\nkings,Könige\n".encode("cp1252"))
    assert "encoding" in app.run().finish().words and "--" not in app.words
    assert "Könige" in app.selectbox(key="view-encoding").select("cp1252").run().finish().words


def test_a_job_that_the_app_never_saw_end_is_reported_until_dismissed(visit):
    record(SimpleNamespace(id="1", title="Training mine", state="running", active=True))
    app = visit("library")
    assert "Training mine: The app was closed before it ended" in app.words
    app.press("Dismiss")
    assert "Training mine" not in visit("library").words


def test_a_bad_upload_is_explained(visit):
    words = upload(visit("corpus"), {"eng": ["a", "b", "c"], "spa": ["a", "b"]}).words
    assert "eng.txt" in words
    assert "spa.txt" in words
    assert "uploads" not in words


def test_a_named_data_set_shows_its_licence_and_waits(visit):
    app = visit("corpus", source="dataset", dataset="ted2020")
    assert "CC BY-NC-ND" in app.words
    assert not board().jobs()


def test_the_library_opens_and_deletes(visit, home):
    app = visit("library").button(key="open-space-planted-coco").click().run()
    assert app.selectbox(key="view-space").value == "planted-coco"
    visit("library").button(key="delete-space-planted").click().run()
    assert os.listdir(home / "spaces") == ["planted-coco"]


def test_a_space_is_closed_before_it_is_deleted_and_other_files_stay(visit, home, spaces, monkeypatch):
    folder, held = home / "spaces" / "mine", []
    shutil.copytree(spaces / "planted", folder)
    (folder / "notes.txt").write_text("mine")

    def open_files():
        process = psutil.Process()
        return [
            file.path for file in process.open_files() + process.memory_maps() if str(folder) in file.path
        ]

    app = visit("translate", space="mine")
    assert open_files()
    monkeypatch.setattr(
        storage, "delete", lambda at, delete=storage.delete: (held.extend(open_files()), delete(at))
    )
    app.switch_page("views/library.py").run().button(key="delete-space-mine").click().run()
    assert (held, os.listdir(folder)) == ([], ["notes.txt"])
    assert "are still there" in app.words and "Consensus" in app.words


def test_the_library_lists_and_deletes_classifiers(visit, home):
    corpus = coco.load(home / "spaces" / "planted").corpus
    texts = [corpus.text("eng", name) for name in corpus.ids[:20]]
    model = coco.train_classifier(corpus, texts, ["odd", "even"] * 10, "eng", targets=["deu"])
    model.save(home / "classifiers" / "parity")
    app = visit("library")
    assert "parity 2 labels · learnt in English" in app.words
    app.button(key="delete-classifier-parity").click().run()
    assert os.listdir(home / "classifiers") == []


def test_a_damaged_space_is_named(visit, home):
    (home / "spaces" / "broken").mkdir()
    (home / "spaces" / "broken" / "coco-space.json").write_text("[]")
    assert "coco-space.json is damaged" in visit("translate", space="broken").words
    assert "coco-space.json is damaged" in visit("library").words


def test_the_first_start_trains_the_demo_and_can_try_again(visit, home, spaces, monkeypatch):
    for link in (home / "spaces").iterdir():
        link.unlink()
    monkeypatch.setattr("ui.shell.DEMO", str(home / "demo"))
    app = visit("translate")
    assert "Welcome" in app.words
    assert "There is no file" in app.finish().words
    (home / "demo").symlink_to(spaces / "planted")
    assert "Learning the demo space" in app.button(key="demo").click().run().words
    board().runs[-1].wait(120)
    assert "<mark" in app.run().markup
    assert [job.title for job in board().tables.values()] == ["Laying out the map"]
    assert coco.load(home / "spaces" / "demo-consensus").left_out.detail.iloc[-1] in app.words  # no teacher


def test_the_app_is_private_by_default():
    settings = tomllib.loads((bundled("app") / ".streamlit" / "config.toml").read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["server"]["allowedHosts"] == ["localhost", "127.0.0.1"]
    assert settings["browser"]["gatherUsageStats"] is False


@pytest.mark.parametrize(
    ("arguments", "message"), [(["nowhere"], "not a saved space"), (["--port=0"], "A port is")]
)
def test_the_command_refuses_bad_arguments(capsys, arguments, message):
    assert main(["app", *arguments]) == 1
    assert message in capsys.readouterr().err
