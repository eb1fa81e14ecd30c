import html
import json
import re

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import coco
import planted
from coco.plumbing.paths import bundled


class Visit(AppTest):
    """The app in a test, with what its HTML says."""

    @property
    def markup(self):
        return "\n".join([block.proto.body for block in self.get("html")] + self._components("html"))

    @property
    def traces(self):
        return [trace for figure in self._components("figure") for trace in json.loads(figure)["data"]]

    @property
    def points(self):
        """The hover texts of the page's figure."""
        return " ".join(text for trace in self.traces for text in trace.get("hovertext", []))

    def _components(self, field):
        contents = [json.loads(component.proto.json) for component in self.get("bidi_component")]
        return [content[field] for content in contents if field in content]

    @property
    def words(self):
        visible = re.sub(
            r"(?s)<style>.*?</style>|<[^>]*>|[\u2068\u2069]", "", self.markup.replace("><", "> <")
        )
        return " ".join(html.unescape(visible).split())

    def _run(self, *arguments, **settings):
        super()._run(*arguments, **settings)
        assert not self.exception
        assert "Coco itself went wrong" not in self.words
        return self

    def press(self, label):
        """Click the last button with this label."""
        return [button for button in self.button if button.label == label][-1].click().run()

    def finish(self):
        """Wait for background work, and redraw as the browser would."""
        from ui.work import board

        while True:
            for job in board().jobs():
                job.wait(120)
            self.run()
            if not any(job.active for job in board().jobs()):
                return self


@pytest.fixture(scope="session")
def spaces(tmp_path_factory):
    folder, corpus = tmp_path_factory.mktemp("spaces"), planted.cipher_corpus()
    coco.train(corpus).save(folder / "planted")
    coco.train(corpus, "coco").save(folder / "planted-coco")
    return folder


@pytest.fixture
def home(spaces, tmp_path, monkeypatch):
    """A home of the test's own, which starts with the planted spaces."""
    (tmp_path / "home" / "spaces").mkdir(parents=True)
    for folder in spaces.iterdir():
        (tmp_path / "home" / "spaces" / folder.name).symlink_to(folder)
    monkeypatch.setenv("COCO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    monkeypatch.syspath_prepend(bundled("app"))
    yield tmp_path / "home"
    from ui.work import board

    for job in board().jobs():
        job.cancel()
    st.cache_resource.clear()


@pytest.fixture
def visit(home):
    def open_page(page, **query):
        app = Visit(str(bundled("app") / "main.py"), default_timeout=120)
        app.query_params.update(query)
        return app.switch_page(f"views/{page}.py").run()

    return open_page
