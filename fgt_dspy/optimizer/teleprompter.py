"""The optimizer: check every argument before a call is made, then compile.

tuned = FGTOptimizer(metric, log_dir="runs/triage").compile(program, trainset=trainset, valset=valset)
print(tuned.guidebooks["classify"].block(), tuned.evaluation.verdict)
"""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import dspy
from dspy.teleprompt import Teleprompter

from fgt_dspy.agents.asking import is_plain_for
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.programs import with_guidelines
from fgt_dspy.learning.estimate import expected_calls, priced
from fgt_dspy.learning.rounds import first_guidebook, guards_for, rows_for
from fgt_dspy.learning.strategy import Agents, strategy_named
from fgt_dspy.learning.subject import Books, Caller
from fgt_dspy.lm import EXAMPLE_MODEL, Usage, session
from fgt_dspy.lm.limits import Budget
from fgt_dspy.optimizer import gepa, tracking
from fgt_dspy.optimizer.compiling import Compile
from fgt_dspy.optimizer.examples import Case, class_labels, read_cases
from fgt_dspy.optimizer.folder import Folder, replayed_prompts
from fgt_dspy.optimizer.scoring import Scoring
from fgt_dspy.optimizer.starts import Start, read_start
from fgt_dspy.optimizer.student import Student
from fgt_dspy.runs.bars import progress_bars
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens

M = TypeVar("M", bound=dspy.Module)

_log = logging.getLogger("fgt_dspy")


