"""Read what earlier formats stored as today's values."""

import json
from typing import Any

from fgt_dspy.guidebook import Guideline, Round
from fgt_dspy.runs.manifest import Manifest, sha256
from fgt_dspy.settings import Settings


def settings_used(manifest: Manifest) -> Settings:
    """The settings that made a run. Format 1 had one strategy, and so names none."""
    settings = manifest.recipe.settings
    return Settings.of(settings, strategy="rows") if manifest.format == 1 else settings


def settings_chosen(manifest: Manifest) -> Settings:
    """The settings that a run hands on. Formats 1 and 2 stored a size cap and a page size that nobody had asked for."""
    settings, today = manifest.recipe.settings, Settings()
    if manifest.format >= 3:
        return settings
    cap = settings.max_prompt_tokens or 0
    # That cap was 2,000 tokens, or a round number that left about 1,000 beside a long task and policy.
    fixed = len(manifest.recipe.task) + sum(map(len, manifest.recipe.policy))
    if cap == 2000 or (cap > 2000 and cap % 100 == 0 and cap <= fixed / 3 + 1100):
        settings = Settings.of(settings, max_prompt_tokens=today.max_prompt_tokens)
    return Settings.of(settings, page_rows=today.page_rows) if settings.page_rows == 60 else settings


def id_fits(rule: Guideline) -> bool:
    """Formats 1 and 2 have no hashes, but the id of a merged or written guideline is a digest of its text."""
    digested = {"m": "\n".join((rule.text, *rule.parents)), "p": rule.text}.get(rule.id[:1])
    return digested is None or rule.id[1:] == sha256(digested)[:10]


def name_fits(name: str, measurement: dict[str, Any]) -> bool:
    """Up to revision 2, an evaluation or a set of ratings was named by a digest of all that it was asked."""
    unasked = ("number", "result", "wording", "dspy_version", "learning")
    asked = json.dumps({key: value for key, value in measurement.items() if key not in unasked}, sort_keys=True)
    return measurement.get("revision", 1) > 2 or name.endswith(sha256(asked)[:12])


def with_children(done: Round) -> Round:
    """Give nodes that name no children, as those of format 1, their window of k."""
    levels = list(done.levels[:1])
    for level in done.levels[1:]:
        nodes = []
        for at, node in enumerate(level):
            window = tuple(range(at * done.k, min((at + 1) * done.k, len(levels[-1]))))
            nodes.append(node if node.children else node.model_copy(update={"children": window}))
        levels.append(tuple(nodes))
    return done.model_copy(update={"levels": tuple(levels)})
