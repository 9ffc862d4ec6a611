"""Run examples/notebook.ipynb. `python -m tests.notebook` records its cassette, from a stand-in, not a real model."""

import os
import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tests.optimizer.programs import Desk
from tests.server import Server
from tests.standins import rule

ROOT = Path(__file__).parents[1]
NOTEBOOK = ROOT / "examples" / "notebook.ipynb"
CASSETTE = ROOT / "examples" / "notebook-stand-in.yaml"
ITEMS = re.compile("camera|laptop|phone|printer|projector|router")


class Office(Desk):
    def taught(self, task, question, expected):
        return rule(ITEMS.search(question)[0], expected.split()[-1])


def execute(scratch, **variables):
    """The notebook with its outputs, from a kernel that leaves files only in `scratch`."""
    folders = dict.fromkeys(("TMPDIR", "FGT_STATE_DIR", "DSPY_CACHEDIR", "IPYTHONDIR"), str(scratch))
    offline = {"PYTHONPATH": str(ROOT), "LITELLM_LOCAL_MODEL_COST_MAP": "True", "FGT_RECORD_MODE": "none"}
    client = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), record_timing=False)
    return client.execute(cwd=str(NOTEBOOK.parent), env=os.environ | folders | offline | variables)


if __name__ == "__main__":
    CASSETTE.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder, Server(Office()) as server:
        execute(folder, FGT_RECORD_MODE="new_episodes", FGT_API_BASE=server.url)
        notebook = execute(folder)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if each.output_type == "execute_result"]
    notebook.metadata.pop("language_info", None)
    nbformat.write(notebook, NOTEBOOK)
