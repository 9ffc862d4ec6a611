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
from fgt_dspy.guidebook import Guideline, Lesson, Round, Suspect
from fgt_dspy.learning import lengths
from fgt_dspy.learning.gathering import estimate_gathering, gather
from fgt_dspy.learning.rounds import Skips, outvoted_twins
from fgt_dspy.learning.strategy import Calls, Strategy
from fgt_dspy.learning.subject import Attempter, Learned, Part, Subject
from fgt_dspy.lm import stage


class Rows(Strategy):
    def teach(self, subject: Subject, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> dict[str, Round]:
        return {part.name: self.teach_part(part) for part in subject.parts(so_far, rows)}

    def teach_part(self, part: Part) -> Round:
        suspects = outvoted_twins(part.rows) if self.settings.guards else {}
        skips = Skips(part.rows, self.settings.max_skipped)

        def lesson_from(row: Row) -> Lesson:
            if row.id in suspects:
                return Lesson(example=row.id, suspect=suspects[row.id])
            try:
                return self.study(part.brief(self.agents.prompts), row, part.attempt, part.round)
            except BudgetError:
                return Lesson(example=row.id, unreached=True)

        def counted(row: Row) -> Lesson:
            return skips.count(lesson_from(row))

        # One step of several is reviewed on its program's failures first, and on the rest only if it caused any.
        passed = part.passed or {}
        failed = [row for row in part.rows if passed.get(row.id) is False and row.id not in suspects]
        known = {each.example: each for each in parallel_map(counted, failed, self.settings.concurrency, "failures")}
        if all(each.blameless or each.suspect or each.skipped for each in known.values()):
            known |= {n: Lesson(example=n, blameless=True) for n in passed if passed[n] and n not in suspects}
        done = gather(self.agents, part, part.rows, lambda row: known.get(row.id) or counted(row))
        # The agents are told that a label which contradicts a pinned guideline is doubtful.
        doubted = [each for each in done.lessons if each.suspect and each.attempt and part.pins]
        against = tuple(Suspect(example=each.example, reason=each.suspect or "") for each in doubted)
        return done.updated(against_policy=against)

    def study(self, task: str, row: Row, attempt: Attempter, round_number: int = 1) -> Lesson:
        """Equations 1 and 2: feedback on one answer, then guidelines from it. Later rounds study only mistakes."""
        name, tried = f"example {row.id}", None
        try:
            with stage("solve", name):
                tried = attempt(row)
            if tried is None or tried.blameless or (round_number > 1 and tried.correct):
                return Lesson(example=row.id, attempt=tried, blameless=bool(tried and tried.blameless))
            case = {"task": task, "question": tried.question, "answer": tried.reply, "expected": tried.label}
            with taught_by(self.agents.teacher):
                review = dspy.Prediction(feedback=row.feedback)
                if not row.feedback:
                    context = {key: value for key in ("notes", "trace") if (value := getattr(tried, key))}
                    if tried.score is not None and type(self.agents.feedback) is FeedbackAgent:
                        context["score"] = tried.score
                    with stage("feedback", name):
                        review = self.agents.feedback(**case, correct=tried.correct, **context)
                lesson = partial(Lesson, example=row.id, attempt=tried, feedback=review.feedback)
                if review.get("blameless"):
                    return lesson(blameless=True)
                if review.get("doubtful") and self.settings.guards and not tried.correct:
                    return lesson(suspect=review.feedback)
                told = [tried.notes] if tried.notes and tried.notes != review.feedback else []
                with stage("guideline", name):
                    drawn = self.agents.guideline(**case, feedback="\n".join([review.feedback, *told]))
            rules = _guidelines(replies.texts(drawn.guidelines), row.id, tried.correct, round_number)
            return lesson(discussion=drawn.get("discussion", ""), design=drawn.get("design", ""), guidelines=rules)
        except ExampleError as error:
            return Lesson(example=row.id, attempt=tried, skipped=str(error))

    def estimate(self, rows: Sequence[Row], *, labelled: bool, trace: float) -> Iterator[Calls]:
        case = fmean(map(lengths.of_row, rows)) + lengths.ANSWER
        reviews = sum(bool(trace or not row.feedback) for row in rows)
        steps = 3 if self.settings.style == "staged" else 1
        drawing = lengths.of_signature(signatures.guideline.DrawGuidelines) + case + lengths.FEEDBACK
        yield Calls("solve", len(rows), 0, runs=True)
        yield Calls(
            "feedback", reviews, lengths.of_signature(signatures.feedback.Review) + case + trace, lengths.FEEDBACK
        )
        yield Calls("guideline", len(rows) * steps, drawing, lengths.DRAWING / steps, waves=steps)
        yield from estimate_gathering(self.settings, len(rows), lengths.GUIDELINES_A_ROW)


def _guidelines(texts: list[str], example: int, correct: bool, round_number: int) -> tuple[Guideline, ...]:
    support: dict[str, Any] = {"right" if correct else "wrong": (example,)}
    suffix = f"r{round_number}" if round_number > 1 else ""
    return tuple(Guideline(id=f"e{example}.{n}{suffix}", text=text, **support) for n, text in enumerate(texts, 1))


STRATEGY = Rows
