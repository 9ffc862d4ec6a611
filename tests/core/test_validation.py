"""Measured guidelines, with stand-in models."""

import dspy
import pytest

from fgt_dspy import FGT, FGTError, Guidebook, Guideline, record, replay
from tests.flawed import learn, many_owners
from tests.standins import OWNERS, RULE, TASK, World, in_process, rule, tickets

VALSET = tickets(24, start=600)


class Misled(World):
    """It writes one harmful guideline, for the item that it would have guessed right."""

    def rules(self, question, expected):
        return [rule("printer", "Wren")] if "printer" in question else super().rules(question, expected)


class Knowing(World):
    def solve(self, prompt, question):
        return f"Answer: {OWNERS[question.split()[1]]}"


def test_a_harmful_rule_is_found_traced_and_removed():
    book = learn(Misled(), tickets(12), VALSET).guidebook
    (drop,) = book.dropped
    assert (drop.reason, drop.guideline.text, drop.guideline.sources) == ("harmful", rule("printer", "Wren"), (1, 7))
    assert (drop.guideline.effect.fixed, drop.guideline.effect.broken) == (0, 4)
    assert [(each.effect.fixed, each.effect.broken) for each in book.guidelines] == [(4, 0)] * 5
    assert (book.validation.verdict, book.validation.after) == ("better", 1)


def test_noise_and_untested_rules_remove_nothing():
    book = learn(Misled(), tickets(12), tickets(3, start=600)).guidebook
    assert len(book.guidelines) == 6
    assert book.validation.verdict == "not measurably better"


def test_a_model_that_is_always_right_has_nothing_to_gain():
    result = learn(Knowing(), tickets(12), VALSET)
    assert result.guidebook.prompt == TASK
    assert "Nothing to gain" in str(result.guidebook.validation)
    assert result.usage.stages["validate"].live.calls == 2 * len(VALSET)


def test_useless_guidelines_fall_back_but_pins_stay():
    class Deaf(World):
        def solve(self, prompt, question):
            return "Answer: Falcon"

    start = Guidebook(task=TASK, guidelines=[Guideline.written("Be brief.", pinned=True)])
    book = learn(Deaf(), tickets(6), VALSET, start).guidebook
    assert [each.text for each in book.guidelines] == ["Be brief."]
    assert "falls back to the original prompt" in str(book.validation)
    assert {drop.reason for drop in book.dropped} == {"no gain"}


@pytest.mark.parametrize(("owner", "kept"), [("Wren", [True, True]), ("Heron", [True, False])])
def test_a_round_is_kept_only_if_validation_agrees(owner, kept):
    class Slow(World):
        """It learns about routers only from a mistake made with guidelines in the prompt."""

        def solve(self, prompt, question):
            return ("Guided. " if RULE.search(prompt) else "") + super().solve(prompt, question)

        def guideline(self, question, expected, answer, **_):
            if "router" in question:
                expected = owner if "Guided" in answer else None
            return super().guideline(question, expected)

        def rules(self, question, expected):
            return super().rules(question, expected) if expected else ["none"]

    result = learn(Slow(), tickets(12), VALSET, rounds=3)
    rounds = result.provenance.rounds
    assert [each.kept for each in rounds] == kept
    assert ("router" in result.guidebook.prompt) is kept[1]
    assert [lesson.example for lesson in rounds[1].lessons if lesson.feedback] == [6, 12]


def test_rounds_need_validation():
    with pytest.raises(FGTError, match="--validate"):
        learn(World(), tickets(6), rounds=2)


@pytest.mark.parametrize(("passes", "measured"), [(1, 0), (3, 0), (4, 6)])
def test_measuring_keeps_within_the_budget_and_replays(tmp_path, passes, measured):
    budget = 40 + passes * len(VALSET)
    with dspy.context(lm=in_process()):
        with record(tmp_path, max_calls=budget) as calls:
            book = FGT(TASK)(examples=tickets(12), valset=VALSET).guidebook
        with replay(tmp_path):
            assert FGT(TASK)(examples=tickets(12), valset=VALSET).guidebook == book
    assert calls.usage.live.calls <= budget
    assert len(book.guidelines) == 6
    assert sum(each.effect is not None for each in book.guidelines) == measured


