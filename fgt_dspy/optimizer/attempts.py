"""One predictor's part in a run of the whole program, as the agents see it.

attempt = Narrator(student, scoring).attempt("classify", case, outcome)
"""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import dspy

from fgt_dspy.guidebook import Attempt
from fgt_dspy.guidebook.programs import own_instructions
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.fields import differing, is_blameless, result_of
from fgt_dspy.optimizer.scoring import ScoredRun, Scoring
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.tracing import Step
from fgt_dspy.optimizer.values import clip, plain, show, show_error, show_fields

# In characters. With the trace, a request stays under about 12,000 tokens beside the predictor's own instructions.
_RECEIVED, _WROTE, _OTHER_STEPS, _ASIDE = 12_000, 8_000, 12_000, 3_000
_MOST_CALLS = 20
_WORTH_REPEATING = 60


class Narrator:
    def __init__(self, student: Student, scoring: Scoring) -> None:
        self._student, self.scoring, self.prompts = student, scoring, student.prompts

    def has_several_steps(self, outcome: ScoredRun) -> bool:
        return len({*self._student.predictors, *(step.name for step in outcome.trace.steps)}) > 1

    def question(self, name: str, outcome: ScoredRun) -> str | None:
        """What a predictor received, over all its calls. None if it was never called."""
        steps = self._shortened(outcome.trace.steps_of(name))
        if not steps:
            return None
        bare = len(steps) == 1 and not self.has_several_steps(outcome)
        width = _RECEIVED // min(len(steps), _MOST_CALLS)
        return self._calls([self._fields(step.inputs, width, bare=bare) for step in steps])

    def reply(self, name: str, outcome: ScoredRun) -> str:
        """What a predictor wrote, over all its calls."""
        steps = outcome.trace.steps_of(name)
        return self._calls([self._wrote(step, _WROTE // min(len(steps), _MOST_CALLS)) for step in steps])

    def attempt(self, name: str, case: Case, outcome: ScoredRun) -> Attempt | None:
        question = self.question(name, outcome)
        if question is None:
            return None
        scoring, several, reply = self.scoring, self.has_several_steps(outcome), self.reply(name, outcome)
        score = self._say("score", score=f"{outcome.score:.4g}", perfect=f"{scoring.perfect:.4g}")
        trace = f"{self._story(name, case, outcome)}\n\n{score}" if several else None
        label = self._fields(case.labels, _ASIDE, bare=not several)
        if several and not outcome.correct and is_blameless(name, case, outcome.trace, self._student):
            return Attempt(question=question, reply=reply, label=label, correct=True, trace=trace, blameless=True)
        partly = not outcome.correct and outcome.score > scoring.failure
        notes = [self._clip(plain(scoring.feedback_for(name, case, outcome) or ""), _ASIDE)]
        if partly:
            notes += [score, self._differences(case, outcome)]
        elif not (several or outcome.correct or outcome.score == scoring.failure):
            notes.append(score)
        if several:
            notes.append(case.row.feedback or "")
        elif _changed_afterwards(outcome.trace.steps_of(name)[-1], case, outcome):
            reply += f"\n\n{self._ending(case, outcome)}"
        return Attempt(
            question=question,
            reply=reply,
            label=label,
            correct=outcome.correct,
            notes=" ".join(filter(None, notes)) or None,
            trace=trace,
            score=scoring.share(outcome) if partly else None,
        )

    def _differences(self, case: Case, outcome: ScoredRun) -> str:
        result, fields = result_of(case, outcome.trace), []
        for name in differing(result, case):
            wrote, label = self._clip(show(result[name]), 200), self._clip(show(case.labels[name]), 200)
            fields.append(self._say("field", name=name, wrote=wrote, label=label))
        return self._say("differ", fields=self._clip("; ".join(fields), _ASIDE)) if fields else ""

    def _story(self, name: str, case: Case, outcome: ScoredRun) -> str:
        """The other steps' jobs, then the whole run."""
        steps, predictors = self._shortened(outcome.trace.steps), self._student.predictors
        width = _OTHER_STEPS // (2 * min(len(steps), _MOST_CALLS))
        others = [each for each in dict.fromkeys(step.name for step in steps) if each != name][:_MOST_CALLS]
        jobs = {each: own_instructions(predictors[each].signature) for each in others if each in predictors}
        opening = [self._say("other_task", name=each, instructions=self._clip(job, 400)) for each, job in jobs.items()]
        opening.append(self._say("inputs", values=self._fields(case.inputs, _ASIDE)))
        told = []
        for number, step in enumerate(steps, 1):
            if step.name == name:
                told.append(self._say("own_step", number=number, name=name))
            else:
                received, wrote = self._fields(step.inputs, width), self._wrote(step, width)
                told.append(self._say("step", number=number, name=step.name, received=received, wrote=wrote))
        return "\n\n".join([*opening, *self._ends(told), self._ending(case, outcome)])

    def _shortened(self, steps: Sequence[Step]) -> list[Step]:
        """Without what a predictor's previous call showed: a loop repeats its tools and history on each turn."""
        last: dict[str, dict[str, Any]] = {}
        shortened = []
        for step in steps:
            before = last.get(step.name, {})
            news = {key: self._news(before[key], now) if key in before else now for key, now in step.inputs.items()}
            shortened.append(Step(step.name, news, step.outputs, step.error))
            last[step.name] = step.inputs
        return shortened

    def _news(self, before: Any, now: Any) -> Any:
        if len(show(before)) < _WORTH_REPEATING:
            return now
        same = self._say("as_before")
        if before == now:
            return same
        if isinstance(before, list) and isinstance(now, list) and now[: len(before)] == before:
            return [same, *now[len(before) :]]
        if isinstance(before, str) and isinstance(now, str) and now.startswith(before):
            return same + now[len(before) :]
        return now

    def _calls(self, texts: list[str]) -> str:
        if len(texts) == 1:
            return texts[0]
        calls = [self._say("call", number=n, total=len(texts), values=text) for n, text in enumerate(texts, 1)]
        return "\n\n".join(self._ends(calls))

    def _ends(self, texts: list[str]) -> list[str]:
        if len(texts) <= _MOST_CALLS:
            return texts
        half = _MOST_CALLS // 2
        return [*texts[:half], self._say("steps_left_out", count=len(texts) - 2 * half), *texts[-half:]]

    def _wrote(self, step: Step, width: int) -> str:
        if isinstance(step.error, dspy.AdapterParseError):
            reply, fields = unparsed(step.error)
            return f"{self._clip(reply, width)}\n{self._say('unparsed', fields=fields)}".strip()
        if step.error:
            return self._say("raised", error=show_error(step.error, self.prompts))
        return self._fields(step.outputs, width)

    def _ending(self, case: Case, outcome: ScoredRun) -> str:
        error = outcome.trace.error
        if isinstance(error, dspy.AdapterParseError):
            return self._say("program_raised", error=type(error).__name__)
        if error is not None:
            return self._say("program_raised", error=show_error(error, self.prompts))
        return self._say("result", values=self._fields(result_of(case, outcome.trace), _ASIDE))

    def _say(self, key: str, /, **blanks: object) -> str:
        return self.prompts.phrase(f"program.{key}", **blanks)

    def _clip(self, text: str, width: int) -> str:
        return clip(text, width, self.prompts)

    def _fields(self, fields: Mapping[str, Any], width: int, *, bare: bool = False) -> str:
        return show_fields(fields, width, self.prompts, bare=bare)


def unparsed(error: dspy.AdapterParseError) -> tuple[str, str]:
    """The reply that could not be read, and the fields that it should have had."""
    if isinstance(error.__context__, dspy.AdapterParseError):
        error = error.__context__  # The reply to the prompt itself, and not to DSPy's second try in JSON.
    return plain(str(error.lm_response)), ", ".join(cast(Any, error.signature).output_fields)


def _changed_afterwards(last: Step, case: Case, outcome: ScoredRun) -> bool:
    """Whether the program's code made something else of its one predictor's reply."""
    if outcome.trace.error is not None:
        return outcome.trace.error is not last.error
    return any(last.outputs.get(key) != value for key, value in result_of(case, outcome.trace).items())
