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
        from fgt_dspy.settings import Settings

        given = self.over(base)
        if given.get("max_prompt_tokens") == 0:
            given["max_prompt_tokens"] = None
        return Settings.of(base, concurrency=concurrency, **given)


settings_options = grouped(
    "settings",
    SettingsChoice,
    click.option("--k", type=int, help="How many lists one merge takes.  [default: 5]"),
    click.option(
        "--style",
        type=click.Choice(["auto", "structured", "staged", "plain"]),
        help="How agents are asked. auto is plain for local/ models and structured for others.",
    ),
    click.option("--preset", type=click.Choice(["paper"]), help="The paper's method and sampling, with no guards."),
    click.option("--max-prompt-tokens", type=int, help="A hard cap on the prompt, or 0 for none.  [default: 2000]"),
    click.option("--keep-term", "keep_terms", multiple=True, metavar="TERM", help="Never take TERM for a copied name."),
    click.option("--max-skipped", type=float, help="The share of rows that may be skipped.  [default: 0.25]"),
)
