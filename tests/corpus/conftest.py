import pytest

import coco


@pytest.fixture
def write(tmp_path):
    """Save {name: text or bytes} in a folder, and return the folder."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "corpus" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "corpus"

    return write


@pytest.fixture(scope="session")
def texts():
    """A corpus as {edition: {ID: text}}, without its gaps."""

    def texts(corpus):
        return {e: {i: corpus.text(e, i) for i in corpus.ids if corpus.text(e, i)} for e in corpus.editions}

    return texts


@pytest.fixture
def read(write, texts):
    return lambda files, **options: texts(coco.read_corpus(write(files), **options))
