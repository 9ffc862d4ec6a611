"""The optimizer: check every argument before a call is made, then compile."""

import inspect
import logging
import math
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import dspy
from dspy.teleprompt import Teleprompter

from fgt_dspy.concurrency.progress import progress_bars
from fgt_dspy.errors import InputError
from fgt_dspy.learning.estimate import expected_calls, priced
from fgt_dspy.learning.starting import first_guidebook, guards_for, rows_for
from fgt_dspy.learning.strategy import Agents, strategy_named
from fgt_dspy.learning.subject import Caller
from fgt_dspy.lm import EXAMPLE_MODEL, Usage, session
from fgt_dspy.optimizer.compiling import Compile
from fgt_dspy.optimizer.examples import class_labels, read_cases
from fgt_dspy.optimizer.folder import Folder, replayed_prompts
from fgt_dspy.optimizer.scoring import Scoring
from fgt_dspy.optimizer.starts import Start, read_start
from fgt_dspy.optimizer.student import Student
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens

M = TypeVar("M", bound=dspy.Module)

_ROUNDS = {"light": 1, "medium": 2, "heavy": 3}

_log = logging.getLogger("fgt_dspy")


class FGTOptimizer(Teleprompter):
    """Learn guidelines for each predictor of a DSPy program, and add them to its instructions.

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
        options: `preset`, `num_threads`, or a field of `Settings`, such as `ship_worse`. GEPA's others are ignored.

    Example:
        FGTOptimizer(lambda gold, pred: gold.team == pred.team, log_dir="runs/triage")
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
        self.concurrency = _either("concurrency", options.pop("concurrency", None), "num_threads", options)
        others = options.keys() - {*Settings.model_fields, "preset"}
        if unused := sorted(others and others & inspect.signature(dspy.GEPA.__init__).parameters.keys()):
            _log.warning("FGT has no use for these arguments of GEPA's, and goes on without: %s.", ", ".join(unused))
        own = {name: value for name, value in options.items() if name not in unused}
        own["seed"] = own.get("seed") or 0  # GEPA takes None.
        self.settings = Settings.of(**own, concurrency=1 if self.concurrency is None else self.concurrency)
        if self.settings.strategy != "auto":
            strategy_named(self.settings.strategy)
        if self.settings.select:
            raise InputError("Fixed instructions cannot select=. Learn with FGT, and answer with fgt_dspy.Guided.")
        if not (log_dir is None or (isinstance(log_dir, str | Path) and str(log_dir).strip())):
            raise InputError(f'log_dir={log_dir!r} cannot be used. Give a folder, as in log_dir="runs/triage".')
        if auto not in (None, *_ROUNDS):
            raise InputError(f'auto={auto!r} cannot be used. Give "light", "medium" or "heavy".')
        limits = [each for each in (max_metric_calls, max_full_evals) if each is not None]
        if len(limits) > 1 or not all(isinstance(each, int | float) and 0 < each < math.inf for each in limits):
            raise InputError("Give only one of max_metric_calls= and max_full_evals=, as a number above 0.")
        self.predictors = predictors if predictors is None or isinstance(predictors, str) else list(predictors)
        self.log_dir, self.max_calls, self.max_cost = log_dir, max_calls, max_cost
        self.max_metric_calls, self.max_full_evals = max_metric_calls, max_full_evals
        self.auto = None if "rounds" in options else auto
        self.track_stats, self.track_best_outputs = bool(track_stats or track_best_outputs), track_best_outputs
        self.use_mlflow, self.group_by = use_mlflow, group_by
        self.agents: dict[str, Any] = {"feedback": feedback, "guideline": guideline, "gather": gather}

    def compile(  # type: ignore[override]
        self, student: M, *, trainset: Any, teacher: Any = None, valset: Any = None, start: Start | None = None
    ) -> M:
        """A tuned copy of `student`, with `guidebooks` and `provenance` by predictor name, and `usage`.

        Args:
            trainset: examples; or dicts, a frame or a Hugging Face split, named as the student's inputs.
            teacher: an LM for the agents. DSPy's teacher *program* writes demos, and FGT adds none, so one is ignored.
            valset: examples on which guidelines must earn their place. The copy's `evaluation` has the verdict.
            start: what to add to: a compiled or loaded program, a run folder, or guidebooks by predictor name.

        Example:
            tuned = optimizer.compile(program, trainset=new_examples, start="runs/triage")
        """
        if isinstance(teacher, dspy.Module | list):
            _log.warning("FGT adds no demos, so the teacher program is not used. For the agents, give teacher= an LM.")
            teacher = None
        job = self._job(student, trainset, valset, teacher, start, self.log_dir)
        if not job.held and self.auto in ("medium", "heavy"):
            _log.warning("A further round is kept only if a valset agrees, so auto=%r learns once.", self.auto)
        if job.agents.pages.plain and len(job.student.chosen) > 1 and self.agents["feedback"] is None:
            _log.warning("The plain style cannot tell which step was at fault. Name the last one in predictors=.")
        job.choose_examples()
        lms, tracked = [*job.student.lms, job.agents.teacher], _mlflow_run() if self.use_mlflow else nullcontext()
        # A trace of its own, so that the agents' calls stay out of the host's.
        with tracked, session(max_calls=self.max_calls, max_cost=self.max_cost) as outer, dspy.context(trace=[]):
            for lm in filter(None, lms):
                outer.check_price(lm)
            opened = job.folder.opened(job.agents.settings, self.metric, lms[0] or lms[-1], job.agents.teacher)
            with opened as calls, progress_bars():
                return cast(M, job.run(calls))

    def estimate(
        self, student: dspy.Module, *, trainset: Any, valset: Any = None, calls_per_example: int | None = None
    ) -> Usage:
        """The calls, tokens and cost of `compile` with an empty cache, by stage. It makes no call itself.

        Args:
            calls_per_example: for a loop or an agent. By default, one run is taken to call each predictor once.

        Example:
            optimizer.estimate(agent, trainset=trainset, calls_per_example=4).total.cost
        """
        job = self._job(student, trainset, valset)
        program, teacher, rows = job.student, cast(dspy.BaseLM, job.agents.teacher), [case.row for case in job.cases]
        each = calls_per_example / len(program.predictors) if calls_per_example else 1
        callers = [
            Caller(lm or teacher, count_tokens(program.task(name)), each, name in program.chosen)
            for name, lm in zip(program.predictors, program.lms, strict=True)
        ]
        scored = 0 if job.held else len(job.scored)
        calls = expected_calls(callers, job.agents, job.agents.settings, rows, len(job.held), scored)
        return priced(calls, callers, teacher, rows)

    def _job(
        self, program: Any, trainset: Any, valset: Any, teacher: Any = None, start: Any = None, log_dir: Any = None
    ) -> Compile:
        """Read and check everything, with no call."""
        student = Student(program, self.predictors, replayed_prompts())
        cases = read_cases(trainset, "trainset", student, self.group_by)
        held = [] if valset is None else read_cases(valset, "valset", student)
        if not cases:
            raise InputError("The trainset is empty. Give at least one example.")
        rounds = _ROUNDS[self.auto] if self.auto and held else self.settings.rounds
        settings = Settings.of(self.settings, rounds=rounds, concurrency=self.concurrency or dspy.settings.num_threads)
        lm = next(filter(None, (teacher, self.teacher, dspy.settings.lm, *student.lms)), None)
        if lm is None:
            raise InputError(f'No model is set. Call dspy.configure(lm=dspy.LM("{EXAMPLE_MODEL}")) first.')
        agents = Agents.of(settings, lm, **self.agents, prompts=student.prompts)

        folder = Folder(log_dir, student, read_start(start, student, cases, settings))
        books, classes = {}, class_labels([*cases, *held])
        for name in student.chosen:
            book = first_guidebook(student.task(name), settings, folder.start.get(name), student.prompts)
            books[name] = book.replace(labels=sorted({*book.labels, *classes, *student.choices(name)}))
            guards_for(books[name], [], settings, count_task=False)  # Refuses a cap that leaves no room.
        student.working_copy(books)  # Refuses a student that cannot be copied.

        # Training examples are numbered after those that the start names, and validation examples after them.
        newest = max(books.values(), key=lambda book: book.last_example)
        rows, _ = rows_for(newest, [case.row for case in cases], [case.row for case in held] or None, settings)
        cases = [replace(case, row=row) for case, row in zip(cases, rows, strict=True)]
        held = [replace(case, row=case.row.model_copy(update={"id": rows[-1].id + case.row.id})) for case in held]

        limit = self.max_full_evals * (len(cases) + len(held)) if self.max_full_evals else self.max_metric_calls
        scoring = Scoring(self.metric, self.scoring.perfect, self.scoring.failure, limit and int(limit))
        return Compile(student, scoring, agents, folder, books, cases, held, self.track_stats, self.track_best_outputs)


def _either(name: str, value: Any, alias: str, options: dict[str, Any]) -> Any:
    other = options.pop(alias, None)
    if value is not None and other is not None:
        raise InputError(f"{alias}= is another name for {name}=. Give only one of them.")
    return other if value is None else value


def _mlflow_run() -> Any:
    try:
        mlflow = import_module("mlflow")
    except ImportError:
        raise InputError("use_mlflow=True needs MLflow. Run `pip install mlflow`, or leave the argument out.") from None
    return nullcontext() if mlflow.active_run() else mlflow.start_run()
