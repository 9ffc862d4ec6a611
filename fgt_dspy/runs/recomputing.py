"""Recompute a run's stored evaluations and ratings from its journal, and compare."""

import json
from typing import Any

import dspy
from pydantic import BaseModel

from fgt_dspy.errors import FGTError, ReplayMissError
from fgt_dspy.evaluation import METHODS
from fgt_dspy.lm import session
from fgt_dspy.runs.evaluations import measure
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.manifest import REVISION
from fgt_dspy.runs.measurements import StoredEvaluation, StoredScores, stored


def replay_measurements(run: Run, concurrency: int = 8) -> tuple[dict[str, bool], list[str]]:
    """For each stored file, whether recomputing it gives the same; and notes on those left out."""
    compared, notes = {}, []
    for name, kept in (stored(run, StoredEvaluation) | stored(run, StoredScores)).items():
        reason = _left_out(run, kept)
        if reason:
            notes.append(f"{name}.json was left out: {reason}.")
            continue
        try:
            compared[f"{name}.json"] = _recomputes(run, kept.updated(concurrency=concurrency), name)
        except FGTError as error:
            if kept.revision == REVISION:
                raise ReplayMissError(f"In {name}.json: {error}") from None
            compared[f"{name}.json"] = False
    return compared, notes


def _left_out(run: Run, kept: StoredEvaluation | StoredScores) -> str | None:
    if kept.is_stale(run):
        return "it is of an earlier learning in this folder"
    if isinstance(kept, StoredScores):
        return None
    for name in kept.methods:
        if name in kept.own_methods or name not in METHODS:
            return f"{name} is not a built-in method, and a replay runs no code that a run folder names"
        if not METHODS[name].is_installed:
            return f"{name} needs an extra that is not installed"
        if name in ("gepa", "mipro") and kept.dspy_version != dspy.__version__:
            return f"DSPy's optimizers use its own prompts, and it was made with DSPy {kept.dspy_version}"
    for name, each in kept.result.models.items():
        if each.failure:
            return f"{name} failed in it, and a journal holds no faults. The same `fgt eval` again finishes it"
    return None


def _recomputes(run: Run, kept: StoredEvaluation | StoredScores, part: str) -> bool:
    with session(journal=run.journal, part=part, replaying=True):
        again = measure(run, kept, kept.methods if isinstance(kept, StoredEvaluation) else ())
    if kept.revision == REVISION:
        return bool(_figures(again) == _figures(kept.result))
    return _includes(_figures(again), _figures(kept.result, exclude_unset=True))


def _figures(result: BaseModel, *, exclude_unset: bool = False) -> Any:
    """A result without our own sentences, which may be reworded, or last digits, which vary between machines."""

    def unworded(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {name: True for name in ("left_out", "failure", "reason") if isinstance(fields.get(name), str)}

    marks = {"confidence": {"verdict"}}
    sentences: Any = {"warnings": True, "verdict": True, "choice": {"verdict"}, "models": {"__all__": marks}, **marks}
    text = result.model_dump_json(exclude=sentences, exclude_unset=exclude_unset)
    return json.loads(text, parse_float=lambda number: round(float(number), 9), object_hook=unworded)


def _includes(new: Any, old: Any) -> bool:
    """Whether `new` is `old`, but for figures that have been added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return all(name in new and _includes(new[name], value) for name, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_includes, new, old))
    return bool(new == old)
