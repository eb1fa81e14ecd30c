import doctest
import re
import runpy
import tomllib
from pathlib import Path

import pytest

import coco

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "CHANGELOG.md"]
API = runpy.run_path(str(ROOT / "docs" / "make_api.py"))


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        path.parent.relative_to(ROOT) for top in ("coco", "app") for path in (ROOT / top).rglob("*.py")
    }
    assert {
        "coco." + ".".join(folder.parts) if folder.parts[0] == "app" else ".".join(folder.parts)
        for folder in folders
    } <= set(listed)


@pytest.mark.parametrize("package", [coco, coco.evaluate, coco.explore])
def test_every_public_name_exists(package):
    assert all(getattr(package, name) for name in package.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.notebooks
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(compile("\n".join(examples(page)), page.name, "exec"), names)
    assert "coco" in names


def test_the_api_reference_is_current():
    assert API["PAGE"].read_text(encoding="utf-8") == API["page"](), "Run `make docs`."


@pytest.mark.notebooks
def test_the_examples_in_the_api_reference_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(examples(API["PAGE"])[0], names)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for name, value in API["documented"]():
        runner.run(doctest.DocTestParser().get_doctest(value.__doc__ or "", dict(names), name, None, None))
    assert runner.tries > 20
    assert not runner.failures
