"""From graded answers to accuracies, paired tests, warnings and a plain verdict.

The unit is the row. Under several seeds a row's answers are averaged first: three answers to one question are not
three questions, and pooling them would make noise look like a difference.
"""

from collections.abc import Collection, Mapping, Sequence
from math import fsum
from statistics import fmean

from fgt_dspy.data import Row, overlap
from fgt_dspy.evaluation.results import Answer, Comparison, Evaluation, MethodResult, Sample
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.grading import AnswerKind, Marked, figures, label_set
from fgt_dspy.statistics import Paired, holm, majority_rate, paired, wilson
from fgt_dspy.text import fold, plural, shorten

_ALPHA = 0.05
_SAME = "no measurable difference"
_FEW_ROWS = 30
_NOTABLE_SHARE = 0.1


def conclude(trial: Trial, samples: Mapping[str, Sequence[Sample]], notes: Sequence[str]) -> Evaluation:
    """The evaluation that these graded answers amount to."""
    kind = trial.kind
    results = {name: _result(each, trial.test, kind) for name, each in samples.items()}
    measured = [name for name, result in results.items() if result.failure is None]
    others = [name for name in measured if name not in ("io", "fgt")]

    against_io: dict[str, Comparison] = {}
    fgt_against: dict[str, Comparison] = {}
    if "io" in measured:
        # fgt against io is the question that was asked beforehand, so adding methods does not change its verdict.
        for family in ([name for name in measured if name == "fgt"], others):
            against_io |= _corrected({name: _paired(results["io"], results[name]) for name in family})
    if "fgt" in measured:
        fgt_against = _corrected({name: _paired(results[name], results["fgt"]) for name in others})
    for name, test in against_io.items():
        results[name] = results[name].model_copy(update={"against_io": test, "verdict": test.verdict})

    majority = majority_rate(fold(row.label) for row in trial.test)
    free_text = trial.kind.name == "text" and trial.metric != "judge"
    return Evaluation(
        task=trial.task,
        seeds=tuple(range(trial.seed, trial.seed + trial.seeds)),
        rows=tuple(trial.test),
        answer_kind=kind,
        majority_rate=majority,
        methods=results,
        fgt_against=fgt_against,
        warnings=tuple(dict.fromkeys([*_row_warnings(trial), *notes, *_method_warnings(results, majority, free_text)])),
        verdict="\n".join(_verdict(results, fgt_against)),
    )


def figures_of(
    kind: AnswerKind, rows: Sequence[Row], samples: Sequence[Sample], places: Collection[int]
) -> dict[str, float | None]:
    """The kind's figures beside accuracy, on the rows at `places`, as means over the seeds. None is undefined."""
    by_seed = [
        figures(kind, [Marked(rows[at].input, rows[at].label, given[at].answer, given[at].correct) for at in places])
        for given in (sample.answers for sample in samples)
    ]
    defined = {name: [value for each in by_seed if (value := each.get(name)) is not None] for name in by_seed[0]}
    return {
        name: fmean(values) if len(values) == len(by_seed) else None
        for name, values in defined.items()
        if name != "accuracy"
    }


def by_row(samples: Sequence[Sample]) -> dict[int, tuple[Answer, ...]]:
    """Each row's answers under every seed, by position. A row that any seed left out is left out."""
    rows = enumerate(zip(*(sample.answers for sample in samples), strict=True))
    return {at: answers for at, answers in rows if not any(answer.left_out for answer in answers)}


def _result(samples: Sequence[Sample], test: Sequence[Row], kind: AnswerKind | None) -> MethodResult:
    failure = next((sample.failure for sample in samples if sample.failure), None)
    rows = {} if failure else by_row(samples)
    if not rows:
        failure = failure or "no row was answered under every seed"
        return MethodResult(preparation=samples[0].preparation, failure=failure, samples=tuple(samples))
    answers = [answer for each in rows.values() for answer in each]

    def per_seed(count: int) -> int | float:
        return count / len(samples) if count % len(samples) else count // len(samples)

    correct = per_seed(sum(answer.correct for answer in answers))
    return MethodResult(
        n=len(rows),
        correct=correct,
        unparsed=per_seed(sum(answer.answer is None for answer in answers)),
        left_out=len(samples[0].answers) - len(rows),
        accuracy=correct / len(rows),
        interval=wilson(correct, len(rows)),
        score=fsum(answer.score for answer in answers) / len(samples) / len(rows),
        figures=figures_of(kind, test, samples, rows) if kind else {},
        prompt_tokens=round(fmean(answer.input_tokens for answer in answers), 1),
        reply_tokens=round(fmean(answer.output_tokens for answer in answers), 1),
        preparation=samples[0].preparation,
        samples=tuple(samples),
    )


def _paired(baseline: MethodResult, method: MethodResult) -> Paired:
    sides = by_row(baseline.samples), by_row(method.samples)
    common = [at for at in sides[0] if at in sides[1]]
    return paired(*([fmean(answer.score for answer in side[at]) for at in common] for side in sides))


