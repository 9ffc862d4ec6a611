"""The run folder of a compile: written, edited, applied, replayed and resumed."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import dspy
import pytest

from fgt_dspy import FGTOptimizer, replay
from fgt_dspy.errors import BatchPendingError, BudgetError, InputError, ReplayMissError, StorageError
from fgt_dspy.lm import Session, session
from fgt_dspy.runs import Run, evaluations_of
from fgt_dspy.runs.programs import apply, folder_of, instructions_of, predictors_of
from tests.batch_server import BatchServer
from tests.optimizer.programs import (
    AgentDesk,
    Desk,
    Pipeline,
    accuracy,
    agent,
    exact,
    examples,
    router,
    slang_examples,
    texts,
)
from tests.server import HANG, Server
from tests.standins import in_process, rule

TRAIN, HELD = slang_examples(6), slang_examples(6, 6)


def compiled(run, trainset=TRAIN, start=None, **options):
    return FGTOptimizer(exact, log_dir=run, **options).compile(Pipeline(), trainset=trainset, valset=HELD, start=start)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(run, old, new):
    file = run / "predictors" / "extract" / "guidelines.txt"
    lines = file.read_text().splitlines()
    file.write_text("\n".join([*(line for line in lines if old not in line), new]))


def test_each_predictor_has_a_run_that_agrees_with_the_result(lm, tmp_path):
    tuned = compiled(tmp_path)
    parts = predictors_of(tmp_path)
    assert list(parts) == ["extract", "classify"]
    for name, part in parts.items():
        assert (part.guidebook, part.provenance.rounds) == (tuned.guidebooks[name], tuned.provenance[name].rounds)
        assert instructions_of(part) == getattr(tuned, name).signature.instructions
        assert part.journal == (tmp_path / "calls.jsonl").resolve()
    (stored,) = evaluations_of(parts["extract"])
    assert stored.is_current(parts["extract"]) and stored.result.verdict == tuned.evaluation.verdict
    before, after = (stored.result.methods[name].answers[1] for name in ("io", "fgt"))
    assert parts["extract"].examples.by_id[after.example].input == HELD[1].ticket
    assert (before.reply, before.answer, after.reply, after.answer) == (
        *("item: clamshell", "Falcon"),
        *("item: laptop", "Heron"),
    )


def test_edits_are_applied_and_kept_by_the_next_compile_and_each_compile_replays(lm, tmp_path):
    first = compiled(tmp_path)
    edit(tmp_path, "clamshell", rule("slab", "laptop"))
    wanted = sorted([rule("inkbox", "printer"), rule("slab", "laptop"), rule("swipey", "badge")])
    edited = apply(tmp_path, Pipeline())
    assert set(wanted) <= set(texts(edited.guidebooks["extract"])) and "clamshell" not in str(edited.dump_state())
    assert edited(ticket="The slab is broken.").team == "Heron"

    def replayed(log_dir):
        before, sent = files(tmp_path), len(lm.engine.requests)
        with replay(tmp_path):
            again = compiled(log_dir)
        assert (files(tmp_path), len(lm.engine.requests)) == (before, sent)
        return again.guidebooks

    assert replayed(tmp_path) == replayed(None) == first.guidebooks
    second = compiled(tmp_path)
    assert rule("slab", "laptop") in texts(second.guidebooks["extract"])
    assert "clamshell" not in second.extract.signature.instructions
    assert replayed(tmp_path) == replayed(None) == second.guidebooks


def test_a_replay_into_another_folder_is_a_run_that_replays_and_a_changed_compile_misses(lm, tmp_path):
    tuned = compiled(tmp_path / "a")
    with replay(tmp_path / "a"):
        compiled(tmp_path / "b")
    with replay(tmp_path / "b"):
        assert compiled(None).guidebooks == tuned.guidebooks
    with pytest.raises(ReplayMissError), replay(tmp_path / "a"):
        compiled(tmp_path / "a", slang_examples(6, 40))


def test_a_replay_uses_the_prompts_that_the_run_stored(lm, tmp_path):
    compiled(tmp_path)
    file = tmp_path / "predictors" / "extract" / "prompts.json"
    file.write_text(file.read_text().replace("Review one step", "Look at one step"))
    with pytest.raises(ReplayMissError, match="Look at one step"), replay(tmp_path):
        compiled(None)


@pytest.mark.parametrize("target", ["a", "b"])
def test_start_takes_a_run_with_its_edits_and_its_rows(lm, tmp_path, target):
    compiled(tmp_path / "a")
    edit(tmp_path / "a", "clamshell", "Be brief.")
    more = [*TRAIN, *examples(2, 0, {"boombox": "Plover"})]
    optimizer = FGTOptimizer(exact, log_dir=tmp_path / target)
    tuned = optimizer.compile(Pipeline(), trainset=more, start=str(tmp_path / "a"))
    part = predictors_of(tmp_path / target)["extract"]
    sources = {each.text: [part.examples.by_id[n].input for n in each.sources] for each in part.guidebook.guidelines}
    assert sources[rule("inkbox", "printer")] == [TRAIN[0].ticket]
    assert sources[rule("boombox", "headset")] == [each.ticket for each in more[-2:]]
    assert "Be brief." in sources and rule("clamshell", "laptop") not in sources
    with replay(tmp_path / target):
        assert optimizer.compile(Pipeline(), trainset=more, start=tmp_path / "a").guidebooks == tuned.guidebooks


def test_the_run_of_a_prompt_can_be_applied_and_started_from(lm):
    run = Run(Path(__file__).parents[2] / "examples" / "recorded-run")
    assert apply(run, router()).guidebooks == {"self": run.edited}
    rows = [dspy.Example(ticket=row.input, team=row.label).with_inputs("ticket") for row in run.examples.train]
    tuned = FGTOptimizer(exact).compile(router(), trainset=rows, start=run)
    assert (tuned.guidebooks["self"].guidelines, lm.engine.requests) == (run.edited.guidelines, [])


def test_a_budget_stop_gives_the_best_so_far_and_resumes(lm, tmp_path, monkeypatch):
    options = {"log_dir": tmp_path / "run", "num_threads": 1}
    with pytest.raises(BudgetError) as stop:
        FGTOptimizer(exact, max_calls=10, **options).compile(router(), trainset=examples(6))
    book = stop.value.program.guidebooks["self"]
    assert book.partial and len(book.guidelines) == len(book.seen) == 3
    assert apply(tmp_path / "run", router()).signature.instructions == stop.value.program.signature.instructions
    monkeypatch.setenv("FGT_CACHE_DIR", str(tmp_path / "empty"))
    tuned = FGTOptimizer(exact, **options).compile(router(), trainset=examples(6))
    assert (tuned.usage.cached.calls, accuracy(tuned, examples(6, 6))) == (10, 1)

    with pytest.raises(BudgetError):
        FGTOptimizer(exact, max_calls=4, **options).compile(router(), trainset=examples(6, 20))
    with replay(tmp_path / "run"):
        again = FGTOptimizer(exact).compile(router(), trainset=examples(6))
    assert predictors_of(tmp_path / "run")["self"].guidebook == again.guidebooks["self"] == tuned.guidebooks["self"]


def test_a_budget_stop_while_the_result_is_scored_keeps_all_that_was_learned(lm, tmp_path, monkeypatch):
    monkeypatch.setattr(Session, "affordable_calls", lambda self: None)  # As when a cost was guessed too low.
    optimizer = FGTOptimizer(exact, log_dir=tmp_path, track_stats=True, max_calls=22)
    with pytest.raises(BudgetError) as stop:
        optimizer.compile(router(), trainset=examples(6))
    assert len(stop.value.program.guidebooks["self"].guidelines) == 6
    assert predictors_of(tmp_path)["self"].guidebook == stop.value.partial["self"].guidebook


@pytest.mark.parametrize(("make", "model"), [(Pipeline, Desk), (agent, AgentDesk)])
def test_a_compile_through_batch_files_gives_what_live_calls_give(tmp_path, make, model):
    def compile_with(name, **options):
        with session(cache_dir=tmp_path / f"{name}-cache", **options):
            optimizer = FGTOptimizer(exact, log_dir=tmp_path / name, max_metric_calls=20)
            return optimizer.compile(make(), trainset=TRAIN[:3], valset=HELD[:3])

    with BatchServer(model()) as server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
        for _ in range(20):
            with suppress(BatchPendingError):
                batched = compile_with("batched", batch_dir=tmp_path / "files")
                break
            assert server.run_files(tmp_path / "files")
        assert server.live_calls == 0
        live = compile_with("live")
    assert batched.guidebooks == live.guidebooks and batched.evaluation.methods["fgt"].accuracy == 1


def test_a_killed_compile_resumes_from_its_journal_alone(tmp_path):
    script = (
        "import dspy, sys; from tests.optimizer.test_run_folder import compiled\n"
        "dspy.configure(lm=dspy.LM('hosted_vllm/stand-in', api_base=sys.argv[1]))\n"
        "compiled(sys.argv[2], num_threads=1)"
    )
    desk, answered = Desk(), []

    def respond(messages):
        if len(answered) == 15 and child.poll() is None:
            child.kill()
            return HANG
        answered.append(json.dumps(messages))
        return desk(messages)

    with Server(respond) as server:
        env = os.environ | {"FGT_CACHE_DIR": str(tmp_path / "other"), "DSPY_CACHEDIR": str(tmp_path / "dspy")}
        command = [sys.executable, "-c", script, server.url, tmp_path / "run"]
        child = subprocess.Popen(command, env=env, cwd=Path(__file__).parents[2])
        assert child.wait(120) == -signal.SIGKILL
        with pytest.raises(InputError, match="same compile again"):
            Run(tmp_path / "run")
        with dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
            tuned = compiled(tmp_path / "run")
    assert len(answered) == len(set(answered)) > 15
    assert tuned.evaluation.methods["fgt"].accuracy == 1


def test_an_edit_made_during_a_compile_is_not_lost(tmp_path):
    def editing(gold, pred):
        edit(tmp_path, "Be brief.", "Be brief.")
        return exact(gold, pred)

    with dspy.context(lm=in_process(Desk())):
        compiled(tmp_path)
        with pytest.raises(StorageError, match="changed while learning"):
            FGTOptimizer(editing, log_dir=tmp_path, num_threads=1).compile(Pipeline(), trainset=TRAIN)
    assert "Be brief." in texts(predictors_of(tmp_path)["extract"].edited)


@pytest.mark.parametrize("place", ["file", "file/run", "papers", "prompt", "linked"])
def test_a_folder_that_cannot_be_used_is_refused_before_any_call(lm, tmp_path, place):
    (tmp_path / "file").write_text("Mine.")
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "notes.txt").write_text("Mine.")
    shutil.copytree(Path(__file__).parents[2] / "examples" / "recorded-run", tmp_path / "prompt")
    with dspy.context(lm=in_process(Desk(), "stand-in/other")):
        FGTOptimizer(exact, log_dir=tmp_path / "linked").compile(router(), trainset=examples(1))
    (tmp_path / "linked" / "predictors" / "extract").symlink_to(tmp_path / "papers")
    before = files(tmp_path)
    with pytest.raises((InputError, StorageError), match=place):
        compiled(tmp_path / place)
    assert (lm.engine.requests, files(tmp_path)) == ([], before)


def test_a_bad_argument_makes_no_folder_and_gepas_own_folder_is_accepted(lm, tmp_path):
    with pytest.raises(InputError, match="no room"):
        compiled(tmp_path / "run", max_prompt_tokens=5)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "gepa_state.bin").write_bytes(b"state")
    compiled(tmp_path)
    assert (tmp_path / "gepa_state.bin").read_bytes() == b"state" and Run(tmp_path).is_program


def test_apply_names_a_predictor_that_is_gone_and_instructions_that_changed(lm, tmp_path, caplog):
    compiled(tmp_path)
    with pytest.raises(InputError, match=r"no predictor `extract`\. Its predictors are: self"):
        apply(tmp_path, router())
    apply(tmp_path, Pipeline(owners=""))
    assert "instructions of `classify` have changed" in caplog.text


def test_any_predictors_name_gets_a_folder_of_its_own_inside_the_run(tmp_path):
    names = ["route", "Route", "a.predict", "steps[0]", "by['../x']", "by['..\\x']", "..", "con", "分類", "x" * 300]
    folders = [folder_of(tmp_path, name) for name in names]
    assert len({folder.name.lower() for folder in folders}) == len(names)
    for folder in folders:
        folder.mkdir(parents=True)
        assert folder.resolve().parent == tmp_path / "predictors"
    assert (folders[0].name, folders[2].name) == ("route", "a.predict")
