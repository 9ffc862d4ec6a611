"""What an evaluation still gets wrong, and what the guidelines fixed and broke. No model is called."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import computed_field

from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.grading import AnswerKind, Marked, answer_kind, breakdown, compare, structured
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.answered_rows import AnsweredRow, Tested
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.measurements import StoredEvaluation, evaluations_of, leading
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.text import fold, plural, shorten


class Confusion(Frozen):
    """A label, and the answer given in its place. Either is None where it lacks a set's class, or a JSON `field`."""

    label: str | None
    answer: str | None
    field: str | None = None
    examples: tuple[int, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def count(self) -> int:
        return len(self.examples)


class LabelScore(Frozen):
    """How one class, rating or JSON field fared: F1, or for a field the share that is right."""

    name: str
    rows: int
    score: float
    missed: tuple[int, ...]
    added: tuple[int, ...]


class ErrorAnalysis(Tabular, Frozen):
    model: str
    rows: int
    rows_are: str
    left_out: int
    """The rows that could not be answered or graded, which count as wrong."""
    seeds: int
    current: bool
    """Whether the guidelines are as they were when it was measured."""
    compared: bool
    """Whether the task alone was measured too. If not, `fixed` and `broken` are empty."""
    kind: AnswerKind
    only: str | None = None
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

    def narrowed(self, label: str) -> Self:
        """With only the rows that concern one label or field."""
        score = next((each for each in self.labels if fold(each.name) == fold(label)), None)
        if score is None:
            names = shorten(", ".join(each.name for each in self.labels), 300)
            fix = f"Choose from: {names}." if names else "These answers are not classes or fields: drop --label."
            raise InputError(f"No {self.rows_are} row has the label or field {label!r}. {fix}")

        def concerns(row: AnsweredRow) -> bool:
            answers = (Marked(row.input, row.label, each, False) for each in (row.answer, row.answer_before))
            return any(p.name == score.name and not p.right for each in answers for p in compare(self.kind, each))

        changed = {"fixed": tuple(filter(concerns, self.fixed)), "broken": tuple(filter(concerns, self.broken))}
        wrong = tuple(row for row in self.wrong if row.example in (*score.missed, *score.added))
        pairs = tuple(each for each in self.confusions if score.name in (each.field, each.label, each.answer))
        figures = {"confusions": pairs, "labels": (score,)}
        return self.model_copy(update={"only": score.name, "wrong": wrong, **changed, **figures})

    def _caption(self) -> str:
        return f"{self.headline} Answered by {self.model}."

    def _records(self) -> Iterator[dict[str, Any]]:
        for row in self.wrong:
            record = row.model_dump(include={"place", "input", "label", "answer", "working", "confidence"})
            yield record | {"used": "\n".join(rule.text for rule in row.guidelines) or None}


def analyse_errors(run: Run | str | Path, predictor: str | None = None, *, label: str | None = None) -> ErrorAnalysis:
    """Analyse the latest evaluation, preferring one of the guidelines as they now stand, then the run's own model.

    Args:
        run: A run, or its folder.
        predictor: For a compile, give only this predictor's working and guidelines.
        label: Keep only the rows that miss or wrongly give this label or field.

    Example:
        analyse_errors("runs/tickets", label="Billing").to_pandas()
    """
    run = as_run(run)
    parts, shown = predictors_of(run), predictors_of(run, predictor)
    tested = latest(parts)
    if not tested:
        fix = "Compile with valset=." if run.is_program else f"Run `fgt eval {run.path}` first."
        raise InputError(f"{run.path} has no evaluation of its guidelines. {fix}")
    found = analyse(tested, list(shown))
    return found if label is None else found.narrowed(label)


def latest(
    parts: Mapping[str, Run], read: Callable[[Run], list[StoredEvaluation]] = evaluations_of
) -> dict[str, Tested]:
    """Each part's leading evaluation, if all have one."""
    leads = {name: leading(run, read(run)) for name, run in parts.items()}
    tested = {name: Tested(name, parts[name], kept) for name, kept in leads.items() if kept}
    return tested if len(tested) == len(parts) else {}


def analyse(tested: Mapping[str, Tested], predictors: Sequence[str]) -> ErrorAnalysis:
    whole, shown = next(iter(tested.values())), [tested[name] for name in predictors]
    evaluation, kind = whole.kept.result, _kind(whole.run, whole.kept)
    compared = evaluation.methods["fgt"].against_io is not None
    graded: list[tuple[int, Marked]] = []
    wrong, fixed, broken = list[AnsweredRow](), list[AnsweredRow](), list[AnsweredRow]()
    for at, row in enumerate(evaluation.rows):
        after = whole.answers("fgt", at)
        graded += [(row.id, Marked(row.input, row.label, each.answer, each.correct)) for each in after if row.label]
        slips = [seed for seed, each in enumerate(after) if not each.correct]
        if slips:
            wrong.append(whole.describe(at, min(slips, key=lambda seed: after[seed].score), shown))
        before = whole.answers("io", at) if compared else after
        gains = [new.score - old.score for old, new in zip(before, after, strict=True)]
        if sum(gains) > 1e-9:
            fixed.append(whole.describe(at, gains.index(max(gains)), shown))
        elif sum(gains) < -1e-9:
            broken.append(whole.describe(at, gains.index(min(gains)), shown))
    marked = {each.example: Marked(each.input, each.label, each.answer, False) for each in wrong if each.label}
    scores = _label_scores(kind, graded, marked)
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
        confusions=tuple(_confusions(kind, marked)),
        labels=tuple(sorted(scores, key=lambda each: (not each.rows, each.score, -len(each.missed), each.name))),
    )


