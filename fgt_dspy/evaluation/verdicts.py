"""From graded answers to accuracies, paired tests, warnings and a plain verdict.

The unit is the row. Under several seeds a row's answers are averaged first: three answers to one question are not
three questions, and pooling them would make noise look like a difference.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import get_args

from fgt_dspy.account import Account, Entry
from fgt_dspy.data import Row
from fgt_dspy.evaluation.results import Comparison, Evaluation, MethodResult, Sample, per_seed
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.grading import AnswerKind, Marked, figures, label_set
from fgt_dspy.statistics import Paired, Verdict, holm, majority_rate, paired, wilson
from fgt_dspy.text import fold, plural, shorten

_ALPHA = 0.05
_SAME = "no measurable difference"
_FEW_ROWS = 30
_NOTABLE_SHARE = 0.1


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
    free_text = trial.kind.name == "text" and trial.metric != "judge"
    return counted(answered, trial.uncounted, free_text=free_text)


def counted(answered: Evaluation, entries: Mapping[int, Entry], *, free_text: bool = False) -> Evaluation:
    """An evaluation with every figure worked out from its answers, but for those to the rows of `entries`."""
    rows = tuple(row for row in answered.rows if row.id not in entries)

    def sorted_out(sample: Sample) -> Sample:
        kept = tuple(answer for answer in sample.answers if answer.example not in entries)
        others = tuple(answer for answer in sample.answers if answer.example in entries)
        return sample.updated(answers=kept, uncounted=others)

    samples = {name: tuple(map(sorted_out, result.samples)) for name, result in answered.methods.items()}
    results = {name: _result(each, rows, answered.answer_kind) for name, each in samples.items()}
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
        verdict="\n".join(_verdict(results, fgt_against)),
    )
    return evaluation.updated(warnings=tuple(dict.fromkeys([*answered.warnings, *_warnings(evaluation, free_text)])))


def pair(baseline: MethodResult, method: MethodResult) -> Paired:
    """The paired test of two results' scores on the same rows."""
    return paired(*_row_scores(baseline.samples, method.samples))


def _row_scores(*methods: Sequence[Sample]) -> list[list[float]]:
    """Each method's mean score on each row. A row left out gets 0, or the lowest score of all if that is less."""
    least = min(0.0, *(answer.score for samples in methods for sample in samples for answer in sample.answers))
    by_row = (zip(*(sample.answers for sample in samples), strict=True) for samples in methods)
    return [[fmean(least if each.left_out else each.score for each in row) for row in rows] for rows in by_row]


