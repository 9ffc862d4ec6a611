"""FGT, the three agents and TreeReduce are ordinary DSPy modules."""

import asyncio
import json
import threading

import dspy
import pytest
from dspy.utils import DummyLM
from dspy.utils.callback import ACTIVE_CALL_ID, BaseCallback

from fgt_dspy import FGT, FeedbackAgent, FGTOptimizer, Guidebook, GuidelineAgent, TreeGatherAgent, TreeReduce
from tests.optimizer.programs import Desk, Pipeline, accuracy, asked, count, exact, examples, router, texts
from tests.server import Server
from tests.standins import TASK, in_process, rule, tagged, tickets

CASE = {"task": TASK, "question": "The laptop broke.", "answer": "Answer: Falcon", "expected": "Heron"}
LISTS = [[rule("laptop", "Heron")], [rule("laptop", "Heron"), rule("badge", "Osprey")]]
ALONE = [
    (FeedbackAgent, CASE, lambda said: (said.correct, said.feedback), (False, "The item belongs to Heron.")),
    (GuidelineAgent, CASE | {"feedback": "Wrong team."}, lambda said: said.guidelines, LISTS[0]),
    (
        TreeGatherAgent,
        {"task": TASK, "lists": LISTS},
        lambda said: [x.sources for x in said.guidelines],
        [(1, 2), (2,)],
    ),
    (lambda: FGT(TASK), {"examples": tickets(2)}, lambda said: len(said.guidebook.guidelines), 2),
    (lambda: TreeReduce(sum, k=3), {"items": range(10)}, lambda said: said.result, 45),
]


@pytest.mark.parametrize(("make", "inputs", "read", "wanted"), ALONE)
def test_each_works_alone_copied_awaited_and_under_a_running_loop(lm, make, inputs, read, wanted):
    async def notebook_cell():
        return [await make().acall(**inputs), make()(**inputs)]

    assert [read(said) for said in (make().deepcopy()(**inputs), *asyncio.run(notebook_cell()))] == [wanted] * 3


def test_compile_under_a_running_loop(lm):
    async def notebook_cell():
        return FGTOptimizer(exact).compile(router(), trainset=examples(2))

    assert len(asyncio.run(notebook_cell()).guidebooks["self"].guidelines) == 2


def test_acall_leaves_the_loop_free():
    released, desk = threading.Event(), Desk()

    async def both():
        learning = asyncio.create_task(FGT(TASK).acall(examples=tickets(1)))
        await asyncio.sleep(0.01)
        released.set()
        return await learning

    with dspy.context(lm=in_process(lambda messages: desk(messages) if released.wait(5) else 1 / 0)):
        assert asyncio.run(both()).guidebook.guidelines


class Host(dspy.Module):
    def __init__(self):
        super().__init__()
        self.learn = FGT(TASK)
        self.route = router()

    def forward(self, ticket):
        return self.learn(examples=tickets(6)).guidebook.apply(self.route)(ticket=ticket)


def test_nested_its_predictors_are_visible_editable_and_saved(lm, tmp_path):
    host = Host()
    names = {name for name, _ in host.named_predictors()}
    inner = ("solver.answer", "feedback.review", "guideline.draw", "gather.merger.merge")
    assert {"route", *(f"learn.{name}" for name in inner)} <= names
    review = host.learn.feedback.review
    review.signature = review.signature.with_instructions("Review it in my own words.")
    host.save(tmp_path / "host.json")
    (loaded := Host()).load(tmp_path / "host.json")
    loaded.set_lm(own := in_process(Desk()))
    assert loaded(ticket="The badge broke.").team == "Osprey"
    assert sum("in my own words" in each[0]["content"] for each in own.engine.requests) == 6
    assert lm.engine.requests == []


class MyFeedback(dspy.Module):
    def forward(self, expected, **_):
        return dspy.Prediction(feedback=f"Mine: {expected}")


class MyGuideline(dspy.Module):
    def forward(self, question, feedback, **_):
        return dspy.Prediction(guidelines=rule(question.split()[1], feedback.removeprefix("Mine: ")))


class MyMerge(dspy.Module):
    def forward(self, guidelines, **_):
        return dspy.Prediction(guidelines=[f"{text[:-1]} firmly. [{n}]" for n, text in enumerate(guidelines, 1)])


def test_every_agent_can_be_replaced(lm):
    agents = {"feedback": MyFeedback(), "guideline": MyGuideline(), "gather": MyMerge()}
    books = [
        FGT(TASK, **agents)(examples=tickets(2)).guidebook,
        FGTOptimizer(exact, **agents).compile(router(), trainset=examples(2)).guidebooks["self"],
    ]
    wanted = [f"{rule('laptop', 'Heron')[:-1]} firmly.", f"{rule('printer', 'Falcon')[:-1]} firmly."]
    assert [texts(book) for book in books] == [wanted, wanted]
    # Each of the two rows is answered to be learned from, and again in the check.
    assert (count(lm, "solve"), count(lm, "proofread"), len(lm.engine.requests)) == (8, 2, 10)