class FGTOptimizer(Teleprompter):
    """Learn guidelines for each predictor of a DSPy program, and add them to its instructions.

    It takes every argument of `dspy.GEPA`, and names once those that have no meaning here.

    Args:
        metric: `metric(gold, pred)`, or GEPA's five-argument form. It gives a bool, a number, or a score with feedback.
        teacher: the agents' LM, also accepted as `reflection_lm`. By default the configured LM, else the student's.
        predictors: the names of those to tune, as in `named_predictors()`. A sub-module's name means all of its own.
        perfect_score, failure_score: a run is right from the first up. One that raises scores the second.
        log_dir: a run folder to write, and to resume from.
        max_calls, max_cost: the most requests to send, and US dollars to spend. Passing one raises `BudgetError`.
        max_metric_calls, max_full_evals: the most calls of the metric. Fewer examples are used, to stay within it.
        auto: with a valset, up to one, two or three rounds.
        track_stats, track_best_outputs: attach GEPA's `detailed_results`.
        use_mlflow: start an MLflow run if none is active. An active one is always logged to.
        group_by: a field, such as a customer. Examples that share its value stay on one side of the check's split.
        feedback, guideline, gather: your own modules, in place of the built-in agents.
        options: `preset="paper"`, or any field of `Settings`, such as `seed`. `num_threads` is `concurrency`.
            `ship_worse=True` keeps guidelines that the check finds worse than the starting program.

    Example:
        optimizer = FGTOptimizer(lambda gold, pred: gold.team == pred.team, log_dir="runs/triage")
        tuned = optimizer.compile(dspy.Predict("ticket -> team"), trainset=trainset)
    """

    def __init__(
        self,
        metric: Callable[..., Any],
        *,
        teacher: dspy.BaseLM | None = None,
        predictors: str | Iterable[str] | None = None,
        perfect_score: float = 1.0,
        failure_score: float = 0.0,
        log_dir: str | Path | None = None,
        max_calls: int | None = None,
        max_cost: float | None = None,
        max_metric_calls: int | None = None,
        max_full_evals: int | None = None,
        auto: Literal["light", "medium", "heavy"] | None = None,
        track_stats: bool = False,
        track_best_outputs: bool = False,
        use_mlflow: bool = False,
        group_by: str | None = None,
        feedback: dspy.Module | None = None,
        guideline: dspy.Module | None = None,
        gather: dspy.Module | None = None,
        **options: Any,
    ) -> None:
        self.metric, self.scoring = metric, Scoring(metric, perfect_score, failure_score)
        self.teacher = _either("teacher", teacher, "reflection_lm", options)
        if self.teacher is not None and not isinstance(self.teacher, dspy.BaseLM):
            raise InputError(f'The teacher must be an LM, as in teacher=dspy.LM("{EXAMPLE_MODEL}").')
        if not (log_dir is None or isinstance(log_dir, Path) or (isinstance(log_dir, str) and log_dir.strip())):
            raise InputError(f'log_dir={log_dir!r} cannot be used. Give a folder, as in log_dir="runs/triage".')
        self.concurrency = _either("concurrency", options.pop("concurrency", None), "num_threads", options)
        options, unused = gepa.without_unused(options | {"seed": options.get("seed") or 0})
        self.settings = Settings.of(**options, concurrency=1 if self.concurrency is None else self.concurrency)
        if self.settings.strategy != "auto":
            strategy_named(self.settings.strategy)
        if self.settings.select:
            raise InputError(
                "select= gives each question its own guidelines, which a predictor's fixed instructions cannot hold. "
                "Learn with FGT(task, select=...), and answer with the module fgt_dspy.Guided."
            )
        Budget(max_calls, max_cost)
        gepa.check_budget(auto, max_metric_calls, max_full_evals)
        if use_mlflow:
            tracking.check_installed()
        self.predictors = predictors if predictors is None or isinstance(predictors, str) else list(predictors)
        self.log_dir, self.max_calls, self.max_cost = log_dir, max_calls, max_cost
        self.max_metric_calls, self.max_full_evals = max_metric_calls, max_full_evals
        self.auto = None if "rounds" in options else auto
        self.track_stats, self.track_best_outputs = bool(track_stats or track_best_outputs), track_best_outputs
        self.use_mlflow, self.group_by = use_mlflow, group_by
        self.agents: dict[str, Any] = {"feedback": feedback, "guideline": guideline, "gather": gather}
        if unused:
            _log.warning("FGT has no use for these arguments of GEPA's, and goes on without: %s.", ", ".join(unused))

    def compile(  # type: ignore[override]
        self,
        student: M,
        *,
        trainset: Any,
        teacher: Any = None,
        valset: Any = None,
        start: Start | None = None,
    ) -> M:
        """A tuned copy of `student`, with `guidebooks` and `provenance` by predictor name, and `usage`.

        Args:
            trainset: `dspy.Example`s; or dicts, a DataFrame, a Hugging Face split or a file, whose columns are named
                as the student's inputs.
            teacher: an LM for the agents. DSPy's teacher *program* writes demos, and FGT adds none, so one is ignored.
            valset: examples on which guidelines must earn their place. The copy's `evaluation` has the verdict.
            start: what to add to: a compiled or loaded program, a run folder, or guidebooks by predictor name.
                Pins and deletions hold, and examples that it has learned from are left out.

        Example:
            tuned = optimizer.compile(program, trainset=new_examples, start="runs/triage")
        """
        subject = Student(student, self.predictors, replayed_prompts())
        cases, held = self._read(subject, trainset, valset)
        folder = Folder(self.log_dir, subject, read_start(start, subject, cases, self.settings))
        settings = self._settings(validated=bool(held))
        cases, held = _numbered(cases, held, folder.start, settings)
        if not held and self.auto in ("medium", "heavy"):
            _log.warning("A further round is kept only if a valset agrees, so auto=%r learns once.", self.auto)
        agents_lm = self._agents_lm(teacher, subject)
        blank = _first_guidebooks(subject, settings, folder.start, class_labels([*cases, *held]))
        with_guidelines(student, blank)  # Refuses a student that cannot be copied.
        _warn_of_plain_style(subject, settings, agents_lm, self.agents)
        limit = self.max_metric_calls or (self.max_full_evals and self.max_full_evals * (len(cases) + len(held)))
        scoring = replace(self.scoring, calls=gepa.MetricCalls(None if limit is None else int(limit)))
        models = [each.lm or dspy.settings.lm for each in subject.predictors.values()]

        # A trace of its own, so that the agents' calls stay out of the host's.
        with session(max_calls=self.max_calls, max_cost=self.max_cost) as outer, dspy.context(trace=[]):
            agents = Agents.of(settings, agents_lm, **self.agents, prompts=subject.prompts)
            job = Compile(subject, scoring, agents, blank, cases, held, self.track_stats, self.track_best_outputs)
            if limit is not None and limit < (least := max(1, job.training_cost())):
                raise InputError(f"One example takes {least} calls of this metric. Raise max_metric_calls= to that.")
            for lm in (agents_lm, *models):
                if isinstance(lm, dspy.BaseLM):
                    outer.check_price(lm)
            with (
                folder.opened(settings, self.metric, models[0] or agents_lm, agents_lm) as calls,
                tracking.mlflow_run(self.use_mlflow),
                progress_bars(),
            ):
                return cast(M, job.run(calls, folder))

    def estimate(
        self,
        student: dspy.Module,
        *,
        trainset: Any,
        valset: Any = None,
        calls_per_example: int | None = None,
    ) -> Usage:
        """The calls, tokens and cost of `compile` with an empty cache, by stage. It makes no call itself.

        Learning's calls are an upper bound, retries and a metric's own aside. Validation's and all tokens are guesses.

        Args:
            calls_per_example: for a loop or an agent. By default, one run is taken to call each predictor once.

        Example:
            optimizer.estimate(agent, trainset=trainset, calls_per_example=4).total.cost
        """
        subject = Student(student, self.predictors, replayed_prompts())
        cases, held = self._read(subject, trainset, valset)
        settings = self._settings(validated=bool(held))
        cases, held = _numbered(cases, held, {}, settings)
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
        agents = Agents.of(settings, teacher, **self.agents)
        scored = min(len(rows), gepa.MOST_SCORED) * (self.track_stats and not held)
        return priced(expected_calls(callers, agents, settings, rows, len(held), scored), callers, teacher, rows)

    def _read(self, student: Student, trainset: Any, valset: Any) -> tuple[list[Case], list[Case]]:
        cases = read_cases(trainset, "trainset", student, self.group_by)
        if not cases:
            raise InputError("The trainset is empty. Give at least one example.")
        return cases, [] if valset is None else read_cases(valset, "valset", student)

    def _settings(self, *, validated: bool) -> Settings:
        rounds = gepa.ROUNDS[self.auto] if self.auto and validated else self.settings.rounds
        return Settings.of(self.settings, rounds=rounds, concurrency=self.concurrency or dspy.settings.num_threads)

    def _agents_lm(self, teacher: Any, student: Student) -> Any:
        if isinstance(teacher, str):
            raise InputError(f'The teacher must be an LM, as in teacher=dspy.LM("{teacher}").')
        if teacher is not None and not isinstance(teacher, dspy.BaseLM):
            _log.warning("FGT adds no demos, so the teacher program is not used. For the agents, give teacher= an LM.")
            teacher = None
        own = (each.lm for each in student.predictors.values())
        lm = next((lm for lm in (teacher, self.teacher, dspy.settings.lm, *own) if lm is not None), None)
        if not isinstance(lm, dspy.BaseLM):
            raise InputError(f'No model is set. Call dspy.configure(lm=dspy.LM("{EXAMPLE_MODEL}")) first.')
        return lm


