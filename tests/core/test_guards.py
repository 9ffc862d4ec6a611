"""The guards against stand-in models with planted flaws."""

import dspy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy import FGTError, Guideline, TreeGatherAgent
from fgt_dspy.guards import Guards, size
from fgt_dspy.guidebook import Node
from tests.flawed import (
    Disputing,
    Folding,
    Forgetful,
    Swapping,
    Wordy,
    duplicates_trial,
    learn,
    many_owners,
    merging_trial,
    size_trial,
)
from tests.standins import OWNERS, RULE, TASK, World, rule, tagged, tickets

SENT = [("to", "Delivery"), ("by", "Returns")]


@pytest.mark.parametrize("world", [Forgetful(), Swapping()])
def test_a_flawed_merger_loses_nothing(world):
    assert merging_trial(world, distinct=40, rows=80) == {
        "kept": 40,
        "lost with a record": 0,
        "lost with none": 0,
        "swapped in the prompt": 0,
    }


def test_the_papers_preset_trusts_the_merger():
    rows = tickets(25, many_owners(25))
    forgot = learn(Forgetful(), rows, preset="paper").guidebook
    assert 0 < len(forgot.guidelines) == 25 - sum(drop.reason == "forgotten" for drop in forgot.dropped) < 25
    assert rule("babax", "Falcon") not in learn(Swapping(), rows, preset="paper").guidebook.prompt


def test_code_folds_the_same_words_and_leaves_other_wordings_to_the_merge():
    assert [each.support for each in duplicates_trial(Wordy()).guidelines] == [2] * 12 + [1]
    assert [each.support for each in duplicates_trial(Folding()).guidelines] == [24, 1]


def test_the_cap_holds_at_every_level_and_lists_its_cuts():
    result, tokens = size_trial(60, max_prompt_tokens=500)
    book = result.guidebook
    assert 400 < tokens <= 500
    nodes = list(result.provenance.rounds[0].nodes())
    assert all(sum(size(each.text) for each in node.guidelines) <= 500 for node in nodes)
    assert len(book.guidelines) + sum(drop.reason == "size" for drop in book.dropped) == 180


def test_a_merge_is_asked_to_condense_before_anything_is_cut():
    class Condensing(World):
        def gather(self, guidelines, length, **_):
            if "Condense" not in length:
                return super().gather(guidelines)
            return tagged(merged=f"- Go by the item's owner. [1-{len(guidelines.splitlines())}]")

    book = learn(Condensing(), tickets(5), max_prompt_tokens=80).guidebook
    assert ([each.support for each in book.guidelines], book.dropped) == ([5], ())


def test_a_cap_with_no_room_is_refused():
    with pytest.raises(FGTError, match="--max-prompt-tokens"):
        learn(World(), tickets(2), max_prompt_tokens=30)


def test_a_rare_label_outlasts_a_common_labels_extra_rules():
    texts = [rule("printer", "Falcon"), rule("scanner", "Falcon"), rule("copier", "Falcon"), rule("kettle", "Wren")]
    sources = [range(10), range(10, 13), range(13, 16), range(16, 18)]
    rules = [Guideline(id=text, text=text, wrong=tuple(rows)) for text, rows in zip(texts, sources, strict=True)]
    node = Guards(room=size(texts[0]) + size(texts[1]), labels=["Falcon", "Wren"]).admit(rules)
    assert [each.text for each in node.guidelines] == [texts[0], texts[3]]


@pytest.mark.parametrize("cites", [True, False])
def test_generalising_shrinks_the_tree(cites):
    class Generalising(World):
        def merge(self, numbered):
            groups = {}
            for number, text in numbered:
                owner = next(team for team in OWNERS.values() if team in text)
                items, numbers = groups.setdefault(owner, ([], []))
                items += [word.strip(",") for word in text.split() if word.strip(",").endswith("x")]
                numbers.append(number)
            if cites:
                return [(f"Whatever {owner} looks after is theirs.", numbers) for owner, (_, numbers) in groups.items()]
            return [(f"Tickets on {', '.join(items)} go to {owner}.", []) for owner, (items, _) in groups.items()]

    book = learn(Generalising(), tickets(60, many_owners(60))).guidebook
    assert ([each.support for each in book.guidelines], book.dropped) == ([10] * 6, ())