class Tree(BaseCallback):
    def __init__(self):
        self.calls, self.threads = {}, set()

    def on_module_start(self, call_id, instance, inputs):
        self.calls[call_id] = (type(instance).__name__, ACTIVE_CALL_ID.get())
        self.threads.add(threading.get_ident())

    on_lm_start = on_module_start

    def root_of(self, call_id):
        name, parent = self.calls[call_id]
        return self.root_of(parent) if parent else name


def test_callbacks_and_usage_follow_16_threads():
    with Server(Desk(), latency=0.01) as server:
        lm = dspy.LM("hosted_vllm/stand-in", api_base=server.url)
        with dspy.context(lm=lm, callbacks=[tree := Tree()], track_usage=True):
            result = FGT(TASK, concurrency=16)(examples=tickets(32))
    names = [name for name, _ in tree.calls.values()]
    assert (names.count("FeedbackAgent"), names.count("GuidelineAgent")) == (32, 32)
    assert names.count("LM") == result.usage.total.calls
    assert {tree.root_of(call) for call in tree.calls} == {"FGT"}
    assert len(tree.threads) > 2
    tracked = result.get_lm_usage()["hosted_vllm/stand-in"]
    assert tracked["prompt_tokens"] == result.usage.live.input_tokens == server.input_tokens
    assert tracked["completion_tokens"] == result.usage.live.output_tokens == server.output_tokens


def test_the_context_at_the_call_chooses_the_model(lm):
    program, other = FGT(TASK), in_process(Desk())
    with dspy.context(lm=other):
        program(examples=tickets(6))
    assert (len(lm.engine.requests), len(asked(other, "guideline"))) == (0, 6)


@pytest.mark.parametrize("adapter", [None, dspy.XMLAdapter(), dspy.ChatAdapter(), dspy.JSONAdapter()])
def test_dummy_lm_scripts_the_agents_under_any_adapter(adapter):
    drawn = {"discussion": "Owners.", "design": "Name it.", "guidelines": f"- {rule('laptop', 'Heron')}"}
    review = {"analysis": "Laptops go to Heron.", "label_check": "sound"}
    with dspy.context(lm=DummyLM([{"reply": "Answer: Falcon"}, review, drawn]), adapter=adapter):
        assert texts(FGT(TASK)(examples=tickets(1, start=1)).guidebook) == [rule("laptop", "Heron")]
    with dspy.context(lm=DummyLM([{"team": "Falcon"}, review, drawn]), adapter=adapter):
        tuned = FGTOptimizer(exact).compile(router(), trainset=examples(1, 1))
    assert texts(tuned.guidebooks["self"]) == [rule("laptop", "Heron")]


def test_the_hosts_adapter_frames_the_agents():
    lm = in_process(lambda _: json.dumps({"analysis": "Read as JSON.", "label_check": "sound"}))
    with dspy.context(lm=lm, adapter=dspy.JSONAdapter()):
        assert FeedbackAgent()(**CASE).feedback == "Read as JSON."
    assert len(lm.engine.requests) == 1


def test_tree_reduce_with_a_predictor_as_its_merge():
    def join(messages):
        return tagged(whole="".join(c for c in messages[-1]["content"].partition("</parts>")[0] if c.isupper()))

    tree = TreeReduce(dspy.Predict("parts: list[str] -> whole"), k=2)
    with dspy.context(lm=in_process(join)), dspy.track_usage() as tracker:
        assert tree(items=list("ABCDE")).result == "ABCDE"
    assert ([name for name, _ in tree.named_predictors()], len(tracker.usage_data["stand-in/world"])) == (["merge"], 4)


def test_a_guidebook_applies_to_any_predictor_and_replaces_its_block(lm):
    book, original = FGT(TASK)(examples=tickets(6)).guidebook, dspy.ChainOfThought("ticket -> team")
    assert (accuracy(book.apply(original), examples(6, 50)), accuracy(original, examples(6, 50))) == (1, 1 / 6)
    other = Guidebook(task="Any.", guidelines=["When in doubt, ask."])
    assert other.apply(book.apply(Pipeline())).dump_state() == other.apply(Pipeline()).dump_state()


def test_a_guidebook_displays_in_a_notebook_with_text_as_text():
    page = Guidebook(
        task="Route <b>it</b>.", guidelines=["When <script>x</script> costs $5, answer A & B."]
    )._repr_html_()
    assert "<li>" in page
    assert "Route &lt;b&gt;it" in page
    assert "&lt;script&gt;x&lt;/script&gt; costs $5, answer A &amp; B." in page
