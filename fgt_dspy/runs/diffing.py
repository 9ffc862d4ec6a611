"""Compare two runs: their guidelines, and the answers that flipped.

diff(Run("runs/a"), Run("runs/b")).added
"""

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from fgt_dspy.evaluation.results import Answer
from fgt_dspy.guards.reading import Reader
from fgt_dspy.runs.evaluations import evaluations_of
from fgt_dspy.runs.folder import Run
from fgt_dspy.statistics import Paired, paired

_ALIKE = 70


class Flip(BaseModel):
    question: str
    label: str
    before: str | None
    after: str | None
    fixed: bool
    """Wrong before and right after. Otherwise it is the reverse."""


class Difference(BaseModel):
    same: list[str]
    changed: list[tuple[str, str]]
    removed: list[str]
    added: list[str]
    flips: list[Flip]
    comparison: Paired | None
    """The second run against the first, on the rows that both were evaluated on as they now stand, if any."""


def diff(a: Run, b: Run) -> Difference:
    """It reads stored evaluations, and makes no call."""
    before, after = ([rule.text for rule in run.edited.guidelines] for run in (a, b))
    removed, added = [text for text in before if text not in after], [text for text in after if text not in before]
    changed = _rewordings(removed, added, Reader({*a.edited.labels, *b.edited.labels}))
    first, second = _answers(a), _answers(b)
    pairs = [(row, first[row], second[row]) for row in first if row in second]
    return Difference(
        same=[text for text in before if text in after],
        changed=list(changed.items()),
        removed=[text for text in removed if text not in changed],
        added=[text for text in added if text not in changed.values()],
        flips=[
            Flip(question=question, label=label, before=old.answer, after=new.answer, fixed=new.correct)
            for (question, label), old, new in pairs
            if old.correct != new.correct
        ],
        comparison=paired([old.correct for _, old, _ in pairs], [new.correct for *_, new in pairs]) if pairs else None,
    )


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


def _answers(run: Run) -> dict[tuple[str, str], Answer]:
    """The latest answer to each question with the run's present prompt."""
    found: dict[tuple[str, str], Answer] = {}
    for stored in evaluations_of(run):
        result = stored.result.methods.get("fgt")
        if result and result.samples and result.prompt == run.edited.prompt:
            answered = zip(stored.result.rows, result.answers, strict=False)
            found |= {(row.input, row.label): answer for row, answer in answered if answer.left_out is None}
    return found
