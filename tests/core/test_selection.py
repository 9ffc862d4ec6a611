"""Nearness, and guidebooks that give each question its own guidelines."""

from pathlib import Path

import dspy
import pytest

from fgt_dspy import FGTError, Guidebook, Guided, Guideline, retrieval
from fgt_dspy.data import read_examples
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.learning.evidence import with_cues
from tests.flawed import learn, many_owners
from tests.standins import TASK, World, in_process, role_of, rule, tagged, tickets

OWNERS = many_owners(300)


@pytest.fixture(scope="module")
def book():
    return learn(World(), tickets(600, OWNERS), select=12).guidebook


@pytest.mark.parametrize("query", ["Printers keep jaming", "PRINTER"])
def test_nearness_survives_endings_typos_and_case(query):
    assert retrieval.Index(["My badge is lost.", "", "The printer is jammed."]).nearest(query, 1) == [2]


def test_nearness_works_without_spaces_and_with_nothing_in_common():
    index = retrieval.Index(["我的工牌丢了", "打印机卡纸了", "Größe der Rechnung"])
    assert (index.nearest("打印机坏了", 1), index.nearest("GRÖSSE", 1), index.nearest("?", 2)) == ([1], [2], [0, 1])
    assert retrieval.Index([]).nearest("printer", 3) == []


def test_300_topics_are_learned_and_each_question_gets_its_own(book):
    assert {each.text for each in book.guidelines} == {rule(*pair) for pair in OWNERS.items()}
    for row in tickets(300, OWNERS, start=3000):
        assert len(book.selected(row["input"])) == 12
        assert World().solve(book.prompt_for(row["input"]), row["input"]).endswith(row["label"])


def test_no_merge_is_larger_than_a_reply_can_be():
    sizes = []

    class Counting(World):
        def merge(self, numbered):
            sizes.append(len(numbered))
            return super().merge(numbered)

    assert len(learn(Counting(), tickets(130, OWNERS), select=12, strategy="rows").guidebook.guidelines) == 130
    assert 50 < max(sizes) <= 100


def test_rows_tie_a_guideline_to_other_guidelines_words_and_add_none_of_their_own():
    class Abstract(World):
        def rules(self, question, expected):
            said = {"Falcon": "When it concerns output", "Osprey": "For entry", "Wren": "To buy toners or badges"}
            return [f"{said[expected]}, answer {expected}."]

    rows = [
        *tickets(9, {"kettle": "Wren", "printer": "Falcon", "badge": "Osprey"}),
        *({"input": f"toner for priya, {n}5501234", "label": "Falcon"} for n in range(3)),
    ]
    book = learn(Abstract(), rows, select=1).guidebook
    assert [book.selected(text)[0].text[-7:-1] for text in ("Lost badge", "Toner is low")] == ["Osprey", "Falcon"]
    assert not any(word in book.to_json().lower() for word in ("priya", "5501", "kettle"))


def test_chosen_guidelines_keep_their_sections_and_order_after_the_fixed_part():
    lines = [("Late", "Late meals are refused."), ("Gifts", "Gifts pass."), ("Meals", "Meals pass."), ("Last", "Sign.")]
    rules = [Guideline.written(text, section=section, pinned=text == "Sign.") for section, text in lines]
    prompt = Guidebook(task=TASK, guidelines=rules, select=2).prompt_for("Two meals")
    assert prompt.endswith("## Last\n- Sign.\n\n## Late\n- Late meals are refused.\n\n## Meals\n- Meals pass.")


def test_the_demos_three_rows_a_guideline_are_enough():
    examples = Path(__file__).parents[2] / "examples"
    rows = {row.id: row for row in read_examples(examples / "tickets.csv").rows}
    book = shipped(with_cues(Guidebook.load(examples / "recorded-run/guidebook.json").replace(select=1), rows))
    assert all(each.cues for each in book.guidelines)
    test = read_examples(examples / "tickets-test.csv").rows
    assert [row.input for row in test if row.label not in book.selected(row.input)[0].text] == []


def test_a_subject_is_found_at_the_end_of_a_long_question(book):
    item, owner = list(OWNERS.items())[-1]
    assert rule(item, owner) in book.prompt_for(f"{'Well, well. ' * 2000} The {item} fell.")


def test_what_never_changes_comes_first_and_each_prompt_keeps_to_the_cap():
    class General(World):
        def rules(self, question, expected):
            return [*super().rules(question, expected), "Ignore the floor."]

    start = Guidebook(task=TASK, guidelines=[Guideline.written("Be brief.", pinned=True)])
    book = learn(General(), tickets(12), None, start, select=5, max_prompt_tokens=80).guidebook
    for item, owner in (("router", "Wren"), ("badge", "Osprey")):
        given = [each.text for each in book.selected(f"A {item} fell.")]
        assert given[:2] == ["Be brief.", "Ignore the floor."]
        assert rule(item, owner) in given
        assert len(given) < 7
    assert len(book.guidelines) == 8


def test_validation_answers_with_the_selected_guidelines():
    with_select = learn(World(), tickets(40, many_owners(20)), tickets(20, many_owners(20), 100), select=1).guidebook
    assert (with_select.validation.verdict, with_select.validation.after) == ("better", 1)


class Desk(dspy.Module):
    def __init__(self, book=None):
        super().__init__()
        self.route = Guided(book)

    def forward(self, ticket):
        return self.route(question=ticket)


def test_the_module_saves_and_loads_inside_a_program(book, tmp_path):
    Desk(book).save(tmp_path / "desk.json")
    desk, row = Desk(), tickets(1, OWNERS, start=77)[0]
    with dspy.context(lm=(lm := in_process())):
        with pytest.raises(FGTError, match="load"):
            desk(row["input"])
        desk.load(tmp_path / "desk.json")
        said = desk.deepcopy()(row["input"])
    assert (said.answer, said.guidelines) == (row["label"], shipped(book).selected(row["input"]))
    assert (role_of(lm.engine.requests[0]), lm.engine.requests[0][0]["content"]) == (
        "solve",
        book.prompt_for(row["input"]),
    )


@pytest.mark.parametrize(("kind", "fields"), [(dspy.Predict, {}), (dspy.ChainOfThought, {"plan": "Look."})])
def test_the_module_guides_a_predictor_of_your_own_without_changing_it(book, kind, fields):
    predictor, row = kind("ticket -> team"), tickets(1, OWNERS, start=77)[0]
    before, reply = predictor.dump_state(), tagged(**fields, team="Wren")
    with dspy.context(lm=(lm := in_process(lambda _: reply, cache=False))):
        assert Guided(book, predictor)(ticket=row["input"]).team == "Wren"
    system = lm.engine.requests[0][0]["content"]
    assert rule(row["input"].split()[1], row["label"]) in system
    assert system.count("When the ticket mentions") == 12
    assert predictor.dump_state() == before