def _confusions(kind: AnswerKind, wrong: Mapping[int, Marked]) -> Iterator[Confusion]:
    """The commonest first. `wrong` has each wrong answer by its example's id."""
    groups = defaultdict(list)
    for example, row in wrong.items():
        for slip in _slips(kind, row):
            groups[slip].append(example)
    for (field, label, answer), examples in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield Confusion(label=label, answer=answer, field=field, examples=tuple(examples))


def _slips(kind: AnswerKind, row: Marked) -> Iterator[tuple[str | None, str | None, str | None]]:
    """What one wrong answer got wrong, each as a field, what the label has and what the answer has."""
    parts = [part for part in compare(kind, row) if not part.right]
    missed = [part.name for part in parts if part.expected is not None]
    added = [part.name for part in parts if part.expected is None]
    if not parts or (kind.name == "json" and row.answer is None):
        yield None, kind.parts(row.label)[0] if kind.name == "worked" else row.label, row.answer
    elif kind.name == "json":
        yield from ((part.name, part.expected, part.given) for part in parts)
    elif len(missed) == len(added) == 1:
        yield None, missed[0], added[0]
    else:  # Nothing says which of several classes took the place of which.
        yield from ((None, name, None) for name in missed)
        yield from ((None, None, name) for name in added)


def _label_scores(kind: AnswerKind, every: list[tuple[int, Marked]], wrong: dict[int, Marked]) -> Iterator[LabelScore]:
    """Those that some label has. `every` holds every seed's answers, each with its example's id."""
    ids, listed = list(wrong), {each.name: each for each in breakdown(kind, list(wrong.values()))}
    for each in breakdown(kind, [row for _, row in every]):
        if each.support or each.name in kind.classes:
            yield LabelScore(
                name=each.name,
                rows=len({every[at][0] for at in (*each.right, *each.missed)}),
                score=each.accuracy if kind.name == "json" else each.f1,
                missed=tuple(ids[at] for at in listed[each.name].missed) if each.name in listed else (),
                added=tuple(ids[at] for at in listed[each.name].added) if each.name in listed else (),
            )


def _kind(run: Run, kept: StoredEvaluation) -> AnswerKind:
    """A compile's labels are the whole program's, and a list among them is its output, not its accepted answers."""
    if kept.result.answer_kind and not run.is_program:
        return kept.result.answer_kind
    rows = [row for row in (*run.examples.train, *kept.result.rows) if row.label]
    labels, questions = [row.label for row in rows], [row.input for row in rows]
    if not run.is_program:
        return answer_kind(labels, questions, task=kept.result.task, earlier=kept.guidebook.answer_kind)
    values = map(structured.parse, labels)
    flat = all(isinstance(each, list) and not any(isinstance(item, list | dict) for item in each) for each in values)
    return answer_kind(labels, questions, task=kept.result.task, metric="set" if labels and flat else "auto")