def _result(samples: tuple[Sample, ...], rows: Sequence[Row], kind: AnswerKind | None) -> MethodResult:
    failure = next((sample.failure for sample in samples if sample.failure), None)
    answers = [answer for sample in samples for answer in sample.answers]
    given = [answer for answer in answers if not answer.left_out]
    if not rows:
        failure = "every test row was learned from"
    elif not (failure or given):
        failure = f"it could answer no row ({answers[0].left_out})"
    if failure:
        return MethodResult(preparation=samples[0].preparation, failure=failure, samples=samples)
    correct = per_seed(sum(answer.correct for answer in given), len(samples))
    return MethodResult(
        n=len(rows),
        correct=correct,
        unparsed=per_seed(sum(answer.answer is None for answer in given), len(samples)),
        left_out=len({answer.example for answer in answers if answer.left_out}),
        accuracy=correct / len(rows),
        interval=wilson(correct, len(rows)),
        score=fmean(_row_scores(samples)[0]),
        figures=_figures(kind, rows, samples) if kind else {},
        prompt_tokens=round(fmean(answer.input_tokens for answer in given), 1),
        reply_tokens=round(fmean(answer.output_tokens for answer in given), 1),
        preparation=samples[0].preparation,
        samples=samples,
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
    measured = [name for name, result in results.items() if result.failure is None]
    others = [name for name in measured if name not in ("io", "fgt")]
    against_io: dict[str, Comparison] = {}
    if "io" in measured:
        # fgt against io is the question that was asked beforehand, so adding methods does not change its verdict.
        # Guidelines under which no row can be answered have no accuracy to show, and are worse all the same.
        if "fgt" in results and all(sample.answers for sample in results["fgt"].samples):
            against_io = _corrected({"fgt": pair(results["io"], results["fgt"])})
        against_io |= _corrected({name: pair(results["io"], results[name]) for name in others})
    if "fgt" not in measured:
        return against_io, {}
    return against_io, _corrected({name: pair(results[name], results["fgt"]) for name in others})


def _corrected(tests: Mapping[str, Paired]) -> dict[str, Comparison]:
    """Of twelve methods that are all the same, one would often look better by chance."""
    adjusted = holm([test.p_value for test in tests.values()])
    return {
        name: Comparison(**dict(test), adjusted_p=p).model_copy(
            update={"verdict": test.verdict if p < _ALPHA else _SAME}
        )
        for (name, test), p in zip(tests.items(), adjusted, strict=True)
    }


def _label_warnings(trial: Trial) -> list[str]:
    learned, tested = ([fold(row.label) for row in rows] for rows in (trial.train, trial.test))
    if learned and set(learned).isdisjoint(tested) and (label_set(learned) or len(set(tested)) < len(tested) / 2):
        return [
            f"No test label, such as {shorten(trial.test[0].label, 40)!r}, is among the training rows' labels. "
            "If they come from the wrong column, name the right one with --label-column."
        ]
    return []


def _warnings(evaluation: Evaluation, free_text: bool) -> list[str]:
    warnings = evaluation.account().notes("skipped", "learned from", "repeated")
    if 0 < len(evaluation.rows) < _FEW_ROWS:
        warnings.append(
            f"With {plural(len(evaluation.rows), 'test row')}, only a very large difference can be measured."
        )
    for name, result in evaluation.methods.items():
        if result.failure:
            warnings.append(f"{name} was not measured: {result.failure.rstrip('.')}.")
            continue
        answers = [answer for sample in result.samples for answer in sample.answers]
        if result.left_out:
            first = next(group for group in evaluation.account(name).groups if group.fate == "left out")
            warnings.append(
                f"{name} could not answer {result.left_out:,} of {plural(result.n, 'row')}, which count as wrong. "
                f"Row {first.rows[0]}: {first.reason}."
            )
        cut = sum(answer.cut_off for answer in answers)
        if cut:
            warnings.append(f"{name}: {cut:,} of {len(answers):,} replies were cut off. Raise --max-tokens.")
        if result.unparsed > _NOTABLE_SHARE * result.n:
            warnings.append(
                f"{name}: no final answer was found in {result.unparsed:g} of {result.n:,} replies, which count "
                f"against it.{' For free-text answers, use --metric judge.' if free_text else ''}"
            )
    accuracies = [result.accuracy for result in evaluation.methods.values() if result.accuracy is not None]
    if accuracies and max(accuracies) <= evaluation.majority_rate:
        warnings.append(
            f"No method beats always giving the commonest label, which gets {evaluation.majority_rate:.1%}."
        )
    return warnings


def _verdict(results: Mapping[str, MethodResult], fgt_against: Mapping[str, Comparison]) -> list[str]:
    against_io = {name: result.against_io for name, result in results.items() if result.against_io}
    lines = []
    if "fgt" in against_io or len(against_io) == 1:
        name = "fgt" if "fgt" in against_io else next(iter(against_io))
        test = against_io.pop(name)
        chance = "p < 0.001" if test.adjusted_p < 0.001 else f"p = {test.adjusted_p:.2g}"
        same = f"There is no measurable difference between {name} and io at this sample size"
        found = same if test.verdict == _SAME else f"{name} is {test.verdict} than io"
        moved = f"fixing {test.fixed:,} and breaking {test.broken:,} of {plural(test.n, 'row')}"
        lines.append(f"{found}: {test.points}, {moved}, {chance}.")
    if fgt_against:
        lines.append(f"fgt: {_grouped(fgt_against, ['better than', 'worse than', f'{_SAME} from'])}.")
    if against_io:
        lines.append(f"Against io: {_grouped(against_io, ['better with', 'worse with', f'{_SAME} with'])}.")
    return lines or [
        "No verdict: it takes io and one other method, both measured. Add io to --methods if it is not there."
    ]


def _grouped(tests: Mapping[str, Comparison], words: Sequence[str]) -> str:
    groups = [[name for name, test in tests.items() if test.verdict == verdict] for verdict in get_args(Verdict)]
    said = "; ".join(f"{word} {', '.join(names)}" for word, names in zip(words, groups, strict=True) if names)
    return f"{said} at this sample size" if groups[-1] else said
