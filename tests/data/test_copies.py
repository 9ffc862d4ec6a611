import random

import pytest

from fgt_dspy.data import Row, families, overlap, read_examples, split
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.retrieval import words
from fgt_dspy.runs import Examples

LETTER = "Order 1041 came on Monday with a cracked lid and two missing screws"


def make(texts, label="a"):
    return [Row(id=i, input=text, label=label) for i, text in enumerate(texts, 1)]


def letters(count):
    draw = random.Random(0)
    return [" ".join("".join(draw.choices("abcdefghijklmnop", k=6)) for _ in range(12)) for _ in range(count)]


def claims(count):
    draw = random.Random(0)
    return [
        f"{draw.choice(['Ann', 'Anna', 'Raj'])} claims ${draw.randrange(5, 300)} for {draw.choice(['a taxi', 'lunch'])}"
        f" on a trip, paid with {draw.choice(['own', 'company'])} card, and asks to have it back this month."
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    "copy",
    [
        LETTER.upper() + "!!",
        f"Fwd: {LETTER}. Thanks",
        LETTER.replace("cracked", "crakced"),
        LETTER + " (second request)",
        LETTER.replace("1041", "2277"),
    ],
)
def test_near_copies(copy):
    assert families([LETTER, *letters(20), copy])[-1] == 0


@pytest.mark.parametrize(
    "pair",
    [("3 + 4", "3 - 4"), ("( [ ]", "( ) ["), ("It is red", "It is not red"), ("A taxi for $40", "A taxi for $400")],
)
def test_short_texts_that_differ_are_no_copies(pair):
    assert families(pair) == [0, 1]


def test_a_template_or_a_preamble_makes_no_copies():
    texts = claims(600)
    assert len(set(families(texts))) == len(set(texts))
    asked = [f"{LETTER}. {text}" for text in (*letters(20), "Refund", "Refund refused")]
    assert families(asked) == list(range(22))


def test_a_chain_of_near_copies_can_still_be_split():
    said = " ".join(letters(30)).split()
    _, held = split(make(" ".join(said[start : start + 30 + end]) for start in range(200) for end in (0, 1)), 0.25)
    assert 80 <= len(held) <= 120


def test_near_copies_stay_on_one_side_in_any_order():
    rows = make(text + ending for text in letters(40) for ending in ("", " as I said", ", again"))
    rest, held = split(rows, 0.25)
    assert len(held) == 30
    assert not {row.input[:40] for row in rest} & {row.input[:40] for row in held}
    assert split(rows[::-1], 0.25)[1] == held[::-1]


def test_a_near_copy_with_another_label_was_not_trained_on():
    train, texts = make([LETTER]), [LETTER, f"{LETTER} again"]
    assert overlap(train, make(texts)) == make(texts)
    assert overlap(train, make(texts, "")) == make(texts, "")
    assert overlap(train, make(texts, "b")) == make(texts, "b")[:1]


def tickets(start=0, count=60):
    texts = letters(start + count)[start:]
    return [{"customer": f"c{i % 12}", "text": text, "label": "ab"[i % 5 % 2]} for i, text in enumerate(texts)]


def test_a_group_is_in_one_split():
    examples = Examples.read(tickets(), holdout=0.25, validate=0.25, group_by="Customer")
    assert len({(name, row.group) for name, row in examples.splits()}) == 12
    assert (len(examples.test), examples.columns.group, examples.warnings) == (15, "customer", ())
    later = Examples.read(tickets(60, 24), earlier=examples)
    assert {row.group for row in later.test} == {row.group for row in examples.test}
    assert (len(later.test), len(later.train)) == (21, 18)
    with pytest.raises(InputError, match="none can be learned"):
        Examples.read([{"customer": examples.test[0].group, "text": "new", "label": "a"}], earlier=examples)
    fresh = Examples.read(tickets(60, 24), earlier=examples, holdout=0.25)
    assert not {row.group for row in fresh.test} & {row.group for row in examples.train}


@pytest.mark.parametrize(("column", "message"), [("client", "group_by="), ("label", "another column")])
def test_a_bad_group_column(column, message):
    with pytest.raises(InputError, match=message):
        read_examples(tickets(), group_by=column)


def test_rows_with_no_group_are_stored_as_before():
    examples = Examples(train=tuple(make(["x"])))
    assert "group" not in examples.model_dump_json()
    assert examples.sha256.startswith("cdbcf021517d")


def test_lost_rows_count_towards_the_limit(tmp_path):
    path = tmp_path / "a.csv"
    lines = [f"{'Hi, ' if i < 40 else ''}question {i},{'ab'[i % 2]}" for i in range(100)]
    path.write_text("\n".join(["text,label", *lines, "unlabelled,"]))
    examples = Examples.read(path, limit=10)
    assert [(each.row, each.lost) for each in examples.skipped] == [*((i, True) for i in range(2, 42)), (102, False)]
    examples.check_lost(0.4)
    with pytest.raises(TooManySkippedError, match=r"40 of 100 rows could not be read\. Row 2: more cells"):
        examples.check_lost(0.25)


def test_rows_that_a_run_skipped_are_learned_when_given_again():
    first = Examples.read(tickets()).model_copy(update={"unlearned": (3, 4)})
    second = Examples.read(tickets(), earlier=first)
    assert [row.input for row in second.train] == [row.input for row in first.train[2:4]]
    assert (second.replaced, len(second.earlier)) == ((3, 4), 58)


def test_earlier_validation_rows_are_remembered_and_never_held_out():
    first = Examples.read(tickets(), validate=0.25)
    second = Examples.read(tickets(0, 80), earlier=first, holdout=0.5)
    assert second.validated == first.validation
    assert (len(second.test), overlap(first.validation, second.test)) == (10, [])
    assert Examples.read(tickets(80, 10), earlier=second).validated == first.validation


def test_words_are_stems():
    assert words("Printers keep jamming: card_lost, 1,200!") == ["printer", "keep", "jam", "card", "lost", "1,200"]
    assert words("請求書") == ["請", "求", "書", "請求", "求書"]
