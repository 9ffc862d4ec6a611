"""The local engine and its batching, with a stand-in for the weights. Needs no torch."""

import asyncio
import copy
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import dspy
import pytest
from dspy import lm15

from fgt_dspy.errors import InputError
from fgt_dspy.lm import local
from fgt_dspy.lm.local import LocalEngine
from fgt_dspy.lm.local.batching import MAX_ROWS, Batcher, GenerationJob, next_batch
from tests.lm.helpers import wait_for


class Shouter:
    """A stand-in that says the last turn in capitals, one token a character."""

    def __init__(self, most_rows=MAX_ROWS):
        self.batches, self.most_rows = [], most_rows

    def encode(self, job):
        if len(job.turns[-1][1]) > 50:
            raise lm15.ContextLengthError("too long")
        job.tokens = [ord(letter) for letter in job.turns[-1][1]]

    def generate(self, jobs):
        self.batches.append(jobs)
        if len(jobs) > self.most_rows or any(job.turns[-1][1] == "crash" for job in jobs):
            raise MemoryError("out of memory")
        texts = {job: job.turns[-1][1].upper()[: job.settings.max_tokens] for job in jobs}
        return [
            lm15.Response(
                None,
                "local",
                lm15.Message.assistant(text),
                "length" if len(text) < len(job.tokens) else "stop",
                lm15.Usage(len(job.tokens), len(text)),
            )
            for job, text in texts.items()
        ]


@pytest.fixture
def loads(monkeypatch):
    models = []
    monkeypatch.setattr(local, "_batchers", {})
    monkeypatch.setattr(local, "_load", lambda engine: models.append(Shouter()) or models[-1])
    return models


@pytest.fixture
def extra(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda name: object())


def request(text="hi", system=None, **config):
    return lm15.Request(
        model="local/a/b", messages=lm15.Message.user(text), system=system, config=lm15.Config(**config)
    )


def job(text, system="s", **settings):
    return GenerationJob((("system", system), ("user", text)), lm15.Config(**settings), [0] * len(text))


def submit_together(model, jobs):
    """Hold the model busy until every job waits, so that batches do not depend on timing."""
    batcher = Batcher(lambda: model)
    batcher.complete(job("warm"))
    model.batches.clear()
    with ThreadPoolExecutor(len(jobs)) as pool, batcher._busy:
        futures = [pool.submit(batcher.complete, each) for each in jobs]
        wait_for(lambda: len(batcher._waiting) + sum(future.done() for future in futures) == len(jobs))
    return futures


def test_making_an_engine_imports_no_torch():
    code = (
        "import sys; from fgt_dspy.lm.local import LocalEngine; LocalEngine('a/b').identity;"
        "sys.exit(bool({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_copies_share_one_load_at_the_first_call(loads):
    engine = LocalEngine("a/b")
    lm = dspy.LM("local/a/b", engine=engine, async_engine=engine.asynchronous(), cache=False)
    copies = [lm, copy.deepcopy(lm), dspy.LM.load_state(lm.dump_state(), allow_custom_lm_class=True)]
    assert not loads
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda each: each(request()).text, copies)) == ["HI"] * 3
    assert asyncio.run(copies[2].acall(request("async"))).text == "ASYNC"
    assert len(loads) == 1


def test_tokens_and_truncation_are_reported(loads):
    whole, cut = (LocalEngine("a/b").complete(request("hello", max_tokens=most)) for most in (None, 2))
    assert (whole.finish_reason, whole.usage.input_tokens, whole.usage.output_tokens) == ("stop", 5, 5)
    assert (cut.finish_reason, cut.text, cut.usage.output_tokens) == ("length", "HE", 2)


def test_settings_reach_the_model(loads):
    LocalEngine("a/b").complete(request(system="Be brief.", temperature=0.7, top_p=0.9, stop=("\n",), seed=3))
    [[sent]] = loads[0].batches
    assert sent.turns == (("system", "Be brief."), ("user", "hi"))
    assert sent.settings == lm15.Config(max_tokens=1024, stop=("\n",), temperature=0.7, top_p=0.9, seed=3)


@pytest.mark.parametrize(("temperature", "greedy"), [(None, True), (0, True), (0.7, False)])
def test_greedy_unless_a_temperature_is_set(temperature, greedy):
    assert LocalEngine("a/b").is_deterministic(request(temperature=temperature)) is greedy


def test_a_setting_that_cannot_be_honoured_is_refused(loads):
    with pytest.raises(lm15.UnsupportedFeatureError, match="presence_penalty"):
        LocalEngine("a/b").complete(request(presence_penalty=1.0))


def test_a_folders_identity_follows_its_weights(tmp_path):
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(b"1")
    before = LocalEngine(str(tmp_path)).identity
    assert LocalEngine(str(tmp_path)).identity == before
    weights.write_bytes(b"2")
    os.utime(weights, ns=(1, 1))
    assert LocalEngine(str(tmp_path)).identity != before
    assert str(tmp_path) not in before


def test_check_names_the_missing_extra(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"fgt-dspy\[local\]"):
        LocalEngine("a/b").check()


def test_check_names_a_missing_or_empty_folder(tmp_path, extra):
    with pytest.raises(InputError, match="no model folder"):
        LocalEngine(str(tmp_path / "absent")).check()
    with pytest.raises(InputError, match=r"config\.json and weights"):
        LocalEngine(str(tmp_path)).check()
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).touch()
    LocalEngine(str(tmp_path)).check()


def test_a_failed_load_is_a_configuration_error_and_is_tried_again(tmp_path, extra, monkeypatch):
    engine = LocalEngine(str(tmp_path / "model"))
    with pytest.raises(lm15.ConfigurationError, match="no model folder"):
        engine.complete(request())
    (tmp_path / "model").mkdir()
    for name in ("config.json", "model.safetensors"):
        (tmp_path / "model" / name).touch()
    monkeypatch.setitem(sys.modules, "fgt_dspy.lm.local.model", None)
    with pytest.raises(lm15.ConfigurationError, match="import"):
        engine.complete(request())


def test_waiting_requests_run_as_one_batch_and_a_long_one_fails_alone():
    model = Shouter()
    long, *short = submit_together(model, [job("x" * 51), job("a"), job("b"), job("c")])
    assert [future.result().text for future in short] == ["A", "B", "C"]
    assert isinstance(long.exception(), lm15.ContextLengthError)
    assert [len(batch) for batch in model.batches] == [3]


def test_a_batch_that_fails_is_halved_until_only_the_culprit_fails():
    bad, *good = submit_together(Shouter(most_rows=2), [job(text) for text in ["crash", *"abcdef"]])
    assert "".join(future.result().text for future in good) == "ABCDEF"
    assert isinstance(bad.exception(), MemoryError)


def test_a_batch_is_the_oldest_job_and_its_nearest_under_the_caps():
    oldest, far, near = job("x" * 1000), job("x" * 1500), job("x" * 1100)
    assert next_batch([oldest, job("x" * 1000, temperature=0.7), far, near]) == [oldest, near]
    waiting = [job("x", system=str(number)) for number in range(MAX_ROWS + 5)]
    assert next_batch(waiting) == waiting[:MAX_ROWS]


def test_a_seeded_job_runs_alone():
    waiting = [job(text, temperature=1, seed=3) for text in "ab"]
    assert next_batch(waiting) == waiting[:1]
