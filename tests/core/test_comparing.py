import itertools

import pytest

from fgt_dspy.guards.comparing import garbles, opposes, repeats
from fgt_dspy.guards.reading import Reader

read = Reader(["Ann", "Bob", "billing", "shipping", "card_arrival", "lost_card", "yes", "no", "(A)"]).read


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("When the ticket mentions printers, answer Ann.", "If a message is about a printer, route it to Ann"),
        ("Route to Ann when a printer is broken.", "When it is a broken printer, answer Ann."),
        ("Printer problems belong to Ann.", "If the word printer appears, the answer is Ann."),
        ("Check the units before adding.", "Always verify units carefully prior to adding."),
        ("Convert lengths to metres before adding them.", "Convert lengths to metres first, before adding them."),
        ("If it is late, answer card_arrival.", "If it is late, answer card arrival."),
    ],
)
def test_duplicates(a, b):
    assert repeats(read(a), read(b))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("When it is a printer, answer Ann.", "When it is a laptop, answer Ann."),
        ("When it is a printer, answer Ann.", "When it is a printer, answer Bob."),
        ("Sort the words in ascending order first.", "Sort the words in descending order first."),
        ("When it is about a return, answer Ann.", "When it is about a label, answer Ann."),
        ("When it is about a plan, answer Ann.", "When it is about a plane, answer Ann."),
        ("When all are late, answer yes.", "When any is late, answer yes."),
        ("Add the number of days to the start date.", "Add the number of business days to the start date."),
        ("When a customer wants a full refund, answer Ann.", "When a customer wants a full refund abroad, answer Ann."),
        ("Multiply before adding.", "Add before multiplying."),
        ("Round the final result to whole dollars.", "Do not round the final result to whole dollars."),
        ("When total > limit in the basket, flag it.", "When total < limit in the basket, flag it."),
        ("Allow 30 days for returns.", "Allow 60 days for returns."),
        ("When the blood is type A, warn.", "When the blood is type B, warn."),
        ("When it ships from Oslo to Rome, answer Ann.", "When it ships from Rome to Oslo, answer Ann."),
        ("打印机的问题交给甲组。", "电脑的问题交给甲组。"),
    ],
)
def test_lookalikes_stay_apart(a, b):
    assert not repeats(read(a), read(b))


def test_a_word_that_the_examples_use_always_matters():
    a, b = read("Add one to the count and turn right."), read("Add one to the count and turn.")
    assert repeats(a, b)
    assert not repeats(a, b, topics={"right"})


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("When it is a printer, answer Ann.", "If it mentions printers, pick Bob.", True),
        ("When it is a printer, answer Ann.", "When it is a printer, never answer Ann.", True),
        ("When it is money, round to 2 places.", "When it is money, round to 3 places.", True),
        ("Round the result.", "Do not round the result.", True),
        ("When it is a printer, answer Ann.", "When it is a colour printer, answer Bob.", False),
        ("When it is on floor 2, answer Ann.", "When it is on floor 3, answer Bob.", False),
        ("When the code is 2, retry.", "When the code is 3, retry.", False),
        ("When it is about a return, answer Ann.", "When it is about a label, answer Bob.", False),
        ("When any item is late, answer no.", "When each item is late, answer yes.", False),
        ("When it is a question on price, answer Ann.", "When it is a request on price, answer Bob.", False),
        ("Return requests go to Ann.", "Label requests go to Bob.", False),
        ("When they will travel, answer Ann.", "When they have traveled, answer Bob.", False),
        ("When it is late, add a note.", "When it is late, add.", False),
        ("When it works, answer yes.", "When it does not work, answer no.", False),
        ("When it is paid, close it.", "When it is not paid, close it.", False),
    ],
)
def test_conflicts(a, b, expected):
    assert opposes(read(a), read(b)) is opposes(read(b), read(a)) is expected


OWNERS = ["When it is about a printer, answer Ann.", "When it is about a laptop, answer Bob."]
FEES = ["When it is about a fee for sending a parcel, choose Ann.", "For a parcel abroad with no fee, choose Bob."]
LIMITS = ["Returns are allowed for 30 days.", "Repairs are allowed for 90 days."]


