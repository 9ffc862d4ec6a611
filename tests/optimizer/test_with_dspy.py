"""Beside DSPy's other optimizers, and saved for use where this package is absent."""

import copy
import json
import subprocess
import sys

import dspy
import pytest
from dspy.utils.callback import BaseCallback

from fgt_dspy import FGTOptimizer
from tests.optimizer.programs import Desk, Pipeline, accuracy, exact, examples, router, slang_examples
from tests.server import Server
from tests.standins import in_process


def test_after_and_before_bootstrap_few_shot(lm):
    trainset = slang_examples(6)
    shots = dspy.BootstrapFewShot(metric=exact, max_labeled_demos=0, max_bootstrapped_demos=2)
    with_demos = shots.compile(Pipeline(), trainset=trainset)
    after = FGTOptimizer(exact).compile(with_demos, trainset=trainset)
    before = shots.compile(FGTOptimizer(exact).compile(Pipeline(), trainset=trainset), trainset=trainset)
    assert after.extract.demos == with_demos.extract.demos
    for both in (after, before):
        assert len(both.extract.demos) == 2
        assert both.guidebooks["extract"].block(process=False) in both.extract.signature.instructions
        assert accuracy(both, slang_examples(6, 60)) == 1


@pytest.mark.parametrize("valset", [None, slang_examples(2, 61)])
def test_inside_better_together(valset):
    student = Pipeline()
    student.set_lm(in_process(Desk()))
    together = dspy.BetterTogether(metric=exact, fgt=FGTOptimizer(exact), shots=dspy.BootstrapFewShot(metric=exact))
    tuned = together.compile(student, trainset=slang_examples(3), valset=valset, strategy="fgt -> shots -> fgt")
    assert not tuned.flag_compilation_error_occurred
    assert len(tuned.candidate_programs) == 4
    assert tuned.extract.signature.instructions.count("<fgt-guidelines>") == 1
    assert accuracy(tuned, slang_examples(6, 90)) == 1


def test_followed_by_gepa_which_starts_from_the_guidelines(lm):
    def metric(gold, pred, trace=None, pred_name=None, pred_trace=None):
        return dspy.Prediction(score=float(gold.team == pred.team), feedback=f"It goes to {gold.team}.")

    tuned = FGTOptimizer(metric).compile(router(), trainset=examples(5))
    proposal = f"{tuned.signature.instructions}\nWhen the ticket mentions the router, answer Wren."
    reflector = in_process(lambda _: json.dumps({"new_instruction": proposal}))
    gepa = dspy.GEPA(metric, max_metric_calls=24, reflection_lm=reflector, reflection_minibatch_size=6, num_threads=1)
    final = gepa.compile(tuned, trainset=examples(6), valset=examples(6, 60))
    assert "mentions the laptop, answer Heron" in str(reflector.engine.requests[0])
    assert (accuracy(tuned, examples(6, 90)), accuracy(final, examples(6, 90))) == (5 / 6, 1)
    again = FGTOptimizer(metric).compile(final, trainset=examples(2, 120)).signature.instructions
    assert again.count("<fgt-guidelines>") == 1
    assert "mentions the router, answer Wren.\n\n<fgt-guidelines>" in again


PLAIN_DSPY = """
import json, sys
sys.modules["fgt_dspy"] = None
import dspy
state = dspy.ChainOfThought("ticket -> team")
state.load("tuned.json")
whole = dspy.load("whole", allow_pickle=True)
print(json.dumps([state.predict.signature.instructions, whole.predict.signature.instructions, whole.guidebooks]))
"""


