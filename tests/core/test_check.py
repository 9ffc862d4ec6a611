"""The check against the starting prompt, guidelines by question, and proofreading, with stand-in models."""

import random
import re

import dspy
import pytest

from fgt_dspy import FGT, Guidebook, Guideline
from fgt_dspy.learning import check
from fgt_dspy.learning.subject import Result
from tests.flawed import Disputing, learn, many_owners
from tests.standins import OWNERS, RULE, TASK, World, in_process, rule, tagged, tickets

RULES = {rule(*pair) for pair in OWNERS.items()}
both = pytest.mark.parametrize("strategy", ["rows", "pages"])


class Harmful(World):
    """It answers rightly by itself, obeys any guideline, and teaches wrong ones."""

    def solve(self, prompt, question):
        return super().solve("\n".join([prompt, *RULES]), question)

    def rules(self, question, expected):
        return super().rules(question, "Wren" if expected != "Wren" else "Heron")

    def revise(self, **_):
        return tagged(guidelines="none")


@both
def test_a_harmful_guidebook_does_not_ship(strategy, caplog):
    book = learn(Harmful(), tickets(60), strategy=strategy).guidebook
    assert (book.prompt, book.guidelines, len(book.withheld), book.suspects) == (TASK, (), 6, ())
    assert (book.check.verdict, book.check.before, book.check.after) == ("worse", 1, 0)
    assert "ship_worse=True" in caplog.text
    forced = learn(Harmful(), tickets(60), strategy=strategy, ship_worse=True).guidebook
    assert (forced.check.verdict, len(forced.guidelines), forced.withheld) == ("worse", 6, ())


@both
@pytest.mark.parametrize("validated", [False, True])
def test_the_starting_guidebook_comes_back(strategy, validated):
    start = Guidebook(task=TASK, guidelines=[rule("desk", "Swift")])
    book = learn(
        Harmful(), tickets(60), tickets(12, start=90) if validated else None, start, strategy=strategy
    ).guidebook
    assert (book.prompt, book.check.verdict, book.check.against) == (start.prompt, "worse", "the starting guidebook")


def test_rows_that_were_learned_from_show_no_gain_and_cost_at_most_40_calls():
    result = learn(World(), tickets(90))
    assert (result.guidebook.check.verdict, result.guidebook.check.after) == ("no harm found", 1)
    assert sum(result.usage.stages[stage].live.calls for stage in ("check", "proofread")) == 40
    assert learn(World(), tickets(12), preset="paper").guidebook.check is None


def test_harm_that_only_held_out_rows_show_withholds_it_too():
    class Local(World):
        def solve(self, prompt, question):
            return (
                "Answer: Swift" if "annexe" in question and not RULE.search(prompt) else super().solve(prompt, question)
            )

    test = [{"input": f"The laptop in annexe {n} hums.", "label": "Swift"} for n in range(8)]
    with dspy.context(lm=in_process(Local())):
        book = FGT(TASK)(examples=tickets(12), test=test + tickets(12)).guidebook
    assert (book.prompt, book.check.verdict, book.check.source, book.check.rows) == (TASK, "worse", "test", 8)


def test_a_row_that_the_guidelines_make_unanswerable_counts_against_them():
    class Prudish(Harmful):
        rules = World.rules

        def solve(self, prompt, question):
            return (
                ("", "content_filter")
                if RULE.search(prompt) and "printer" not in question
                else super().solve(prompt, question)
            )

    assert learn(Prudish(), tickets(24)).guidebook.check.verdict == "worse"


def test_two_looks_call_an_idle_guidebook_better_or_worse_under_one_time_in_twenty():
    class Coin:
        def affordable(self, rows, *_, **__):
            return rows

        def evaluate(self, rows, *_):
            return [Result(row, chance.random() < 0.6, None) for row in rows]

        def evaluate_each(self, trials, _):
            return [self.evaluate(rows) for rows, _ in trials]

    chance = random.Random(0)
    verdicts = [check.on_rows_set_aside(Coin(), {}, {}, range(100)).check.verdict for _ in range(1000)]
    assert 0 < sum(each != "no measurable difference" for each in verdicts) < 50


class ShortSighted(World):
    """It reads only the first eight guidelines."""

    def solve(self, prompt, question):
        return super().solve(" ".join(found[0] for found in list(RULE.finditer(prompt))[:8]), question)


def test_a_model_that_reads_only_a_short_list_gets_guidelines_by_question(caplog):
    owners = many_owners(60)
    result = learn(ShortSighted(), tickets(360, owners))
    book, fit = result.guidebook, result.provenance.rounds[0].fit
    assert (book.select, len(book.guidelines), fit.kept, fit.broken) == (3, 60, True, ())
    assert (book.check.verdict, book.check.after) == ("better", 1)
    assert "3 guidelines a question" in caplog.text
    assert learn(ShortSighted(), tickets(6, {"desk": "Swift"}), None, book).guidebook.select == 3
    assert learn(ShortSighted(), tickets(360, owners), select=0).guidebook.select is None
    assert learn(World(), tickets(360, owners)).provenance.rounds[0].fit is None


@both
def test_a_guidebook_that_overflows_the_answering_model_is_given_by_question(strategy):
    class Cramped(World):
        def solve(self, prompt, question):
            if len(prompt) > 1500:
                raise dspy.ContextWindowExceededError(model="stand-in/world")
            return super().solve(prompt, question)

    book = learn(Cramped(), tickets(120, many_owners(40)), strategy=strategy).guidebook
    assert (book.select, len(book.guidelines), book.check.after) == (10, 40, 1)


@both
@pytest.mark.parametrize("rewrites", [True, False])
def test_the_teacher_takes_out_personal_data_that_code_cannot_see(strategy, rewrites):
    class Gossip(World):
        def rules(self, question, expected):
            return [text + " Tell jo kim." * ("badge" in question) for text in super().rules(question, expected)]

        def proofread(self, guidebook, **_):
            (number,) = re.findall(r"^G(\d+)\. .*jo kim", guidebook, re.MULTILINE)
            return tagged(personal=f"G{number}: {rule('badge', 'Osprey') if rewrites else 'drop'}")

    result = learn(Gossip(), tickets(48), strategy=strategy)
    assert {each.text for each in result.guidebook.guidelines} == (
        RULES if rewrites else RULES - {rule("badge", "Osprey")}
    )
    assert ("proofread" in result.usage.stages) == (strategy == "rows")


def test_the_teacher_drops_what_contradicts_a_pin_in_other_words():
    class Attentive(World):
        def proofread(self, guidebook, **_):
            assert "G1. Badges always go to Wren. (pinned)" in guidebook
            (number,) = re.findall(r"^G(\d+)\. .*the badge", guidebook, re.MULTILINE)
            return tagged(personal="G1: drop", contradicts=f"G{number} vs G1\nG2 vs G3")

    pin = Guideline.written("Badges always go to Wren.", pinned=True)
    book = learn(Attentive(), tickets(12), None, Guidebook(task=TASK, guidelines=[pin])).guidebook
    assert {each.text for each in book.guidelines} == RULES - {rule("badge", "Osprey")} | {pin.text}
    assert [each.example for each in book.against_policy] == [3, 9]


def test_losing_a_conflict_makes_no_label_suspect():
    book = learn(Disputing(), [*tickets(24), *tickets(1, {"printer": "Wren"}, start=50)]).guidebook
    assert (len(book.conflicts), book.suspects) == (1, ())