def _either(name: str, value: Any, alias: str, options: dict[str, Any]) -> Any:
    other = options.pop(alias, None)
    if value is not None and other is not None:
        raise InputError(f"{alias}= is another name for {name}=. Give only one of them.")
    return other if value is None else value


def _numbered(cases: list[Case], held: list[Case], start: Books, settings: Settings) -> tuple[list[Case], list[Case]]:
    """The training examples numbered after those that `start` names, and the validation examples after them."""
    newest = max(start.values(), key=lambda book: book.last_example, default=Guidebook(task=""))
    rows, _ = rows_for(newest, [case.row for case in cases], [case.row for case in held] or None, settings)
    return (
        [replace(case, row=row) for case, row in zip(cases, rows, strict=True)],
        [replace(case, row=case.row.model_copy(update={"id": rows[-1].id + case.row.id})) for case in held],
    )


def _first_guidebooks(student: Student, settings: Settings, start: Books, classes: Iterable[str]) -> Books:
    """What each predictor's learning adds to. A cap that leaves one no room is refused."""
    books = {}
    for name in student.chosen:
        book = first_guidebook(student.task(name), settings, start.get(name), student.prompts)
        books[name] = book.replace(labels=sorted({*book.labels, *classes, *student.choices(name)}))
        guards_for(books[name], [], settings, count_task=False)
    return books


def _warn_of_plain_style(student: Student, settings: Settings, lm: Any, agents: Mapping[str, Any]) -> None:
    plain = is_plain_for(settings.style, lm)
    if plain and len(student.chosen) > 1 and agents["feedback"] is None:
        _log.warning(
            "In the plain style the agents cannot tell which step was at fault, so each one is taught the final "
            "answer. Give a capable teacher=, or name the last step in predictors=."
        )
