"""From graded answers to accuracies, paired tests, warnings, a plain verdict, and the bars of `--fail-under`.

The unit is the row. Under several seeds a row's answers are averaged first: three answers to one question are not
three questions, and pooling them would make noise look like a difference.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, get_args

from fgt_dspy.account import Account, Entry
from fgt_dspy.data import Row
from fgt_dspy.data.table import listed
from fgt_dspy.errors import FGTError, InputError
from fgt_dspy.evaluation.results import Answer, Comparison, Evaluation, Mark, Marks, MethodResult, Sample
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.grading import AnswerKind, Marked, figure_text, figure_title, figures, label_set, lower_is_better
from fgt_dspy.guidebook.confidence import MARKS
from fgt_dspy.statistics import ALPHA, Paired, Verdict, gap_interval, holm, interval_text, majority_rate, paired, wilson
from fgt_dspy.text import fold, plural, shorten

_SAME = "no measurable difference"
_NOTABLE_SHARE = 0.1
_RANGES = {"kappa": (-1, 1), "score": (-math.inf, math.inf), "mean_error": (0, math.inf)}


def conclude(trial: Trial, samples: Mapping[str, Sequence[Sample]], notes: Sequence[str]) -> Evaluation:
    """The evaluation that these graded answers amount to."""
    answered = Evaluation(
        task=trial.task,
        model=trial.lm.model or "",
        seeds=tuple(range(trial.seed, trial.seed + trial.seeds)),
        rows=tuple(trial.test),
        uncounted=trial.unused,
        answer_kind=trial.kind,
        methods={name: MethodResult(samples=tuple(each)) for name, each in samples.items()},
        fgt_against={},
        warnings=(*_label_warnings(trial), *notes),
    )
    return counted(answered, trial.uncounted)


def counted(answered: Evaluation, entries: Mapping[int, Entry]) -> Evaluation:
    """An evaluation with every figure worked out from its answers, but for those to the rows of `entries`."""

    def sorted_out(sample: Sample) -> Sample:
        kept = tuple(answer for answer in sample.answers if answer.example not in entries)
        return sample.updated(answers=kept, uncounted=tuple(each for each in sample.answers if each.example in entries))

    rows, kind = tuple(row for row in answered.rows if row.id not in entries), answered.answer_kind
    results = {name: _result(map(sorted_out, each.samples), rows, kind) for name, each in answered.methods.items()}
    against_io, fgt_against = _tests(results)
    for name, test in against_io.items():
        results[name] = results[name].updated(against_io=test, verdict=test.verdict)
    evaluation = answered.updated(
        rows=rows,
        uncounted_rows=tuple(row for row in answered.rows if row.id in entries),
        uncounted=(answered.uncounted or Account()) + Account.of(entries.values()),
        majority_rate=majority_rate(fold(row.label) for row in rows),
        methods=results,
        fgt_against=fgt_against,
        verdict="\n".join(_verdict(against_io, fgt_against)),
    )
    return evaluation.updated(warnings=tuple(dict.fromkeys([*answered.warnings, *_warnings(evaluation)])))


def _row_scores(*sides: Sequence[Sequence[Answer]]) -> list[list[float]]:
    """Each side's mean score on each of its rows. An answer left out gets 0, or the lowest of all if that is less."""
    least = min(0.0, *(answer.score for rows in sides for row in rows for answer in row))
    return [[fmean(least if each.left_out else each.score for each in row) for row in rows] for rows in sides]


def both_figures(*sides: Sequence[Sequence[Answer]]) -> dict[str, list[list[float]]]:
    """Each side's accuracy and score by row. A change is harmless only if neither falls."""
    right = [[fmean(answer.correct for answer in row) for row in rows] for rows in sides]
    return {"accuracy": right, "score": _row_scores(*sides)}


def _pair(baseline: MethodResult, method: MethodResult) -> Paired:
    return paired(*_row_scores(baseline.by_row, method.by_row))


def _per_seed(count: int, result: MethodResult) -> int | float:
    """The mean of a count over the seeds, as a whole number where it is one."""
    seeds = len(result.samples)
    return count / seeds if count % seeds else count // seeds


def _result(graded: Iterable[Sample], rows: Sequence[Row], kind: AnswerKind | None) -> MethodResult:
    samples = tuple(graded)
    result = MethodResult(preparation=samples[0].preparation, samples=samples)
    failure = next((sample.failure for sample in samples if sample.failure), None)
    given = [answer for answer in result.every_answer if not answer.left_out]
    if not rows:
        return result.updated(failure="every test row was learned from")
    if failure or not given:
        return result.updated(failure=failure or f"it could answer no row ({result.answers[0].left_out})")
    correct = _per_seed(sum(answer.correct for answer in given), result)
    return result.updated(
        n=len(rows),
        correct=correct,
        unparsed=_per_seed(sum(answer.answer is None for answer in given), result),
        left_out=len({answer.example for answer in result.every_answer if answer.left_out}),
        accuracy=correct / len(rows),
        interval=wilson(correct, len(rows)),
        score=fmean(_row_scores(result.by_row)[0]),
        figures=_figures(kind, rows, samples) if kind else {},
        prompt_tokens=round(fmean(answer.input_tokens for answer in given), 1),
        reply_tokens=round(fmean(answer.output_tokens for answer in given), 1),
    )


