"""A student that raises, a provider that fails, and arguments that cannot be used."""

import threading

import dspy
import pytest

from fgt_dspy import FGTOptimizer, Guidebook
from fgt_dspy.errors import BudgetError, InputError, ProviderError, RunError
from tests.optimizer.programs import Desk, Pipeline, asked, count, exact, examples, router, texts
from tests.server import Server, bad_key, context_overflow
from tests.standins import in_process, role_of, rule


def test_a_reply_that_cannot_be_parsed_is_a_failed_example_and_is_shown(caplog):
    class Rambler(Desk):
        def __call__(self, messages):
            if role_of(messages) == "solve" and "laptop" in messages[-1]["content"]:
                return "{}" if "JSON object" in messages[-1]["content"] else "Probably the bird team?"
            return super().__call__(messages)

    with dspy.context(lm=(lm := in_process(Rambler()))):
        tuned = FGTOptimizer(exact).compile(router(), trainset=examples(3))
    (shown,) = [each for each in asked(lm, "feedback") if "laptop" in each["question"]]
    assert shown["answer"].startswith("Probably the bird team?\n(this reply could not be read as the fields team")
    assert shown["judgement"] == "The answer is wrong."
    assert rule("laptop", "Heron") in texts(tuned.guidebooks["self"])
    assert "raised on 1 example of 3" in caplog.text


@pytest.mark.parametrize("strategy", ["rows", "pages"])
@pytest.mark.parametrize("student", [router(), Pipeline()])
def test_a_compile_stops_after_the_first_few_unparsable_replies_and_shows_one(student, strategy):
    desk = Desk()
    lm = in_process(lambda said: "Probably the bird team?" if role_of(said) == "solve" else desk(said))
    with dspy.context(lm=lm), pytest.raises(InputError, match=r"every example.*Probably the bird team") as raised:
        FGTOptimizer(exact, strategy=strategy, num_threads=2).compile(student, trainset=examples(300))
    assert isinstance(raised.value.__cause__, dspy.AdapterParseError)
    assert len(lm.engine.requests) <= 30
    assert count(lm, "feedback") == 0


class Swallower(dspy.Module):
    def __init__(self):
        super().__init__()
        self.route = router()

    def forward(self, ticket):
        try:
            return self.route(ticket=ticket)
        except Exception:
            return dspy.Prediction(team="Nobody")


@pytest.mark.parametrize("student", [router(), Swallower()])
def test_a_dead_key_ends_the_run_even_if_the_student_swallows_it(student):
    teacher, judged = in_process(Desk()), []
    with Server(lambda _: bad_key()) as server, dspy.context(lm=dspy.LM("hosted_vllm/x", api_base=server.url)):
        optimizer = FGTOptimizer(lambda gold, pred: judged.append(pred) or 0, teacher=teacher)
        with pytest.raises(ProviderError, match="key"):
            optimizer.compile(student, trainset=examples(6))
    assert (judged, teacher.engine.requests) == ([], [])


def test_an_oversized_example_is_skipped_and_not_failed(caplog):
    desk = Desk()
    with Server(lambda said: context_overflow() if "laptop" in said[-1]["content"] else desk(said)) as server:
        with dspy.context(lm=dspy.LM("hosted_vllm/x", api_base=server.url)):
            tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6))
        assert sum("laptop" in str(request) for request in server.requests) == 1
    assert tuned.provenance["self"].skipped == {2: "too long for the model's context"}
    assert "Skipped example 2" in caplog.text


def test_the_budget_holds_and_the_next_compile_resumes(lm):
    with pytest.raises(BudgetError):
        FGTOptimizer(exact, max_calls=10).compile(Swallower(), trainset=examples(12))
    assert len(lm.engine.requests) == 10
    usage = FGTOptimizer(exact).compile(Swallower(), trainset=examples(12)).usage
    assert usage.stages["solve"].cached.calls == 10


class Locked(dspy.Module):
    def __init__(self):
        super().__init__()
        self.parts = [threading.Lock(), router()]

    def forward(self, ticket):
        return self.parts[1](ticket=ticket)


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({}, {"trainset": [dspy.Example(ticket="a", team="b")]}, r'trainset\[0\].*with_inputs\("ticket"\)'),
        ({}, {"valset": [*examples(1), {"ticket": "a"}]}, r"valset\[1\] does not say"),
        ({}, {"student": dspy.ChainOfThought("question -> team")}, "inputs ticket, but the student takes question"),
        ({}, {"student": dspy.Predict("a, b -> c"), "trainset": [{"x": "y"}]}, "columns x, but the student takes a, b"),
        ({"group_by": "customer"}, {}, "no field 'customer'"),
        ({}, {"trainset": []}, "trainset is empty"),
        ({}, {"trainset": examples(1)[0]}, "list of examples"),
        ({}, {"student": Swallower}, "the class Swallower"),
        ({}, {"student": dspy.Module()}, "no predictor"),
        ({}, {"student": Locked()}, "cannot be copied"),
        ({}, {"student": Swallower(), "trainset": [examples(1)[0].with_inputs("team")]}, "every example.*TypeError"),
        ({}, {"start": {"other": Guidebook(task="x")}}, "`other`"),
        ({}, {"start": "guidebook.json"}, "Guidebook.load"),
        ({"metric": "exact"}, {}, "not a plain function"),
        ({"metric": lambda pred: 1}, {}, "gold, pred"),
        ({"predictors": ["route"]}, {}, "no predictor `route` to tune. Choose from: self"),
        ({"teacher": "openai/gpt-5"}, {}, "must be an LM"),
        ({"num_threads": 2, "concurrency": 2}, {}, "only one"),
        ({"num_threads": 0}, {}, "concurrency=0"),
        ({"perfect_score": 0}, {}, "failure_score"),
        ({"rounds": 2}, {"valset": []}, "valset="),
        ({"max_prompt_tokens": 5}, {}, "no room"),
        ({"max_cost": 1}, {}, "price"),
    ],
)
def test_bad_input_is_named_before_any_call(lm, options, arguments, message):
    with pytest.raises(InputError, match=message):
        FGTOptimizer(**{"metric": exact} | options).compile(
            **{"student": router(), "trainset": examples(2)} | arguments
        )
    assert lm.engine.requests == []


def test_no_model_and_a_broken_metric(lm):
    with dspy.context(lm=None), pytest.raises(InputError, match="No model is set"):
        FGTOptimizer(exact).compile(router(), trainset=examples(2))
    with pytest.raises(RunError, match="raised AttributeError"):
        FGTOptimizer(lambda gold, pred: gold.answer == pred.answer).compile(router(), trainset=examples(2))
    assert count(lm, "feedback") == 0
