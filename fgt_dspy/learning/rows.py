"""The paper's Algorithm 1: feedback on each row, guidelines from each feedback, then gather them up a tree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import FeedbackAgent, replies
from fgt_dspy.agents.asking import taught_by
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError, ExampleError
from fgt_dspy.guidebook import Attempt, Guideline, Lesson, Round, Suspect
from fgt_dspy.learning import lengths
from fgt_dspy.learning.gathering import estimate_gathering, gather
from fgt_dspy.learning.starting import Skips, outvoted_twins
from fgt_dspy.learning.strategy import Calls, Strategy
from fgt_dspy.learning.subject import Learned, Part, Subject
from fgt_dspy.lm import stage


class Rows(Strategy):
    def teach(self, subject: Subject, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> dict[str, Round]:
        return {part.name: self._teach_part(part) for part in subject.parts(so_far, rows)}

    def _teach_part(self, part: Part) -> Round:
        suspects = outvoted_twins(part.rows) if self.settings.guards else {}
        skips = Skips(part.rows, self.settings.max_skipped)

        def lesson_from(row: Row) -> Lesson:
            if row.id in suspects:
                return Lesson(example=row.id, suspect=suspects[row.id])
            return skips.count(self._study(part, row))

        # One step of several is reviewed on its program's failures first, and on the rest only if it caused any.
        passed = {number: right for number, right in (part.passed or {}).items() if number not in suspects}
        failed = [row for row in part.rows if passed.get(row.id) is False]
        reviewed = parallel_map(lesson_from, failed, self.settings.concurrency, "failures")
        known = {each.example: each for each in reviewed}
        if all(each.blameless or each.suspect or each.skipped for each in reviewed):
            known |= {number: Lesson(example=number, blameless=True) for number in passed if passed[number]}
        done = gather(self.agents, part, part.rows, lambda row: known.get(row.id) or lesson_from(row))
        # The agents are told that a label which contradicts a pinned guideline is doubtful.
        doubted = [each for each in done.lessons if each.suspect and each.attempt and part.book.pins]
        against = tuple(Suspect(example=each.example, reason=each.suspect or "") for each in doubted)
        return done.updated(against_policy=against)

    def _study(self, part: Part, row: Row) -> Lesson:
        """The model answers the row, and the agents learn from that. Later rounds study only mistakes."""
        tried = None
        try:
            with stage("solve", f"example {row.id}"):
                tried = part.attempt(row)
            if tried is None or tried.blameless or (part.round > 1 and tried.correct):
                return Lesson(example=row.id, attempt=tried, blameless=bool(tried and tried.blameless))
            with taught_by(self.agents.teacher):
                return self._draw(part, row, tried)
        except ExampleError as error:
            return Lesson(example=row.id, attempt=tried, skipped=str(error))
        except BudgetError:
            return Lesson(example=row.id, unreached=True)

    def _draw(self, part: Part, row: Row, tried: Attempt) -> Lesson:
        """Equations 1 and 2: feedback on one answer, then guidelines from it."""
        task = part.brief(self.agents.prompts)
        case = {"task": task, "question": tried.question, "answer": tried.reply, "expected": tried.label}
        with stage("feedback", f"example {row.id}"):
            review = dspy.Prediction(feedback=row.feedback) if row.feedback else self._review(case, tried)
        lesson = partial(Lesson, example=row.id, attempt=tried, feedback=review.feedback)
        if review.get("blameless"):
            return lesson(blameless=True)
        if review.get("doubtful") and self.settings.guards and not tried.correct:
            return lesson(suspect=review.feedback)
        notes = f"\n{tried.notes}" if tried.notes and tried.notes != review.feedback else ""
        with stage("guideline", f"example {row.id}"):
            drawn = self.agents.guideline(**case, feedback=review.feedback + notes)
        support: dict[str, Any] = {"right" if tried.correct else "wrong": (row.id,)}
        suffix = f"r{part.round}" if part.round > 1 else ""
        texts = enumerate(replies.texts(drawn.guidelines), 1)
        rules = [Guideline(id=f"e{row.id}.{number}{suffix}", text=text, **support) for number, text in texts]
        return lesson(discussion=drawn.get("discussion", ""), design=drawn.get("design", ""), guidelines=tuple(rules))

    def _review(self, case: dict[str, str], tried: Attempt) -> Any:
        """A user's own agent is given only the arguments that the manual lists, and none that is empty."""
        context = {name: text for name, text in tried.model_dump(include={"notes", "trace"}).items() if text}
        if tried.score is not None and type(self.agents.feedback) is FeedbackAgent:
            context["score"] = tried.score
        return self.agents.feedback(**case, correct=tried.correct, **context)

    def estimate(self, rows: Sequence[Row], *, labelled: bool, trace: float) -> Iterator[Calls]:
        case = fmean(map(lengths.of_row, rows)) + lengths.ANSWER
        reviewing = lengths.of_signature(signatures.feedback.Review) + case + trace
        drawing = lengths.of_signature(signatures.guideline.DrawGuidelines) + case + lengths.FEEDBACK
        steps = 3 if self.settings.style == "staged" else 1
        yield Calls("solve", len(rows), 0, runs=True)
        yield Calls("feedback", sum(bool(trace or not row.feedback) for row in rows), reviewing, lengths.FEEDBACK)
        yield Calls("guideline", len(rows) * steps, drawing, lengths.DRAWING / steps, waves=steps)
        yield from estimate_gathering(self.settings, len(rows), lengths.GUIDELINES_A_ROW)


STRATEGY = Rows