@pytest.mark.parametrize(
    ("merged", "sources"),
    [
        ("When it is about a printer, answer Bob.", OWNERS[:1]),
        ("When it is about a printer or a laptop, answer Ann.", OWNERS),
        ("Printers go to Bob; laptops go to Ann.", OWNERS),
        ("Send printers to Bob and laptops to Ann.", OWNERS),
        ("If it is a printer, answer Bob, and if it is a laptop, answer Ann.", OWNERS),
        ("For printers answer Bob, not Ann.", ["For printers answer Ann, not Bob."]),
        ("When it is about a printer, do not answer Ann.", OWNERS[:1]),
        ("When it is a shipping fee, answer shipping.", ["When it is a shipping fee, answer billing."]),
        ("When the path closes, answer no.", ["When the path closes, answer yes."]),
        ("Only when it is a printer or a laptop, answer Ann.", OWNERS),
        ("When it is about a printer, route it to Finance.", OWNERS[:1]),
        ("Bags may weigh 32kg.", ["Bags may weigh 23kg."]),
        ("打印机的问题回答Bob。", ["打印机的问题回答Ann。"]),
        ("Returns are allowed for 60 days.", LIMITS[:1]),
        ("Returns have 30 days, and repairs have 60 days.", LIMITS),
        ("Pick Bob for printers and toner, and Ann for laptops.", OWNERS),
        ("If printer: Bob; if laptop: Ann.", OWNERS),
        ("Returns have 90 days, and repairs have 30 days.", LIMITS),
        ("Printers go to Ann; scanners go to Bob.", [*OWNERS, "When it is about a scanner, answer Ann."]),
        ("For parcels, choose Bob if a fee is named, otherwise Ann.", FEES),
    ],
)
def test_garbled_merges(merged, sources):
    assert garbles(read(merged), [read(source) for source in sources])


@pytest.mark.parametrize(
    ("merged", "sources"),
    [
        ("Anything to do with printing hardware belongs with Ann.", OWNERS[:1]),
        ("Printers go to Ann; laptops go to Bob.", OWNERS),
        ("Choose Ann for printers and Bob for laptops.", OWNERS),
        ("Route by device: if a printer, Ann, and if a laptop, Bob.", OWNERS),
        ("Office hardware goes to Ann.", [OWNERS[0], "When it is about a scanner, answer Ann."]),
        ("Decide by the device that is named, not by the fault.", OWNERS),
        (
            "Use card_arrival, rather than lost_card, while it is in the post.",
            ["If it is posted, answer card_arrival."],
        ),
        ("Answer billing for any fee, even for shipping.", ["When it is a shipping fee, answer billing."]),
        ("When there is no gap in the path, answer yes.", ["When the path closes, answer yes."]),
        ("For printers pick Ann rather than Bob or shipping.", OWNERS[:1]),
        ("Printers, even on a bob sled, go to Ann.", OWNERS[:1]),
        ("For printers choose Ann over Bob.", OWNERS[:1]),
        ("If it is a printer answer Ann, unless it is in a laptop, in which case answer Bob.", OWNERS),
        (
            "Answer no when the player and the move are of different sports, and yes when they match.",
            ["When the player and the move match, answer yes.", "When they are of different sports, answer no."],
        ),
        ("When it is about sending a parcel abroad, choose Ann if a fee is named, otherwise Bob.", FEES),
        ("Months run 28, 30 or 31 days.", ["Months have 30 or 31 days.", "For 24 hours ago, take off 1."]),
        ("Returns have 30 days, while repairs have 90.", LIMITS),
        ("Work in order: (1) count, (2) allow 30 days for returns.", LIMITS[:1]),
        ("Flag sums over 1,000.00 and pairs of two.", ["Flag sums over 1000.", "Flag 2 in a row."]),
    ],
)
def test_a_capable_models_rewording_passes(merged, sources):
    assert garbles(read(merged), [read(source) for source in sources]) is None


def test_only_settles_both_of_two_labels():
    either = Reader(["yes", "no"]).read
    sources = [either("If both sums are 0, answer yes."), either("If one is off, answer no.")]
    assert garbles(either("Answer yes only when both sums are 0."), sources) is None


def test_a_swap_of_cases_is_caught_though_the_label_matches_the_citation():
    ann, bob = map(read, OWNERS)
    assert garbles(read("Laptop trouble is for Ann."), [ann], [bob])
    assert garbles(read("A printer, even on a laptop, is for Ann."), [ann], [bob]) is None


FRAMES = [
    "When the ticket mentions a {}, answer {}",
    "If it is about a {}, then the answer is {}",
    "Route {} tickets to {}",
    "A {} belongs to {}",
    "{} -> {}",
    "For a {}: {}",
    "Choose {1} when a {0} is named",
    "{1} handles the {0}",
    "If the text contains '{}' the label is '{}'",
]


@pytest.mark.parametrize("joint", ["; ", ". ", ", and ", ", "])
def test_a_swap_is_told_from_a_rewording_in_any_frame(joint):
    for given, written in itertools.product(FRAMES, repeat=2):
        sources = [read(given.format("printer", "Ann")), read(given.format("laptop", "Bob"))]
        for first, second in itertools.product(("Ann", "Bob"), repeat=2):
            merged = written.format("printer", first) + joint + written.format("laptop", second)
            assert (garbles(read(merged), sources) is None) == ((first, second) == ("Ann", "Bob")), (merged, given)
