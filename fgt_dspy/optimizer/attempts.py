"""One predictor's part in a run of the whole program, as the agents see it."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

import dspy

from fgt_dspy.guidebook import Attempt
from fgt_dspy.guidebook.programs import is_process, own_instructions
from fgt_dspy.optimizer.scoring import ScoredRun, Scoring
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.tracing import Step
from fgt_dspy.optimizer.values import plain, show, show_error, show_fields
from fgt_dspy.text import fold

# In characters. With the trace, a request stays under about 12,000 tokens beside the predictor's own instructions.
_RECEIVED, _WROTE, _OTHER_STEPS, _ASIDE = 12_000, 8_000, 12_000, 3_000
_MOST_CALLS = 20
_WORTH_REPEATING = 60


class Narrator:
    def __init__(self, student: Student, scoring: Scoring) -> None:
        self._student, self.scoring, self.prompts = student, scoring, student.prompts
        self._clip, self._fields = self.prompts.clip, partial(show_fields, prompts=self.prompts)

    def has_several_steps(self, run: ScoredRun) -> bool:
        return len({*self._student.predictors, *(step.name for step in run.trace.steps)}) > 1

    def question(self, name: str, run: ScoredRun) -> str:
        """What a predictor received, over all its calls."""
        steps = self._shortened(run.trace.steps_of(name))
        bare = len(steps) == 1 and not self.has_several_steps(run)
        return self._calls([self._fields(step.inputs, _RECEIVED // _shown(steps), bare=bare) for step in steps])

    def reply(self, name: str, run: ScoredRun) -> str:
        """What a predictor wrote, over all its calls."""
        steps = run.trace.steps_of(name)
        return self._calls([self._wrote(step, _WROTE // _shown(steps)) for step in steps])

    def ending(self, run: ScoredRun) -> str:
        error = run.trace.error
        if error is None:
            return self._say("result", values=self._fields(run.result, _ASIDE))
        unparsed = isinstance(error, dspy.AdapterParseError)
        return self._say("program_raised", error=type(error).__name__ if unparsed else show_error(error, self.prompts))

    def attempt(self, name: str, run: ScoredRun) -> Attempt | None:
        steps, scoring, several = run.trace.steps_of(name), self.scoring, self.has_several_steps(run)
        if not steps:
            return None
        question, reply = self.question(name, run), self.reply(name, run)
        score = self._say("score", score=f"{run.score:.4g}", perfect=f"{scoring.perfect:.4g}")
        trace = f"{self._story(name, run)}\n\n{score}" if several else None
        label = self._fields(run.case.labels, _ASIDE, bare=not several)
        if several and not run.correct and self._is_blameless(name, run):
            return Attempt(question=question, reply=reply, label=label, correct=True, trace=trace, blameless=True)
        partly = not run.correct and run.score > scoring.failure
        notes = [self._clip(plain(scoring.feedback_for(name, run) or ""), _ASIDE)]
        if partly:
            notes += [score, self._differences(run)]
        elif not (several or run.correct or run.score == scoring.failure):
            notes.append(score)
        if several:
            notes.append(run.case.row.feedback or "")
        elif _changed_afterwards(steps[-1], run):
            reply += f"\n\n{self.ending(run)}"
        told, share = " ".join(filter(None, notes)) or None, scoring.share(run) if partly else None
        return Attempt(
            question=question, reply=reply, label=label, correct=run.correct, notes=told, trace=trace, score=share
        )

    def _is_blameless(self, name: str, run: ScoredRun) -> bool:
        """Whether code alone can tell that a step did its job: all that it wrote and could matter matches a label."""
        own, labels = run.trace.steps_of(name), run.case.labels
        if any(step.error or run.differing(step.outputs) or not step.outputs.keys() & labels for step in own):
            return False
        fields = self._student.predictors[name].signature.output_fields
        harmless = {*labels, *(key for key, field in fields.items() if is_process(key, field))}
        unlabelled = [value for step in own for key, value in step.outputs.items() if key not in harmless]
        # The metric may have judged those, or they may have misled a later step.
        others = [step for step in run.trace.steps if step.name != name]
        received = fold("\n".join(show(value) for step in others for value in step.inputs.values()))
        at_fault = any(step.error or run.differing(step.outputs) for step in others)
        return not unlabelled or (at_fault and not any(fold(show(value)) in received for value in unlabelled))

    def _differences(self, run: ScoredRun) -> str:
        fields = []
        for name in run.differing(run.result):
            wrote, label = self._clip(show(run.result[name]), 200), self._clip(show(run.case.labels[name]), 200)
            fields.append(self._say("field", name=name, wrote=wrote, label=label))
        return self._say("differ", fields=self._clip("; ".join(fields), _ASIDE)) if fields else ""

    def _story(self, name: str, run: ScoredRun) -> str:
        """The other steps' jobs, then the whole run."""
        steps, predictors = self._shortened(run.trace.steps), self._student.predictors
        width = _OTHER_STEPS // (2 * _shown(steps))
        others = [each for each in dict.fromkeys(step.name for step in steps) if each != name][:_MOST_CALLS]
        jobs = {each: own_instructions(predictors[each].signature) for each in others if each in predictors}
        opening = [self._say("other_task", name=each, instructions=self._clip(job, 400)) for each, job in jobs.items()]
        opening.append(self._say("inputs", values=self._fields(run.case.inputs, _ASIDE)))
        told = []
        for number, step in enumerate(steps, 1):
            values = {"received": self._fields(step.inputs, width), "wrote": self._wrote(step, width)}
            told.append(self._say("own_step" if step.name == name else "step", number=number, name=step.name, **values))
        return "\n\n".join([*opening, *self._ends(told), self.ending(run)])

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
        error = step.error
        if isinstance(error, dspy.AdapterParseError):
            if isinstance(error.__context__, dspy.AdapterParseError):
                error = error.__context__  # The reply to the prompt itself, and not to DSPy's second try in JSON.
            note = self._say("unparsed", fields=", ".join(cast(Any, error.signature).output_fields))
            return f"{self._clip(plain(str(error.lm_response)), width)}\n{note}".strip()
        return (
            self._say("raised", error=show_error(error, self.prompts)) if error else self._fields(step.outputs, width)
        )

    def _say(self, key: str, /, **blanks: object) -> str:
        return self.prompts.phrase(f"program.{key}", **blanks)


def _shown(steps: Sequence[Step]) -> int:
    return min(len(steps), _MOST_CALLS)


def _changed_afterwards(last: Step, run: ScoredRun) -> bool:
    """Whether the program's code made something else of its one predictor's reply."""
    if run.trace.error is not None:
        return run.trace.error is not last.error
    return any(last.outputs.get(key) != value for key, value in run.result.items())
