"""Programs of several steps: blame, twins, loops, agents, branches and frozen parts."""

import asyncio
import random
import re
import tempfile
import time

import dspy
import pytest

from fgt_dspy import FGTOptimizer
from fgt_dspy.errors import InputError
from fgt_dspy.optimizer.values import plain, show_error, show_fields
from fgt_dspy.signatures import built_in
from tests.optimizer.programs import (
    SLANG,
    AgentDesk,
    Desk,
    Pipeline,
    accuracy,
    asked,
    count,
    exact,
    examples,
    router,
    slang_examples,
    texts,
    thing,
    tool_call,
)
from tests.server import Server
from tests.standins import fields_of, in_process, rule, tagged


def test_when_only_the_first_step_is_at_fault_the_rules_land_on_it(lm):
    student = Pipeline()
    tuned = FGTOptimizer(exact).compile(student, trainset=slang_examples(12))
    assert texts(tuned.guidebooks["extract"]) == sorted(rule(name, item) for name, item in SLANG.items())
    assert tuned.guidebooks["classify"].guidelines == ()
    assert tuned.classify.signature.instructions == student.classify.signature.instructions
    # 4 of the 12 fail. The second step is reviewed on those alone, and the program is run once.
    reviews = [each for each in asked(lm, "feedback") if "item's team" in each["task"]]
    assert (len(reviews), count(lm, "feedback"), count(lm, "guideline")) == (4, 4 + 12, 6)
    assert tuned.usage.stages["solve"].live.calls + tuned.usage.stages["solve"].cached.calls == 24
    assert tuned.usage.stages["feedback"].cached.calls == 0
    assert (accuracy(student, slang_examples(6, 60)), accuracy(tuned, slang_examples(6, 60))) == (4 / 6, 1)


def test_when_only_the_second_step_is_at_fault_the_rules_land_on_it(lm):
    tuned = FGTOptimizer(exact).compile(Pipeline(owners=""), trainset=examples(3))
    assert tuned.guidebooks["extract"].guidelines == ()
    assert texts(tuned.guidebooks["classify"]) == [rule("badge", "Osprey"), rule("laptop", "Heron")]


def test_a_step_sees_its_own_values_with_the_trace_the_score_and_its_own_feedback(lm):
    def metric(gold, pred, trace=None, pred_name=None, pred_trace=None):
        feedback = pred_name and f"{pred_name} got {[*pred_trace[0][1]]} in {len(trace)} steps."
        return dspy.Prediction(score=0.25, feedback=feedback)

    FGTOptimizer(metric).compile(Pipeline(owners=""), trainset=examples(1, 1))
    first, second = asked(lm, "feedback")
    assert (second["question"], second["answer"], second["expected"]) == ("item: laptop", "team: Falcon", "team: Heron")
    assert "adds: extract got ['ticket'] in 2 steps. The score is 0.25" in first["judgement"]
    assert "adds: classify got ['item'] in 2 steps. The score is 0.25" in second["judgement"]
    assert first["trace"] == (
        "The job of `classify`: Name the item's team. \n\n"
        "The program received:\nticket: The laptop on floor 1 is broken.\n\n"
        "Step 1, `extract`: the step under review. What it received and wrote is given apart.\n\n"
        "Step 2, `classify`.\nIt received:\nitem: laptop\nIt wrote:\nteam: Falcon\n\n"
        "The program returned:\nteam: Falcon\n\nThe score is 0.25, where 1 is perfect."
    )


def test_a_second_round_teaches_the_step_that_the_first_steps_fault_had_hidden(lm):
    trainset, valset = slang_examples(6), slang_examples(6, 60)
    once = FGTOptimizer(exact).compile(Pipeline(owners=""), trainset=trainset, valset=valset)
    twice = FGTOptimizer(exact, rounds=2).compile(Pipeline(owners=""), trainset=trainset, valset=valset)
    assert (accuracy(once, valset), accuracy(twice, valset)) == (4 / 6, 1)
    assert twice.guidebooks["extract"].validation == twice.guidebooks["classify"].validation
    assert twice.guidebooks["extract"].validation.rounds == 2
    # An unknown item goes to Falcon, so the printer was right by luck.
    effects = {each.text: each.effect.fixed for each in twice.guidebooks["classify"].guidelines if each.effect}
    assert (effects[rule("laptop", "Heron")], effects.get(rule("printer", "Falcon"), 0)) == (1, 0)


