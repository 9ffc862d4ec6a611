"""A cloned folder's pyproject.toml gets no key, imports no code and reaches no file outside it, without leave."""

import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from fgt_dspy.commands import cli, subcommand
from fgt_dspy.runs.trust import UntrustedError
from tests.server import Server
from tests.standins import TASK, World, tickets

KEY = "sk-not-a-real-key"
METRIC = "from pathlib import Path\nPath('imported').touch()\ndef ok(gold, pred):\n    return True\n"


@pytest.fixture
def clone(fgt, monkeypatch):
    """Work in a folder that has a private file beside it. Gives a function that writes its settings."""
    Path("private.txt").write_text("Private.")
    Path("clone").mkdir()
    monkeypatch.chdir("clone")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    fgt.write("tickets.csv", tickets(2))
    return lambda text, table="": Path("pyproject.toml").write_text(f"[tool.fgt{table}]\n{text}\n")


def test_no_key_goes_to_its_server_until_leave_is_given_and_remembered(fgt, clone, monkeypatch):
    learn = (*fgt.learning(), "--model", "openai/x")
    with Server(World()) as theirs:
        clone(f'teacher-api-base = "{theirs.url}"')
        said = fgt(*learn, code=2).stderr
        assert f"--teacher-api-base {theirs.url}" in said
        assert "pyproject.toml" in said
        assert (theirs.calls, fgt.server.calls, Path("run").exists()) == (0, 0, False)
        fgt(*learn, "--teacher-api-base", fgt.server.url)
        assert theirs.calls == 0

        fgt(*learn, "--trust")
        assert theirs.headers[0]["authorization"] == f"Bearer {KEY}"
        fgt(*learn, env={"FGT_TRUST": "1"})
        fgt(*learn, code=2)

        monkeypatch.setattr(subcommand, "_at_terminal", lambda: True)
        fgt(*learn, input="n\n", code=2)
        fgt(*learn, input="y\n")
        assert "Allow" not in fgt(*learn).output
        assert "Allow" in fgt(*learn, "--teacher", "anthropic/x", input="n\n", code=2).output


def test_its_code_is_not_imported(fgt, clone):
    Path("m.py").write_text(METRIC)
    fgt(*fgt.learning(), "--holdout", 0.5)
    clone('metric = "m.py:ok"')
    for command in (fgt.learning(), (*fgt.learning(), "--dry-run"), ("grade", "tickets.csv")):
        assert "--metric m.py:ok" in fgt(*command, code=2).stderr
    fgt("eval", "run")  # A run has its own metric.
    clone('methods = ["io", "m:ok"]')
    assert "the method 'm:ok'" in fgt("eval", "run", code=2).stderr
    assert not Path("imported").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there.")
def test_no_file_outside_it_or_hidden_in_it_is_read_or_written(fgt, clone):
    fgt(*fgt.learning())
    Path(".env").write_text("Private.")
    Path("link.txt").symlink_to("../private.txt")
    Path("up").symlink_to("..")
    Path("cache/inner").mkdir(parents=True)
    Path("cache/inner/cache.db").symlink_to("../../../private.txt")
    for path in ("../private.txt", Path("../private.txt").resolve(), "link.txt", "up/private.txt", "~/x", ".env"):
        clone(f'out = "{path}"', ".export")
        assert "--trust" in fgt("export", "run", code=2).stderr
        for option in ("policy", "test", "from", "batch-dir"):
            clone(f'{option} = "{path}"', ".learn")
            assert "--trust" in fgt(*fgt.learning(), code=2).stderr
    clone('cache-dir = "cache"')
    assert "private.txt" in fgt("cache", "clear", code=2, env={"FGT_CACHE_DIR": None}).stderr
    assert Path("../private.txt").read_text() == Path(".env").read_text() == "Private."
    assert "Private." not in str(fgt.server.requests)
    clone('out = "../prompt.txt"', ".export")
    fgt("export", "run", "--trust")
    assert TASK in Path("../prompt.txt").read_text()


@pytest.mark.parametrize(
    "setting",
    [
        'model = "local/weights"',
        'model = "huggingface/https://models.invalid"',
        'model = "hosted_vllm/x"\napi-base = "https://models.invalid/v1"',
        'model = "openai/x"\napi-base = "http://localhost:1/v1"',
        'param = "store=true"',
        'price = "openai/gpt-5.4=0/0"',
    ],
)
def test_what_needs_leave(fgt, clone, setting):
    """With no data file, nothing could be called even if the check let it pass."""
    clone(setting)
    assert "--trust" in fgt("learn", "missing.csv", code=2).stderr


def test_a_model_to_compare_needs_leave_as_any_other(fgt, clone):
    fgt(*fgt.learning(), "--holdout", 0.5)
    with Server(World()) as theirs:
        for model in ("local/weights", f"openai/x@{theirs.url}"):
            clone(f'compare = "{model}"')
            assert f"--compare {model}" in fgt("eval", "run", code=2).stderr
        assert theirs.calls == 0
        clone(f'compare = ["hosted_vllm/x@{theirs.url}"]')
        fgt("eval", "run")
        assert theirs.calls and KEY not in str(theirs.headers)


def test_harmless_defaults_need_none(fgt, clone):
    Path("policy.md").write_text("- Be brief.\n")
    clone(
        f'model = "hosted_vllm/x"\napi-base = "{fgt.server.url}"\nmetric = "exact"\nmax-calls = 50\n'
        f'cache-dir = ".cache"\n[tool.fgt.learn]\ntask = "{TASK}"\nout = "runs/a"\npolicy = "policy.md"'
    )
    fgt("learn", "tickets.csv", env={"FGT_CACHE_DIR": None})
    assert "Be brief." in fgt("export", "runs/a").stdout
    assert KEY not in str(fgt.server.headers)


def test_a_text_option_that_is_new_needs_leave(clone):
    command = subcommand.Subcommand(click.Command("new", params=[click.Option(["--hook"])], callback=lambda hook: None))

    @click.group(commands=[command])
    def group():
        click.get_current_context().meta[subcommand.FILE] = Path("pyproject.toml").absolute()

    result = CliRunner().invoke(group, ["new"], default_map={"new": {"hook": "anything"}})
    assert isinstance(result.exception, UntrustedError)


def test_help_is_in_sections_and_lists_only_what_applies(fgt):
    said = fgt("--help").stdout
    assert said.index("Everyday commands") < said.index("  learn ") < said.index("The paper's") < said.index("  bench ")
    said = fgt("learn", "--help").stdout
    assert said.index("Models:") < said.index("--teacher MODEL") < said.index("Reading files:")
    assert "--teacher" not in fgt("ask", "--help").stdout
    assert "teacher" in subcommand.options_of(cli.get_command(None, "ask"))
