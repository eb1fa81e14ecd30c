import os
import tomllib

import pytest

import planted
from coco.cli import main
from coco.plumbing.paths import bundled
from planted import spell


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


def test_a_bad_upload_is_explained(visit):
    words = upload(visit("corpus"), {"eng": ["a", "b", "c"], "spa": ["a", "b"]}).words
    assert "eng.txt" in words
    assert "spa.txt" in words
    assert "coco-upload" not in words


def test_a_named_data_set_shows_its_licence_and_waits(visit):
    app = visit("corpus", source="dataset", dataset="ted2020")
    assert "CC BY-NC-ND" in app.words
    assert "_inspection" not in app.session_state


def test_the_library_opens_and_deletes(visit, home):
    app = visit("library").button(key="open-space-planted-coco").click().run()
    assert app.selectbox(key="view-space").value == "planted-coco"
    visit("library").button(key="delete-space-planted").click().run()
    assert os.listdir(home / "spaces") == ["planted-coco"]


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
    assert "<mark" in app.finish().markup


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
