"""The figures beside accuracy. The pinned values are scikit-learn 1.9's for the same rows."""

import json

import pytest
from click.testing import CliRunner

from fgt_dspy.agents import build_metric
from fgt_dspy.commands.grade import command
from fgt_dspy.grading import (
    AnswerKind,
    Marked,
    answer_kind,
    breakdown,
    figures,
    grade_records,
    is_per_label,
    lower_is_better,
)

TEAMS = ("hr", "it", "law", "tax")
STARS = AnswerKind(name="rating", scale=(1, 5))
PARCEL = '{"size": "L", "to": {"city": "Oslo", "zip": "0150"}}'


def marked(labels, answers, question=""):
    return [Marked(question, label, answer, label == answer) for label, answer in zip(labels, answers, strict=True)]


def summary(kind, rows):
    return {name: value for name, value in figures(kind, rows).items() if not is_per_label(name)}


def test_classes_get_macro_f1():
    rows = marked(["hr", "hr", "hr", "it", "it", "tax"], ["hr", "hr", "it", "it", None, "law"])
    assert summary(AnswerKind.of(TEAMS), rows) == pytest.approx({"accuracy": 0.5, "macro_f1": 0.325, "kappa": 4 / 13})


@pytest.mark.parametrize("labels", [["A", "B"], ["red", "blue"]])
def test_an_option_counts_for_its_class_however_the_labels_spell_it(labels):
    rows = [("Which? (A) red (B) blue", "Answer: B", label) for label in labels * 2]
    assert grade_records(rows).figures["macro_f1"] == pytest.approx((0 + 2 / 3) / 2)


def test_sets_get_f1_and_each_class_its_rows():
    kind = AnswerKind(name="set", classes=TEAMS)
    rows = marked(["hr, it", "hr", "tax", "it, tax"], ["hr", "hr, it", "tax", None])
    assert summary(kind, rows) == pytest.approx({"accuracy": 0.25, "f1": 0.6, "macro_f1": 0.5555555555555555})
    assert {score.name: (score.right, score.missed, score.added) for score in breakdown(kind, rows)} == {
        "hr": ([0, 1], [], []),
        "it": ([], [0, 3], [1]),
        "tax": ([2], [3], []),
    }


def test_json_gets_a_score_for_each_field():
    replies = [PARCEL, PARCEL.replace("Oslo", "Rome"), '{"size": "L", "colour": "red"}', "No idea."]
    assert grade_records(("", reply, PARCEL) for reply in replies).figures == {
        "accuracy": 0.25,
        "field.size": 0.75,
        "field.to.city": 0.25,
        "field.to.zip": 0.5,
    }


def test_ratings_get_a_mean_error_and_kappa_and_silence_is_the_worst_answer():
    rows = marked("124552", [*"14445", None])
    assert figures(STARS, rows) == pytest.approx({"accuracy": 0.5, "mean_error": 1.0, "kappa": 0.5058823529411764})
    assert figures(STARS, marked("33", "33"))["kappa"] is None
    assert [name for name in figures(STARS, rows) if lower_is_better(name)] == ["mean_error"]


@pytest.mark.parametrize(
    ("labels", "reply", "feedback"),
    [
        (["hr, it", "hr", "it"], "Answer: hr, tax", "The answer leaves out it. The answer should not have tax."),
        (["hr, it", "hr", "it"], "Answer: it, hr", None),
        (
            [PARCEL],
            '{"size": "S", "to": {"city": "Oslo"}, "note": 1}',
            'The field size should be "L", not "S". The field to.zip is missing, and should be "0150". '
            "The answer should not have the field note.",
        ),
        ([PARCEL], "{size: L}", "The reply holds no valid JSON."),
        (["hr", "it", "hr"], "Answer: it", None),
        (["8", "9"], "Answer: 7", None),
    ],
)
def test_the_agents_are_told_which_part_was_wrong(labels, reply, feedback):
    metric = build_metric("auto", answer_kind(labels))
    assert metric("", reply, labels[0]).feedback == feedback


def test_the_command_shows_the_kind_and_its_figures(tmp_path):
    (path := tmp_path / "replies.csv").write_text("prediction,target\n4/5,4\n2/5,1\n", encoding="utf-8")
    arguments = [str(path), "--task", "Rate the stay from 1 to 5."]
    shown = CliRunner().invoke(command, arguments).output
    assert "Kind of answer: rating (a point on a scale from 1 to 5)." in shown and "mean error  0.500" in shown
    result = json.loads(CliRunner().invoke(command, [*arguments, "--json"]).stdout)
    assert (result["kind"], result["correct"], result["figures"]["mean_error"]) == ("rating", 1, 0.5)


def test_the_command_counts_the_rows_that_it_skipped(tmp_path):
    good, blank = (json.dumps({"prediction": "4", "target": target}) for target in ("4", " "))
    (path := tmp_path / "replies.jsonl").write_text("\n".join([good, blank, good[:-5], good, good]), encoding="utf-8")
    result = json.loads(CliRunner().invoke(command, [str(path), "--json"]).stdout)
    assert (result["n"], result["skipped"], result["rows"]["read"]) == (3, 2, 5)
    assert sorted(reason["rows"] for reason in result["rows"]["reasons"]) == [[2], [3]]