class Twins(dspy.Module):
    def __init__(self):
        super().__init__()
        self.desks = {"even": router()}
        self.desks["odd"] = self.desks["even"].deepcopy()
        self.unused = router()

    def forward(self, ticket):
        return self.desks["odd" if int(ticket.split()[4]) % 2 else "even"](ticket=ticket)


def test_twins_learn_apart_and_a_branch_never_called_is_left_alone(lm, caplog):
    student = Twins()
    tuned = FGTOptimizer(exact).compile(student, trainset=examples(6))
    sources = {name: [each.sources[0] for each in book.guidelines] for name, book in tuned.guidebooks.items()}
    assert sources == {"desks['even']": [3, 5], "desks['odd']": [2, 4, 6], "unused": []}
    assert tuned.unused.dump_state() == student.unused.dump_state()
    assert "`unused` learned nothing: it was never called" in caplog.text


class Outer(dspy.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner
        self.sign = dspy.Predict("team -> note")

    def forward(self, ticket):
        team = self.inner(ticket=ticket).team
        return dspy.Prediction(team=team, note=self.sign(team=team).note, seconds=time.time())


def test_a_frozen_part_is_in_the_trace_and_learns_nothing(lm):
    student = Outer(Pipeline())
    student.inner._compiled = True
    tuned = FGTOptimizer(exact, guideline=Writer()).compile(student, trainset=slang_examples(2))
    assert list(tuned.guidebooks) == ["sign"]
    assert (tuned.inner._compiled, tuned.inner.dump_state()) == (True, student.inner.dump_state())
    assert "Step 1, `inner.extract`." in asked(lm, "feedback")[0]["trace"]
    assert "seconds" not in asked(lm, "feedback")[0]["trace"]
    with pytest.raises(InputError, match=r"no predictor `inner` to tune.*freezes"):
        FGTOptimizer(exact, predictors="inner").compile(student, trainset=examples(1))


class Writer(dspy.Module):
    def forward(self, **case):
        return dspy.Prediction(guidelines=["When in doubt, say so."])


def test_chosen_predictors_are_tuned_and_others_keep_what_they_learned_before(lm):
    student = Outer(Pipeline(owners=""))
    first = FGTOptimizer(exact, predictors=["inner.extract"]).compile(student, trainset=slang_examples(3))
    assert list(first.guidebooks) == ["inner.extract"]
    second = FGTOptimizer(exact, predictors="inner.classify").compile(first, trainset=slang_examples(3))
    assert second.inner.extract.signature.instructions == first.inner.extract.signature.instructions
    assert [len(book.guidelines) for book in second.guidebooks.values()] == [3, 2]
    assert accuracy(second, slang_examples(3, 60)) == 1
    stages = FGTOptimizer(exact, predictors="inner").estimate(student, trainset=examples(5)).stages
    assert (stages["solve"].live.calls, stages["feedback"].live.calls) == (3 * 5, 2 * 5)


class Loop(dspy.Module):
    def __init__(self, turns):
        super().__init__()
        self.turns, self.route = turns, dspy.Predict("ticket, turn -> team")

    def forward(self, ticket):
        return [self.route(ticket=ticket, turn=str(turn)) for turn in range(self.turns)][-1]


def test_a_loop_shows_all_its_calls(lm):
    tuned = FGTOptimizer(exact).compile(Loop(3), trainset=examples(1, 1))
    (shown,) = asked(lm, "feedback")
    assert re.findall(r"Call (\d) of 3:\nticket: .*\nturn: (\d)", shown["question"]) == [
        *zip("123", "012", strict=True)
    ]
    assert shown["answer"].count("team: Falcon") == 3
    assert texts(tuned.guidebooks["route"]) == [rule("laptop", "Heron")]


def test_long_loops_and_long_inputs_are_bounded(lm):
    row = dspy.Example(ticket=f"The laptop {'very ' * 20_000}badly broke.", team="Heron").with_inputs("ticket")
    FGTOptimizer(exact, guideline=Writer()).compile(Outer(Loop(30)), trainset=[row])
    for shown in asked(lm, "feedback"):
        assert sum(map(len, shown.values())) < 20_000
        assert "calls left out" in shown["trace"]
        assert "badly broke." in shown["trace"]


def look_up(item: str) -> str:
    """Find an item in the register."""
    if item == "badge":
        raise OSError(f"{object()} cannot read {tempfile.gettempdir()}/{random.random()}/register.db")
    return f"{item}: in stock"


def test_react_learns_from_its_tool_calls_and_shows_nothing_that_varies():
    with Server(AgentDesk()) as server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
        tuned = FGTOptimizer(exact).compile(dspy.ReAct("ticket -> team", [look_up]), trainset=examples(3))
        assert accuracy(tuned, examples(3, 60)) == 1
        shown = [fields_of(each["messages"][-1]["content"] or "") for each in server.requests]
        reviews = {thing(each["question"]): each for each in shown if "judgement" in each}
        again = FGTOptimizer(exact).compile(dspy.ReAct("ticket -> team", [look_up]), trainset=examples(3))
    first, second = reviews["laptop"]["question"].split("Call 2 of 2")
    assert "in stock" not in first
    assert "laptop: in stock" in second
    assert reviews["laptop"]["question"].count("Find an item in the register") == 1
    assert '"name": "submit", "args": {"team": "Falcon"}' in reviews["laptop"]["answer"]
    assert "OSError: <object object> cannot read [path]" in reviews["badge"]["question"]
    assert "Traceback" not in reviews["badge"]["question"]
    assert again.usage.stages["feedback"].live.calls == 0


class Delegating(dspy.Module):
    def __init__(self, way):
        super().__init__()
        self.specialist = router()

        def closure(ticket: str) -> str:
            return self.specialist(ticket=ticket).team

        tools = {"closure": closure, "method": self.ask_specialist}
        self.agent = dspy.ReAct("ticket -> team", [dspy.Tool(tools[way], name="ask")])

    def ask_specialist(self, ticket: str) -> str:
        return self.specialist(ticket=ticket).team

    def forward(self, ticket):
        return self.agent(ticket=ticket)


class DelegatingDesk(Desk):
    """Asks the specialist, and submits what it said."""

    def step(self, outputs, prompt, given, messages):
        if "tool_calls" not in outputs:
            return super().step(outputs, prompt, given, messages)
        said = " ".join(each["content"] for each in messages[1:])
        if given["turn_budget"].startswith("Turn 1"):
            return tool_call("ask", ticket=re.search(r"The \w+ on floor", said)[0])
        return tool_call("submit", team=re.findall("Falcon|Heron|Osprey", said)[-1])


def test_a_predictor_that_a_tool_reaches_through_self_learns():
    student = Delegating("method")
    with Server(DelegatingDesk()) as server, dspy.context(lm=dspy.LM("hosted_vllm/x", api_base=server.url)):
        tuned = FGTOptimizer(exact, predictors="specialist").compile(student, trainset=examples(3))
        assert rule("laptop", "Heron") in texts(tuned.guidebooks["specialist"])
        assert (accuracy(student, examples(3, 60)), accuracy(tuned, examples(3, 60))) == (1 / 3, 1)


def test_a_predictor_that_is_called_past_its_copy_is_named_with_what_to_write(caplog):
    with Server(DelegatingDesk()) as server, dspy.context(lm=dspy.LM("hosted_vllm/x", api_base=server.url)):
        FGTOptimizer(exact, predictors="specialist").compile(Delegating("closure"), trainset=examples(2))
    assert "tools=[self.ask_specialist]" in caplog.text
    assert "it was never called" not in caplog.text


def test_a_step_that_raises_is_shown_and_the_step_after_it_is_not_blamed():
    class Mute(Desk):
        def step(self, outputs, prompt, given, messages):
            return "No idea." if "laptop" in str(messages[-1]) else super().step(outputs, prompt, given, messages)

        def feedback(self, **_):
            return tagged(analysis="It gave no item.", blame="responsible")

    with dspy.context(lm=(lm := in_process(Mute()))):
        tuned = FGTOptimizer(exact).compile(Pipeline(), trainset=examples(2))
    shown = asked(lm, "feedback")[0]
    assert (shown["question"], shown["answer"][:8]) == ("ticket: The laptop on floor 1 is broken.", "No idea.")
    assert "gave no result: it failed with AdapterParseError" in shown["trace"]
    assert rule("laptop", "laptop") in texts(tuned.guidebooks["extract"])
    assert tuned.guidebooks["classify"].guidelines == ()


def test_an_error_in_the_students_own_code_is_shown(lm):
    class Strict(Loop):
        def forward(self, ticket):
            return dspy.Prediction(team={"Heron": "Heron"}[super().forward(ticket).team])

    FGTOptimizer(exact).compile(Strict(1), trainset=examples(1, 1))
    assert asked(lm, "feedback")[0]["answer"].endswith("The program gave no result: it failed with KeyError: 'Falcon'")


def test_predictors_that_a_module_copies_before_calling_are_still_found(lm):
    student = dspy.BestOfN(Pipeline(), N=2, reward_fn=lambda inputs, pred: 1.0, threshold=1.0)
    tuned = FGTOptimizer(exact).compile(student, trainset=slang_examples(2))
    assert texts(tuned.guidebooks["module.extract"]) == [rule("clamshell", "laptop"), rule("inkbox", "printer")]
    assert vars(tuned.module.extract).keys() == vars(student.module.extract).keys()


class Racing(Loop):
    def forward(self, ticket):
        turns = random.sample(range(self.turns), self.turns)
        jobs = [(self.route, {"ticket": ticket, "turn": str(turn)}) for turn in turns]
        return dspy.Parallel(num_threads=3, disable_progress_bar=True)(jobs)[0]


class AsyncOnly(dspy.Module):
    def __init__(self, turns):
        super().__init__()
        self.turns, self.route = turns, dspy.Predict("ticket, turn -> team")

    async def aforward(self, ticket):
        turns = random.sample(range(self.turns), self.turns)
        return (await asyncio.gather(*(self.route.acall(ticket=ticket, turn=str(turn)) for turn in turns)))[0]


@pytest.mark.parametrize("student", [Racing(6), AsyncOnly(6)])
def test_concurrent_calls_are_shown_in_one_order(lm, student):
    FGTOptimizer(exact).compile(student, trainset=examples(1, 1))
    assert re.findall(r"turn: (\d)", asked(lm, "feedback")[0]["question"]) == list("012345")


def test_a_call_that_bypasses_callbacks_is_still_traced(lm):
    class Quiet(Loop):
        def forward(self, ticket):
            with dspy.context(callbacks=[]):
                return super().forward(ticket)

    assert texts(FGTOptimizer(exact).compile(Quiet(1), trainset=examples(1, 1)).guidebooks["route"])


def test_the_plain_style_warns_that_it_cannot_place_blame(caplog):
    teacher = in_process(lambda _: "Choose Heron for a laptop.")
    with dspy.context(lm=in_process(Desk())):
        FGTOptimizer(exact, teacher=teacher, style="plain").compile(Pipeline(), trainset=examples(1))
    assert "cannot tell which step was at fault" in caplog.text


def test_values_are_shown_without_addresses_ids_or_media():
    loop = []
    loop.append(loop)
    image = dspy.Image("data:image/png;base64," + "A" * 10_000)
    calls = dspy.ToolCalls(tool_calls=[dspy.ToolCalls.ToolCall(id="call_8f3k", name="f", args={"x": 1})])
    shown = show_fields(
        plain({"a": object(), "b": print, "c": image, "d": calls, "e": loop, "f": "a/b /usr/bin"}), 500, built_in()
    )
    assert re.fullmatch(
        r"a: <object object>\nb: <built-in function print>\nc: \[Image \w{8}\]\n"
        r'd: \[{"name": "f", "args": {"x": 1}}\]\n'
        r'e: \[+"…"\]+\nf: a/b /usr/bin',
        shown,
    )
    said = show_error(
        ValueError(r"No C:\Users\x\a.txt, '/tmp/q1/b.csv' or https://example.org/a/b on 1/2/2031"), built_in()
    )
    assert said == "ValueError: No [path], '[path]' or https://example.org/a/b on 1/2/2031"
