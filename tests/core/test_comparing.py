"""What code concludes from a merge's words, labels, numbers and citations."""

import pytest

from fgt_dspy import Guideline
from fgt_dspy.guards import Guards, NodeBuilder, Proposal
from fgt_dspy.guidebook import Node

LABELS = ["Ann", "Bob", "Sales", "card_arrival", "lost_card", "card", "approve", "C++", "C#", "A", "(B)", "物流"]
PRINTER, LAPTOP = OWNERS = ["When it is about a printer, answer Ann.", "When it is about a laptop, answer Bob."]
LIMITS = ["Returns are allowed for 30 days.", "Repairs are allowed for 90 days."]


def rules(texts, sections=None):
    pairs = enumerate(zip(texts, sections or [""] * len(texts), strict=True), 1)
    return [Guideline(id=f"e{n}.1", text=text, section=section, read=(n,)) for n, (text, section) in pairs]


def merged(given, lines, guards=None, **proposal):
    guards, building = guards or Guards(labels=LABELS), NodeBuilder()
    drafts = guards.drafts(rules(given) if isinstance(given[0], str) else given)
    guards.audit(drafts, Proposal(lines, **proposal), building)
    return guards.close(building)


def texts(node):
    return [each.text for each in node.guidelines]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("For printers answer Ann, not bob.", {"Ann", "Bob"}),
        ("If it is late, answer 'card arrival'.", {"card_arrival"}),
        ("A sales tax on a pre-approve form, or Annex (B).", set()),
        ("Templates - C++; grade A.", {"C++", "A"}),
        ("如果提到包裹就回答物流。", {"物流"}),
    ],
)
def test_the_labels_that_a_text_names(text, labels):
    assert Guards(labels=LABELS).labels_in(text) == labels


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ('If it is "late", answer card_arrival.', "if it is late answer  card arrival", True),
        ("If it is sent to the customer, answer Ann.", "If it is sent by the customer, answer Ann.", False),
        ("If they are charged, answer Ann.", "If they are charging, answer Ann.", False),
        ("Multiply before adding.", "Adding before multiply.", False),
        ("When total > limit, flag it.", "When total < limit, flag it.", False),
        ("Flag -5.", "Flag 5.", False),
        ("Runde das Ergebnis.", "Runde das Ergebnis nicht.", False),
        ("打印机的问题交给甲组。", "电脑的问题交给甲组。", False),
    ],
)
def test_only_the_same_words_fold(a, b, same):
    assert len(Guards().drafts(rules([a, b]))) == (1 if same else 2)


def test_the_same_words_under_two_headings_are_two_guidelines():
    assert len(Guards().drafts(rules(["Always approve."] * 2, ["Meals", "Gifts"]))) == 2


@pytest.mark.parametrize(
    ("line", "sources"),
    [
        ("When it is about a printer, answer Bob.", [PRINTER]),
        ("When it is about a printer or a laptop, answer Ann.", OWNERS),
        ("Printers go to Bob; laptops go to Ann.", OWNERS),
        ("Printers go to Ann, or else to Sales.", [PRINTER]),
        ("打印机的问题回答Bob。", ["打印机的问题回答Ann。"]),
        ("Bags may weigh 32kg.", ["Bags may weigh 23kg."]),
        ("Returns have 30 days, and repairs have 60 days.", LIMITS),
        ("Printers over $500 go to Ann.", [PRINTER]),
    ],
)
def test_a_line_that_changes_a_label_or_a_number_gives_way_to_its_sources(line, sources):
    node = merged(sources, [(line, [1, 2])])
    assert (texts(node), [drop.reason for drop in node.dropped]) == (sources, ["contradicts"])


@pytest.mark.parametrize(
    ("line", "sources"),
    [
        ("Anything to do with printing hardware belongs with Ann.", [PRINTER]),
        ("Printers go to Ann; laptops go to Bob.", OWNERS),
        ("Decide by the device that is named, not by the fault.", OWNERS),
        ("Printers, even on a bob sled, go to Ann.", [PRINTER]),
        ("Returns have 30 days, while repairs have 90.", LIMITS),
        ("Work in order: (1) count, (2) allow 30 days for returns.", LIMITS[:1]),
        ("Flag sums over 1,000.00.", ["Flag sums over 1000."]),
    ],
)
def test_rewording_passes(line, sources):
    assert texts(merged(sources, [(line, [1, 2])])) == [line]


def test_a_sources_rows_tell_the_label_that_it_gives_from_the_one_that_it_refuses():
    guards, source = Guards(labels=LABELS, row_labels={1: ["Ann"]}), "Drucker: Ann, nicht Bob."
    assert texts(merged([source], [("Drucker: Ann.", [1])], guards)) == ["Drucker: Ann."]
    assert texts(merged([source], [("Drucker: Bob.", [1])], guards)) == [source]


BRACKETS = ["Meals to $100: Ann ($32 passed, $127 did not).", "Meals to $125: Ann.", "Gifts over $400: Bob."]


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("Meals to $120: Ann.", True),
        ("Meals to $125: Ann, unless with a gift of $400: Bob.", True),
        ("Meals to $200: Ann.", False),
        ("Meals to $120: Sales.", False),
    ],
)
def test_a_merge_that_saw_the_evidence_may_narrow_a_threshold(line, passes):
    assert (line in texts(merged(BRACKETS, [(line, [1, 2])], settles=True))) == passes
    assert line not in texts(merged(BRACKETS, [(line, [1, 2])]))