def _figures(kind: AnswerKind, rows: Sequence[Row], samples: Sequence[Sample]) -> dict[str, float | None]:
    """The kind's figures beside accuracy, as means over the seeds. None is undefined."""
    by_seed: dict[str, list[float | None]] = {}
    for sample in samples:
        pairs = zip(rows, sample.answers, strict=True)
        marked = [Marked(row.input, row.label, given.answer, given.correct) for row, given in pairs]
        for name, value in figures(kind, marked).items():
            by_seed.setdefault(name, []).append(value)
    del by_seed["accuracy"]
    return {name: None if None in values else fmean(value or 0 for value in values) for name, values in by_seed.items()}


def _tests(results: Mapping[str, MethodResult]) -> tuple[dict[str, Comparison], dict[str, Comparison]]:
    """Each method against `io`, and `fgt` against the others."""
    others = {name: result for name, result in results.items() if result.failure is None}
    io, fgt = others.pop("io", None), others.pop("fgt", None)
    against_io = _corrected({name: _pair(io, each) for name, each in others.items()}) if io else {}
    # fgt against io is the question that was asked beforehand, so adding methods does not change its verdict.
    # Guidelines under which no row can be answered have no accuracy to show, and are worse all the same.
    if io and "fgt" in results and all(sample.answers for sample in results["fgt"].samples):
        against_io |= _corrected({"fgt": _pair(io, results["fgt"])})
    return against_io, _corrected({name: _pair(each, fgt) for name, each in others.items()}) if fgt else {}


def _corrected(tests: Mapping[str, Paired]) -> dict[str, Comparison]:
    """Of twelve methods that are all the same, one would often look better by chance."""
    adjusted = holm([test.p_value for test in tests.values()])
    return {
        name: Comparison.model_validate(dict(test, adjusted_p=p, verdict=test.verdict if p < ALPHA else _SAME))
        for (name, test), p in zip(tests.items(), adjusted, strict=True)
    }


def _verdict(against_io: Mapping[str, Comparison], fgt_against: Mapping[str, Comparison]) -> Iterator[str]:
    others = dict(against_io)
    if "fgt" in others or len(others) == 1:
        name = "fgt" if "fgt" in others else next(iter(others))
        test = others.pop(name)
        chance = "p < 0.001" if test.adjusted_p < 0.001 else f"p = {test.adjusted_p:.2g}"
        same = f"There is no measurable difference between {name} and io at this sample size"
        found = same if test.verdict == _SAME else f"{name} is {test.verdict} than io"
        moved = f"fixing {test.fixed:,} and breaking {test.broken:,} of {plural(test.n, 'row')}"
        yield f"{found}: {test.points}, {moved}, {chance}."
    if fgt_against:
        yield f"fgt: {_grouped(fgt_against, ['better than', 'worse than', f'{_SAME} from'])}."
    if others:
        yield f"Against io: {_grouped(others, ['better with', 'worse with', f'{_SAME} with'])}."
    if not (against_io or fgt_against):
        yield "No verdict: it takes io and one other method, both measured. Add io to --methods if it is not there."


def _grouped(tests: Mapping[str, Comparison], words: Sequence[str]) -> str:
    groups = [[name for name, test in tests.items() if test.verdict == verdict] for verdict in get_args(Verdict)]
    said = "; ".join(f"{word} {', '.join(names)}" for word, names in zip(words, groups, strict=True) if names)
    return f"{said} at this sample size" if groups[-1] else said


def _label_warnings(trial: Trial) -> Iterator[str]:
    learned, tested = ([fold(row.label) for row in rows] for rows in (trial.train, trial.test))
    if learned and set(learned).isdisjoint(tested) and (label_set(learned) or len(set(tested)) < len(tested) / 2):
        example = shorten(trial.test[0].label, 40)
        yield f"No test label, such as {example!r}, is a training label. For a wrong column, give --label-column."


