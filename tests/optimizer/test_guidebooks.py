"""Editing a guidebook from Python, applying it, and starting from what was compiled or loaded."""

import dspy
import pytest

from fgt_dspy import FGTOptimizer, Guidebook
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Provenance
from fgt_dspy.guidebook.edits import apply_edits, as_editable
from fgt_dspy.guidebook.programs import guidebooks_of
from fgt_dspy.runs import predictors_of
from tests.optimizer.programs import Pipeline, count, exact, examples, router, slang_examples, texts
from tests.standins import rule

BOOK = Guidebook(task="Route it.", guidelines=["First rule.", "Second rule.", "Third rule."])


def supports(program, name="self"):
    return {each.text: each.support for each in program.guidebooks[name].guidelines}


def test_python_edits_do_what_the_file_does():
    first, second, third = as_editable(BOOK).splitlines()[-3:]
    typed = apply_edits(BOOK, f"! {first}\n{second.replace('Second', 'Better')}\nFourth rule.", Provenance())
    edited = BOOK.pin(1).edit("Second rule.", "Better\nrule.").delete(third.split("]")[0][1:]).add("Fourth rule.")
    assert edited == typed
    assert [each.text for each in edited.guidelines] == ["First rule.", "Better rule.", "Fourth rule."]
    assert not edited.pin(edited.guidelines[0], False).guidelines[0].pinned


def test_adding_a_deleted_or_present_text_gives_one_pinned_guideline():
    back = BOOK.delete(1).add("First rule.").add("First rule.").edit("Third rule.", "Second rule.")
    assert [(each.text, each.pinned) for each in back.guidelines] == [("Second rule.", True), ("First rule.", True)]
    assert back.deleted == ("Third rule.",)


@pytest.mark.parametrize(
    "change", [lambda: BOOK.pin(0), lambda: BOOK.delete("First"), lambda: BOOK.edit(1, " "), lambda: BOOK.add(None)]
)
def test_a_bad_edit_says_what_to_give(change):
    with pytest.raises(InputError, match=r"its number from 1|book\.add"):
        change()


def test_after_apply_the_guidebooks_agree_with_the_instructions(lm):
    tuned = FGTOptimizer(exact).compile(Pipeline(), trainset=slang_examples(6), valset=slang_examples(6, 6))
    book = tuned.guidebooks["extract"].delete(1).add("Be brief.")
    edited = book.apply(tuned, "extract")
    assert edited.guidebooks == {"extract": book, "classify": tuned.guidebooks["classify"]}
    assert edited.extract.signature.instructions.endswith(book.block(process=False))
    assert edited.classify.signature.instructions == Pipeline().classify.signature.instructions
    assert edited.evaluation is None, "It measured other guidelines."
    assert tuned.evaluation and "Be brief." not in texts(tuned.guidebooks["extract"])
    assert BOOK.apply(tuned).guidebooks == {"extract": BOOK, "classify": BOOK}
    with pytest.raises(InputError, match="no predictor `route`"):
        book.apply(tuned, "route")


def test_pins_and_deletions_hold_when_learning_goes_on(lm):
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6))
    book = tuned.guidebooks["self"].delete(rule("laptop", "Heron")).add("Be brief.")
    again = FGTOptimizer(exact).compile(router(), trainset=examples(6, 6), start=book.apply(tuned))
    assert texts(again.guidebooks["self"]) == texts(book)


def test_rows_that_the_start_has_learned_from_count_once(lm, caplog):
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6))
    reviews = count(lm, "feedback")
    same = FGTOptimizer(exact).compile(router(), trainset=examples(6), start=tuned)
    assert (same.guidebooks, same.usage.total.calls) == (tuned.guidebooks, 0)
    assert "Left out 6 examples" in caplog.text
    more = FGTOptimizer(exact).compile(router(), trainset=examples(12), start=tuned)
    assert set(supports(more).values()) == {2}
    assert count(lm, "feedback") == reviews + 6


@pytest.mark.parametrize("source", ["program", "guidebook", "run"])
def test_a_corrected_label_replaces_the_old_one_and_what_it_taught(lm, tmp_path, source):
    tuned = FGTOptimizer(exact, log_dir=tmp_path).compile(router(), trainset=examples(3))
    start = {"program": tuned, "guidebook": tuned.guidebooks["self"], "run": tmp_path}[source]
    mended = [*examples(2), examples(3)[2].copy(team="Wren").with_inputs("ticket")]
    again = FGTOptimizer(exact, log_dir=tmp_path).compile(router(), trainset=mended, start=start)
    assert supports(again) == {rule("printer", "Falcon"): 1, rule("laptop", "Heron"): 1, rule("badge", "Wren"): 1}
    book = again.guidebooks["self"]
    assert ([each.reason for each in book.dropped], book.conflicts) == (["corrected"], ())
    assert predictors_of(tmp_path)["self"].examples.earlier[0].input == mended[0].ticket


def test_a_predictor_tuned_earlier_does_not_count_rows_again_beside_a_new_one(lm):
    first = FGTOptimizer(exact, predictors="extract").compile(Pipeline(), trainset=slang_examples(6))
    both = FGTOptimizer(exact).compile(Pipeline(owners=""), trainset=slang_examples(6), start=first)
    assert supports(both, "extract") == supports(first, "extract") != {}
    assert both.guidebooks["classify"].guidelines


@pytest.mark.parametrize("whole", [False, True])
def test_start_takes_a_program_that_was_saved_and_loaded(lm, tmp_path, whole):
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(3))
    if whole:
        tuned.save(tmp_path, save_program=True)
        loaded = dspy.load(tmp_path, allow_pickle=True)
    else:
        tuned.save(tmp_path / "tuned.json")
        (loaded := router()).load(tmp_path / "tuned.json")
    again = FGTOptimizer(exact).compile(router(), trainset=examples(4, 1), start=loaded)
    assert len(supports(again)) == 5
    assert supports(again).pop(rule("printer", "Falcon")) == whole, "Only the whole program holds sources."


def test_sections_survive_in_the_instructions_and_are_read_back(lm, tmp_path):
    book = BOOK.add("Send refunds to Maple.", section="Money").add("Send fires to Wren.", section="Safety")
    book.apply(router()).save(tmp_path / "tuned.json")
    (loaded := router()).load(tmp_path / "tuned.json")
    assert "\n\n## Money\n- Send refunds to Maple.\n\n## Safety\n" in loaded.signature.instructions
    assert guidebooks_of(loaded, Guidebook)["self"].block() == book.block()
    again = FGTOptimizer(exact).compile(router(), trainset=examples(2), start=loaded)
    assert set(texts(book)) < set(texts(again.guidebooks["self"]))
    assert guidebooks_of(again, Guidebook) == again.guidebooks
