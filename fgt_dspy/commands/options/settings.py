"""The options that say how to learn."""

from typing import TYPE_CHECKING

import click

from fgt_dspy.commands.options.common import Given, grouped

if TYPE_CHECKING:
    from fgt_dspy.settings import Settings


class SettingsChoice(Given):
    @property
    def preset(self) -> str | None:
        return self.values.get("preset")

    def resolve(self, concurrency: int, base: "Settings | None" = None) -> "Settings":
        from fgt_dspy.learning.strategy import strategy_named
        from fgt_dspy.settings import Settings

        given = self.over(base)
        given |= {name: None for name in ("max_prompt_tokens", "page_rows") if given.get(name) == 0}
        if given.get("strategy", "auto") != "auto":
            strategy_named(given["strategy"])
        return Settings.of(base, concurrency=concurrency, **given)


settings_options = grouped(
    "settings",
    SettingsChoice,
    click.option(
        "--strategy",
        metavar="auto|rows|pages",
        help="rows is the paper's method, at about 3 calls a row. pages drafts from large pages, audits and "
        "revises, in far fewer. auto (the default) is pages above 200 rows.",
    ),
    click.option("--page-rows", type=int, metavar="N", help="The most rows on a page.  [default: as many as fit]"),
    click.option("--select", type=int, metavar="N", help="Give each question only its N nearest guidelines, or 0 all."),
    click.option("--process/--no-process", default=None, help="Whether the prompt asks for the working (the default)."),
    click.option("--language", metavar="CODE", help="The language to write in, such as de.  [default: the task's]"),
    click.option("--k", type=int, help="How many lists one merge takes.  [default: 5]"),
    click.option(
        "--style",
        type=click.Choice(["auto", "structured", "staged", "plain"]),
        help="How agents are asked. auto is plain for local/ models and structured for others.",
    ),
    click.option("--preset", type=click.Choice(["paper"]), help="The paper's method and sampling, with no guards."),
    click.option("--max-prompt-tokens", type=int, help="A hard cap on the prompt.  [default: none]"),
    click.option("--ship-worse", is_flag=True, default=None, help="Ship the guidelines even if they measure worse."),
    click.option("--keep-term", "keep_terms", multiple=True, metavar="TERM", help="Never take TERM for a copied name."),
    click.option("--max-skipped", type=float, help="The share of rows that may be skipped.  [default: 0.25]"),
)
