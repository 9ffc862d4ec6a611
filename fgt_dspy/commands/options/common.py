"""Single options that several commands share, and how options are grouped."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(min=1)
FRACTION = click.FloatRange(0, 1, min_open=True, max_open=True)

run_argument = click.argument("run_path", metavar="RUN", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="For sampling and splitting rows.")
limit_option = click.option("--limit", type=COUNT, metavar="N", help="Use a seeded, stratified sample of N rows.")
metric_option = click.option(
    "--metric",
    help="How replies are graded: auto (the default) works out the kind of answer from the labels. Or name the kind: "
    "class, set, aliases, json, rating, number, worked or text. Or exact, judge (a model decides), or your own "
    "file.py:function.",
)
trust_option = click.option("--trust", is_flag=True, help="Allow all that someone else's run or pyproject.toml names.")


def grouped(name: str, build: Callable[..., Any], *options: Decorator) -> Decorator:
    """Add these options, and pass `build(**their values)` as the one argument `name`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def command(**values: Any) -> Any:
            own = {key: values.pop(key) for key in keys}
            return function(**values, **{name: build(**own)})

        for option in reversed(options):
            option(command)
        added = command.__click_params__[-len(options) :]  # type: ignore[attr-defined]
        keys = [each.name for each in added]
        for each in added:
            each.group = name  # It decides the section of the help.
        return command

    return decorate


def typed(name: str) -> bool:
    """Whether an option is on the command line itself. A default from elsewhere does not override a run's own value."""
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


class Given:
    """The values of a group of options, to be laid over a run's own."""

    def __init__(self, **values: Any) -> None:
        self.values = {name: value for name, value in values.items() if value not in (None, ())}

    def over(self, base: object) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if base is None or typed(name)}
