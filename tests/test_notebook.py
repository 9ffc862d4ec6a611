"""The example notebook runs offline, shows progress and short results, and holds the outputs that it gives today."""

import nbformat
import pytest

from tests.notebook import NOTEBOOK, execute


def outputs(notebook, kind):
    return [each for cell in notebook.cells for each in cell.get("outputs", ()) if each.output_type == kind]


@pytest.mark.docs
def test_the_notebook_runs_from_its_cassette(tmp_path):
    notebook = execute(tmp_path)
    results = [each.data for each in outputs(notebook, "execute_result")]
    assert len(results) == 5
    assert all(len(each["text/html"]) < 5000 and len(each["text/plain"]) < 2500 for each in results)
    for call in ("runs.learn(", "runs.evaluate_run(", "runs.ask_file(", ".compile("):
        (cell,) = [each for each in notebook.cells if call in each.source]
        assert "%|" in "".join(each.get("text", "") for each in cell.outputs), f"{call} showed no progress"
    stored = outputs(nbformat.read(NOTEBOOK, as_version=4), "execute_result")
    assert stored[1].data == results[1], "Run `python -m tests.notebook`."
