"""The `fgt` command. Each subcommand's file imports DSPy only when it runs, so `--help` is quick."""

import contextlib
import gc
import importlib
import logging
import os
import sys
from typing import Any

import click

from fgt_dspy import __version__
from fgt_dspy.commands import output
from fgt_dspy.commands.subcommand import Subcommand, from_project
from fgt_dspy.errors import BatchPendingError, FGTError, InputError
from fgt_dspy.files import NO_SPACE

_SECTIONS = {
    "Everyday commands": ("learn", "ask", "eval", "show", "errors", "diff", "report", "export", "pick", "review"),
    "Checks and upkeep": ("data", "grade", "replay", "cache"),
    "The paper's experiments": ("bench", "score"),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)
WAITING = 3
INTERRUPTED = 130


class _Fgt(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            try:
                return super().main(*args, **kwargs)
            finally:
                with contextlib.suppress(BrokenPipeError):
                    sys.stdout.flush()
        except OSError as error:
            if error.errno not in NO_SPACE:
                raise
            with contextlib.suppress(OSError):
                output.note(f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}. Free some space.")
            for stream in (sys.stdout, sys.stderr):
                try:
                    stream.flush()
                except OSError:  # Python would try once more as it exits, and print the failure.
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            sys.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command = importlib.import_module(f"{__name__}.{cmd_name}").command
        if isinstance(command, click.Group):
            return click.Group(command.name, list(map(Subcommand, command.commands.values())), help=command.help)
        return Subcommand(command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _SECTIONS.items():
            commands = {name.ljust(width): self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl([(name, each.get_short_help_str(200)) for name, each in commands.items() if each])

    def invoke(self, ctx: click.Context) -> Any:
        logger, handler = logging.getLogger("fgt_dspy"), output.Warnings()
        logger.addHandler(handler)
        logging.getLogger(output.BATCH_LOG).setLevel(logging.INFO)
        try:
            ctx.default_map = from_project(ctx)
            return super().invoke(ctx)
        except BatchPendingError as error:
            output.note(str(error))
            ctx.exit(WAITING)
        except FGTError as error:
            output.note(f"Error: {error}", style="red")
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            output.note("Interrupted. Finished calls are kept: run the same command again to resume.")
            ctx.exit(INTERRUPTED)
        finally:
            logger.removeHandler(handler)


@click.group(cls=_Fgt, name="fgt", context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__)
def cli() -> None:
    """Turn labelled examples into a short list of guidelines that makes a language model answer better.

    Options take their defaults from FGT_* variables, such as FGT_MODEL, and from [tool.fgt] in pyproject.toml.
    """


def main() -> None:
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    # DSPy logs each cut-off reply, which FGT handles and counts.
    logging.getLogger("dspy.clients.lm").setLevel(logging.ERROR)
    # Imports and a run's records are many objects and few cycles: at the default, collecting them is wasted work.
    gc.set_threshold(20_000)
    try:
        cli(prog_name="fgt")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            # An orderly exit would wait for a local model's batch, or abort inside it.
            sys.stdout.flush()
            os._exit(INTERRUPTED)
        gc.freeze()  # Or the exit would collect them all once more.
        raise
