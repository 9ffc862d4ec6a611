"""One predictor's part in a run of the whole program, as the agents see it.

attempt = attempt_of("classify", case, outcome, student, scoring)
"""

from collections.abc import Sequence
from typing import Any, cast

import dspy

from fgt_dspy.guidebook import Attempt, own_instructions
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.fields import differing, is_blameless, result_of
from fgt_dspy.optimizer.scoring import ScoredRun, Scoring
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.tracing import Step
from fgt_dspy.optimizer.values import clip, plain, show, show_error, show_fields
from fgt_dspy.signatures import phrase

# In characters. With the trace, a request stays under about 12,000 tokens beside the predictor's own instructions.
_RECEIVED, _WROTE, _OTHER_STEPS, _ASIDE = 12_000, 8_000, 12_000, 3_000
_MOST_CALLS = 20
_WORTH_REPEATING = 60


def has_several_steps(student: Student, outcome: ScoredRun) -> bool:
    return len({*student.predictors, *(step.name for step in outcome.trace.steps)}) > 1


def question_of(name: str, outcome: ScoredRun, student: Student) -> str | None:
    """What a predictor received, over all its calls. None if it was never called."""
    steps = _shortened([step for step in outcome.trace.steps if step.name == name])
    if not steps:
        return None
    bare = len(steps) == 1 and not has_several_steps(student, outcome)
    width = _RECEIVED // min(len(steps), _MOST_CALLS)
    return _calls([show_fields(step.inputs, width, bare=bare) for step in steps])


def reply_of(name: str, outcome: ScoredRun) -> str:
    """What a predictor wrote, over all its calls."""
    steps = [step for step in outcome.trace.steps if step.name == name]
    return _calls([_wrote(step, _WROTE // min(len(steps), _MOST_CALLS)) for step in steps])


def attempt_of(name: str, case: Case, outcome: ScoredRun, student: Student, scoring: Scoring) -> Attempt | None:
    if (question := question_of(name, outcome, student)) is None:
        return None
    several, reply = has_several_steps(student, outcome), reply_of(name, outcome)
    score = phrase("program.score", score=f"{outcome.score:.4g}", perfect=f"{scoring.perfect:.4g}")
    trace = f"{_story(name, case, outcome, student)}\n\n{score}" if several else None
    label = show_fields(case.labels, _ASIDE, bare=not several)
    if several and not outcome.correct and is_blameless(name, case, outcome.trace, student):
        return Attempt(question=question, reply=reply, label=label, correct=True, trace=trace, blameless=True)
    partly = not outcome.correct and outcome.score > scoring.failure
    notes = [clip(plain(scoring.feedback_for(name, case, outcome) or ""), _ASIDE)]
    if partly:
        notes += [score, _differences(case, outcome)]
    elif not (several or outcome.correct or outcome.score == scoring.failure):
        notes.append(score)
    if several:
        notes.append(case.row.feedback or "")
    elif _changed_afterwards([step for step in outcome.trace.steps if step.name == name][-1], case, outcome):
        reply += f"\n\n{_ending(case, outcome)}"
    return Attempt(
        question=question,
        reply=reply,
        label=label,
        correct=outcome.correct,
        notes=" ".join(filter(None, notes)) or None,
        trace=trace,
        score=scoring.share(outcome) if partly else None,
    )


def _differences(case: Case, outcome: ScoredRun) -> str:
    result = result_of(case, outcome.trace)
    fields = [
        phrase(
            "program.field", name=name, wrote=clip(show(result[name]), 200), label=clip(show(case.labels[name]), 200)
        )
        for name in differing(result, case)
    ]
    return phrase("program.differ", fields=clip("; ".join(fields), _ASIDE)) if fields else ""


def _story(name: str, case: Case, outcome: ScoredRun, student: Student) -> str:
    steps = _shortened(outcome.trace.steps)
    width = _OTHER_STEPS // (2 * min(len(steps), _MOST_CALLS))
    others = [each for each in dict.fromkeys(step.name for step in steps) if each != name][:_MOST_CALLS]
    jobs = {each: own_instructions(student.predictors[each].signature) for each in others if each in student.predictors}
    told = [
        phrase("program.own_step", number=number, name=name)
        if step.name == name
        else phrase(
            "program.step",
            number=number,
            name=step.name,
            received=show_fields(step.inputs, width),
            wrote=_wrote(step, width),
        )
        for number, step in enumerate(steps, 1)
    ]
    return "\n\n".join(
        [
            *(phrase("program.other_task", name=each, instructions=clip(job, 400)) for each, job in jobs.items()),
            phrase("program.inputs", values=show_fields(case.inputs, _ASIDE)),
            *_ends(told),
            _ending(case, outcome),
        ]
    )


def _shortened(steps: Sequence[Step]) -> list[Step]:
    """Without what a predictor's previous call showed: a loop repeats its tools and all its history on each turn."""
    last: dict[str, dict[str, Any]] = {}
    shortened = []
    for step in steps:
        before = last.get(step.name, {})
        news = {key: _news(before[key], value) if key in before else value for key, value in step.inputs.items()}
        shortened.append(Step(step.name, news, step.outputs, step.error))
        last[step.name] = step.inputs
    return shortened


def _news(before: Any, now: Any) -> Any:
    if len(show(before)) < _WORTH_REPEATING:
        return now
    same = phrase("program.as_before")
    if before == now:
        return same
    if isinstance(before, list) and isinstance(now, list) and now[: len(before)] == before:
        return [same, *now[len(before) :]]
    if isinstance(before, str) and isinstance(now, str) and now.startswith(before):
        return same + now[len(before) :]
    return now


def _calls(texts: list[str]) -> str:
    if len(texts) == 1:
        return texts[0]
    calls = [phrase("program.call", number=n, total=len(texts), values=text) for n, text in enumerate(texts, 1)]
    return "\n\n".join(_ends(calls))


def _ends(texts: list[str]) -> list[str]:
    if len(texts) <= _MOST_CALLS:
        return texts
    half = _MOST_CALLS // 2
    return [*texts[:half], phrase("program.steps_left_out", count=len(texts) - 2 * half), *texts[-half:]]


def _wrote(step: Step, width: int) -> str:
    error = step.error
    if isinstance(error, dspy.AdapterParseError):
        if isinstance(error.__context__, dspy.AdapterParseError):
            error = error.__context__  # The reply to the prompt itself, and not to DSPy's second try in JSON.
        note = phrase("program.unparsed", fields=", ".join(cast(Any, error.signature).output_fields))
        return f"{clip(plain(str(error.lm_response)), width)}\n{note}".strip()
    return phrase("program.raised", error=show_error(error)) if error else show_fields(step.outputs, width)


def _changed_afterwards(last: Step, case: Case, outcome: ScoredRun) -> bool:
    """Whether the program's code made something else of its one predictor's reply."""
    if outcome.trace.error is not None:
        return outcome.trace.error is not last.error
    return any(last.outputs.get(key) != value for key, value in result_of(case, outcome.trace).items())


def _ending(case: Case, outcome: ScoredRun) -> str:
    error = outcome.trace.error
    if isinstance(error, dspy.AdapterParseError):
        return phrase("program.program_raised", error=type(error).__name__)
    if error is not None:
        return phrase("program.program_raised", error=show_error(error))
    return phrase("program.result", values=show_fields(result_of(case, outcome.trace), _ASIDE))