def _corrected(tests: Mapping[str, Paired]) -> dict[str, Comparison]:
    """Of twelve methods that are all the same, one would often look better by chance."""
    adjusted = holm([test.p_value for test in tests.values()])
    return {
        name: Comparison.model_validate(
            dict(test) | {"adjusted_p": p, "verdict": test.verdict if p < _ALPHA else _SAME}
        )
        for (name, test), p in zip(tests.items(), adjusted, strict=True)
    }


def _row_warnings(trial: Trial) -> list[str]:
    warnings, count = [], len(trial.test)
    shown = [Row(id=0, input=shot.question, label=shot.answer) for shot in trial.worked]
    for source, rows in (("training rows", trial.train), ("worked examples", shown)):
        if seen := overlap(rows, trial.test):
            warnings.append(
                f"Test rows that also occur in the {source}: {len(seen):,} of {count:,}. "
                "That flatters every method that learns from them."
            )
    if repeats := count - len({fold(row.input) for row in trial.test}):
        warnings.append(f"Test rows that repeat another: {repeats:,} of {count:,}. That makes intervals too narrow.")
    learned, tested = ([fold(row.label) for row in rows] for rows in (trial.train, trial.test))
    if learned and set(learned).isdisjoint(tested) and (label_set(learned) or len(set(tested)) < count / 2):
        warnings.append(
            f"No test label, such as {shorten(trial.test[0].label, 40)!r}, is among the training rows' labels. "
            "If they come from the wrong column, name the right one with --label-column."
        )
    if count < _FEW_ROWS:
        warnings.append(f"With {plural(count, 'test row')}, only a very large difference can be measured.")
    return warnings


def _method_warnings(results: Mapping[str, MethodResult], majority: float, free_text: bool) -> list[str]:
    warnings = []
    for name, result in results.items():
        if result.failure:
            warnings.append(f"{name} was not measured: {result.failure.rstrip('.')}.")
            continue
        answers = [answer for sample in result.samples for answer in sample.answers]
        if left := next((answer for answer in answers if answer.left_out), None):
            first = f"Example {left.example}: {left.left_out}"
            warnings.append(f"{name} left out {plural(result.left_out, 'row')}. {first.rstrip('.')}.")
        if cut := sum(answer.cut_off for answer in answers):
            warnings.append(f"{name}: {cut:,} of {len(answers):,} replies were cut off. Raise --max-tokens.")
        if result.unparsed > _NOTABLE_SHARE * result.n:
            warnings.append(
                f"{name}: no final answer was found in {result.unparsed:g} of {result.n:,} replies, which count "
                f"against it.{' For free-text answers, use --metric judge.' * free_text}"
            )
    accuracies = [result.accuracy for result in results.values() if result.accuracy is not None]
    if accuracies and max(accuracies) <= majority:
        warnings.append(f"No method beats always giving the commonest label, which gets {majority:.1%}.")
    return warnings


def _verdict(results: Mapping[str, MethodResult], fgt_against: Mapping[str, Comparison]) -> list[str]:
    against_io = {name: result.against_io for name, result in results.items() if result.against_io}
    lines = []
    if against_io:
        first = "fgt" if "fgt" in against_io else next(iter(against_io))
        if first == "fgt" or len(against_io) == 1:
            lines.append(_in_full(first, against_io.pop(first)))
    if fgt_against:
        words = {"better": "better than {}", "worse": "worse than {}", _SAME: "no measurable difference from {}"}
        lines.append(f"fgt: {_grouped(fgt_against, words)}.")
    if against_io:
        words = {"better": "better with {}", "worse": "worse with {}", _SAME: "no measurable difference with {}"}
        lines.append(f"Against io: {_grouped(against_io, words)}.")
    if lines:
        return lines
    if "io" not in results:
        return ["No verdict: there is no baseline. Add io to --methods."]
    return ["No verdict: it takes io and one other method, both measured."]


def _in_full(name: str, test: Comparison) -> str:
    low, high = (100 * bound for bound in test.interval)
    chance = "p < 0.001" if test.adjusted_p < 0.001 else f"p = {test.adjusted_p:.2g}"
    figures = (
        f"{100 * test.difference:+.1f} points (95% interval {low:+.1f} to {high:+.1f}), "
        f"fixing {test.fixed:,} and breaking {test.broken:,} of {plural(test.n, 'row')}, {chance}."
    )
    if test.verdict == _SAME:
        return f"There is no measurable difference between {name} and io at this sample size: {figures}"
    return f"{name} is {test.verdict} than io: {figures}"


def _grouped(tests: Mapping[str, Comparison], words: Mapping[str, str]) -> str:
    groups = {verdict: [name for name, test in tests.items() if test.verdict == verdict] for verdict in words}
    said = "; ".join(words[verdict].format(", ".join(names)) for verdict, names in groups.items() if names)
    return said + " at this sample size" * bool(groups[_SAME])