def test_an_earlier_guidebook_is_what_must_be_beaten():
    start = learn(World(), tickets(6)).guidebook
    book = learn(World(), tickets(1, {"kettle": "Falcon"}), tickets(4, {"kettle": "Falcon"}, 9), start).guidebook
    assert (book.validation.verdict, book.prompt) == ("nothing to gain", start.prompt)
    assert [drop.guideline.text for drop in book.dropped] == [rule("kettle", "Falcon")]


@pytest.mark.parametrize("rounds", [1, 2])
def test_a_validation_row_is_answered_five_times_at_most(rounds):
    owners = OWNERS | many_owners(30)
    result = learn(Misled(), tickets(72, owners), valset := tickets(108, owners, start=720), rounds=rounds)
    assert result.usage.stages["validate"].live.calls <= 5 * len(valset)
    assert {drop.guideline.text for drop in result.guidebook.dropped if drop.reason == "harmful"} == {
        rule("printer", "Wren")
    }
    assert len(result.guidebook.guidelines) == 35
    assert all(each.effect.fixed == 3 for each in result.guidebook.guidelines if "Falcon" not in each.text)


def test_a_label_that_validation_lacks_keeps_its_guideline():
    book = learn(World(), tickets(12), tickets(8, {"printer": "Falcon"}, start=600)).guidebook
    assert [each.text for each in book.guidelines] == [rule(*pair) for pair in OWNERS.items() if pair[1] != "Falcon"]
    assert book.validation.unseen_labels == ("Heron", "Kestrel", "Osprey", "Plover", "Wren")
    assert "Nothing to gain" not in str(book.validation)
    assert "kept, untested" in str(book.validation)


def test_a_guideline_that_breaks_rows_of_other_labels_is_not_kept_as_untested():
    book = learn(World(), tickets(12), tickets(6, dict.fromkeys(OWNERS, "Falcon"), start=600)).guidebook
    assert (book.prompt, book.validation.verdict, book.validation.unseen_labels) == (TASK, "nothing to gain", ())


def test_a_judge_finds_the_harmful_guideline_too():
    result = learn(Misled(), tickets(12), VALSET, metric="judge")
    assert [drop.guideline.text for drop in result.guidebook.dropped if drop.reason == "harmful"] == [
        rule("printer", "Wren")
    ]
    assert result.guidebook.validation.after == 1


@pytest.mark.parametrize("rounds", [1, 2])
def test_guidelines_that_name_no_label_are_measured_too(rounds):
    """Such are a method's and an inner step's. No row is nearest to them."""
    general = ["Think about who would mend it.", "Extract only what matters."]
    book = learn(Misled(), tickets(12), VALSET, Guidebook(task=TASK, guidelines=general), rounds=rounds).guidebook
    assert [each.effect.rows >= 3 for each in book.guidelines if each.text in general] == [True, True]


def test_validation_rows_that_were_trained_on_do_not_count():
    book = learn(World(), tickets(12), tickets(12) + tickets(6, start=60)).guidebook
    assert (book.validation.rows, book.check.rows, book.check.source) == (6, 6, "validation")
    book = learn(World(), tickets(12), tickets(12)).guidebook
    assert (book.validation.verdict, book.check.verdict) == ("not measurably better", "no harm found")


@pytest.mark.parametrize(("rows", "valset"), [(24, None), (300, None), (12, VALSET)])
def test_one_row_that_repeats_is_one_piece_of_evidence(rows, valset):
    class Thrown(Knowing):
        def solve(self, prompt, question):
            if "kettle" in question:
                return f"Answer: {'Heron' if RULE.search(prompt) else 'Falcon'}"
            return super().solve(prompt, question)

    repeats = [{"input": "The kettle is broken.", "label": "Falcon"}] * 12
    training, valset = (tickets(rows), valset + repeats) if valset else (tickets(rows) + repeats, None)
    book = learn(Thrown(), training, valset, seed=2).guidebook
    assert (book.check.verdict != "worse", book.withheld) == (True, ())
    assert valset or book.check.broken == 1
