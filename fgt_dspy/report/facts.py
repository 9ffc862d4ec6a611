"""Short statements about a run and its guidelines."""

from collections import Counter
from collections.abc import Sequence

from fgt_dspy.errors import InputError
from fgt_dspy.report import display
from fgt_dspy.report.learning import Part, evidence
from fgt_dspy.runs import Run
from fgt_dspy.runs.answered_rows import Tested
from fgt_dspy.text import plural

_STRATEGIES = {"rows": "Row by row", "pages": "Pages: draft from pages of similar rows, check, repair"}


def guidelines(part: Part, tested: Tested | None) -> list[tuple[int, str, str]]:
    """The number and text of each guideline in the prompt, and what there is to say of it."""
    run, answers = part.run, tested.kept.result.methods["fgt"].answers if tested else ()
    given = Counter(name for answer in answers for name in answer.guidelines)
    outdated = " before the edits" * (run.edited.prompt != run.guidebook.prompt)
    listed = []
    for rule in run.edited.guidelines:
        notes = [evidence(rule)] if rule.support or not rule.id.startswith("p") else []
        if rule.id.startswith("p"):
            notes.append("Edited by a person" if rule.parents else "Written by a person")
        if rule.id.startswith("r"):
            notes.append("Written by a repair")
        if rule.pinned:
            notes.append("Pinned")
        if run.edited.select and (rule.pinned or rule.general):
            notes.append("Given to every question")
        elif given:
            notes.append(f"Given to {given[rule.id]:,} of {plural(len(answers), 'test row')}")
        if rule.effect:
            notes.append(f"{str(rule.effect).capitalize()} validation rows{outdated}")
        listed.append((part.numbers[rule.id], rule.text, " · ".join(notes)))
    return listed


def caveats(parts: Sequence[Part], stale: int) -> list[str]:
    """What to know beside the verdict. `stale` counts the evaluations of an earlier learning."""
    run, found = parts[0].run, []
    if any(part.run.edited.partial for part in parts):
        found.append(f"Partial: the budget stopped learning early, so this is the best so far. {run.how_to_finish}")
    for part in parts:
        rows = plural(len(part.run.examples.train), "example")
        if skipped := len(part.run.skipped):
            found.append(part.titled(f"{skipped:,} of {rows} could not be used: see Skipped examples."))
    if sample := next((done.sample for done in run.own_rounds if done.sample), None):
        found.append(f"It learned from a sample of {sample:,} of the {len(run.examples.train):,} examples.")
    if stale:
        found.append(f"Left out: {plural(stale, 'evaluation')} from before this folder was learned into again.")
    try:
        run.check_prompt()
    except InputError:
        found.append("The run's prompt.txt was changed by hand. This page shows the prompt from guidelines.txt.")
    return found


def about_run(run: Run) -> list[tuple[str, str]]:
    strategy = next((done.strategy for done in run.own_rounds), "")
    recipe, rows, settings = run.recipe, run.examples, run.recipe.settings
    splits = {"training": rows.train, "from an earlier run": rows.earlier, "validation": rows.validation}
    counts = [f"{len(each):,} {name}" for name, each in (splits | {"held out": rows.test}).items() if each]
    sampling = recipe.models.model.model_dump(include={"temperature", "top_p", "max_tokens"}, exclude_none=True)
    cap = settings.max_prompt_tokens
    validation = run.guidebook.validation
    as_learned = "Before the edits: " * (run.edited.prompt != run.guidebook.prompt)
    facts = {
        "Answering model": display.model_name(recipe.models.model.model),
        "Agents' model": display.model_name(recipe.models.specs[-1].model),
        "Sampling": ", ".join(f"{name} {value:g}" for name, value in sampling.items()) or "The model's defaults",
        "Strategy": _STRATEGIES.get(strategy, strategy),
        "Rows": ", ".join(counts),
        "Metric": display.file_name(recipe.metric),
        "Validation": "" if run.is_program else f"{as_learned}{validation}" if validation else "None",
        "Merging": f"{settings.k} lists at a time, guards {'on' if settings.guards else 'off'}, "
        + (f"prompt capped at {cap:,} tokens" if cap else "no size cap"),
        "Seed": str(recipe.seed),
        "Learned with": ", ".join(f"{name} {version}" for name, version in sorted(run.manifest.versions.items())),
    }
    return [(name, value) for name, value in facts.items() if value]
