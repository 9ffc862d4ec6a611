"""The optimizer: check the arguments, learn, validate, and hand back a tuned copy.

tuned = FGTOptimizer(metric, teacher=dspy.LM("openai/gpt-5")).compile(program, trainset=trainset, valset=valset)
print(tuned.guidebooks["classify"].block())
"""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import dspy
from dspy.teleprompt import Teleprompter

from fgt_dspy.agents.asking import is_plain_for
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.programs import wearing
from fgt_dspy.learning.driver import drive
from fgt_dspy.learning.estimate import expected_calls, priced
from fgt_dspy.learning.rounds import first_guidebook, guards_for, rows_for, warn_of_losses
from fgt_dspy.learning.strategy import Agents
from fgt_dspy.learning.subject import Caller, Learned
from fgt_dspy.lm import Usage, session
from fgt_dspy.lm.limits import Budget
from fgt_dspy.optimizer.examples import Case, class_labels, read_cases
from fgt_dspy.optimizer.results import attach, guidebooks_of
from fgt_dspy.optimizer.scoring import Scoring
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.subject import ProgramSubject
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens

M = TypeVar("M", bound=dspy.Module)
Start = Guidebook | Mapping[str, Guidebook] | dspy.Module

_GEPA_BUDGETS = ("auto", "max_full_evals", "max_metric_calls")

_log = logging.getLogger("fgt_dspy")