def test_an_invented_rule_is_rejected():
    class Inventing(World):
        def merge(self, numbered):
            return [*super().merge(numbered), (rule("kettle", "Falcon"), []), ("Be polite.", [99])]

    book = learn(Inventing(), tickets(5)).guidebook
    assert len(book.guidelines) == 5
    assert [drop.reason for drop in book.dropped] == ["unsourced"] * 2


def test_a_conflict_is_settled_by_the_whole_trees_support():
    owners = ["Heron"] * 3 + ["Falcon"] * 2
    owners = owners * 2 + ["Falcon"] * 5
    rows = [{"input": f"The printer on floor {n} is off.", "label": owner} for n, owner in enumerate(owners)]
    book = learn(Disputing(), [*rows, {"input": "The laptop is off.", "label": "Heron"}]).guidebook
    assert [each.text for each in book.guidelines] == [rule("printer", "Falcon"), rule("laptop", "Heron")]
    assert [(each.kept.support, each.lost.support) for each in book.conflicts] == [(9, 6)]
    assert book.suspects == ()


@pytest.mark.parametrize("disputes", ["none", "1 vs 2"])
def test_two_cases_that_differ_by_a_small_word_keep_their_guidelines(disputes):
    taught = {f"sent {word}": f"When a parcel is sent {word} the customer, answer {label}." for word, label in SENT}

    class Reporting(Replying):
        def gather(self, guidelines, **_):
            return super().gather(guidelines).replace("\nnone\n", f"\n{disputes}\n")

    rows = [{"input": f"Parcel {n} was sent {w} them.", "label": label} for n, (w, label) in enumerate([SENT[0]] * 6)]
    rows.append({"input": "A parcel was sent by them.", "label": SENT[1][1]})
    book = learn(Reporting(taught), rows).guidebook
    assert ([each.text for each in book.guidelines], book.suspects) == (list(taught.values()), ())


def test_a_conflict_that_only_the_model_sees_is_settled_by_support():
    def merger(task, guidelines, length):
        return dspy.Prediction(guidelines=[f"{text} [{n}]" for n, text in enumerate(guidelines, 1)], conflicts=[(1, 2)])

    gathered = TreeGatherAgent(merger=merger)(
        task=TASK, lists=[["Be brief."], ["Explain at length."], ["Explain at length."]]
    )
    assert [each.text for each in gathered.guidelines] == ["Explain at length."]


def test_mislabelled_rows_are_flagged_and_teach_nothing():
    class Doubting(World):
        def feedback(self, question, expected, **_):
            return tagged(analysis="Hm.", label_check="doubtful" if "kettle" in question else "sound")

    rows = tickets(24)
    rows += [rows[0], rows[0] | {"label": "Wren"}]
    rows += [{"input": "The kettle is off.", "label": "Heron"}]
    book = learn(Doubting(), rows).guidebook
    assert [each.example for each in book.suspects] == [26, 27]
    assert dict(RULE.findall(book.prompt)) == OWNERS


TEXTS = st.builds(rule, st.sampled_from(list(OWNERS)), st.sampled_from(list(OWNERS.values())))


