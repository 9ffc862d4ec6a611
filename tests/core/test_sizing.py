"""The size cap shares its room fairly among labels."""

import random
from collections import Counter

import pytest

from fgt_dspy import Guideline, Settings
from fgt_dspy.guards.checks import Guards, size
from fgt_dspy.guards.sizing import Candidate, fitting
from fgt_dspy.guidebook import Guidebook, Node
from fgt_dspy.learning.rounds import default_cap, guards_for
from fgt_dspy.text import count_tokens, most_tokens
from tests.flawed import learn
from tests.standins import OWNERS, RULE, TASK, World, rule, tickets


def settled(supports, room, pinned=(), **options):
    rules = [Guideline(id=text, text=text, wrong=tuple(rows)) for text, rows in supports.items()]
    guards = Guards(room=room, labels=["Falcon", "Heron", "Wren"], **options)
    pins = [Guideline.written(text, pinned=True) for text in pinned]
    return [each.text for each in guards.settle(Node(guidelines=rules), pins).guidelines]


PRINTER, SCANNER, KETTLE = rule("printer", "Falcon"), rule("scanner", "Falcon"), rule("kettle", "Wren")


def test_one_example_keeps_a_label_its_guideline():
    supports = {PRINTER: range(50), SCANNER: range(50, 90), KETTLE: [90]}
    assert settled(supports, 2 * size(PRINTER)) == [PRINTER, KETTLE]


def test_a_guideline_for_two_labels_serves_both():
    both = "Faxes go to Falcon; laptops go to Heron."
    supports = {PRINTER: range(50), both: range(50, 60), KETTLE: [90]}
    assert settled(supports, size(PRINTER) + size(both) + 1) == [both, KETTLE]


def test_a_guideline_that_names_no_label_serves_that_of_its_rows():
    unnamed = "Kettles go to whoever runs the kitchen."
    supports = {PRINTER: range(50), SCANNER: range(50, 90), unnamed: [90]}
    row_labels = {row: ["Falcon" if row < 90 else "Wren"] for row in range(91)}
    assert settled(supports, 2 * size(PRINTER), row_labels=row_labels) == [PRINTER, unnamed]


def test_a_pinned_guideline_serves_its_label():
    assert settled({SCANNER: range(50), KETTLE: [90]}, size(SCANNER), pinned=[PRINTER]) == [PRINTER, KETTLE]


@pytest.mark.parametrize("seed", range(5))
def test_no_label_has_two_while_another_has_none(seed):
    chance = random.Random(seed)
    for _ in range(100):
        labels = chance.choices("abcdef", k=chance.randint(1, 15))
        offered = [Candidate(chance.randint(5, 30), chance.randint(1, 99), (x,), frozenset(x)) for x in labels]
        room = chance.randint(30, 200)
        kept = fitting(offered, room, final=True)
        counts = Counter(labels[index] for index in kept)
        assert 0 < sum(offered[index].size for index in kept) <= room
        assert counts.keys() == set(labels) or max(counts.values()) == 1
        assert {labels[index] for index in fitting(offered, room, final=False)} == set(labels)


def test_a_label_that_overflows_a_low_merge_reaches_one_that_makes_room():
    class CondensingLast(World):
        def merge(self, numbered):
            if len(numbered) < len(OWNERS):
                return super().merge(numbered)
            return [("{}: {}".format(*RULE.search(text).groups()), [number]) for number, text in numbered]

    fixed = count_tokens(Guidebook(task=TASK, guidelines=["x"]).prompt)
    book = learn(CondensingLast(), tickets(6), max_prompt_tokens=fixed + 40).guidebook
    assert [each.text for each in book.guidelines] == [f"{item}: {owner}" for item, owner in OWNERS.items()]
    assert count_tokens(book.prompt) <= fixed + 40


def test_a_long_task_is_given_room():
    task = "Route the ticket to the team that owns the item. " * 400
    assert default_cap(TASK) == Settings().max_prompt_tokens
    assert 900 < guards_for(Guidebook(task=task), [], Settings(max_prompt_tokens=default_cap(task))).room < 1100


def test_labels_in_snake_case_are_not_counted_twice():
    text = "For a parcel that is overdue, choose shipment_not_delivered."
    assert size(text) < 0.8 * most_tokens(f"\n- {text}")
