import json
import sys

import dspy
import pytest

from fgt_dspy.errors import BudgetError, InputError, RunError
from fgt_dspy.grading import AnswerMatch, ExactMatch, Grade, call_metric, from_dspy_metric, load_metric

SOURCE = "LIMIT = 3\ndef same(gold, pred, trace=None):\n    return gold.answer == pred.answer\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_metrics").mkdir()
    for name in ("own_metrics/checks.py", "json.py"):
        (tmp_path / name).write_text(SOURCE)
    (tmp_path / "faulty.py").write_text("import a_missing_dependency\n")
    yield tmp_path
    for name in ("own_metrics", "own_metrics.checks"):
        sys.modules.pop(name, None)


def test_built_in_names():
    assert isinstance(load_metric("exact"), ExactMatch)
    assert isinstance(load_metric("auto"), AnswerMatch)
    assert load_metric("auto", ["ham", "spam"])("", "Looks like spam.", "spam").answer == "spam"


@pytest.mark.parametrize("name", ["own_metrics.checks:same", "own_metrics/checks.py:same", "json.py:same"])
def test_a_metric_loads_from_the_working_directory(folder, name):
    path = list(sys.path)
    metric = load_metric(name)
    assert [metric("", reply, "8").correct for reply in ("Answer: 8", "Answer: 9")] == [True, False]
    assert sys.path == path
    assert sys.modules["json"] is json


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("fuzzy", "Use auto, exact, class, set, "),
        ("json.py", "file.py:function"),
        ("absent.py:same", "No such file.*absent.py.*file.py:function"),
        ("absent.module:same", "No module named 'absent'.*package.module:function"),
        ("faulty:same", "a_missing_dependency.*Fix that"),
        ("json.py:sane", "Try json.py:same"),
        ("json.py:LIMIT", "not a plain function"),
    ],
)
def test_a_bad_name_says_what_to_type(folder, name, message):
    with pytest.raises(InputError, match=message):
        load_metric(name)


def test_a_wrong_signature_is_refused_before_any_reply_is_graded():
    with pytest.raises(InputError, match=r"def metric\(gold, pred, trace=None\)"):
        from_dspy_metric(lambda pred: True)


@pytest.mark.parametrize(
    ("fn", "feedback"),
    [
        (lambda gold, pred: {"score": 1, "feedback": gold + pred}, "gp"),
        (lambda example, prediction, trace: {"score": 1, "feedback": repr(trace)}, "None"),
        (lambda g, p, trace=None, pred_name=None, pred_trace=None: {"score": 1, "feedback": repr(pred_name)}, "None"),
        (lambda g, p, t, name, steps: {"score": 1, "feedback": repr([name, steps])}, "[None, None]"),
        (lambda g, p, threshold="kept": {"score": 1, "feedback": threshold}, "kept"),
    ],
)
def test_each_form_gets_its_arguments(fn, feedback):
    assert call_metric(fn, "g", "p") == (1.0, feedback)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (True, Grade(answer="8", correct=True, score=1)),
        (0.6, Grade(answer="8", correct=False, score=0.6)),
        (
            dspy.Prediction(score=0, feedback="Count again."),
            Grade(answer="8", correct=False, score=0, feedback="Count again."),
        ),
        ({"score": 1.0}, Grade(answer="8", correct=True, score=1)),
    ],
)
def test_what_a_metric_may_return(result, expected):
    assert from_dspy_metric(lambda gold, pred: result)("", "Answer: 8", "8") == expected


@pytest.mark.parametrize("result", [None, float("nan"), "1", {"feedback": "x"}, dspy.Prediction(answer="x"), [1]])
def test_a_result_that_is_no_score_ends_the_run(result):
    with pytest.raises(RunError, match="not a score"):
        call_metric(lambda gold, pred: result, None, None)


def test_a_metric_that_raises_ends_the_run():
    def over_budget(gold, pred):
        raise BudgetError("spent")

    with pytest.raises(RunError, match="raised ZeroDivisionError"):
        call_metric(lambda gold, pred: 1 / 0, None, None)
    with pytest.raises(BudgetError):
        call_metric(over_budget, None, None)


def test_what_a_metric_is_shown():
    seen = []
    metric = from_dspy_metric(lambda gold, pred: seen.append((gold.toDict(), pred.toDict())) or 0, ["A", "B"])
    question = "Which? (A) red (B) blue"
    assert metric(question, "It is blue.", "B").answer == "(B)"
    assert metric(question, "Hard to say.", "B").answer is None
    assert seen[0][0] == {"question": question, "input": question, "answer": "B", "label": "B"}
    assert [pred for _, pred in seen] == [
        {"answer": "B", "reply": "It is blue."},
        {"answer": "Hard to say.", "reply": "Hard to say."},
    ]


def test_a_dspy_module_can_be_the_metric():
    class Same(dspy.Module):
        def forward(self, example, pred, trace=None):
            return example.answer == pred.answer

    assert from_dspy_metric(Same())("", "Answer: 8", "8").correct
