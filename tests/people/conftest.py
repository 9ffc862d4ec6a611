import pytest

from fgt_dspy.runs import Run
from tests.evaluation.conftest import fgt as fgt
from tests.evaluation.conftest import save
from tests.evaluation.conftest import server as server
from tests.people.standins import Marking
from tests.standins import TASK, tickets


@pytest.fixture
def run(fgt, server):
    """A run in the folder `run`, with a guideline for each of six items. Its columns are `ticket` and `team`."""
    server.respond = Marking()
    rows = [{"ticket": row["input"], "team": row["label"]} for row in tickets(6)]
    columns = ("--input-column", "ticket", "--label-column", "team")
    fgt("learn", save("train.csv", rows), "--task", TASK, *server.flags, *columns, "--out", "run")
    return Run("run")
