"""What must never be in the page: markup from data, examples when they are left out, paths and keys."""

import re

import pytest

from fgt_dspy import runs
from fgt_dspy.bench.results import Setup, TaskResult
from fgt_dspy.bench.tables import tabulate
from fgt_dspy.errors import ExampleError
from fgt_dspy.report import bench_page, display, page, write_report
from tests.report.making import Chatty, edit, make, serving
from tests.standins import World, tickets

KINDS = ("question", "label", "reply", "feedback", "written", "discussion", "design", "suspicion", "copied")


def canaries_in(shown):
    return set(re.findall(r"canary([a-z]+)", shown.everything))


def failing(training):
    raise ExampleError("cannot read /home/someone/canaryfailure with sk-abcdefgh12345678")


@pytest.mark.parametrize("plain_data", [page.PLAIN_DATA, 0])
def test_no_examples_leaves_no_canary(run, report, monkeypatch, plain_data):
    monkeypatch.setattr(page, "PLAIN_DATA", plain_data)
    with serving(Chatty(lambda kind: f"canary{kind}"), run.path, run.recipe.models.model.model) as models:
        runs.evaluate_run(run, run.examples.test[:3], ["io", "many-shot", "fgt", failing], models=models)
    whole, private = report(run), report(run, examples=False)
    assert canaries_in(whole) == {*KINDS, "failure"}
    assert "(as for canarycopied@example.com)" in whole.everything, "a guideline was trimmed"
    assert "canary" not in private.everything
    assert "on floor" not in private.everything
    assert private["prompt"] == whole["prompt"]
    assert list(private.data) == ["prompts"]
    assert "Training row" not in private.html
    assert "On 3 test rows" in private["verdict"]
    assert "Warnings left out because they may quote an example: 2" in private["verdict"]
    for secret in ("someone", "sk-abc", "127.0.0.1", str(run.path.parent)):
        assert secret not in whole.everything


class Quoting(World):
    """Its guidelines quote a word of the example that no guard would take for a particular."""

    def rules(self, question, expected):
        return [*super().rules(question, expected), f"Mind {question.split()[-1]}."]


def quoted(*kinds):
    rows = tickets(len(kinds))
    return [row | {"input": f"{row['input']} canary{kind}"} for row, kind in zip(rows, kinds, strict=True)]


def without_quotes(run):
    return edit(run, lambda text: re.sub(r".*canary.*\n", "", text))


def test_no_examples_holds_no_guideline_outside_the_prompt(tmp_path, report):
    rows = quoted("once", "twice", "twice")
    guarded = without_quotes(make(tmp_path / "guarded", rows, Quoting()))
    assert canaries_in(report(guarded)) == {"once", "twice"}
    assert not canaries_in(report(guarded, examples=False))

    unguarded = without_quotes(make(tmp_path / "unguarded", rows, Quoting(), guards=False))
    private = report(unguarded, examples=False)
    assert not canaries_in(private)
    assert "the prompt itself may quote examples" in private["verdict"]
    assert write_report(unguarded, examples=False).warnings
    assert not canaries_in(report(make(tmp_path / "next", tickets(2, start=50), earlier=unguarded), examples=False))


def test_a_bench_keeps_back_why_a_method_failed(run):
    with serving(World(), run.path) as models:
        result = runs.evaluate_run(run, run.examples.test[:1], ["io", failing], models=models)
    task = TaskResult(group="math", train=1, test=1, pinned=True, **dict(result))
    bench = tabulate(Setup(models=models), {"navigate": task}, finished=False)
    assert bench_page(bench).verdict == "Unfinished: No verdict"
    assert "canaryfailure" in bench_page(bench).html
    assert "someone" not in bench_page(bench).html
    assert "canary" not in bench_page(bench, examples=False).html


def test_hostile_text_adds_no_markup(hostile, canaries, report):
    shown, calm = report(hostile), report(canaries)

    def markup(each):
        return {(tag, name) for tag, attributes in each.tags for name in (None, *attributes)}

    assert markup(shown) <= markup(calm)
    assert sum(tag == "script" and "type" not in attributes for tag, attributes in shown.tags) == 1
    assert "<!--" not in shown.html
    assert shown.data["prompts"] == [hostile.edited.prompt]
    for section in ("header", "prompt", "accuracy", "guidebook", "errors", "changes", "suspects"):
        assert "</script><script>window.attacked=1" in shown[section]
        assert "\u202e" not in shown[section]
    assert r"{{ 7*7 }}&amp; \u202eesrever" in shown["prompt"]


def test_the_policy_allows_nothing_from_outside_and_the_script_writes_no_markup(canaries, report):
    shown = report(canaries)
    policy = next(each["content"] for _, each in shown.tags if each.get("http-equiv") == "Content-Security-Policy")
    assert policy.startswith("default-src 'none'; style-src 'sha256-")
    assert "unsafe" not in policy
    links = [each[name] for _, each in shown.tags for name in ("href", "src") if name in each]
    assert all(link.startswith(("#", "data:")) for link in links)
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", shown.html)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("local/google/flan-t5-base", "local/google/flan-t5-base"),
        ("openrouter/meta/llama-3", "openrouter/meta/llama-3"),
        ("local//home/ada lovelace/tiny/", "local/…/tiny"),
        ("local/~/tiny", "local/…/tiny"),
        ("local/../work/tiny", "local/…/tiny"),
        (r"local/C:\Users\ada\tiny", "local/…/tiny"),
        ("hosted_vllm//srv/models/tiny", "hosted_vllm/…/tiny"),
    ],
)
def test_a_model_is_named_without_its_folder(model, name):
    assert display.model_name(model) == name


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Cannot read '/Users/Ada Lovelace/data/a.csv'.", "Cannot read '…/a.csv'."),
        (r"In C:\Users\ada\a.csv, row 3", "In …/a.csv, row 3"),
        ("http://me:pw@gateway.example/v1 refused Bearer abcdefgh123", "[address] refused [key]"),
        ("openai/gpt-5 got 3/4 on and/or </b> rows", "openai/gpt-5 got 3/4 on and/or </b> rows"),
    ],
)
def test_messages_lose_paths_addresses_and_keys(message, shown):
    assert display.scrubbed(message) == shown
