"""A run from someone else gets no key, imports no code and leads nowhere by a link. The user's own needs no flag."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from fgt_dspy import runs
from fgt_dspy.commands import subcommand
from fgt_dspy.errors import InputError
from fgt_dspy.runs.trust import UntrustedError, require_trust
from tests.server import Server
from tests.standins import TASK, World, tickets

KEY = "sk-not-a-real-key"
METRIC = "from pathlib import Path\nPath('imported').touch()\ndef ok(gold, pred):\n    return True\n"
USES = {
    "ask": ("ask", "run", "The badge is bent."),
    "eval": ("eval", "run"),
    "score": ("score", "run", "--test", "--prompts", 1),
    "from": ("learn", "more.csv", "--from", "run", "--out", "next"),
}


@pytest.fixture
def theirs(fgt, monkeypatch):
    """A second server, beside a small run, for a user who has a key."""
    fgt(*fgt.learning(), "--limit", 4, "--holdout", 0.5)
    fgt.write("more.csv", tickets(1, {"kettle": "Wren"}))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with Server(World()) as server:
        yield server


def name(folder="run", **fields):
    """Make the manifest name other models or another metric."""
    file = Path(folder, "manifest.json")
    manifest = json.loads(file.read_text())
    recipe = manifest["recipe"]
    recipe["metric"] = fields.pop("metric", recipe["metric"])
    recipe["models"] |= fields
    file.write_text(json.dumps(manifest))


def at(server, model="openai/x"):
    return {"model": model, "api_base": server.url}


@pytest.mark.parametrize("use", USES)
def test_no_key_goes_to_a_server_that_only_the_manifest_names(fgt, theirs, use):
    name(model=at(theirs))
    for more in ((), ("--model", "openai/gpt-5.4-mini")):
        said = fgt(*USES[use], *more, code=2).stderr
        assert f"--api-base {theirs.url}" in said
        assert "--trust" in said
    assert theirs.calls == 0
    assert not Path("next").exists()


@pytest.mark.parametrize("use", ["ask", "eval", "from"])
def test_naming_the_server_or_trusting_allows_it_for_one_command(fgt, theirs, use):
    name(model=at(theirs))
    before = Path("run/manifest.json").read_text()
    fgt(*USES[use], "--trust")
    assert theirs.headers[0]["authorization"] == f"Bearer {KEY}"
    fgt(*USES[use], "--api-base", theirs.url)
    fgt(*USES[use], code=2)
    assert Path("run/manifest.json").read_text() == before


@pytest.mark.parametrize("use", ["eval", "score", "from"])
def test_naming_the_students_server_does_not_allow_the_teachers(fgt, theirs, use):
    name(teacher=at(theirs), metric="judge")
    assert f"--teacher-api-base {theirs.url}" in fgt(*USES[use], *fgt.model, code=2).stderr
    fgt(*USES[use], "--model", "hosted_vllm/x", "--api-base", theirs.url, code=2)
    fgt(*USES["ask"])
    assert theirs.calls == 0


def test_a_server_on_this_machine_that_gets_no_key_needs_no_leave(fgt, theirs, monkeypatch):
    name(model=at(theirs, "hosted_vllm/x"))
    fgt(*USES["ask"])
    assert KEY not in str(theirs.headers)
    monkeypatch.setenv("HOSTED_VLLM_API_KEY", KEY)
    fgt(*USES["ask"], code=2)


@pytest.mark.parametrize("metric", ["run/m.py:ok", "run.m:ok"])
def test_a_metric_that_only_the_manifest_names_is_not_imported(fgt, theirs, metric, monkeypatch):
    monkeypatch.setattr(sys, "modules", dict(sys.modules))
    Path("run/m.py").write_text(METRIC)
    name(metric=metric)
    for use in ("eval", "score", "from"):
        assert f"--metric {metric}" in fgt(*USES[use], code=2).stderr
        fgt(*USES[use], "--dry-run", code=None)
    for harmless in (USES["ask"], ("show", "run"), ("report", "run"), ("export", "run"), ("diff", "run", "run")):
        fgt(*harmless)
    fgt("errors", "run", code=None)
    fgt("replay", "run", code=None)
    fgt("eval", "run", "--metric", "exact")
    assert not Path("imported").exists()
    fgt("eval", "run", "--metric", metric)
    assert Path("imported").exists()


def test_a_stored_evaluation_is_not_obeyed_either(fgt, theirs):
    Path("run/m.py").write_text(METRIC)
    (file,) = Path("run/evaluations").iterdir()
    changed = {"metric": "run/m.py:ok", "models": {"model": at(theirs)}}
    file.write_text(json.dumps(json.loads(file.read_text()) | changed))
    for command in ("replay", "report", "errors", "show"):
        fgt(command, "run", code=None)
    run = runs.Run("run")
    (kept,) = runs.evaluations_of(run)
    for given in ({"models": kept.models}, {"metric": kept.metric}):
        with pytest.raises(UntrustedError):
            runs.evaluate_run(run, **given)
    assert (theirs.calls, Path("imported").exists()) == (0, False)


def test_python_refuses_the_same(fgt, theirs):
    name(model=at(theirs))
    run, examples = runs.Run("run"), runs.Examples.read("more.csv")
    renamed = runs.Models.named("openai/y", run.recipe.models)
    for use in (
        lambda **more: runs.ask(run, ["The badge?"], **more),
        lambda **more: runs.ask(run, ["The badge?"], renamed, **more),
        lambda **more: runs.evaluate_run(run, **more),
        lambda **more: runs.score_run(run, limit=1, **more),
        lambda **more: runs.learn(run.recipe, examples, "a", **more),
        lambda **more: runs.learn(runs.Recipe(task=TASK, models=renamed), examples, "b", **more),
    ):
        calls = theirs.calls
        with pytest.raises(InputError, match="trust=True"):
            use()
        assert theirs.calls == calls
        use(trust=True)
    assert runs.ask(runs.Run("run", trust=True), ["The badge?"])[0].answer
    assert runs.ask(run, ["The badge?"], runs.Models.named("openai/x", api_base=theirs.url))[0].answer


@pytest.mark.parametrize(
    ("model", "needs_leave"),
    [
        ({"model": "openai/gpt-5.4-mini"}, False),
        ({"model": "ollama_chat/qwen3:8b", "api_base": "http://localhost:1"}, False),
        ({"model": "hosted_vllm/x", "api_base": "https://models.invalid/v1"}, True),
        ({"model": "hosted_vllm/x", "api_base": "http://localhost.invalid/v1"}, True),
        ({"model": "azure/x", "api_base": "http://localhost:1"}, True),
        ({"model": "huggingface/https://models.invalid"}, True),
        ({"model": "local/run/weights"}, True),
        ({"model": "local/someone/model"}, True),
        ({"model": "hosted_vllm/x", "params": {"n_predict": 9}}, True),
    ],
)
def test_what_needs_leave(fgt, model, needs_leave):
    """Only the check runs here: nothing is called."""
    fgt(*fgt.learning(), "--limit", 1)
    name(model=model)
    models = runs.Models.named(None, runs.Run("run").recipe.models, temperature=0.5)
    if needs_leave:
        with pytest.raises(UntrustedError):
            require_trust(models)
    else:
        require_trust(models)
    require_trust(runs.Models.model_validate({"model": model}))


def test_the_users_own_run_needs_no_flag_wherever_it_is_moved(fgt, theirs):
    Path("mine.py").write_text(METRIC)
    own = ("--model", "openai/x", "--api-base", theirs.url, "--metric", "mine.py:ok", "--limit", 4, "--holdout", 0.5)
    fgt(*fgt.learning(out="own"), *own)
    shutil.rmtree("run")
    shutil.move("own", "run")
    shutil.rmtree(os.environ["FGT_CACHE_DIR"])
    for use in ("ask", "eval", "from"):
        fgt(*USES[use])
    fgt(*USES["ask"], "--model", "openai/y")
    fgt("ask", "next", "The kettle?")


def test_the_same_metrics_name_in_another_folder_is_other_code(fgt, monkeypatch):
    Path("mine.py").write_text(METRIC)
    fgt(*fgt.learning(), "--metric", "mine.py:ok", "--limit", 2, "--holdout", 0.5)
    Path("run/mine.py").write_text(METRIC)
    monkeypatch.chdir("run")
    fgt("eval", ".", code=2)
    assert not Path("imported").exists()


def test_a_run_made_elsewhere_needs_leave_although_its_calls_are_cached(fgt, theirs, monkeypatch, tmp_path):
    fgt(*fgt.learning(), "--limit", 2, "--model", "openai/x", "--api-base", theirs.url)
    monkeypatch.setenv("FGT_STATE_DIR", str(tmp_path / "other state"))
    fgt(*USES["ask"], code=2)
    fgt(*USES["ask"], env={"FGT_TRUST": "1"})


def test_a_terminal_is_asked_once(fgt, theirs, monkeypatch):
    monkeypatch.setattr(subcommand, "_at_terminal", lambda: True)
    name(model=at(theirs))
    files = sorted(Path("run").rglob("*"))
    assert theirs.url in fgt(*USES["ask"], input="\n", code=2).stderr
    assert theirs.calls == 0
    fgt(*USES["ask"], input="y\n")
    assert "Allow" not in fgt(*USES["ask"]).output
    assert sorted(Path("run").rglob("*")) == files
    name(model=at(fgt.server))
    fgt(*USES["ask"], input="n\n", code=2)


def test_no_file_can_give_trust(fgt):
    Path("pyproject.toml").write_text("[tool.fgt.ask]\ntrust = true\n")
    assert "Type --trust" in fgt(*USES["ask"], code=2).stderr


def test_a_manifest_cannot_name_a_file_to_read(fgt, theirs):
    Path("notes.txt").write_text("Private.")
    manifest = json.loads(Path("run/manifest.json").read_text())
    Path("run/manifest.json").write_text(
        json.dumps(manifest | {"recipe": manifest["recipe"] | {"task_file": "notes.txt"}})
    )
    assert runs.Run("run").recipe.task == TASK
    Path("run/manifest.json").write_text(
        json.dumps(manifest | {"recipe": manifest["recipe"] | {"policy": "notes.txt"}})
    )
    assert "damaged" in fgt("show", "run", code=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there.")
@pytest.mark.parametrize(
    "file",
    [
        *("report.html", "program.json", "prompt.txt", "guidelines.txt", "manifest.json", "start.json", "calls.jsonl"),
        *(".run.lock", ".calls.jsonl.lock", "evaluations", "scores", "evaluations/*"),
    ],
)
def test_nothing_is_read_or_written_through_a_link(fgt, theirs, file):
    link = next(Path("run").glob(file), Path("run", file))
    Path("outside").mkdir()
    Path("outside/notes.json").write_text("Private.")
    shutil.rmtree(link) if link.is_dir() else link.unlink(missing_ok=True)
    Path("run/prompt.txt").unlink(missing_ok=True)
    link.symlink_to(Path("outside" if file in ("evaluations", "scores") else "outside/notes.json").absolute())
    commands = [("report", "run"), ("show", "run"), ("export", "run"), ("replay", "run", "--out", "copy")]
    said = "".join(fgt(*each, code=None).output for each in (*commands, *USES.values(), fgt.learning()))
    assert f"{link} is a link" in said
    assert [each.read_text() for each in Path("outside").iterdir()] == ["Private."]
    copies = "".join(each.read_text() for each in Path("copy").rglob("*.*"))
    assert "Private." not in said + str(fgt.server.requests) + copies


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there.")
def test_a_link_to_a_run_or_beside_its_files_is_the_users_business(fgt, theirs):
    Path("latest").symlink_to("run")
    Path("run/data.csv").symlink_to("../tickets.csv")
    fgt("eval", "latest")
    assert fgt.json("replay", "latest")["identical"]
