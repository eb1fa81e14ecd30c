import json
import re
from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
LOCAL_PATH = re.compile(r"(?<![\w.:/])/(home|Users|root|tmp|work|var)/|site-packages")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_notebook
def test_the_saved_notebook_reads_well_in_a_plain_viewer(path):
    text = path.read_text(encoding="utf-8")
    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [
        output for output in outputs if output["output_type"] == "error" or output.get("name") == "stderr"
    ]
    assert not LOCAL_PATH.search(re.sub(r'"image/png": "[^"]*"', "", text))


@pytest.mark.notebooks
@each_notebook
def test_a_copy_runs_in_its_small_setting_and_its_solutions_are_right(path, monkeypatch, tmp_path):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("COCO_SMALL", "1")
    notebook = nbformat.read(path, 4)
    exercises = [place for place, cell in enumerate(notebook.cells) if cell.source.startswith("answer = ...")]
    for place in exercises:
        solution = re.search(r"```python\n(.*?)\n```", notebook.cells[place + 1].source, re.DOTALL)[1]
        notebook.cells[place].source = notebook.cells[place].source.replace("answer = ...", solution)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert [notebook.cells[place].outputs[-1].text for place in exercises] == ["Right.\n"] * len(exercises)
