"""What an evaluation still gets wrong, in the words that `fgt errors` and the report share. No model is called.

found = analyse_errors("runs/tickets")
print(found.confusions[0], found.wrong[0].working)
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.grading import AnswerKind, Marked, answer_kind, compare, structured
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.answered_rows import AnsweredRow, AnsweredRows, Tested
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.label_figures import Confusion, LabelScore, confusions_of, label_scores
from fgt_dspy.runs.measurements import StoredEvaluation, evaluations_of, leading
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.text import fold, plural, shorten


class ErrorAnalysis(Tabular, Frozen):
    """What one evaluation still gets wrong, and what the guidelines fixed and broke. Its table is of the wrong rows."""

    model: str
    """The model that answered."""
    rows: int
    """Those that count."""
    rows_are: str
    """Their split: a compile is measured on validation rows, and a prompt on test rows."""
    left_out: int
    """Those among them that could not be answered or graded."""
    seeds: int
    current: bool
    """Whether the guidelines are as they were when it was measured."""
    compared: bool
    """Whether the task alone was measured too. If not, `fixed` and `broken` are empty."""
    kind: AnswerKind
    only: str | None = None
    """The label or field to which the lists are narrowed."""
    wrong: tuple[AnsweredRow, ...]
    """Wrong under any seed, each with its worst answer."""
    fixed: tuple[AnsweredRow, ...]
    broken: tuple[AnsweredRow, ...]
    confusions: tuple[Confusion, ...]
    labels: tuple[LabelScore, ...]

    @property
    def headline(self) -> str:
        """How many rows are still wrong. It quotes no example."""
        rows, count = plural(self.rows, f"{self.rows_are} row"), len(self.wrong)
        about = f" about {self.only}" if self.only else ""
        if not count:
            return f"No mistake{about} is left on the {rows}."
        seeds = f", under at least one of {self.seeds} seeds" if self.seeds > 1 else ""
        return f"{count:,} of {rows} {'is' if count == 1 else 'are'} still wrong{about}{seeds}."

    @property
    def pattern(self) -> str:
        """A sentence on the wrong answer that most wrong rows share, or "" if there is none."""
        counts = Counter(each.answer for each in self.confusions for _ in each.examples)
        answer, count = counts.most_common(1)[0] if counts else (None, 0)
        if self.kind.name in ("set", "json") or count < 2 or 2 * count <= len(self.wrong):
            return ""
        share = f"All {count:,}" if count == len(self.wrong) else f"{count:,} of them"
        what = f"the same wrong answer: {shorten(answer)}" if answer else "a reply with no answer in it"
        return f"{share} got {what}."

    @property
    def caveats(self) -> list[str]:
        found = []
        if not self.current:
            found.append(
                "The guidelines were edited after this evaluation, so these rows show the earlier ones at work."
            )
        if self.left_out:
            found.append(f"Counted as wrong: {plural(self.left_out, 'row')} that could not be answered or graded.")
        return found

    @property
    def worth_listing(self) -> list[Confusion]:
        """The confusions. Where answers are free, a pair that occurs once is only its row over again."""
        return [each for each in self.confusions if self.labels or each.count > 1]

    def sides(self, confusion: Confusion) -> tuple[str, str]:
        """A confusion's label and answer, in words where one is absent."""
        absent = "(left out)" if self.kind.name == "set" or confusion.field else "(no answer found)"
        return "(not in the label)" if confusion.label is None else confusion.label, confusion.answer or absent

    @property
    def score_names(self) -> tuple[str, str]:
        """What `labels` are, and what their scores are."""
        return ("Field", "Right") if self.kind.name == "json" else ("Label", "F1")

    def score_text(self, label: LabelScore) -> str:
        return f"{label.score:.0%}" if self.kind.name == "json" else f"{label.score:.2f}"

    def _caption(self) -> str:
        return f"{self.headline} Answered by {self.model}."

    def _records(self) -> Iterator[dict[str, Any]]:
        for row in self.wrong:
            used = "\n".join(rule.text for rule in row.used) or None
            yield row.model_dump(include={"place", "input", "label", "answer", "working", "confidence"}) | {
                "used": used
            }

    def narrowed(self, label: str) -> "ErrorAnalysis":
        """With only the rows that concern one label or field."""
        score = next((each for each in self.labels if fold(each.name) == fold(label)), None)
        if score is None:
            names = shorten(", ".join(each.name for each in self.labels), 300)
            fix = f"Choose from: {names}." if names else "These answers are not classes or fields: drop --label."
            raise InputError(f"No {self.rows_are} row has the label or field {label!r}. {fix}")

        def has(row: AnsweredRow) -> bool:
            answers = (Marked(row.input, row.label, each, False) for each in (row.answer, row.answer_before))
            return any(
                part.name == score.name and not part.right for each in answers for part in compare(self.kind, each)
            )

        ids = {*score.missed, *score.added}
        update = {
            "only": score.name,
            "wrong": tuple(row for row in self.wrong if row.example in ids),
            "fixed": tuple(filter(has, self.fixed)),
            "broken": tuple(filter(has, self.broken)),
            "confusions": tuple(
                each for each in self.confusions if score.name in (each.field, each.label, each.answer)
            ),
            "labels": (score,),
        }
        return self.model_copy(update=update)


