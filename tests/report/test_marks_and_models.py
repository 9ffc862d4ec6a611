"""Marks of confidence and compared models, on the page and in `fgt errors`. The models are stand-ins."""

import re

import pytest

from fgt_dspy import runs
from fgt_dspy.lm import session
from tests.report.making import evaluate, fgt, serving
from tests.server import Server, refusal
from tests.standins import World, tickets

ROWS = tickets(60, start=700)


class Marking(World):
    """It slips on routers, by the second guideline. If it is `aware`, it marks just those answers torn."""

    def __init__(self, aware):
        self.aware = aware

    def solve(self, prompt, question):
        if "The router" not in question:
            return f"Guidelines used: none\nConfidence: sure\n{super().solve(prompt, question)}"
        return f"Guidelines used: G2\nConfidence: {'torn' if self.aware else 'sure'}\nAnswer: Heron"


def test_each_mark_has_its_share_and_accuracy_and_a_wrong_row_the_guidelines_used(run, report):
    evaluate(run, Marking(aware=True), ROWS, confidence=True)
    shown, second = report(run), run.edited.guidelines[1]
    assert "Sure 50 83.3% 72.0% to 90.7% 100.0% 92.9% to 100.0%" in shown["confidence"]
    assert "Torn 10 16.7% 9.3% to 28.0% 0.0% 0.0% to 27.8% Uncovered 0 0.0% 0.0% to 6.0% – –" in shown["confidence"]
    assert f"It says that it used Guideline 2: {second.text}" in shown["errors"]
    assert f"It says that it used:\n      [{second.id}]" in fgt("errors", run.path).stdout
    found = runs.analyse_errors(run.path)
    assert found.to_pandas()[["confidence", "used"]].to_numpy().tolist() == [["torn", second.text]] * 10
    assert (len(repr(found)) < 5000, found._repr_html_().count("<tr>")) == (True, 11)


def test_marks_that_tell_nothing_are_called_so(run, report):
    marks = evaluate(run, Marking(aware=False), ROWS, confidence=True).confidence
    assert not marks.informative
    assert f'<p class="flag">{marks.verdict[:12]}' in report(run).html.partition('id="confidence"')[2]


def test_models_are_plotted_by_accuracy_and_cost(run, report):
    own, small, unpriced = "openai/gpt-4o-mini", "hosted_vllm/small", "hosted_vllm//home/someone/unpriced"
    with serving(World(), run.path, own) as models, Server(Marking(aware=False)) as other:
        rivals = [f"{name}@{other.url}" for name in (small, unpriced)]
        with session(prices={own: (10, 30), small: (1, 2)}):
            result = runs.evaluate_run(run, ROWS, models=models, compare=rivals)
    shown, cost = report(run), result.models[small].methods["fgt"].cost_per_1000
    assert f"{small} The guidelines 83.3% 72.0% to 90.7% ${cost:.4f}" in shown["models"]
    assert "hosted_vllm/…/unpriced The guidelines 83.3% 72.0% to 90.7% unknown" in shown["models"]
    assert "someone" not in shown.everything
    assert f"${result.methods['fgt'].cost_per_1000:.2f}" in shown["accuracy"]
    chart = shown.html.partition('id="models"')[2].partition("</svg>")[0]
    dots = dict(re.findall(r'<title>(.*?):.*?<circle (cx="[\d.]+" cy="[\d.]+")', chart, re.DOTALL))
    assert len(dots) == 4
    (own_x, own_y), (small_x, small_y) = (
        map(float, re.findall(r"[\d.]+", dots[f"{m}, the guidelines"])) for m in (own, small)
    )
    assert (small_x < own_x, small_y - own_y) == (True, pytest.approx(226 / 6, abs=0.1))
    assert not runs.analyse_errors(run).wrong


@pytest.mark.parametrize("refused", ["The router", "The "])
def test_a_row_that_the_guidelines_cannot_answer_is_wrong(run, report, refused):
    class Refusing(World):
        def solve(self, prompt, question):
            return refusal() if "guidelines" in prompt and refused in question else super().solve(prompt, question)

    evaluate(run, Refusing(), ROWS)
    if refused == "The ":
        assert report(run)["verdict"].startswith("The guidelines make answers worse")
    else:
        assert "10 of 60 test rows are still wrong" in report(run)["errors"]
        assert all("refus" in row.left_out for row in runs.analyse_errors(run).wrong)
