"""The size cap shares its room fairly among labels."""

import random
from collections import Counter

import pytest

from fgt_dspy import Guideline
from fgt_dspy.guards import Guards, NodeBuilder, size
from fgt_dspy.guidebook import Guidebook, Node
from fgt_dspy.text import count_tokens, most_tokens
from tests.flawed import learn
from tests.standins import OWNERS, RULE, TASK, World, rule, tickets


def settled(supports, room, pinned=(), **options):
    rules = [Guideline(id=text, text=text, wrong=tuple(rows)) for text, rows in supports.items()]
    guards = Guards(room=room, labels=["Falcon", "Heron", "Wren"], **options)
    pins = [Guideline.written(text, pinned=True) for text in pinned]
    return [each.text for each in guards.settle(Node(guidelines=rules), pins).guidelines]


TEAMS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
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
    for _ in range(40):
        labels = chance.choices(TEAMS, k=chance.randint(1, 15))
        rules = [
            Guideline(id=str(n), text=f"{'so ' * chance.randint(0, 20)}{n} {label}", wrong=range(chance.randint(1, 50)))
            for n, label in enumerate(labels)
        ]
        guards = Guards(room=chance.randint(30, 200), labels=TEAMS)
        kept = guards.settle(Node(guidelines=rules)).guidelines
        counts = Counter(each.text.split()[-1] for each in kept)
        assert 0 < sum(size(each.text) for each in kept) <= guards.room
        assert counts.keys() == set(labels) or max(counts.values()) == 1
        merged = guards.close(NodeBuilder(guards.drafts(rules)))
        assert {each.text.split()[-1] for each in merged.guidelines} == set(labels)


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


def test_headings_count_towards_the_cap_and_the_order_stays():
    rules = [
        Guideline(id=str(n), text=rule(item, owner), section=f"About {item}s", wrong=tuple(range(10 * n, 11 * n + 1)))
        for n, (item, owner) in enumerate(OWNERS.items())
    ]
    kept = Guards(room=60).settle(Node(guidelines=rules)).guidelines
    assert (list(kept), kept[-1]) == ([each for each in rules if each in kept], rules[-1])
    frame = Guidebook(task=TASK, guidelines=["x"]).prompt.removesuffix("\n- x")
    assert 40 < count_tokens(Guidebook(task=TASK, guidelines=kept).prompt.removeprefix(frame)) <= 60


def test_labels_in_snake_case_are_not_counted_twice():
    text = "For a parcel that is overdue, choose shipment_not_delivered."
    assert size(text) < 0.8 * most_tokens(f"\n- {text}")
