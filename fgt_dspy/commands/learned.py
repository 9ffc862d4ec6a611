"""What `fgt learn` prints."""

from typing import TYPE_CHECKING, Any

from fgt_dspy.commands import output
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.learning import Plan

_MOST_GUIDELINES = 100
_MOST_REPAIRS = 20


def say_plans(plans: "dict[str, Plan]", examples: int, as_json: bool) -> None:
    """The result of `--dry-run`: the first strategy, which would be used, in full, and the others beside it."""
    name, plan = next(iter(plans.items()))
    billed = {other: output.as_billed(each.usage) for other, each in plans.items()}
    priced = {other: usage.summary() | {"rounds": plans[other].rounds} for other, usage in billed.items()}
    output.say_estimate(plan.usage, as_json, rounds=plan.rounds, examples=examples, strategy=name, strategies=priced)
    if as_json:
        return
    rows = []
    for other, usage in billed.items():
        counts = (f"{count:,}" for count in (usage.live.calls, usage.live.input_tokens, usage.live.output_tokens))
        rows.append((f"{other}{' (chosen)' * (other == name)}", *counts, output.money(usage.live.cost)))
    output.say()
    output.table(("--strategy", "Calls", "Tokens in", "Tokens out", "Cost"), rows)


def summary(run: "Run") -> dict[str, Any]:
    """The keys of `--json` that describe the run."""
    from fgt_dspy.runs import findings

    book, first, rows = run.guidebook, run.own_rounds[0], run.examples.by_id
    check = first.check and {
        "rows": len(first.check.examples),
        "wrong": len(first.check.mistakes),
        "score": first.check.score,
        "unseen": first.check.unseen,
    }
    repairs = [
        repair.model_dump(mode="json", include={"mistakes", "tried", "fixed", "broken", "kept", "note"})
        | {"added": list(map(str, repair.added)), "removed": list(map(str, repair.removed))}
        for done in run.own_rounds
        for repair in done.repairs
    ]
    against = [
        each.model_dump() | rows[each.example].model_dump(include={"row", "label"})
        for each in book.against_policy
        if each.example in rows
    ]
    return {
        "run": str(run.path),
        "strategy": first.strategy,
        "select": book.select,
        "examples": len(run.examples.train),
        "skipped": len(run.skipped),
        "guidelines": len(book.guidelines),
        "dropped": len(book.dropped),
        "conflicts": len(book.conflicts),
        "suspects": len(book.suspects),
        "validation": book.validation and book.validation.model_dump(),
        "check": check,
        "repairs": repairs,
        "inseparable": [pair.model_dump() for pair in book.inseparable],
        "against_policy": against,
        "notes": findings(run),
    }


def say_learned(run: "Run") -> None:
    """The guidelines, the repairs, then the findings."""
    from fgt_dspy.guidebook import Provenance
    from fgt_dspy.learning.rounds import heavy_losses
    from fgt_dspy.runs import findings

    rules, rows = run.guidebook.guidelines, plural(len(run.examples.train), "example")
    skipped = f" ({len(run.skipped):,} skipped)" if run.skipped else ""
    earlier = f", with {len(run.examples.earlier):,} from before" if run.examples.earlier else ""
    strategy = f", by {name}" if (name := run.own_rounds[0].strategy) != "rows" else ""
    output.say(f"Learned {plural(len(rules), 'guideline')} from {rows}{skipped}{earlier}{strategy}.\n", style="bold")
    lines = [
        f"{number:>3}. {rule.text}  ({'pinned' if rule.pinned else plural(rule.support, 'example')})"
        for number, rule in enumerate(rules, 1)
    ]
    _say_some(lines, _MOST_GUIDELINES, f"`fgt show {run.path}` lists")
    if repairs := [repair for done in run.own_rounds for repair in done.repairs]:
        output.say("\nRepairs of the draft:")
        changes = (
            "".join(f"\n      {sign} {shorten(rule.text, 110)}" for sign, side in sides for rule in side)
            for sides in ((("-", repair.removed), ("+", repair.added)) for repair in repairs)
        )
        lines = [
            f"{n:>3}. {repair}{change}" for n, (repair, change) in enumerate(zip(repairs, changes, strict=True), 1)
        ]
        _say_some(lines, _MOST_REPAIRS, f"`fgt report {run.path}` shows")
    warned = heavy_losses(Provenance(rounds=run.own_rounds))
    notes = [note for note in findings(run) if note not in warned]
    output.say("\n".join(["", *notes, ""]) if notes else "")


def _say_some(lines: list[str], most: int, where: str) -> None:
    if len(lines) > most:
        lines = [*lines[:most], f"     … and {len(lines) - most:,} more, which {where}."]
    if lines:
        output.say("\n".join(lines))