def analyse_errors(
    run: Run | str | Path, predictor: str | None = None, *, label: str | None = None, model: str | None = None
) -> ErrorAnalysis:
    """Analyse the latest evaluation, preferring one of the guidelines as they now stand, then the run's own model.

    Args:
        run: A run, or its folder.
        predictor: For a compile, give only this predictor's working and guidelines. The rows are the whole program's.
        label: Keep only the rows that miss or wrongly give this label or field.
        model: Take the latest evaluation with this model.

    Example:
        analyse_errors("runs/tickets", label="Billing").to_pandas()
    """
    parts = predictors_of(run)
    first = next(iter(parts.values()))
    evaluations = {name: evaluations_of(part) for name, part in parts.items()}
    if not latest(parts, evaluations):
        fix = "Compile with valset=." if first.is_program else f"Run `fgt eval {first.path}` first."
        raise InputError(f"{run.path if isinstance(run, Run) else run} has no evaluation of its guidelines. {fix}")
    tested = latest(parts, evaluations, model)
    if not tested:
        names = ", ".join(sorted({kept.result.model for each in evaluations.values() for kept in _by_model(each)}))
        raise InputError(f"No evaluation of these guidelines used {model}. Choose from: {names}.")
    found = analyse(tested, list(predictors_of(run, predictor)) if predictor else None)
    return found if label is None else found.narrowed(label)


def latest(
    parts: Mapping[str, Run], evaluations: Mapping[str, Sequence[StoredEvaluation]], model: str | None = None
) -> dict[str, Tested]:
    """Each part's leading evaluation, or its leading one with `model`, if all have one."""
    found = {}
    for name, run in parts.items():
        among = evaluations[name]
        kept = leading(
            run, among if model is None else [each for each in _by_model(among) if each.result.model == model]
        )
        if kept is None:
            return {}
        found[name] = Tested(run, kept)
    return found


def _by_model(evaluations: Sequence[StoredEvaluation]) -> Iterator[StoredEvaluation]:
    """Each evaluation, and as if they were evaluations too, the other models of a comparison."""
    for kept in evaluations:
        yield kept
        for name, other in list(kept.result.models.items())[1:]:
            result = kept.result.model_copy(update={"model": name, "methods": other.methods})
            yield kept.model_copy(update={"result": result})


def analyse(tested: Mapping[str, Tested], shown: Sequence[str] | None = None) -> ErrorAnalysis:
    """Analyse one evaluation, with the working and the guidelines of the parts that are `shown`, or of all."""
    whole = next(iter(tested.values()))
    evaluation, kind = whole.kept.result, _kind(whole)
    compared = evaluation.methods["fgt"].against_io is not None
    rows = AnsweredRows(tested, shown or list(tested))
    graded: list[tuple[int, Marked]] = []
    wrong, fixed, broken = list[AnsweredRow](), list[AnsweredRow](), list[AnsweredRow]()
    for at, row in enumerate(evaluation.rows):
        after = whole.answers("fgt", at)
        graded += [(row.id, Marked(row.input, row.label, a.answer, a.correct)) for a in after]
        slips = [seed for seed, each in enumerate(after) if not each.correct]
        if slips:
            wrong.append(rows.describe(at, min(slips, key=lambda seed: after[seed].score)))
        if compared:
            before = whole.answers("io", at)
            gains = [new.score - old.score for old, new in zip(before, after, strict=True)]
            gain = fmean(each.score for each in after) - fmean(each.score for each in before)
            if gain > 0:
                fixed.append(rows.describe(at, gains.index(max(gains))))
            elif gain < 0:
                broken.append(rows.describe(at, gains.index(min(gains))))

    marked = {each.example: Marked(each.input, each.label, each.answer, False) for each in wrong if each.label}
    return ErrorAnalysis(
        model=evaluation.model,
        rows=len(evaluation.rows),
        rows_are="validation" if whole.run.is_program else "test",
        left_out=evaluation.account().count("left out"),
        seeds=len(evaluation.seeds),
        current=all(each.kept.is_current(each.run) for each in tested.values()),
        compared=compared,
        kind=kind,
        wrong=tuple(wrong),
        fixed=tuple(fixed),
        broken=tuple(broken),
        confusions=tuple(confusions_of(kind, marked)),
        labels=tuple(label_scores(kind, [each for each in graded if each[1].label], marked)),
    )


def _kind(tested: Tested) -> AnswerKind:
    """The stored kind, or else the labels'. A compile's are the whole program's, and not of its predictor's kind."""
    run, kept = tested
    if kept.result.answer_kind and not run.is_program:
        return kept.result.answer_kind
    rows = (*run.examples.train, *kept.result.rows)
    labels, questions = [row.label for row in rows], [row.input for row in rows]
    if not run.is_program:
        earlier = kept.guidebook.answer_kind
        return answer_kind(labels, questions, task=kept.result.task, metric=kept.metric, earlier=earlier)
    # A file's list may be of accepted answers, but a program's is its output, whole.
    are_lists = any(labels) and all(_is_flat_list(label) for label in labels if label)
    return answer_kind(labels, questions, task=kept.result.task, metric="set" if are_lists else "auto")


def _is_flat_list(label: str) -> bool:
    value = structured.parse(label)
    return isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)
