"""A compile ends with a verdict against the program that it started from."""

import dspy
import pytest

from fgt_dspy import FGTOptimizer, progress_bars
from tests.optimizer.programs import ALL_RULES, Desk, accuracy, exact, examples, router
from tests.standins import in_process, rule, tagged

both = pytest.mark.parametrize("strategy", ["rows", "pages"])


class Harmful(Desk):
    """It answers rightly by itself, obeys any guideline, and teaches wrong ones."""

    def step(self, outputs, prompt, given, messages):
        return super().step(outputs, f"{prompt} {ALL_RULES}", given, messages)

    def taught(self, task, question, expected):
        return super().taught(task, question, "Heron" if expected == "Wren" else "Wren")

    def revise(self, **_):
        return tagged(guidelines="none")


@both
def test_a_worse_result_gives_back_the_starting_program(strategy, caplog):
    with dspy.context(lm=in_process(Harmful())):
        tuned = FGTOptimizer(exact, strategy=strategy).compile(router(), trainset=examples(42))
        forced = FGTOptimizer(exact, strategy=strategy, ship_worse=True).compile(router(), trainset=examples(42))
    book = tuned.guidebooks["self"]
    assert tuned.signature.instructions == router().signature.instructions
    assert (book.check.verdict, len(book.withheld), book.seen) == ("worse", 6, ())
    assert "ship_worse=True" in caplog.text
    assert "Nothing was learned" not in caplog.text
    assert rule("laptop", "Wren") in forced.signature.instructions


@both
@pytest.mark.parametrize("rows", [24, 48])
def test_the_check_is_paid_for_within_max_metric_calls(strategy, rows):
    judged = []
    with dspy.context(lm=in_process(Harmful())):
        optimizer = FGTOptimizer(
            lambda gold, pred: judged.append(1) or exact(gold, pred), strategy=strategy, max_metric_calls=32
        )
        book = optimizer.compile(router(), trainset=examples(rows)).guidebooks["self"]
    assert len(judged) <= 32
    assert (book.check.verdict, book.partial) == ("worse", False)


def test_a_watcher_sees_progress_and_the_verdict(lm, capsys):
    with progress_bars(True):
        tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6))
    said = capsys.readouterr().err
    assert "%|" in said
    assert "No harm found against the task alone: 100% against 17%" in said
    assert accuracy(tuned, examples(6, 6)) == 1
    FGTOptimizer(exact).compile(router(), trainset=examples(6))
    assert capsys.readouterr().err == ""


def test_a_group_is_set_aside_whole(lm):
    trainset = [each.copy(customer=number // 4).with_inputs("ticket") for number, each in enumerate(examples(48))]
    tuned = FGTOptimizer(exact, strategy="pages", group_by="customer").compile(router(), trainset=trainset)
    aside = tuned.provenance["self"].rounds[0].check.examples
    assert len(aside) == 4 * len({(number - 1) // 4 for number in aside}) > 0