class FGTOptimizer(Teleprompter):
    """Learn guidelines for each predictor of a DSPy program, and add them to its instructions.

    Args:
        metric: `metric(gold, pred)`, or GEPA's five-argument form. It gives a bool, a number, or a score with feedback.
        teacher: the agents' LM, also accepted as `reflection_lm`. By default the configured LM, else the student's.
        predictors: the names of those to tune, as in `named_predictors()`. A sub-module's name means all of its own.
        perfect_score, failure_score: a run is right from the first up. One that raises scores the second.
        max_calls, max_cost: the most requests to send, and US dollars to spend. Passing one raises `BudgetError`.
        feedback, guideline, gather: your own modules, in place of the built-in agents.
        options: `preset="paper"`, or any field of `Settings`. `num_threads` is `concurrency`.
    """

    def __init__(
        self,
        metric: Callable[..., Any],
        *,
        teacher: dspy.BaseLM | None = None,
        predictors: str | Iterable[str] | None = None,
        perfect_score: float = 1.0,
        failure_score: float = 0.0,
        max_calls: int | None = None,
        max_cost: float | None = None,
        feedback: dspy.Module | None = None,
        guideline: dspy.Module | None = None,
        gather: dspy.Module | None = None,
        **options: Any,
    ) -> None:
        self.metric, self.scoring = metric, Scoring(metric, perfect_score, failure_score)
        self.teacher = _either("teacher", teacher, "reflection_lm", options)
        if self.teacher is not None and not isinstance(self.teacher, dspy.BaseLM):
            raise InputError('The teacher must be an LM, as in teacher=dspy.LM("openai/gpt-5").')
        if budget := next((name for name in _GEPA_BUDGETS if name in options), None):
            raise InputError(f"FGT reads each example once, so it takes no {budget}=. Drop it, or set max_calls=.")
        self.concurrency = _either("concurrency", options.pop("concurrency", None), "num_threads", options)
        self.settings = Settings.of(**options, concurrency=1 if self.concurrency is None else self.concurrency)
        self.predictors = predictors if predictors is None or isinstance(predictors, str) else list(predictors)
        Budget(max_calls, max_cost)
        self.max_calls, self.max_cost = max_calls, max_cost
        self.agents: dict[str, Any] = {"feedback": feedback, "guideline": guideline, "gather": gather}

    def compile(  # type: ignore[override]
        self,
        student: M,
        *,
        trainset: Iterable[dspy.Example],
        teacher: Any = None,
        valset: Iterable[dspy.Example] | None = None,
        start: Start | None = None,
    ) -> M:
        """A tuned copy of `student`, with `guidebooks` and `provenance` by predictor name, and `usage`.

        Args:
            teacher: an LM for the agents. DSPy's teacher *program* writes demos, and FGT adds none, so one is ignored.
            valset: examples on which guidelines are measured, and must earn their place.
            start: guidebooks to add to, by predictor name, or a program compiled before. Pins and deletions hold.
        """
        subject = Student(student, self.predictors)
        settings = Settings.of(self.settings, concurrency=self.concurrency or dspy.settings.num_threads)
        earlier = _starts(start, subject)
        cases, held = _cases(subject, trainset, valset, settings, earlier)
        agents_lm = self._agents_lm(teacher, subject)
        classes, blank = class_labels([*cases, *held]), {}
        for name in subject.chosen:
            book = first_guidebook(subject.task(name), settings, earlier.get(name))
            blank[name] = book.replace(labels=sorted({*book.labels, *classes, *subject.choices(name)}))
            guards_for(blank[name], [], settings, count_task=False)  # Refuses a cap with no room, before any call.
        _warn_of_plain_style(subject, settings, agents_lm, self.agents)

        program = ProgramSubject(subject, self.scoring, cases, held, settings)
        agents, rows = Agents.of(settings, agents_lm, **self.agents), [[c.row for c in each] for each in (cases, held)]
        # A trace of its own, so that the agents' calls stay out of the host's.
        with session(max_calls=self.max_calls, max_cost=self.max_cost) as calls, dspy.context(trace=[]):
            for lm in (agents_lm, *(each.lm or dspy.settings.lm for each in subject.predictors.values())):
                if isinstance(lm, dspy.BaseLM):
                    calls.check_price(lm)
            learned = drive(program, agents, settings, blank, rows[0], rows[1], calls=calls, validate_empty=False)
        tuned: M = wearing(student, {name: each.guidebook for name, each in learned.items()})
        attach(tuned, learned, calls.usage)
        program.warn()
        _report(learned, program.idle(learned))
        return tuned

    def estimate(
        self,
        student: dspy.Module,
        *,
        trainset: Iterable[dspy.Example],
        valset: Iterable[dspy.Example] | None = None,
        calls_per_example: int | None = None,
    ) -> Usage:
        """The calls, tokens and cost of `compile` with an empty cache, by stage. It makes no call itself.

        One run is taken to call each predictor once. For a loop or an agent, give `calls_per_example`. Learning's
        calls are then an upper bound, retries and a metric's own calls aside. Validation's and all tokens are guesses.
        """
        subject = Student(student, self.predictors)
        cases, held = _cases(subject, trainset, valset, self.settings, {})
        teacher, rows = self._agents_lm(None, subject), [case.row for case in cases]
        calls_each = calls_per_example / len(subject.predictors) if calls_per_example else 1
        callers = [
            Caller(
                each.lm or dspy.settings.lm or teacher,
                count_tokens(subject.task(name)),
                calls_each,
                name in subject.chosen,
            )
            for name, each in subject.predictors.items()
        ]
        agents = Agents.of(self.settings, teacher, **self.agents)
        return priced(expected_calls(callers, agents, self.settings, rows, len(held)), callers, teacher, rows)

    def _agents_lm(self, teacher: Any, student: Student) -> Any:
        if isinstance(teacher, str):
            raise InputError(f'The teacher must be an LM, as in teacher=dspy.LM("{teacher}").')
        if teacher is not None and not isinstance(teacher, dspy.BaseLM):
            _log.warning("FGT adds no demos, so the teacher program is not used. For the agents, give teacher= an LM.")
            teacher = None
        own = (each.lm for each in student.predictors.values())
        lm = next((lm for lm in (teacher, self.teacher, dspy.settings.lm, *own) if lm is not None), None)
        if not isinstance(lm, dspy.BaseLM):
            raise InputError('No model is set. Call dspy.configure(lm=dspy.LM("openai/gpt-5-mini")) first.')
        return lm


