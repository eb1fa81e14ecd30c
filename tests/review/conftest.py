import shutil

import planted_bible as bible
import pytest

import coco
from coco.cli import main


@pytest.fixture(scope="session")
def space():
    return bible.space()


@pytest.fixture(scope="session")
def drafted(space, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafted") / "space"
    coco.add_edition(space, bible.corpus_of(bible.faulty()[0])).save(folder)
    return folder


@pytest.fixture
def folder(drafted, tmp_path):
    """A saved space of the test's own, with the faulty draft."""
    return shutil.copytree(drafted, tmp_path / "space")


@pytest.fixture
def run(capsys):
    """Run a command, and give all that it printed."""

    def command(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return "".join(capsys.readouterr())

    return command