def test_the_result_loads_in_plain_dspy(lm, tmp_path):
    tuned = FGTOptimizer(exact).compile(dspy.ChainOfThought("ticket -> team"), trainset=examples(3))
    tuned.save(tmp_path / "tuned.json")
    tuned.save(tmp_path / "whole", save_program=True)
    done = subprocess.run([sys.executable, "-c", PLAIN_DSPY], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    from_state, from_whole, books = json.loads(done.stdout)
    assert from_state == from_whole == tuned.predict.signature.instructions
    assert books["predict"]["guidelines"][1]["sources"] == [2]
    assert b"on floor" not in (tmp_path / "whole" / "program.pkl").read_bytes()
    loaded = dspy.load(tmp_path / "whole", allow_pickle=True)
    more = FGTOptimizer(exact).compile(loaded, trainset=examples(1, 3), start=loaded)
    assert len(more.guidebooks["predict"].guidelines) == 4


@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_a_program_saved_in_any_way_holds_nothing_else_from_the_data(tmp_path, strategy):
    def planted(rows):
        return [
            each.copy(ticket=f"{each.ticket} From Odalys Quarrington.", feedback="See 9 Sprocket Row.").with_inputs(
                "ticket"
            )
            for each in rows
        ]

    with Server(Desk()) as server:
        student = router()
        student.set_lm(dspy.LM("hosted_vllm/stand-in", api_base=server.url))
        optimizer = FGTOptimizer(exact, strategy=strategy, track_best_outputs=True, log_dir=tmp_path / "run")
        valset = planted([*examples(6, 6), *examples(1, 12, {"kettle": "Zanzibar"})])
        tuned = optimizer.compile(student, trainset=planted(examples(6)), valset=valset)
        tuned(**valset[0].inputs())
    assert tuned.evaluation and tuned.detailed_results and "Odalys" in str(tuned.lm.history)
    edited = tuned.guidebooks["self"].add("Ask Wilhelmina.").delete("Ask Wilhelmina.").apply(tuned)
    digest = tuned.guidebooks["self"].seen[0].split()[1]
    for number, program in enumerate((tuned, edited, tuned.deepcopy())):
        program.save(tmp_path / f"saved{number}", save_program=True)
        program.save(tmp_path / f"saved{number}" / "state.json")
        program.save(tmp_path / f"saved{number}" / "state.pkl")
    for file in tmp_path.glob("saved*/*"):
        saved = file.read_bytes().decode(errors="replace")
        assert file.name == "metadata.json" or "mentions the laptop" in saved
        private = ("Odalys", "Sprocket", "Wilhelmina", "Zanzibar", "on floor", "fgt_dspy", digest)
        assert [word for word in private if word in saved] == []


def test_a_compiles_results_are_shown_short(lm):
    tuned = FGTOptimizer(exact, track_stats=True).compile(router(), trainset=examples(12), valset=examples(12, 12))
    assert repr(tuned.provenance) == "{'self': Provenance of 1 round and 12 lessons: see `rounds`.}"
    assert repr(tuned.detailed_results) == "A mean score of 0.167 with no guidelines, and 1 with them, on 12 examples."
    assert len(repr(tuned.guidebooks)) < 1000


def test_copies_keep_the_records_and_the_students_own_attributes_stay(lm, caplog):
    student = router()
    student.usage = "mine"
    tuned = FGTOptimizer(exact).compile(student, trainset=examples(2))
    tuned = FGTOptimizer(exact).compile(tuned, trainset=examples(2))
    for twin in (tuned.deepcopy(), copy.deepcopy(tuned), tuned.reset_copy()):
        assert (twin.guidebooks, twin.provenance, twin.usage) == (tuned.guidebooks, tuned.provenance, "mine")
        assert twin.fgt_usage.cached.calls == 10
    assert "FGT's is `fgt_usage`" in caplog.text
    assert "<h4>self</h4>" in tuned.guidebooks._repr_html_()


def test_tokens_at_16_threads_equal_the_servers_own_count():
    with Server(Desk(), latency=0.03) as server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
        with dspy.track_usage() as tracker, dspy.context(num_threads=16):
            tuned = FGTOptimizer(exact).compile(Pipeline(), trainset=slang_examples(32), valset=slang_examples(2, 61))
        live, tracked = tuned.usage.live, tracker.get_total_tokens()["hosted_vllm/stand-in"]
        assert (live.calls, live.input_tokens, live.output_tokens) == (
            server.calls,
            server.input_tokens,
            server.output_tokens,
        )
        assert (tracked["prompt_tokens"], tracked["completion_tokens"]) == (server.input_tokens, server.output_tokens)
        assert 1 < server.peak_in_flight <= 16


def test_the_hosts_callbacks_see_it_all_and_its_settings_are_left_alone(lm):
    class Spy(BaseCallback):
        def __init__(self):
            self.events = []

        def on_compile_start(self, call_id, instance, inputs):
            self.events.append("compile")

        def on_lm_start(self, call_id, instance, inputs):
            self.events.append("lm")

    with dspy.context(callbacks=[spy := Spy()], trace=[]):
        before = dict(dspy.settings.config)
        usage = FGTOptimizer(exact).compile(router(), trainset=examples(6)).usage
        assert (dict(dspy.settings.config), dspy.settings.trace, dspy.settings.callbacks) == (before, [], [spy])
    assert spy.events == ["compile"] + ["lm"] * usage.total.calls