def _either(name: str, value: Any, alias: str, options: dict[str, Any]) -> Any:
    other = options.pop(alias, None)
    if value is not None and other is not None:
        raise InputError(f"{alias}= is another name for {name}=. Give only one of them.")
    return other if value is None else value


def _starts(start: Start | None, student: Student) -> dict[str, Guidebook]:
    form = f'start={{"{student.chosen[0]}": guidebook}}'
    books: Any = {} if start is None else start
    if isinstance(start, Guidebook):
        if len(student.chosen) > 1:
            raise InputError(f"Several predictors are tuned. Say whose guidebook this is: {form}.")
        books = {student.chosen[0]: start}
    elif isinstance(start, dspy.Module) and not (books := guidebooks_of(start)):
        raise InputError(f"The program given as start= has no guidebooks, as `load` restores none. Give {form}.")
    if not isinstance(books, Mapping) or not all(isinstance(book, Guidebook) for book in books.values()):
        raise InputError(f"start= takes guidebooks, such as those from Guidebook.load(path), as {form}.")
    if unknown := [name for name in books if name not in student.predictors]:
        raise InputError(f"start= names `{unknown[0]}`, but the predictors are: {', '.join(student.chosen)}.")
    return {name: books[name] for name in student.chosen if name in books}


def _cases(
    student: Student, trainset: Any, valset: Any, settings: Settings, start: Mapping[str, Guidebook]
) -> tuple[list[Case], list[Case]]:
    """The training examples, numbered after those that `start` names, and the validation examples."""
    cases = read_cases(trainset, "trainset", student)
    held = [] if valset is None else read_cases(valset, "valset", student)
    if not cases:
        raise InputError("The trainset is empty. Give at least one example.")
    newest = max(start.values(), key=lambda book: book.last_example, default=Guidebook(task=""))
    rows, _ = rows_for(newest, [case.row for case in cases], [case.row for case in held] or None, settings)
    return [replace(case, row=row) for case, row in zip(cases, rows, strict=True)], held


def _warn_of_plain_style(student: Student, settings: Settings, lm: Any, agents: Mapping[str, Any]) -> None:
    plain = is_plain_for(settings.style, lm)
    if plain and len(student.chosen) > 1 and agents["feedback"] is None:
        _log.warning(
            "In the plain style the agents cannot tell which step was at fault, so each one is taught the final "
            "answer. Give a capable teacher=, or name the last step in predictors=."
        )


def _report(learned: Mapping[str, Learned], idle: Mapping[str, str]) -> None:
    books = [each.guidebook for each in learned.values()]
    told: set[tuple[int, str]] = set()
    for _, provenance in learned.values():
        # An example that the program could not run is skipped for every predictor, and is said once.
        if not (skipped := set(provenance.skipped.items())) or not skipped <= told:
            warn_of_losses(provenance)
        told |= skipped
    if suspects := sorted({suspect.example for book in books for suspect in book.suspects}):
        shown = ", ".join(map(str, suspects[:10])) + ", …" * (len(suspects) > 10)
        _log.warning("These examples, counted from 1, have labels that look wrong: %s. See `suspects`.", shown)
    if validation := books[0].validation:
        _log.log(logging.INFO if validation.verdict == "better" else logging.WARNING, "%s", validation)
    elif not any(rule.sources for book in books for rule in book.guidelines):
        reasons = (f"`{name}`: {idle.get(name, 'no guideline was written and kept')}" for name in learned)
        _log.warning("Nothing was learned (%s).", "; ".join(reasons))
        return
    for name, reason in idle.items():
        _log.log(logging.WARNING if "never" in reason else logging.INFO, "`%s` learned nothing: %s.", name, reason)
