"""What a tuned program carries beside its instructions, and what the user is told of it.

tuned = tuned_copy(student, learned, usage)
tuned.guidebooks["classify"], tuned.provenance["classify"], tuned.usage

Each is saved as plain figures, so that `save_program=True` loads without this package and holds nothing of the data.
"""

import logging
from collections.abc import Mapping
from typing import Any, Self

from fgt_dspy.display import Shown
from fgt_dspy.evaluation import Evaluation
from fgt_dspy.guidebook.programs import Records, attach, attached, with_guidebooks
from fgt_dspy.learning import findings
from fgt_dspy.learning.subject import Learned, books_of
from fgt_dspy.lm import Usage
from fgt_dspy.runs.bars import tell
from fgt_dspy.text import plural

_SAVED_FIGURES = {"n", "correct", "accuracy", "interval", "score", "verdict", "against_io"}

_log = logging.getLogger("fgt_dspy")


class _Provenances(Shown, Records):
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()

    def _caption(self) -> str:
        lines = []
        for name, story in self.items():
            examples = {number for done in story.rounds for lesson in done.lessons for number in lesson.examples}
            lines.append(f"{name}: {plural(len(story.rounds), 'round')} on {plural(len(examples), 'example')}.")
        return "\n".join(lines)


class _Usage(Usage):
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.summary(),)


class _Evaluation(Evaluation):
    def __reduce__(self) -> tuple[Any, ...]:
        """Its warnings can quote rows, and its other figures name labels."""
        methods = self.summary()["methods"]
        kept = {name: {key: each[key] for key in _SAVED_FIGURES & each.keys()} for name, each in methods.items()}
        return dict, ({"verdict": self.verdict, "methods": kept},)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self


def tuned_copy(student: Any, learned: Mapping[str, Learned], usage: Usage) -> Any:
    """Predictors that were not tuned this time keep their guidelines, and so their earlier records."""
    tuned = with_guidebooks(student, books_of(learned))
    stories = {name: each.provenance for name, each in learned.items()}
    attach(tuned, "provenance", _Provenances((attached(student, "provenance") or {}) | stories))
    attach(tuned, "usage", _Usage(**dict(usage)))
    return tuned


def attach_evaluation(tuned: Any, evaluation: Evaluation | None) -> None:
    attach(tuned, "evaluation", evaluation and _Evaluation(**dict(evaluation)))


def log_findings(learned: Mapping[str, Learned], idle: Mapping[str, str]) -> None:
    """Log what was skipped, what looks wrong in the data, the verdict, and why a predictor learned nothing."""
    books = [each.guidebook for each in learned.values()]
    told: set[tuple[int, str]] = set()
    for _, provenance in learned.values():
        skipped = set(provenance.skipped.items())
        # An example that the program could not run is skipped for every predictor, and is said once.
        if not skipped or not skipped <= told:
            findings.warn_of_losses(provenance)
        told |= skipped
    findings.log_findings(learned)
    if books[0].check and not any(book.withheld for book in books):  # That is a warning, which shows by itself.
        tell(str(books[0].check))
    if validation := books[0].validation:
        _log.log(logging.INFO if validation.verdict == "better" else logging.WARNING, "%s", validation)
    elif not any(rule.sources for book in books for rule in (*book.guidelines, *book.withheld)):
        reasons = (f"`{name}`: {idle.get(name, 'no guideline was written and kept')}" for name in learned)
        _log.warning("Nothing was learned (%s).", "; ".join(reasons))
        return
    for name, reason in idle.items():
        _log.log(logging.WARNING if "never" in reason else logging.INFO, "`%s` learned nothing: %s.", name, reason)
