"""Working out the kind of answer, and grading each kind. Every row here was written for these tests."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy.grading import KINDS, AnswerKind, AnswerMatch, answer_kind, extract_answer, grade_records, load_metric
from fgt_dspy.grading.custom import from_dspy_metric

from .test_metrics import REPLIES

METALS = "Which of these are metals?\nA. tin\nB. oak\nC. zinc\nD. wool"
STARS = "Give this hotel a mark from 1 to 5: Clean, but loud."
TAGS = answer_kind(["bug, docs", "bug", "docs, look and feel", "look and feel", "ui/ux", "bug, ui/ux"])
LETTERS = answer_kind(["AC", "B", "B, D"], [METALS] * 3)
JSON = AnswerKind(name="json")


@pytest.mark.parametrize(
    ("labels", "question", "name"),
    [
        (["bug", "docs", "bug, docs"], "", "set"),
        (["bug|docs", "docs|perf", "bug|perf"], "", "set"),
        (['["bug"]', '["bug", "docs"]', '["perf"]', "[]"], "", "set"),
        (["['bug' 'docs']", "['bug']", "['docs']"], "", "set"),
        (['["bug"]', '["docs"]'] * 2, "", "set"),
        (["[2, 27]", "[2]", "[27]", "[4]"], "", "set"),
        (["bug", "docs"] * 2, "Select all that apply.", "set"),
        (['["Ann", "Bo"]', '["Cy"]'], "List all the people named.", "set"),
        (["AC", "B", "BD"], METALS, "set"),
        (["A,C", "B"], METALS, "set"),
        (["A", "B", "AB", "O"] * 3, "Which blood group?", "class"),
        (["(A)", "(B)", "(D)"], METALS, "class"),
        (["Cats, Ltd", "Dogs, Ltd", "Birds"] * 3, "", "class"),
        (["Yes", "Yes, partly", "No"] * 3, "", "class"),
        (["Paris, France", "Paris, Texas", "Austin, Texas", "Lyon, France"] * 3, "", "class"),
        (["No answer: call back", "Sold"] * 3, "", "class"),
        (["B, A, C, D", "A, B, D, C", "D, C, B, A"], METALS, "text"),
        (["elm, fir", "elm, fir, yew", "fir, yew"], "Sort those that grow here: yew, fir, elm", "text"),
        (["elm fir", "elm fir yew", "fir yew"], "", "text"),
        (["[ ]", "] )", "{ }", ")"], "", "text"),
        (['["Holland", "the Netherlands"]', '["1969"]', '["Ada", "Ada Lovelace"]'], "", "aliases"),
        (['["UK", "Britain"]', '["US", "America"]'] * 5, "", "aliases"),
        (['["UK", "Britain"]', "Peru", "Chad"], "", "aliases"),
        (['{"text": ["in May", "May"], "answer_start": [3, 6]}'], "", "aliases"),
        (['{"size": "S"}', '{"size": "L"}'] * 5, "", "json"),
        (["[3, 1, 2]", "[1, 1]", "[2, 3]"], "", "json"),
        (['[{"size": "S"}]', "[]"], "", "json"),
        (['["elm", "fir"]', '["ash", "yew"]'], "Sort two of: yew, fir, elm, ash", "json"),
        (["1", "5", "4"], STARS, "rating"),
        (["-2", "3"], "Rate the mood from -3 to 3.", "rating"),
        (["1", "3", "2"], "Parcels take 1-3 days. How many were lost?", "number"),
        (["1/5", "2/5"], "Draw a number from 1 to 5. How likely is it to be even?", "number"),
        (["1,200", "200", "1"], "", "number"),
        (["2 * 4 = 8\n#### 8", "Half is 3.\n#### 3"], "", "worked"),
        ([], "", "text"),
    ],
)
def test_the_kind_of_answer(labels, question, name):
    assert answer_kind(iter(labels), [question] * len(labels)).name == name


def test_many_lists_of_accepted_answers_are_no_sets_though_some_recur():
    rng = random.Random(0)
    common = [f"year {n}" for n in range(40)]
    labels = [json.dumps([f"name {n}", f"alias {n}"] if n % 3 else rng.sample(common, 2)) for n in range(3000)]
    assert answer_kind(labels).name == "aliases"


def test_an_earlier_kind_holds_for_a_few_rows_and_gains_their_classes():
    assert answer_kind(["perf"], earlier=TAGS) == AnswerKind(name="set", classes=tuple(sorted((*TAGS.classes, "perf"))))
    teams = AnswerKind.of(["hr", "it"])
    assert answer_kind(["tax"], earlier=teams) == AnswerKind.of(["hr", "it", "tax"])
    assert answer_kind(["hr, it"], earlier=teams) == AnswerKind(name="set", classes=("hr", "it"))
    assert answer_kind(["AD"], earlier=LETTERS) == LETTERS


def test_names_from_each_rows_own_text_are_sets_with_no_classes():
    kind = answer_kind([f"Ann {n}, Bo {n}" for n in range(40)], task="List all the people named.")
    assert kind == AnswerKind(name="set")
    assert AnswerMatch(kind)("", "Answer: bo 7 and Ann 7", "Ann 7, Bo 7").correct
    assert not AnswerMatch(kind)("", "Answer: Bo 7, Ann 7, Cy", "Ann 7, Bo 7").correct


@pytest.mark.parametrize(
    "marker",
    [
        *(
            "Antwort: ",
            "Respuesta: ",
            "Réponse : ",
            "Réponse\u00a0: ",
            "**Réponse\u202f:** ",
            "Risposta: ",
            "Resposta: ",
        ),
        *("Antwoord: ", "Odpowiedź: ", "Ответ: ", "Cevap: ", "정답: ", "答え：", "答案：", "最终答案："),
    ],
)
def test_each_languages_marker_is_found_for_each_kind(marker):
    for kind, answer in [
        (AnswerKind(), "12"),
        (AnswerKind.of(["bug", "docs"]), "docs"),
        (TAGS, "bug, docs"),
        (JSON, '{"n": 2}'),
        (AnswerKind(name="rating", scale=(1, 5)), "4"),
    ]:
        assert extract_answer(f'3 bug.\n{marker}{answer}\nbug 5 {{"n": 1}}.', "", kind) == answer


def test_a_named_kind_overrules_the_evidence():
    rows = [("", "Answer: Ann", '["Ann", "Bo"]'), ("", "Answer: Di, Cy", '["Cy", "Di"]')]
    assert [grade.correct for grade in grade_records(rows).grades] == [True, False]
    assert [grade.correct for grade in grade_records(rows, "set").grades] == [False, True]
    assert load_metric("aliases")("", "Answer: Bo", "Ann | Bo").correct
    assert not load_metric("number")(STARS, "Answer: 4/5", "4").correct
    assert grade_records([("", "4/5", "4"), ("", "1/5", "1"), ("", "5/5", "5")], "rating").correct == 3


@pytest.mark.parametrize(
    ("label", "right", "wrong"),
    [
        ("Two rows of 4 make 2*4=<<2*4=8>>8.\n#### 8", "That is 8 chairs.\nAnswer: 8", "Answer: 4"),
        ("It costs 50*50=2,500. #### 2,500", "$2500", "Answer: 50"),
        ("3 - 5 = -2\n#### -2", "It drops by five. #### -2", "#### 2"),
        ("Half of ten is five. The answer is 5.", "5", "10"),
        (r"Thus $p=\boxed{\frac{1}{4}}$, as 4 cases are alike.", "Answer: 0.25", "Answer: 4"),
        ("Both are even, so the answer is yes.", "Yes, they are.", "No."),
        ("Oak floats.\nAnswer: B", "It is oak.", "Answer: A"),
    ],
)
def test_a_worked_label_stands_for_its_final_answer(label, right, wrong):
    question = METALS if label.endswith("B") else ""
    tally = grade_records([(question, right, label), (question, wrong, label), (question, label, label)])
    assert (tally.kind.name, [grade.correct for grade in tally.grades]) == ("worked", [True, False, True])


@pytest.mark.parametrize(
    ("reply", "label", "correct"),
    [
        ("Answer: the Netherlands", '["Holland", "Netherlands"]', True),
        ("It is Holland.", "['Holland', 'Netherlands']", True),
        ("Answer: Netherlands", "['Holland' 'Netherlands']", True),
        ("Answer: 7", '["seven", "a week"]', True),
        ("Answer: 1969-07-20", '["20 July 1969", "1969"]', True),
        ("Answer: Paris, Texas", '["Paris, Texas"]', True),
        ("Answer: May", '{"text": ["in May", "May"], "answer_start": [3, 6]}', True),
        ("Answer: Paris", '["Paris, Texas"]', False),
        ("Answer: not Holland", '["Holland", "Netherlands"]', False),
        ("Answer: Holland or Peru", '["Holland", "Netherlands"]', False),
        ("Answer: Holland; Peru", '["Holland", "Netherlands"]', False),
    ],
)
def test_any_accepted_answer_is_right(reply, label, correct):
    assert load_metric("aliases")("", reply, label).correct == correct


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        *[
            (reply, "bug, docs")
            for reply in (
                "Answer: docs, bug",
                "**Answer:** Docs and Bug.",
                "Answer: docs; bug",
                "Answer: bug/docs",
                "Answer: bug docs",
                "Answer: `docs`, `bug`, `bug`",
                'Answer: ["docs", "bug"]',
                '```json\n[\n "docs",\n "bug"\n]\n```',
                '{"answer": ["docs", "bug"]}',
                '{"labels": ["docs", "bug"]}',
                "Answer:\n- docs\n- bug",
                "Answer:\ndocs\nbug",
                "These apply:\n1. **docs**: the page is old\n2. **bug**: it crashes",
                "docs\nbug",
                "Labels: docs, bug",
                "Tags: docs, bug\n\nIt crashes. There is little about ui/ux.",
                "- bug: yes\n- docs: yes\n- ui/ux: no",
                "It is not about ui/ux. The tags are docs and bug.",
                "Answer: bug (it crashes, twice), docs (old page)",
                "Answer: bug, docs, because it crashes and the look and feel is fine",
                "Answer: bug and docs, but not ui/ux",
                "Answer: bug, docs. The look and feel is fine.",
                "Antwort: docs und bug",
                "答案：docs、bug",
                "bug, docs\n\nIt crashes, and the page is old.",
            )
        ],
        ("Answer: look and feel and bug", "bug, look and feel"),
        ("Answer: UI/UX, bug", "bug, ui/ux"),
        ("Answer: bug, perf", "bug, perf"),
        ("Answer: bug; speed of loading", "bug, speed of loading"),
        ("Answer: bug, slow loading of big pages", "bug, slow loading of big pages"),
        ("Answer: bug, it crashes on each save", "bug"),
        ("Answer: bug, not docs", "bug"),
        ("Answer: bug, docs\nWait, the page is fine.\nAnswer: bug", "bug"),
        ("Answer: none", "[]"),
        ("Answer: []", "[]"),
        ("Answer: bug or docs", None),
        ("Answer: bug, and maybe docs", None),
        ("I cannot tell.", None),
        ("No idea.", None),
        ("Let me see. There is a bug here, and", None),
        ("", None),
    ],
)
def test_the_classes_of_a_reply(reply, answer):
    assert extract_answer(reply, "", TAGS) == answer
    assert AnswerMatch(TAGS)("", reply, "docs; bug").correct == (answer == "bug, docs")
    assert AnswerMatch(TAGS)("", reply, "[]").correct == (answer == "[]")


@pytest.mark.parametrize(
    "reply",
    [
        "CA",
        "Answer: A C",
        "Answer: (C) and (A)",
        "Answer: a, c",
        "Answer: A. tin, C. zinc",
        "The answer is zinc and tin.",
        "Options A and C are correct.",
        "Answer: A, C. Oak is wood.",
        r"\boxed{A, C}",
        "Answer: A) tin; C) zinc",
    ],
)
def test_several_letters(reply):
    verdicts = [AnswerMatch(LETTERS)(METALS, reply, label).correct for label in ("AC", "C, A", "A", "ACD")]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize(
    "reply", ["Answer: hr; it", "hr; it", "Answer: hr and it", "Answer: hr; tax law", "Answer: hr, press"]
)
def test_a_second_class_is_wrong_where_rows_have_one(reply):
    assert not AnswerMatch(["hr", "it", "tax law"])("", reply, "hr").correct


def test_a_remark_is_no_second_class():
    assert AnswerMatch(["hr", "it"])("", "Answer: hr, obviously", "hr").correct
    assert AnswerMatch(["no", "yes"])("", "Answer: no, never", "no").correct


ORDER = '{"size": "L", "count": 2, "to": {"city": "Oslo"}, "steps": ["wrap", "send"], "gift": true}'


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        (json.dumps(json.loads(ORDER), sort_keys=True, indent=2), True),
        (f"Here it is:\n```json\n{ORDER}\n```\nSee [1] for {{more}}.", True),
        (f'The form is {{"size": "?"}}. So:\n{ORDER}', True),
        (f'Answer: {ORDER}\nA small one would be {{"size": "S"}}.', True),
        (f'<think>{{"size": "S"}}</think>A 5" box {{ fits. {ORDER}', True),
        (f'{{"order": {ORDER}}}', False),
        (repr(json.loads(ORDER)), True),
        (ORDER.replace("2", "2.0").replace("Oslo", "oslo"), True),
        (ORDER.replace("2", '"2"'), False),
        (ORDER.replace("true", "1"), False),
        (ORDER.replace('"wrap", "send"', '"send", "wrap"'), False),
        (ORDER.replace('"size": "L", ', ""), False),
        (ORDER.replace('"size"', '"note": null, "size"'), False),
        (ORDER[:-1], False),
        ("[" * 5000 + "]" * 5000, False),
    ],
    ids=range(15),
)
def test_json_is_compared_by_value(reply, correct):
    assert AnswerMatch(JSON)("", reply, ORDER).correct == correct
    assert AnswerMatch()("", reply, ORDER).correct == correct


def test_json_that_is_cut_off_is_unparsed_and_not_one_of_its_parts():
    assert extract_answer(ORDER[:-5], "", JSON) is None


@pytest.mark.parametrize(
    ("written", "value", "bare"),
    [
        ("3 Millionen", "3000000", "3"),
        ("2,5 Mio. Euro", "2500000", "2.5"),
        ("6 Milliarden", "6000000000", "6"),
        ("2 Billionen", "2000000000000", "2"),
        ("40 Tausend", "40000", "40"),
        ("5 milliards", "5000000000", "5"),
        ("12 mille", "12000", "12"),
        ("1 millón", "1000000", "1"),
        ("3 mil millones", "3000000000", "3000"),
        ("9万人", "90000", "9"),
        ("1.5亿", "150000000", "1.5"),
        ("3千万円", "30000000", "3"),
        ("1億2000万", "120000000", "1"),
        ("3万5千", "35000", "3"),
        ("3万5", "35000", "30005"),
        ("2万500", "20500", "2"),
        ("7M", "7000000", "7"),
        ("1.5k", "1500", "1.5"),
        ("4 milhões", "4000000", "4"),
        ("$7M", "7000000", "7"),
        ("£1.2bn", "1200000000", "1.2"),
        ("40k€", "40000", "40"),
        ("two millions", "2000000", "2"),
        ("5 hundred thousand", "500000", "500"),
    ],
)
def test_a_scale_word_is_part_of_the_number(written, value, bare):
    metric = AnswerMatch()
    assert metric("", f"Answer: {written}", value).correct and metric("", f"Answer: {value}", written).correct
    assert not metric("", f"Answer: {written}", bare).correct


@pytest.mark.parametrize(
    "written", ["8 Äpfel", "8本", "8 miles", "8 millimetres", "8 m", "8千米", "8 millas", "$8 T-shirts", "8m", "8 M"]
)
def test_a_noun_or_a_unit_is_not(written):
    assert AnswerMatch()("", f"Answer: {written}", "8").correct


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: 3/5", "3"),
        ("Answer: **3** / 5", "3"),
        ("It is loud on 2 nights.\n\n**Rating:** 3 out of 5\n\nA fair stay.", "3"),
        ("Answer: three out of five stars", "3"),
        ("I would give it 3 stars out of 5.", "3"),
        ("On a scale of 1 to 5, I give it 3.", "3"),
        ("Antwort: 3 von 5", "3"),
        ("Answer: 5/5", "5"),
        ("Answer: 3.5/5", "3.5"),
        ("Answer: 3/10", "3/10"),
        ("Answer: 3/50", "3/50"),
        ("Answer: 3 out of 10", "3 out of 10"),
        ("Answer: 3/5 or 4/5", None),
    ],
)
def test_a_rating_is_read_on_its_scale(reply, answer):
    from_task = AnswerMatch(answer_kind(["1", "3"], task="Score each hotel on a scale of 1-5."))
    for metric, question in ((AnswerMatch(), STARS), (from_task, "Clean, but loud.")):
        assert metric(question, reply, "3").answer == answer
        assert [metric(question, reply, label).correct for label in ("3", "3/5", "1")] == [answer == "3"] * 2 + [False]


def test_with_no_scale_a_fraction_stays_one():
    assert not AnswerMatch()("What is 15 over 5?", "Answer: 3/5", "3").correct
    assert AnswerMatch()("Draw from 1 to 5. How likely is an odd one?", "Answer: 3/5", "0.6").correct


@pytest.mark.parametrize(
    ("kind", "reply", "label"), [(TAGS, "Answer: bug, docs", "docs; bug"), (JSON, '{"a":1,"b":2}', '{"b":2,"a":1}')]
)
def test_a_users_metric_sees_an_equal_answer_as_the_label_spells_it(kind, reply, label):
    metric = from_dspy_metric(lambda gold, pred: gold.answer == pred.answer, kind)
    assert metric("", reply, label).correct
    assert not metric("", reply.replace("bug, ", "").replace("1", "3"), label).correct


@given(st.lists(REPLIES | st.sampled_from(["[]", '["a", 1]', "{}", "a, b", "4/5", "AC", ";"]), min_size=2, max_size=4))
def test_any_rows_get_a_grade_of_any_kind(texts):
    rows = [(STARS, reply, label) for reply, label in zip(texts, texts[::-1], strict=True)]
    for name in ("auto", *KINDS):
        assert all(grade.answer or not grade.correct for grade in grade_records(rows, name).grades)
