"""Labels and replies in the forms that other tools and models write."""

import json

import pytest

from fgt_dspy.grading import AnswerMatch, Marked, answer_kind, figures, grade_records
from fgt_dspy.text import language_of, strip_thinking


def call(name, arguments, id="c1"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


BREW = json.dumps([call("brew", '{"cups": 2}')])
BOTH = json.dumps([call("brew", "{}"), call("pour", "{}")])


@pytest.mark.parametrize(
    ("label", "right", "wrong"),
    [
        ("12 ft", "12 feet", "12 in"),
        ("3 cm", "3 in total", "3 in."),
        ("3 in", "3 inches long", "3 cm"),
        ("5 km", "5", "5 km/h"),
        ("5 km", "5 kilometres", "5 km per hour"),
        ("5 km/h", "5 kilometres an hour", "5 km"),
        ("60 mph", "60 miles per hour", "60 km/h"),
        ("5 m", "5 metres", "5 m^2"),
        ("5 m²", "5 square metres", "5 cubic metres"),
        ("24", "two dozen", "twenty four hundred"),
        ("2000000000000", "two trillion", "two one"),
        ('{"answer": "post"}', "Post", "bank"),
        ('{"answer": "post"}', '{"answer": "post"}', '{"team": "post"}'),
        (BREW, '{"name": "brew", "arguments": {"cups": 2}}', '{"name": "brew", "arguments": {"cups": 3}}'),
        (BREW, json.dumps([call("brew", '{"cups":2}', "c9")]), json.dumps([call("pour", '{"cups": 2}')])),
        (BOTH, json.dumps([call("pour", "{}"), call("brew", "{}")]), json.dumps([call("brew", "{}")])),
    ],
)
def test_values(label, right, wrong):
    grades = [AnswerMatch()("", f"Answer: {answer}", label).correct for answer in (right, wrong)]
    assert grades == [True, False]


def test_a_version_is_no_number():
    answers = ("3.10", "Python 3.10", "3.1")
    assert [AnswerMatch()("Which version?", f"Answer: {each}", "3.10").correct for each in answers] == [
        True,
        True,
        False,
    ]


def test_labels_joined_by_a_hash_are_sets():
    labels = ["late#wet", "wet", "torn#late", "wet#torn", "late"]
    tally = grade_records(("", "Answer: " + "#".join(label.split("#")[::-1]), label) for label in labels)
    assert (tally.kind.classes, tally.correct) == (("late", "torn", "wet"), 5)
    assert answer_kind(["C#", "F#", "C", "C#"]).name == "class"
    assert answer_kind(["food#price", "food#taste", "wine#price", "wine#taste"] * 2).name == "class"


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ('It ends "so the answer is 3", which is wrong. [[1]]', "1"),
        ("It claims that the answer is 3.\n\nRating: [[1]]", "1"),
        ('Rating: [[1]]\nIt wrote "the answer is 3" and "Rating: [[3]]".', "1"),
        ("Answer: 2\nA [[1]] would be too harsh.", "2"),
    ],
)
def test_a_judges_verdict_wins(reply, answer):
    assert AnswerMatch()("Rate it from 1 to 3.", reply, "1").answer == answer


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("analysisThe answer is Ann? No.assistantfinalBob", "Bob"),
        ("<|channel|>analysis<|message|>Ann?<|end|><|start|>assistant<|channel|>final<|message|>Bob<|return|>", "Bob"),
        ("<|channel|>final<|message|>Bob", "Bob"),
        ("[THINK]The answer is Ann.\nNo.[/THINK]Bob", "Bob"),
        ("[THINK]The answer is Ann, or", ""),
        ("analysisThe answer is Ann, or", ""),
        ("<|channel|>analysis<|message|>The answer is Ann", ""),
        ("analysis", "analysis"),
        ("Ignore a [THINK] tag.", "Ignore a [THINK] tag."),
    ],
)
def test_thinking(reply, said):
    assert strip_thinking(reply) == said


def test_classes_get_kappa_and_each_labels_precision_and_recall():
    counts = {("pass", "pass"): 20, ("pass", "fail"): 5, ("fail", "pass"): 10, ("fail", "fail"): 15}
    rows = [Marked("", label, said, label == said) for (label, said), count in counts.items() for _ in range(count)]
    kind = answer_kind(row.label for row in rows)
    found = figures(kind, rows)
    expected = {"kappa": 0.4, "precision.pass": 2 / 3, "recall.pass": 0.8, "precision.fail": 0.75, "recall.fail": 0.6}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    silent = figures(kind, [row._replace(answer=None, correct=False) for row in rows])
    assert (list(silent), silent["kappa"], silent["precision.pass"]) == (list(found), 0, None)
    assert figures(kind, rows[:20])["kappa"] is None


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ("Send the letter to one desk: 営業, 経理, 人事.", "en"),
        ("Route tickets: ventas, soporte técnico, facturación", "en"),
        ("Choose Rechnung, Lieferung, Beschwerde or Sonstiges", "en"),
        ("Say whether the letter is Beschwerde or Rechnungsfrage.", "en"),
        ("Ordne das Ticket zu.", "de"),
        ("Aufgabe: Ordne die Anfrage einem Team zu.", "de"),
        ("Trie les tickets.", "fr"),
        ("Enruta el ticket: billing, sales, support.", "es"),
        ("把工单分给一个团队：billing, sales, support", "zh"),
    ],
)
def test_the_language_is_the_sentences_and_not_its_labels(task, code):
    assert language_of(task) == code