def _warnings(evaluation: Evaluation) -> Iterator[str]:
    yield from evaluation.account().notes("skipped", "learned from", "repeated")
    free_text = evaluation.answer_kind and evaluation.answer_kind.name == "text"
    for name, result in evaluation.methods.items():
        if result.failure:
            yield f"{name} was not measured: {result.failure.rstrip('.')}."
        if result.left_out:
            first = next(group for group in evaluation.account(name).groups if group.fate == "left out")
            lost = f"{result.left_out:,} of {plural(result.n, 'row')}"
            yield f"{name} could not answer {lost}, which count as wrong. Row {first.rows[0]}: {first.reason}."
        cut = [answer.cut_off for answer in result.every_answer]
        if any(cut):
            yield f"{name}: {sum(cut):,} of {len(cut):,} replies were cut off. Raise --max-tokens."
        if result.unparsed > _NOTABLE_SHARE * result.n:
            lost = f"{result.unparsed:g} of {result.n:,} replies"
            hint = " Free-text answers need --metric judge." if free_text else ""
            yield f"{name}: no final answer was found in {lost}, which count against it.{hint}"
    accuracies = [result.accuracy for result in evaluation.methods.values() if result.accuracy is not None]
    if accuracies and max(accuracies) <= evaluation.majority_rate:
        yield f"No method beats always giving the commonest label, which gets {evaluation.majority_rate:.1%}."


def measure_marks(result: MethodResult) -> Marks:
    """The share and accuracy of each mark of confidence. An answer with none, or a row with none, is "unmarked"."""

    def measured(*names: str | None) -> Mark:
        right = [answer.correct for answer in result.every_answer if answer.confidence in names]
        n, correct = _per_seed(len(right), result), _per_seed(sum(right), result)
        return Mark(
            n=n,
            correct=correct,
            share=n / result.n,
            share_interval=wilson(n, result.n),
            accuracy=correct / n if n else None,
            interval=wilson(correct, n),
        )

    marks: dict[str, Mark] = {name or "unmarked": measured(name) for name in (*MARKS, None)}
    sure, rest = marks["sure"], measured(None, *(name for name in MARKS if name != "sure"))
    informative = bool(sure.n and rest.n) and gap_interval(sure.correct, sure.n, rest.correct, rest.n)[0] > 0
    if informative:
        caught = (rest.n - rest.correct) / (result.n - result.correct)
        verdict = (
            f"Accept the {sure.share:.0%} of answers that are marked sure, at {sure.accuracy:.1%} (95% interval "
            f"{interval_text(sure.interval)}), and send the rest to people: they hold {caught:.0%} of the mistakes."
        )
    elif result.correct == result.n:
        verdict = "These rows cannot test the marks: no answer was wrong."
    else:
        verdict = (
            f"The marks tell nothing here: the {sure.share:.0%} of answers that are marked sure are not measurably "
            "better than the rest. Do not route by them."
        )
    return Marks(marks=marks, informative=informative, verdict=verdict)


class CheckFailedError(FGTError):
    """A gate has failed. `result` is the evaluation or the difference that was checked."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def check_bars_apply(trial: Trial, bars: Mapping[str, float]) -> None:
    """Refuse bars that this trial could not be held to, before any call is made."""
    names = [*figures(trial.kind, [Marked(row.input, row.label, None, False) for row in trial.test]), "score"]
    for name, bar in bars.items():
        low, high = _RANGES.get(name, (0, 1))
        if name not in names:
            raise InputError(f"--fail-under: these answers have no figure {name!r}. Use one of {listed(names, 30)}.")
        if not (low <= bar <= high and math.isfinite(bar)):
            raise InputError(f"--fail-under {bar:g} is not a value that {name} can have: from {low} to {high}.")


def check_bars(evaluation: Evaluation, bars: Mapping[str, float]) -> None:
    """Raise `CheckFailedError` if a figure of `fgt` is worse than its bar.

    Nothing shows that it would get the rows right that were lost in reading, so their share is taken off each figure.
    """
    result, account = evaluation.methods["fgt"], evaluation.account()
    if result.failure:
        raise CheckFailedError(f"fgt was not measured ({result.failure}), which fails --fail-under.", evaluation)
    lost = account.unreadable
    readable = 1 - lost / (lost + account.count("answered", "left out", "not sampled"))
    found, faults = result.figures | {"accuracy": result.accuracy, "score": result.score}, []
    for name, bar in bars.items():
        value = found.get(name)
        if value is None or not _reaches(name, value, bar, readable):
            shown = f"{value:.3f}" if name == "score" else figure_text(name, value)
            faults.append(f"Its {figure_title(name)} is {shown}, which fails --fail-under {name}={bar:g}.")
    if faults:
        unread = f", and the {plural(lost, 'row')} lost in reading count against it" if lost else ""
        got = f"fgt got {result.correct:g} of {plural(result.n, 'row')} right{unread}."
        raise CheckFailedError(" ".join([got, *faults]), evaluation)


def _reaches(name: str, value: float, bar: float, readable: float) -> bool:
    margin = bar - value / readable if lower_is_better(name) else min(value, value * readable) - bar
    return round(margin, 9) >= 0  # A mean that is exactly at its bar may be a last digit short of it.
