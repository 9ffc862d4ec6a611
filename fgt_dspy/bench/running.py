"""The paper's experiments on BIG-Bench Hard. Each task becomes an ordinary run, and the same call again resumes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from fgt_dspy.bench import bbh, paper
from fgt_dspy.bench.results import FILE, Bench, Setup, TaskResult
from fgt_dspy.bench.tables import tabulate, write_bench
from fgt_dspy.concurrency import progress
from fgt_dspy.data import sample, split
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.evaluation import Method, Trial, evaluate, resolve_methods
from fgt_dspy.evaluation.estimates import estimate_rating, estimate_trial
from fgt_dspy.evaluation.running import check
from fgt_dspy.evaluation.scoring import MOST_A_LEVEL, Scores
from fgt_dspy.files import inside, write_atomic
from fgt_dspy.lm import Usage, session
from fgt_dspy.runs.bars import progress_bars
from fgt_dspy.runs.evaluations import evaluate_run, score_run
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.learning import estimate_run, learn, using
from fgt_dspy.runs.protection import holding
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.settings import Settings

TRAINING_SHARE = 0.25
PAPER_METHODS = ("io", "cot", "few-shot", "few-shot-cot", "many-shot", "leap", "fgt", "fgt-no-process")
TABLE_3_METHODS = ("ape", "prompt-agent")


def load_tasks(
    names: str | Iterable[str] | None = None, data_dir: str | Path | None = None, cache_dir: str | Path | None = None
) -> list[bbh.Task]:
    """These tasks or all, from a checkout, or else downloaded into the cache."""
    wanted = None if names is None else bbh.task_names(names)
    folder = bbh.download(wanted or bbh.TASKS, cache_dir) if data_dir is None else bbh.checkout(data_dir)
    return [bbh.read_task(folder, name) for name in wanted or bbh.tasks_in(folder)]


def run_bench(setup: Setup, tasks: Sequence[bbh.Task], out: str | Path) -> Bench:
    """Run every task, and write the tables into `out` after each."""
    path, jobs = Path(out), _jobs(setup, tasks)
    _check_target(path)
    setup.models.check()
    settings = Settings.of(setup.settings, concurrency=Settings().concurrency)
    shown = setup.updated(models=setup.models.public(), settings=settings)
    results: dict[str, TaskResult] = {}
    with holding(path), progress_bars(), session():
        if not (path / FILE).exists():
            write_bench(tabulate(shown, results, finished=False), path)
        advance = progress.counter("Tasks", len(jobs))
        for job in jobs:
            results[job.task.name] = job.run(path)
            write_bench(tabulate(shown, results, finished=len(results) == len(jobs)), path)
            advance()
    return tabulate(shown, results, finished=True)


def estimate_bench(setup: Setup, tasks: Sequence[bbh.Task]) -> Usage:
    """What `run_bench` would take with an empty cache. It makes no call and needs no key."""
    usage = Usage()
    for job in _jobs(setup, tasks):
        if job.learns:
            usage += estimate_run(job.recipe, Examples(train=job.examples.train))
        usage += estimate_trial(job.trial, job.methods)
        if setup.score:
            usage += estimate_rating(job.trial.training(), MOST_A_LEVEL, job.trial.test)
    return usage


def _jobs(setup: Setup, tasks: Sequence[bbh.Task]) -> "list[_Job]":
    """Every task is split and checked before the first is paid for."""
    if setup.settings.strategy not in ("auto", "rows") or setup.settings.select:
        raise InputError(
            "The bench sets its figures beside the paper's, so it learns as the paper does: row by row, one prompt. "
            "Drop --strategy and --select, or measure them with `fgt learn --holdout 0.75` on a task's file."
        )
    chosen = None if setup.methods is None else resolve_methods(setup.methods)
    return [_Job(setup, task, chosen or _paper_methods(task)) for task in tasks]


def _paper_methods(task: bbh.Task) -> list[Method]:
    return resolve_methods(PAPER_METHODS + (TABLE_3_METHODS if task.name in paper.TABLE_3_TASKS else ()))


class _Job:
    def __init__(self, setup: Setup, task: bbh.Task, methods: list[Method]) -> None:
        self.setup, self.task, self.methods = setup, task, methods
        rows = sample(task.rows, setup.limit, setup.seed) if setup.limit else task.rows
        if len(rows) < 2:
            raise InputError(f"{task.name} has too few rows to split. Give --limit 8 or more.")
        test, train = split(rows, TRAINING_SHARE, setup.seed)
        self.examples = Examples(train=tuple(train), test=tuple(test))
        settings = Settings.of(setup.settings, strategy="rows")
        self.recipe = Recipe(task=task.description, models=setup.models, settings=settings, seed=setup.seed)
        self.learns = setup.score or any(method.reuses for method in methods)
        lm, teacher = setup.models.build()
        self.trial = Trial(
            task=task.description,
            train=train,
            test=test,
            lm=lm,
            teacher=teacher,
            settings=settings,
            seed=setup.seed,
            seeds=setup.seeds,
            worked=task.worked,
        )
        check(self.trial, methods)

    def run(self, out: Path) -> TaskResult:
        setup, task, run = self.setup, self.task, self._learn(out)
        scores = Scores(levels=(), ratings=())
        if run:
            evaluation = evaluate_run(
                run, None, self.methods, models=setup.models, seeds=setup.seeds, worked=task.worked
            )
            scores = score_run(run, run.examples.test, models=setup.models) if setup.score else scores
        else:
            with using(self.trial.lm), session(journal=inside(out, f"unlearned/{task.name}/calls.jsonl")):
                evaluation = evaluate(self.trial, self.methods)
            write_atomic(inside(out, f"unlearned/{task.name}/evaluation.json"), evaluation.model_dump_json())
        unrated = ["Learning failed, so no prompt was rated."] if setup.score and not run else []
        return TaskResult(
            group=bbh.group_of(task.name),
            train=len(self.examples.train),
            test=len(evaluation.rows),
            pinned=task.pinned,
            majority_rate=evaluation.majority_rate,
            methods={name: result.updated(samples=()) for name, result in evaluation.methods.items()},
            fgt_against=evaluation.fgt_against,
            verdict=evaluation.verdict,
            levels=scores.levels,
            tested=scores.tested,
            correlation=scores.correlation,
            warnings=tuple(dict.fromkeys((*task.warnings, *evaluation.warnings, *scores.warnings, *unrated))),
        )

    def _learn(self, out: Path) -> Run | None:
        """None if no method needs it, or if the model cannot learn this task, which should not end the other 26."""
        with suppress(TooManySkippedError):
            return learn(self.recipe, self.examples, inside(out, f"tasks/{self.task.name}")) if self.learns else None
        return None


def _check_target(path: Path) -> None:
    if (path / FILE).is_file():
        Bench.load(path)
    elif path.exists() and (not path.is_dir() or any(not each.name.startswith(".") for each in path.iterdir())):
        raise InputError(f"{path} exists and is not a bench, so it is left alone. Give --out a new folder.")
