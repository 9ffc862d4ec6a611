"""Record the cassette of examples/triage.py again. Its replies are a stand-in's, not a real model's.

python cassettes/record_triage.py
"""

import sys
import tempfile
from pathlib import Path

import dspy

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from examples import triage  # noqa: E402
from fgt_dspy.testing import use_cassette  # noqa: E402
from tests.optimizer.programs import TriageDesk  # noqa: E402
from tests.server import Server  # noqa: E402

CASSETTE = HERE / "triage-stand-in.yaml"


def play(run: Path, api_base: str, mode: str, threads: int = 1) -> object:
    """Run the example under its cassette, and give the cassette."""
    with (
        use_cassette(CASSETTE, mode, how_to_record="run `python cassettes/record_triage.py`") as played,
        dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=api_base), num_threads=threads),
    ):
        triage.main(run)
    return played


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(TriageDesk()) as server:
        play(Path(folder) / "run", server.url, "all")
