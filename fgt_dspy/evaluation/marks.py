"""How far a model's own marks of confidence can be trusted."""

from fgt_dspy.evaluation.results import Mark, Marks, MethodResult, per_seed
from fgt_dspy.guidebook.confidence import MARKS
from fgt_dspy.statistics import gap_interval, interval_text, wilson


def measure_marks(result: MethodResult) -> Marks:
    """The share and accuracy of each mark. An answer with no mark, or a row with no answer, is "unmarked"."""
    answers, seeds = [answer for sample in result.samples for answer in sample.answers], len(result.samples)

    def mark_of(right: list[bool]) -> Mark:
        n, correct = per_seed(len(right), seeds), per_seed(sum(right), seeds)
        return Mark(
            n=n,
            correct=correct,
            share=n / result.n,
            share_interval=wilson(n, result.n),
            accuracy=correct / n if n else None,
            interval=wilson(correct, n),
        )

    marks: dict[str, Mark] = {
        name or "unmarked": mark_of([answer.correct for answer in answers if answer.confidence == name])
        for name in (*MARKS, None)
    }
    sure, rest = marks["sure"], mark_of([answer.correct for answer in answers if answer.confidence != "sure"])
    informative = bool(sure.n and rest.n) and gap_interval(sure.correct, sure.n, rest.correct, rest.n)[0] > 0
    if informative:
        caught = (rest.n - rest.correct) / (result.n - result.correct)
        verdict = (
            f"Accept the {sure.share:.0%} of answers that are marked sure, at {sure.accuracy:.1%} (95% interval "
            f"{interval_text(sure.interval)}), and send the rest to people: they hold {caught:.0%} of the mistakes."
        )
    elif result.correct == result.n and marks["unmarked"].share < 1:
        verdict = "These rows cannot test the marks: no answer was wrong."
    else:
        verdict = f"The marks tell nothing here: {_why_not(sure, rest, marks['unmarked'])}. Do not route by them."
    return Marks(marks=marks, informative=informative, verdict=verdict)


def _why_not(sure: Mark, rest: Mark, unmarked: Mark) -> str:
    if unmarked.share == 1:
        return "the model marked no answer"
    if not sure.n:
        return "no answer is marked sure"
    if not rest.n:
        return "every answer is marked sure, even the wrong ones"
    return f"sure answers are not measurably better than the rest ({sure.accuracy:.1%} against {rest.accuracy:.1%})"
