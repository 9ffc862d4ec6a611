"""Read the run folder of a compile. Each predictor has a run of its own in `predictors/`."""

import logging
import re
from pathlib import Path
from typing import TypeVar, cast

import dspy

from fgt_dspy.errors import InputError
from fgt_dspy.files import inside
from fgt_dspy.guidebook import own_instructions
from fgt_dspy.guidebook.programs import every_predictor, with_guidebooks
from fgt_dspy.runs.folder import Run, as_run, sha256

M = TypeVar("M", bound=dspy.Module)

_PORTABLE = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)[a-z_][a-z0-9_.]{0,80}(?<!\.)")

_log = logging.getLogger("fgt_dspy")


def predictors_of(run: Run | str | Path, predictor: str | None = None) -> dict[str, Run]:
    """The run of each predictor by name, or of the one named. A prompt's run is its own, under the name ""."""
    run = as_run(run)
    own = run.manifest.predictor.name if run.manifest.predictor else ""
    names = run.manifest.predictors or (own,)
    if predictor is not None and predictor not in names:
        fix = f"Choose from: {', '.join(names)}." if run.is_program else "It holds one prompt: drop --predictor."
        raise InputError(f"{run.path} has no predictor `{predictor}`. {fix}")
    if not run.manifest.predictors:
        return {own: run}
    return {name: Run(folder_of(run.path, name)) for name in names if predictor in (None, name)}


def folder_of(run: Path, predictor: str) -> Path:
    """Where a predictor's run is. A name such as `steps['A/B']` is made safe for every file system, and distinct."""
    if not _PORTABLE.fullmatch(predictor):
        predictor = f"{re.sub(r'[^a-z0-9_]+', '-', predictor.lower()).strip('-')[:80]}-{sha256(predictor)[:8]}"
    return inside(run, f"predictors/{predictor}")


def instructions_of(run: Run) -> str:
    """What the model is told, as edited: a predictor's own instructions and its guidelines, or a prompt."""
    book, predictor = run.edited, run.manifest.predictor
    if predictor is None:
        return book.prompt
    if not book.guidelines:
        return predictor.instructions
    return f"{predictor.instructions}\n\n{book.block(process=predictor.process)}"


def require_prompt(run: Run, command: str) -> None:
    """Refuse a command that would need the code of a compiled program, and show the Python that does its job."""
    if run.is_program:
        whole = repr(str(run.path.parent.parent if run.manifest.predictor else run.path))
        raise InputError(
            f"{run.path} is a compile of a DSPy program. `fgt {command}` needs that program's code, which a run does "
            "not hold. In Python:\n\n"
            "    from fgt_dspy import FGTOptimizer, runs\n"
            f"    tuned = runs.apply({whole}, program)  # to call, to save, or for dspy.Evaluate(...)\n"
            f"    FGTOptimizer(metric, log_dir={whole}).compile(program, trainset=trainset)  # start= adds to a run"
        )


def apply(run: Run | str | Path, program: M) -> M:
    """A copy of a program with a run's guidelines, as edited.

    Args:
        run: a compile, or its folder. The guidelines of a prompt's run go to every predictor.
        program: the DSPy program, which is left as it is.

    Example:
        tuned = apply("runs/triage", Triage())
    """
    if not isinstance(run, Run | str | Path) or not isinstance(program, dspy.Module):
        raise InputError('Give a run folder, then a DSPy program, as in apply("runs/triage", Triage()).')
    parts = predictors_of(run)
    if "" in parts:
        parts[""].check_prompt()
        return parts[""].edited.apply(program)
    tuned = with_guidebooks(program, {name: part.edited for name, part in parts.items()})
    now = every_predictor(program)
    for name, part in parts.items():
        if part.manifest.predictor and part.manifest.predictor.instructions != own_instructions(now[name].signature):
            _log.warning("The instructions of `%s` have changed since its guidelines were learned.", name)
    return cast(M, tuned)
