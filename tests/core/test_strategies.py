"""A strategy is one file."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
USE = """
import dspy
from fgt_dspy import FGT, FGTOptimizer
from tests.standins import TASK, in_process, tickets

dspy.configure(lm=in_process())
fgt = FGT(TASK, strategy="lookup", check=False)
print(fgt(examples=tickets(2)).guidebook.guidelines[1].text, fgt.estimate(tickets(2)).live.calls)
rows = [dspy.Example(**row).with_inputs("input") for row in tickets(2)]
optimizer = FGTOptimizer(lambda gold, pred: 1, strategy="lookup", check=False)
tuned = optimizer.compile(dspy.Predict("input -> label"), trainset=rows)
print("Heron" in tuned.signature.instructions)
"""


def test_the_strategy_in_the_manual_teaches_a_prompt_and_a_program(tmp_path):
    for folder in ("fgt_dspy", "signatures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    (code,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "fgt_dspy" / "learning" / "lookup.py").write_text(code)
    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines() == ["For laptop, answer Heron. 1", "True"], done.stderr
