"""What we rely on in DSPy's private side. If one of these fails after an upgrade, look at fgt_dspy/lm/seam.py."""

import asyncio
import copy
import dataclasses
import graphlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import dspy
import grimp
import pytest
from dspy.clients import costs, execution

import fgt_dspy.lm
from fgt_dspy.lm import current_session, seam, session, stage, watch
from tests.lm.helpers import echo, lm_at, priced_lm


def test_dspy_has_the_functions_that_we_replace():
    for name in ("execute", "aexecute"):
        assert list(inspect.signature(getattr(execution, name)).parameters) == ["lm", "call"]
    assert list(inspect.signature(execution._engine).parameters) == ["lm", "call", "asynchronous"]
    fields = {field.name for field in dataclasses.fields(execution.PreparedCall)}
    assert fields == {"request", "prompt", "options", "cache", "rollout_id", "n", "asynchronous"}


def test_only_the_seam_imports_dspy_privately():
    private = re.compile(r"^\s*(?:from|import) dspy\.(?:_|clients)", re.MULTILINE)
    files = Path(seam.__file__).parents[1].rglob("*.py")
    assert {file.name for file in files if private.search(file.read_text())} == {"seam.py"}


def test_no_modules_of_this_layer_import_each_other_in_a_circle():
    graph = grimp.build_graph("fgt_dspy", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.find_descendants("fgt_dspy.lm")}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) > 25


def test_every_way_of_calling_is_seen(server):
    server.respond = echo
    lm, predict = lm_at(server), dspy.Predict("q -> a")
    own = dspy.Predict("q -> a")
    own.lm = lm_at(server, "hosted_vllm/own")
    examples = [dspy.Example(q=f"e{n}").with_inputs("q") for n in range(6)]
    with session() as run, dspy.context(lm=lm), stage("all"), watch() as replies:
        lm("direct")
        lm("several", n=3)
        asyncio.run(lm.acall("async"))
        asyncio.run(predict.acall(q="async"))
        own(q="own")
        copy.deepcopy(own)(q="copied")
        with dspy.context(lm=lm.copy(temperature=0.5)):
            predict(q="nested")
        dspy.Parallel(num_threads=3, disable_progress_bar=True)([(predict, example) for example in examples[:3]])
        dspy.Evaluate(devset=examples[3:], metric=lambda gold, pred: 1, num_threads=3)(predict)
        assert copy.deepcopy(dict(dspy.settings.config))["fgt_session"] is run
    assert server.calls == run.usage.stages["all"].live.calls == len(replies) == 15


def test_calls_outside_a_session_pass_through_the_one_hook(server):
    lm = lm_at(server, cache=False)
    with session() as run:
        hooked = execution.execute
        with session():
            pass
        lm("inside")
        with dspy.context(fgt_session=None):
            lm("outside")
    assert (run.usage.live.calls, server.calls, current_session(), execution.execute) == (1, 2, None, hooked)


def test_callbacks_history_and_usage_tracking_work(server):
    class Ends(dspy.utils.callback.BaseCallback):
        count = 0

        def on_lm_end(self, call_id, outputs, exception=None):
            self.count += 1

    lm, ends = priced_lm(server), Ends()
    with session(), dspy.context(callbacks=[ends]), dspy.track_usage() as tracker:
        assert lm("same") == lm("same")
    tracked = tracker.get_total_tokens()[lm.model]
    assert (tracked["prompt_tokens"], tracked["completion_tokens"]) == (server.input_tokens, server.output_tokens)
    assert ends.count == len(lm.history) == 2
    assert lm.history[0]["cost"] == pytest.approx(1 * 0.15e-6 + 2 * 0.6e-6)
    assert lm.num_retries == 3


def test_dspy_neither_caches_nor_prices_our_calls(server, monkeypatch):
    touched = []
    monkeypatch.setattr(costs, "model_info", lambda *a, **k: touched.append("price") or {})
    for name in ("get", "put"):
        monkeypatch.setattr(type(dspy.cache), name, lambda *a, **k: touched.append("cache"))
    with session():
        lm_at(server)("hello")
    assert not touched
    lm_at(server)("hello")
    assert set(touched) == {"price", "cache"}


def test_light_names_import_no_dspy():
    code = (
        "import sys, fgt_dspy.files; from fgt_dspy.lm import ModelSpec, Usage, cache_info, clear_cache, journal_usage;"
        "sys.exit('dspy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1]).returncode == 0
    assert all(getattr(fgt_dspy.lm, name).__name__ == name for name in {*fgt_dspy.lm.__all__} - {"EXAMPLE_MODEL"})
