"""The option that allows what someone else's run names."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import click

from fgt_dspy.commands import output

__all__ = ["trust_option"]


def trust_option(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--trust`. Without it, a person at a terminal is asked once, and the command then starts again."""

    @functools.wraps(function)
    def command(**values: Any) -> Any:
        from fgt_dspy.runs.trust import UntrustedError

        while True:
            try:
                return function(**values)
            except UntrustedError as error:
                if not _at_terminal():
                    raise
                output.note(error.summary, style="yellow")
                if not click.confirm("Allow this run to use them, now and from now on?", err=True):
                    raise
                error.allow()

    option = click.option("--trust", is_flag=True, help="Use the servers and the metric that someone else's run names.")
    return option(command)


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