@given(
    lists=st.lists(st.lists(TEXTS, max_size=3), min_size=2, max_size=5),
    reply=st.lists(st.tuples(TEXTS, st.lists(st.integers(0, 9), max_size=3)), max_size=6),
    enabled=st.booleans(),
    room=st.none() | st.integers(0, 80),
)
def test_whatever_a_merge_says_every_input_is_accounted_for(lists, reply, enabled, room):
    def merger(**_):
        return dspy.Prediction(guidelines=[f"{text} {numbers or ''}" for text, numbers in reply])

    nodes = [
        Node(guidelines=[Guideline(id=f"e{row}.{n}", text=text, wrong=(row,)) for n, text in enumerate(texts)])
        for row, texts in enumerate(lists)
    ]
    guards = Guards(enabled=enabled, room=room, labels=list(OWNERS.values()))
    node = TreeGatherAgent(merger=merger).combine(TASK, nodes, guards)
    named = {name for each in node.guidelines for name in (each.id, *each.parents)}
    named |= {drop.guideline.id for drop in node.dropped}
    assert {each.id for given in nodes for each in given.guidelines} <= named
    final = guards.settle(node)
    assert len(final.guidelines) + len(final.dropped) == len(node.guidelines)
    assert room is None or sum(size(each.text) for each in final.guidelines) <= room


@pytest.mark.parametrize("labels", [("1", "5"), ("账单", "物流")])
def test_ratings_and_unspaced_labels_are_labels_too(labels):
    class Blending(World):
        def merge(self, numbered):
            return [(f"When it is a printer or a laptop, 等级为{labels[1]}。", [1, 2])]

    book = learn(Blending(), tickets(4, dict(zip(("printer", "laptop"), labels, strict=True)))).guidebook
    assert RULE.findall(book.prompt) == [("printer", labels[0]), ("laptop", labels[1])]


class Replying(World):
    """Each row teaches the rule that `taught` gives for a word of it, and any merge replies with `merged`."""

    def __init__(self, taught, merged=None):
        self.taught, self.merged = taught, merged

    def rules(self, question, expected):
        return [text for word, text in self.taught.items() if word in question]

    def merge(self, numbered):
        return self.merged or super().merge(numbered)


def texts_after(taught, merged):
    book = learn(Replying(taught, merged), tickets(2)).guidebook
    return [each.text for each in book.guidelines]


@pytest.mark.parametrize(
    "lines",
    [
        ["Anything that puts ink on paper is for Falcon.", "Portable computers are for Heron."],
        ["Anything that puts ink on paper is for Falcon; portable computers are for Heron."],
        ["Printers go to Falcon; portable computers go to Heron."],
    ],
)
def test_a_merge_in_other_words_needs_no_citations(lines):
    taught = {item: rule(item, OWNERS[item]) for item in ("printer", "laptop")}
    book = learn(Replying(taught, [(line, []) for line in lines]), tickets(2)).guidebook
    assert ([each.text for each in book.guidelines], book.dropped) == (lines, ())
    assert [row for each in book.guidelines for row in each.sources] == [1, 2]


def test_advice_in_other_words_needs_no_citations():
    taught = {"printer": "Check the units before adding.", "laptop": "Convert feet to metres first."}
    assert texts_after(taught, [("Make all measures consistent.", [])]) == ["Make all measures consistent."]


def test_what_an_uncited_merge_forgot_is_still_carried():
    taught = {item: rule(item, OWNERS[item]) for item in ("printer", "laptop")}
    assert texts_after(taught, [("Ink is for Falcon.", [])]) == ["Ink is for Falcon.", taught["laptop"]]


def test_a_model_asked_to_copy_gets_no_credit_for_other_words():
    def merger(**_):
        return dspy.Prediction(guidelines=["Choose Falcon for roses.", rule("laptop", "Heron")], verbatim=True)

    texts = [rule("printer", "Falcon"), rule("laptop", "Heron")]
    nodes = [Node(guidelines=[Guideline.written(text)]) for text in texts]
    merged = TreeGatherAgent(merger=merger).combine(TASK, nodes, Guards(labels=["Falcon", "Heron"]))
    assert {each.text for each in merged.guidelines} == set(texts)


def test_a_guard_that_drops_most_says_so(caplog):
    products = ["Zorbix", "Quantle", "Fenwick", "Ostrava"]
    rows = [{"input": f"Our {name} is off.", "label": "Wren"} for name in products] + tickets(1)
    learn(World(), rows, keep_terms=products[:2])
    assert not caplog.records
    learn(World(), rows)
    assert "guards dropped 4 of the 5 guidelines learned" in caplog.text
    assert "--keep-term" in caplog.text
