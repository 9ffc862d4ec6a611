"""Scripts written for `dspy.GEPA`, with only the class name changed."""

import inspect
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import dspy
import pytest

from fgt_dspy import FGTOptimizer, record, replay
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.shipping import shipped
from tests.optimizer.programs import Pipeline, accuracy, exact, examples, router, slang_examples


class Counted:
    def __init__(self):
        self.calls = []

    def __call__(self, gold, pred, trace=None, pred_name=None, pred_trace=None):
        self.calls.append(gold)
        return dspy.Prediction(score=float(gold.team == pred.team), feedback=f"It belongs to {gold.team}.")


def test_every_argument_of_gepa_is_taken_and_those_with_no_use_are_named_once(lm, caplog):
    parameters = list(inspect.signature(dspy.GEPA).parameters.values())[1:]
    given = {each.name: each.default for each in parameters} | {"auto": "light", "reflection_lm": lm, "seed": None}
    optimizer = FGTOptimizer(metric=Counted(), **given)
    for _ in range(2):
        tuned = optimizer.compile(router(), trainset=examples(6), valset=examples(6, 6), teacher=None)
    assert accuracy(tuned, examples(6, 12)) == 1
    (said,) = [each.message for each in caplog.records if "GEPA" in each.message]
    assert "reflection_minibatch_size" in said and "use_wandb" in said
    assert not any(name in said for name in ("auto", "seed", "log_dir", "track_stats", "max_metric_calls"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"auto": "extreme"}, '"light", "medium" or "heavy"'),
        ({"max_metric_calls": 0}, "above 0"),
        ({"max_metric_calls": "100"}, "above 0"),
        ({"max_metric_calls": 1}, "One example takes 2 calls"),
        ({"max_metric_calls": 9, "max_full_evals": 9}, "only one"),
        ({"use_merges": True}, "no setting 'use_merges'"),
        ({"seed": "x"}, "seed="),
        ({"log_dir": 3}, "Give a folder"),
        ({"strategy": "rose"}, "no strategy"),
        ({"select": 5}, "Guided"),
    ],
)
def test_a_bad_argument_is_refused_before_any_call(lm, options, message):
    with pytest.raises(InputError, match=message):
        FGTOptimizer(Counted(), **options).compile(router(), trainset=examples(6))
    assert lm.engine.requests == []


def test_auto_sets_the_rounds_that_a_valset_may_keep(lm, caplog):
    def rounds(valset=None, **options):
        tuned = FGTOptimizer(exact, **options).compile(Pipeline(owners=""), trainset=slang_examples(6), valset=valset)
        return len(tuned.provenance["extract"].rounds)

    held = slang_examples(6, 6)
    assert (rounds(held, auto="light"), rounds(held, auto="medium"), rounds(held, auto="heavy", rounds=1)) == (1, 2, 1)
    assert rounds(auto="heavy") == 1 and "learns once" in caplog.text


@pytest.mark.parametrize("strategy", ["rows", "pages"])
@pytest.mark.parametrize("limit", [5, 30, 70])
@pytest.mark.parametrize("program", [router, Pipeline])
def test_max_metric_calls_is_kept_and_the_result_replays(lm, tmp_path, strategy, limit, program):
    def compiled(threads):
        metric = Counted()
        options = {"max_metric_calls": limit, "auto": "heavy", "track_stats": True, "strategy": strategy}
        optimizer = FGTOptimizer(metric, num_threads=threads, **options)
        tuned = optimizer.compile(program(), trainset=slang_examples(12), valset=slang_examples(6, 12))
        assert tuned.detailed_results.total_metric_calls == len(metric.calls) <= limit
        assert not any(book.partial for book in tuned.guidebooks.values())
        return tuned

    with record(tmp_path):
        tuned = compiled(8)
    with replay(tmp_path):
        assert compiled(1).guidebooks == tuned.guidebooks
    if limit > 5:
        assert tuned.evaluation.methods["fgt"].against_io.fixed > 0


def test_the_seed_chooses_the_examples_that_a_limit_pays_for(lm, caplog):
    def used(seed):
        FGTOptimizer(metric := Counted(), max_full_evals=1, seed=seed).compile(router(), trainset=examples(24))
        return {gold.ticket for gold in metric.calls}

    assert used(1) == used(1) != used(2)
    assert "pays for 9 of 24 training" in caplog.text


@pytest.mark.parametrize("valset", [None, examples(6, 6)])
def test_track_stats_gives_gepas_own_record(lm, valset):
    tuned = FGTOptimizer(exact, track_stats=True, track_best_outputs=True, seed=7).compile(
        router(), trainset=examples(6), valset=valset
    )
    results = tuned.detailed_results
    assert results.val_aggregate_scores == [pytest.approx(1 / 6), 1]
    assert results.best_candidate.signature.instructions == tuned.signature.instructions
    assert results.highest_score_achieved_per_val_task == dict.fromkeys(range(6), 1)
    assert [(at, said.team) for at, said in results.best_outputs_valset[1]] == [(1, "Heron")]
    assert results.to_dict()["seed"] == 7
    assert [name for name, _ in tuned.named_predictors()] == ["self"]


def test_statistics_do_not_cost_a_large_trainset_its_rows(lm):
    tuned = FGTOptimizer(metric := Counted(), track_stats=True, max_metric_calls=40).compile(
        router(), trainset=examples(240)
    )
    assert len(tuned.guidebooks["self"].seen) == 240
    assert tuned.detailed_results.val_aggregate_scores[1] == 1 and len(metric.calls) <= 40


@pytest.fixture
def mlflow(monkeypatch):
    """A stand-in with the calls of MLflow that are used."""
    names = ("active_run", "start_run", "log_metric", "log_metrics", "log_dict", "set_tag")
    monkeypatch.setitem(sys.modules, "mlflow", module := SimpleNamespace(**{name: MagicMock() for name in names}))
    return module


def test_an_active_mlflow_run_gets_scores_usage_and_guidebooks(lm, mlflow):
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6), valset=examples(6, 6))
    (figures,) = mlflow.log_metrics.call_args.args
    assert (figures["score_after"], figures["fixed"], figures["calls"]) == (1, 5, len(lm.engine.requests))
    files = {call.args[1]: call.args[0] for call in mlflow.log_dict.call_args_list}
    assert files["guidebooks.json"] == {"self": shipped(tuned.guidebooks["self"]).model_dump(mode="json")}


def test_mlflow_is_left_alone_with_no_run_and_its_failure_loses_nothing(lm, mlflow, caplog):
    mlflow.log_metrics.side_effect = OSError("The server is down")
    assert FGTOptimizer(exact).compile(router(), trainset=examples(2)).guidebooks["self"].guidelines
    assert "The server is down" in caplog.text
    mlflow.active_run.return_value = None
    FGTOptimizer(exact).compile(router(), trainset=examples(2))
    assert (mlflow.log_metrics.call_count, mlflow.start_run.call_count) == (1, 0)
    FGTOptimizer(exact, use_mlflow=True).compile(router(), trainset=examples(2))
    assert mlflow.start_run.call_count == 1
