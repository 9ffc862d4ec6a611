"""What `fgt learn` prints."""

import itertools
from typing import TYPE_CHECKING, Any

from fgt_dspy.commands import output
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.learning import Plan

_MOST_GUIDELINES = 100
_MOST_CHANGES = 20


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
        rows.append((f"{other} (chosen)" if other == name else other, *counts, output.money(usage.live.cost)))
    output.say()
    output.table(("--strategy", "Calls", "Tokens in", "Tokens out", "Cost"), rows)


def summary(run: "Run", earlier: "Run | None") -> dict[str, Any]:
    """The keys of `--json` that describe the run."""
    from fgt_dspy.runs import findings
    from fgt_dspy.runs.accounting import account

    counted = account(run)
    book, first, rows = run.guidebook, run.own_rounds[0], run.examples.by_id
    check = book.check.model_dump() | {"shipped": not book.withheld} if book.check else None
    if check and first.check:
        check |= {"answered": len(first.check.examples), "wrong": len(first.check.mistakes)}
        check |= {"score": first.check.score, "unseen": first.check.unseen}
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
    corrected = set(run.manifest.replaced).difference(earlier.manifest.replaced, earlier.unlearned) if earlier else ()
    return {
        "run": str(run.path),
        "strategy": first.strategy,
        "select": book.select,
        "examples": len(run.examples.train),
        "skipped": counted.count("skipped"),
        "rows": counted.summary(),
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
        "corrected": len(corrected),
    }


def say_learned(run: "Run") -> None:
    """The guidelines in their sections, any revision, then the verdict and the findings."""
    from fgt_dspy.guidebook import Provenance
    from fgt_dspy.guidebook.book import sections_of
    from fgt_dspy.learning.findings import heavy_losses
    from fgt_dspy.runs import findings
    from fgt_dspy.runs.accounting import account

    counted = account(run)
    book, rows = run.guidebook, plural(len(run.examples.train), "example")
    rules = book.withheld or book.guidelines
    skipped = f" ({counted.count('skipped'):,} skipped)" if counted.count("skipped") else ""
    earlier = f", with {len(run.examples.earlier):,} from before" if run.examples.earlier else ""
    strategy = "" if run.own_rounds[0].strategy == "rows" else f", by {run.own_rounds[0].strategy}"
    withheld = ", and withheld them" if book.withheld else ""
    output.say(f"Learned {plural(len(rules), 'guideline')} from {rows}{skipped}{earlier}{strategy}{withheld}.", "bold")
    numbers = itertools.count(1)
    for heading, section in sections_of(rules[:_MOST_GUIDELINES]):
        output.say(f"\n{heading}" if heading else "", style="bold")
        output.say("\n".join(f"{next(numbers):>3}. {rule.text}  ({rule.standing})" for rule in section))
    if len(rules) > _MOST_GUIDELINES:
        output.say(f"     … and {len(rules) - _MOST_GUIDELINES:,} more, which `fgt show {run.path}` lists.")
    for repair in (repair for done in run.own_rounds for repair in done.repairs if repair.tried):
        changes = [f"  - {shorten(rule.text, 110)}" for rule in repair.removed]
        changes += [f"  + {shorten(rule.text, 110)}" for rule in repair.added]
        output.say(f"\nA revision of the draft was tried on other rows. {repair}")
        output.say("\n".join(changes[:_MOST_CHANGES]))
    warned = heavy_losses(Provenance(rounds=run.own_rounds))
    notes = [note for note in findings(run) if note not in warned] + counted.notes()
    output.say("\n".join(["", *notes, ""]) if notes else "")
