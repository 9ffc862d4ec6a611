"""Compare two runs: their guidelines, and the answers that flipped.

diff(Run("runs/a"), Run("runs/b")).added
diff(Run("runs/a"), Run("runs/b"), fail_if_worse=True, essential="essential.csv")    # May raise CheckFailedError.
"""

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from fgt_dspy.data import Columns, Source
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import CheckFailedError
from fgt_dspy.guards.reading import Reader
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.reading import read_like
from fgt_dspy.runs.regressions import Flip, Pairing
from fgt_dspy.statistics import Paired
from fgt_dspy.text import plural

_ALIKE = 70


class GuidelineChanges(BaseModel):
    same: list[str]
    changed: list[tuple[str, str]]
    removed: list[str]
    added: list[str]


class Difference(GuidelineChanges):
    predictors: dict[str, GuidelineChanges] = optional({})
    """For compiles, the same lists for each predictor."""
    flips: list[Flip]
    comparison: Paired | None
    """The second run against the first, on the rows that both were evaluated on as they now stand, if any."""
    notes: list[str] = []
    """What else differs between the runs, and what makes the comparison less than fair."""
    failures: list[str] = []
    """The checks that the second run fails."""
    essential_broken: list[Flip] = []


def diff(
    a: Run,
    b: Run,
    *,
    fail_if_worse: bool = False,
    essential: Source | None = None,
    columns: Columns | None = None,
    predictor: str | None = None,
) -> Difference:
    """What changed from `a` to `b`. It reads stored evaluations, and makes no call.

    A check that `b` fails raises `CheckFailedError`, and one with too little to go on raises `InputError`.
    """
    old, new = predictors_of(a, predictor), predictors_of(b, predictor)
    first, second = (next(iter(parts.values())) for parts in (old, new))
    if len(old) == len(new) == 1:
        old = dict.fromkeys(new, first)
    books = {name: [parts[name].edited if name in parts else None for parts in (old, new)] for name in old | new}
    changes = {name: _changes(*pair) for name, pair in books.items()}
    pairing = Pairing(a, b)
    notes = [*_other_changes(first, second), *pairing.doubts]
    failures, broken = pairing.worse() if fail_if_worse else [], list[Flip]()
    if essential is not None:
        data = read_like(second.examples, essential, columns, labelled=False)
        if data.skipped:
            raise InputError(f"Some essential rows cannot be read, and so cannot be checked. {' '.join(data.warnings)}")
        broken, never_right = pairing.essential(data.rows)
        notes += data.warnings + [f"Both runs get {plural(never_right, 'essential row')} wrong."] * bool(never_right)
        failures += [f"{b.path} breaks {plural(len(broken), 'essential row')}."] * bool(broken)
    found = Difference(
        **{
            name: [text for each in changes.values() for text in getattr(each, name)]
            for name in GuidelineChanges.model_fields
        },
        predictors=changes if a.is_program or b.is_program else {},
        flips=pairing.flips,
        comparison=pairing.comparison,
        notes=notes,
        failures=failures,
        essential_broken=broken,
    )
    if failures:
        raise CheckFailedError(" ".join(failures), found)
    return found


def _changes(a: Guidebook | None, b: Guidebook | None) -> GuidelineChanges:
    before, after = ([rule.text for rule in book.guidelines] if book else [] for book in (a, b))
    removed, added = [text for text in before if text not in after], [text for text in after if text not in before]
    changed = _rewordings(removed, added, Reader({label for book in (a, b) if book for label in book.labels}))
    return GuidelineChanges(
        same=[text for text in before if text in after],
        changed=list(changed.items()),
        removed=[text for text in removed if text not in changed],
        added=[text for text in added if text not in changed.values()],
    )


def _other_changes(a: Run, b: Run) -> list[str]:
    """What changes a prompt while its guidelines stay the same."""

    def given(run: Run) -> str:
        select = run.edited.select
        return f"{run.path} gives each question {f'its {select} nearest guidelines' if select else 'every guideline'}"

    differs = {
        "The task differs.": a.edited.task != b.edited.task and not (a.is_program or b.is_program),
        "Only one of them asks for the process.": bool(a.edited.process) != bool(b.edited.process),
        f"{given(a)}, and {given(b)}.": a.edited.select != b.edited.select,
    }
    return [note for note, holds in differs.items() if holds]


def _rewordings(removed: list[str], added: list[str], reader: Reader) -> dict[str, str]:
    """Pair guidelines by what they are about, since unrelated ones often share their whole frame."""
    words = {text: reader.read(text).words for text in (*removed, *added)}
    frame = set.intersection(*map(set, words.values())) if len(words) > 2 else set()
    about = {text: " ".join(word for word in words[text] if word not in frame) for text in words}
    free, pairs = {text: about[text] for text in added}, {}
    for text in removed:
        if best := process.extractOne(about[text], free, scorer=fuzz.token_sort_ratio, score_cutoff=_ALIKE):
            pairs[text] = best[2]
            del free[best[2]]
    return pairs
