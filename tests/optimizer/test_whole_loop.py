"""Compile, report, edit, apply and replay: the triage example from its cassette, and three kinds of program."""

import asyncio
import json
import re

import dspy
import pytest
from click.testing import CliRunner

from cassettes.record_triage import CASSETTE, play
from fgt_dspy import FGTOptimizer, replay, runs
from fgt_dspy.commands import cli
from tests.optimizer.programs import AgentDesk, Desk, Pipeline, agent, exact, examples, slang_examples
from tests.server import Server
from tests.standins import in_process, rule


def fgt(*arguments, code=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output if code else result.stdout


@pytest.mark.parametrize("threads", [1, 8])
def test_the_triage_example_runs_offline_from_its_cassette(tmp_path, capsys, threads):
    with Server() as trap:
        cassette = play(tmp_path, trap.url, "none", threads)
    assert (cassette.all_played, trap.calls) == (True, 0)
    said = capsys.readouterr().out
    assert said.startswith("fgt is better than io: +50.0 points")
    assert "Edited: {'team': 'Osprey', 'priority': 'high', 'channel': 'email'}" in said
    assert "Replayed with 0 calls, to the same guidebooks: True" in said
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(rule(*pair) in page for pair in (("laptop", "Heron"), ("lobby", "high"), ("director", "phone")))
    assert not re.search(r"(?i)authorization|api.key|127\.0\.0\.1|/(?:home|tmp|root)/", CASSETTE.read_text("utf-8"))


PROGRAMS = {
    "readme": (lambda: dspy.Predict("ticket -> team"), Desk, examples, "self", rule("kettle", "Wren")),
    "agent": (agent, AgentDesk, examples, "react", rule("kettle", "Wren")),
    "pipeline": (Pipeline, Desk, slang_examples, "extract", rule("kettle", "router")),
}


@pytest.mark.parametrize("strategy", ["rows", "pages"])
@pytest.mark.parametrize("kind", PROGRAMS)
def test_a_program_is_compiled_reported_edited_applied_and_replayed(tmp_path, kind, strategy):
    make, model, rows, name, added = PROGRAMS[kind]
    run, server = tmp_path / "run", Server(model())

    def compiled(log_dir=run, **options):
        optimizer = FGTOptimizer(exact, strategy=strategy, log_dir=log_dir, **options)
        return optimizer.compile(make(), trainset=rows(12), valset=rows(6, 12))

    def team(program):
        ticket = "The kettle on floor 2 is broken."
        return (asyncio.run(program.acall(ticket=ticket)) if kind == "agent" else program(ticket=ticket)).team

    with server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)):
        tuned = compiled()
        assert tuned.provenance[name].rounds[0].strategy == strategy
        assert tuned.evaluation.methods["io"].accuracy < tuned.evaluation.methods["fgt"].accuracy == 1

        learned = tuned.guidebooks[name].guidelines[0].text
        fgt("report", run)
        assert learned in (run / "report.html").read_text(encoding="utf-8")
        assert learned in " ".join(fgt("show", run).split())
        assert json.loads(fgt("errors", run, "--json"))["wrong"] == []

        with replay(run):
            compiled(tmp_path / "unedited")
        with (run / "predictors" / name / "guidelines.txt").open("a") as file:
            file.write(f"{added}\n")
        edited = runs.apply(run, make())
        assert (team(tuned), team(edited)) == ("Falcon", "Wren")
        assert dict(edited.named_predictors())[name].signature.instructions in fgt("export", run)
        assert added in " ".join(fgt("diff", tmp_path / "unedited", run).split())

        sent = server.calls
        with replay(run):
            assert compiled(num_threads=1).guidebooks == tuned.guidebooks
        assert server.calls == sent


@pytest.mark.parametrize(
    ("command", "python"),
    [
        (["ask", "RUN", "Who?"], "runs.apply("),
        (["eval", "RUN"], "dspy.Evaluate("),
        (["score", "RUN"], "runs.apply("),
        (["learn", "DATA", "--from", "RUN", "--out", "NEW"], "start="),
        (
            ["learn", "DATA", "--task", "Route.", "--model", "hosted_vllm/x", "--api-base", "URL", "--out", "RUN"],
            "log_dir=",
        ),
    ],
)
def test_a_command_that_needs_the_programs_code_shows_the_python(tmp_path, command, python):
    with dspy.context(lm=in_process(Desk())):
        FGTOptimizer(exact, log_dir=tmp_path / "run").compile(Pipeline(), trainset=slang_examples(2))
    (tmp_path / "data.csv").write_text("input,label\nA printer,Falcon\nA laptop,Heron\n")
    with Server() as server:
        given = {"RUN": tmp_path / "run", "DATA": tmp_path / "data.csv", "NEW": tmp_path / "new", "URL": server.url}
        said = fgt(*(given.get(each, each) for each in command), code=2)
    assert python in said and repr(str(tmp_path / "run")) in said
    assert server.calls == 0