def test_the_halves_of_a_split_input_get_their_own_rows_and_a_lost_half_comes_back():
    guards = Guards(labels=LABELS, row_labels={1: ["Ann"], 2: ["Bob"], 3: ["Ann"]})
    both = [Guideline(id="g", text="Printers go to Ann, laptops to Bob.", read=(1, 2, 3), sampled=True)]
    node = merged(both, [(PRINTER, [1]), (LAPTOP, [1])], guards, settles=True)
    assert [(each.sources, each.sampled) for each in node.guidelines] == [((1, 3), True), ((2,), True)]
    for lines in ([(PRINTER, [1])], [(PRINTER, [1]), ("Laptops over $9 go to Bob.", [1])]):
        assert texts(merged(both, lines, guards, settles=True)) == [PRINTER, both[0].text]


def test_a_split_needs_no_citations_but_an_invention_is_still_refused():
    given = ["A customer is a client; out of pocket means own card; a lost receipt is no receipt.", *OWNERS]
    lines = ["A customer is a client.", "Out of pocket means own card.", "A lost receipt is no receipt.", *OWNERS]
    assert texts(merged(given, [(line, []) for line in (*lines, "Be polite to a visitor.")], settles=True)) == lines


def test_what_is_overruled_goes_unless_its_label_has_nothing_else():
    given = [*OWNERS, "A printer on fire is for Bob.", "A printer for sale is for Sales."]
    node = merged(given, [(PRINTER, [1]), (LAPTOP, [2])], settles=True, overruled={3: "One row in 50.", 4: "Noise."})
    assert texts(node) == [*OWNERS, given[3]]
    assert [(drop.guideline.text, drop.reason, drop.detail) for drop in node.dropped] == [
        (given[2], "conflict", "The merge overruled it. One row in 50.")
    ]


def test_sections_stay_whole_and_in_order_and_what_is_carried_ends_its_own():
    given = rules(["Late.", "Lunch.", "Dinner.", "Flowers.", "Lost."], ["Time", "Food", "Food", "Gifts", "Time"])
    lines = [("Dinner.", [3]), ("Late.", [1]), ("Flowers.", [4])]
    node = merged(given, lines, sections=["Meals", "Time", "Gifts"])
    pins = [Guideline.written("Wine.", pinned=True, section="Gifts"), Guideline.written("Be brief.", pinned=True)]
    assert [f"{each.section}: {each.text}" for each in Guards().settle(node, pins).guidelines] == [
        *(": Be brief.", "Meals: Dinner.", "Meals: Lunch."),
        *("Time: Late.", "Time: Lost.", "Gifts: Wine.", "Gifts: Flowers."),
    ]
    assert [each.section for each in merged(given, lines).guidelines] == ["Food", "Food", "Time", "Time", "Gifts"]


@pytest.mark.parametrize(
    ("pinned", "learned", "loses"),
    [
        (PRINTER.replace("Ann", "Bob"), PRINTER, True),
        ("Meals up to $100 go to Ann.", "Meals up to $1,200 go to Ann.", True),
        ("Error 404 goes to Ann.", "Error 500 goes to Ann.", False),
        ("Bob has the printers.", PRINTER, False),
    ],
)
def test_a_pin_beats_its_own_words_with_another_label_or_limit_and_any_reported_rival(pinned, learned, loses):
    guards, pin, (rule,) = Guards(labels=LABELS), Guideline.written(pinned, pinned=True), rules([learned])
    assert guards.settle(Node(guidelines=[rule]), [pin]).guidelines == ((pin,) if loses else (pin, rule))
    assert guards.settle(Node(guidelines=[rule], disputes=[(rule.id, pin.id)]), [pin]).guidelines == (pin,)


@pytest.mark.parametrize(
    ("rest", "sections", "options", "lost"),
    [
        ([LAPTOP], None, {}, ["e2.1"]),
        ([], None, {}, []),
        ([LAPTOP], ["Office", "Home", "Home"], {}, []),
        ([LAPTOP], None, {"several": True}, []),
        ([LAPTOP], None, {"fields": {"Ann": "team", "Bob": "reviewer"}}, []),
    ],
)
def test_the_same_words_with_another_label_are_a_conflict(rest, sections, options, lost):
    root = Node(guidelines=rules([PRINTER, PRINTER.replace("Ann", "Bob"), *rest], sections))
    assert [each.lost.id for each in Guards(labels=LABELS, **options).settle(root).conflicts] == lost


@pytest.mark.parametrize(("several", "kept"), [(True, 3), (False, 2)])
def test_labels_that_rows_carry_together_are_no_conflict(several, kept):
    root = Node(guidelines=rules([*OWNERS, "A printer is also for Bob."]), disputes=[("e1.1", "e3.1")])
    assert len(Guards(labels=LABELS, several=several).settle(root).guidelines) == kept
