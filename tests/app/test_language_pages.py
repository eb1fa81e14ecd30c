import functools
import http.server
import threading

import pytest
from planted_atlas import JOINED, SPLIT, atlas_corpus, eng

import coco
from planted import cipher_texts, spell

FIRST, SECOND = map(eng, JOINED)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas") / "world"
    coco.train(atlas_corpus()).save(folder)
    return folder


@pytest.fixture
def atlas(visit, home, saved):
    (home / "spaces" / "world").symlink_to(saved)
    return lambda **query: visit("atlas", space="world", **query).finish()


def test_language_map(visit):
    app = visit("languages").finish()
    assert "German" in app.points
    assert "French" in app.words


def test_a_word_opens_with_its_strongest_partner(atlas):
    app = atlas(word=FIRST, language="fin")
    assert f"3 of 8 languages have one word for “{FIRST}” and “{SECOND}”" in app.words
    assert "too little evidence for 1 more" in app.words
    assert "Finnish: one word" in app.words
    assert f'<mark class="hit">{spell(JOINED[0], "fin")}</mark>' in app.markup
    assert "draft" not in app.points


def test_an_unplaced_edition_can_be_named(atlas):
    assert "Wolof" in atlas(word=FIRST, **{"is-draft": "wol"}).points
    assert "Glottolog has no language “Elvish”" in atlas(word=FIRST, **{"is-draft": "Elvish"}).words


def test_neighbours_splits_and_all_pairs(atlas):
    assert f"{SECOND} 3 languages, 3 families" in atlas(word=FIRST, show="neighbours").words
    assert "6 of 9 languages divide" in atlas(word=eng(SPLIT[0]), show="splits").words
    assert "No two languages here agree" in atlas(word=eng(5), show="splits").words
    assert SECOND in atlas(show="all").words


def test_an_unknown_second_word_is_refused(atlas):
    assert "does not have" in atlas(word=FIRST, **{"with": "<b>zzz</b>"}).words


def test_one_click_fetches_and_opens_bible_corpus(visit, home, tmp_path, monkeypatch):
    files = {"eng": "English.xml", "deu": "German.xml", "fra": "K'iche'-NT.xml", "spa": "Swahili-NT.xml"}
    (tmp_path / "site" / "bibles").mkdir(parents=True)
    index = "".join(
        f"{name},{code}\n" for name, code in zip(files.values(), ["eng", "deu", "quc", "swh"], strict=True)
    )
    (tmp_path / "site" / "metadata.csv").write_text(f"Filename,ISO_639-3\n{index}")
    for edition, lines in cipher_texts(4, 300).items():
        books = ["MAT"] * 280 + ["GEN"] * 20
        verses = "".join(
            f'<seg id="b.{book}.{n // 20 + 1}.{n % 20 + 1}" type="verse">\n\t{line}\n</seg>'
            for n, (book, line) in enumerate(zip(books, lines, strict=True))
        )
        (tmp_path / "site" / "bibles" / files[edition]).write_text(
            f"<cesDoc><text><body>{verses}</body></text></cesDoc>"
        )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The job is a process of its own, so the address is changed as that starts.
        (tmp_path / "sitecustomize.py").write_text(
            "from coco.corpus.datasets import hosted\n"
            f"hosted.ADDRESSES['bible-corpus'] = 'http://127.0.0.1:{server.server_port}'\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.server_port}")  # no request can leave
        app = visit("atlas", show="splits")
        assert "CC0" in app.words and "400 MB" in app.words
        app = app.press("Get 100 languages").finish()
        server.shutdown()
    assert app.query_params["space"] in ("bible-corpus", ["bible-corpus"])
    space = coco.load(home / "spaces" / "bible-corpus")
    assert (len(space.editions), len(space.corpus)) == (4, 280)
