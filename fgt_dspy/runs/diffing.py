"""Compare two runs: their guidelines, and the answers that flipped."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from fgt_dspy.data import Columns, Source
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import CheckFailedError
from fgt_dspy.guards.facts import LabelFinder
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.retrieval import words
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.reading import read_like
from fgt_dspy.runs.regressions import Flip, Gate, Pairing
from fgt_dspy.statistics import TOLERANCE, Paired, check_tolerance
from fgt_dspy.text import plural

_ALIKE = 70
_LISTS = ("same", "changed", "removed", "added", "moved")


class Move(BaseModel):
    """A guideline that is in another place, with the headings that it was and is under."""

    text: str
    before: str
    after: str


class GuidelineChanges(BaseModel):
    same: list[str] = []
    changed: list[tuple[str, str]] = []
    removed: list[str] = []
    added: list[str] = []
    moved: list[Move] = []
    """Among `same` and `changed`. Order matters where one guideline overrides another."""
    sections: dict[str, str] = {}
    """The heading of each guideline that has one, by its text."""

    @property
    def counts(self) -> str:
        counts = (f"{len(getattr(self, name)):,} {name}" for name in ("changed", "removed", "added"))
        moved = f", {len(self.moved):,} moved" if self.moved else ""
        return f"{len(self.same):,} the same, {', '.join(counts)}{moved}"


class Difference(Tabular, GuidelineChanges):
    """What changed between two runs. As a table, it is the answers that flipped."""

    predictors: dict[str, GuidelineChanges] = optional({})
    """For compiles, the same lists for each predictor."""
    flips: list[Flip]
    comparison: Paired | None
    gate: Gate | None
    notes: list[str] = []
    failures: list[str] = []
    essential_broken: list[Flip] = []

    def _caption(self) -> str:
        return f"Guidelines: {self.counts}.\n{self.gate or 'The runs share no evaluated rows.'}"

    def _records(self) -> list[dict[str, Any]]:
        return [dict(flip) for flip in self.flips]


def diff(
    a: Run | str | Path,
    b: Run | str | Path,
    *,
    fail_if_worse: bool = False,
    tolerance: float = TOLERANCE,
    essential: Source | None = None,
    columns: Columns | None = None,
    predictor: str | None = None,
) -> Difference:
    """What changed from one run to another. It reads stored evaluations, and makes no call.

    A check that `b` fails raises `CheckFailedError`, and one with nothing to go on raises `InputError`.

    Args:
        fail_if_worse: Fail unless `b` is shown to be within `tolerance` points of `a`.
        essential: Rows that `b` must not break, read with `columns`.
        predictor: For compiles, list the guidelines of this one alone.

    Example:
        diff("runs/a", "runs/b", fail_if_worse=True, tolerance=3, essential="essential.csv")
    """
    check_tolerance(tolerance)
    a, b = as_run(a), as_run(b)
    old, new = predictors_of(a, predictor), predictors_of(b, predictor)
    first, second = (next(iter(parts.values())) for parts in (old, new))
    if len(old) == len(new) == 1:
        old = dict.fromkeys(new, first)
    before, after = ({name: part.edited for name, part in parts.items()} for parts in (old, new))
    changes = {name: _changes(before.get(name), after.get(name)) for name in old | new}
    pairing = Pairing(a, b)
    gates = list(pairing.gates(tolerance))
    found = Difference(
        **{name: [item for each in changes.values() for item in getattr(each, name)] for name in _LISTS},
        sections={text: heading for each in changes.values() for text, heading in each.sections.items()},
        predictors=changes if a.is_program or b.is_program else {},
        flips=pairing.flips,
        comparison=gates[0].test if gates else None,
        gate=max(gates, key=lambda gate: (gate.verdict == "worse", not gate.passed), default=None),
        notes=list(dict.fromkeys([*_other_changes(first, second), *pairing.notes()])),
    )
    if fail_if_worse:
        pairing.require_evidence(found.gate)
        if not all(gate.passed for gate in gates):
            found.failures.append(f"{b.path} fails --fail-if-worse against {a.path}. {found.gate}")
    if essential is not None:
        data = read_like(second.examples, essential, columns, labelled=False)
        if data.skipped:
            raise InputError(f"Some essential rows cannot be read, and so cannot be checked. {' '.join(data.warnings)}")
        found.essential_broken, never_right = pairing.essential(data.rows)
        found.notes += data.warnings
        if never_right:
            found.notes.append(f"Both runs get {plural(never_right, 'essential row')} wrong.")
        if found.essential_broken:
            found.failures.append(f"{b.path} breaks {plural(len(found.essential_broken), 'essential row')}.")
    if found.failures:
        raise CheckFailedError(" ".join(found.failures), found)
    return found


def _changes(a: Guidebook | None, b: Guidebook | None) -> GuidelineChanges:
    before, after = ({rule.text: rule.section for rule in book.guidelines} if book else {} for book in (a, b))
    removed, added = [text for text in before if text not in after], [text for text in after if text not in before]
    labels = {label for book in (a, b) if book for label in book.labels}
    changed = _rewordings(removed, added, LabelFinder(labels))
    # The guidelines that both have, in their new words. Those outside the stretches that kept their order have moved.
    was = {changed.get(text, text): section for text, section in before.items() if text in after or text in changed}
    now = [text for text in after if text in was]
    stretches = SequenceMatcher(None, list(was), now, autojunk=False).get_matching_blocks()
    in_place = {text for _, start, size in stretches for text in now[start : start + size]}
    moved = [text for text in now if text not in in_place or was[text] != after[text]]
    return GuidelineChanges(
        same=[text for text in before if text in after],
        changed=list(changed.items()),
        removed=[text for text in removed if text not in changed],
        added=[text for text in added if text not in was],
        moved=[Move(text=text, before=was[text], after=after[text]) for text in moved],
        sections={text: section for text, section in (before | after).items() if section},
    )


def _other_changes(a: Run, b: Run) -> Iterator[str]:
    """What changes a prompt while its guidelines stay the same."""
    if a.edited.task != b.edited.task and not (a.is_program or b.is_program):
        yield "The task differs."
    if bool(a.edited.process) != bool(b.edited.process):
        yield "Only one of them asks for the process."
    if a.edited.select != b.edited.select:
        yield f"--select was {a.edited.select or 'off'}, and is {b.edited.select or 'off'}."
    yield from (f"The guidelines that {run.path} learned were withheld." for run in (a, b) if run.edited.withheld)


def _rewordings(removed: list[str], added: list[str], finder: LabelFinder) -> dict[str, str]:
    """Pair guidelines by what they are about, since unrelated ones often share their whole frame."""
    stems = {}
    for text in (*removed, *added):
        label = words(" ".join(finder.labels_in(text)))
        stems[text] = [word for word in words(text) if word not in label]
    frame = set.intersection(*map(set, stems.values())) if len(stems) > 2 else set()
    about = {text: " ".join(word for word in stems[text] if word not in frame) for text in stems}
    free, pairs = {text: about[text] for text in added}, {}
    for text in removed:
        best = process.extractOne(about[text], free, scorer=fuzz.token_sort_ratio, score_cutoff=_ALIKE)
        if best:
            pairs[text] = best[2]
            del free[best[2]]
    return pairs
