"""The paper's experiments on BIG-Bench Hard. Each task becomes an ordinary run, and the same call again resumes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fgt_dspy.bench import bbh, paper
from fgt_dspy.bench.results import FILE, Bench, Setup, TaskResult
from fgt_dspy.bench.tables import tabulate, write_bench
from fgt_dspy.concurrency import progress
from fgt_dspy.data import sample, split
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.evaluation import Trial, evaluate
from fgt_dspy.evaluation.estimates import estimate_rating, estimate_trial
from fgt_dspy.evaluation.running import check
from fgt_dspy.evaluation.scoring import MOST_A_LEVEL, Scores
from fgt_dspy.files import inside, write_atomic
from fgt_dspy.lm import Usage, session
from fgt_dspy.runs import Examples, Recipe, evaluate_run, score_run
from fgt_dspy.runs.learning import estimate_run, learn, using
from fgt_dspy.runs.protection import holding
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
    """Run every task, and write the tables into `out` after each. All are checked before the first is paid for."""
    path, jobs = Path(out), [_Job(setup, task) for task in tasks]
    if (path / FILE).is_file():
        Bench.load(path)
    elif path.exists() and (not path.is_dir() or any(not each.name.startswith(".") for each in path.iterdir())):
        raise InputError(f"{path} exists and is not a bench, so it is left alone. Give --out a new folder.")
    setup.models.check()
    settings = Settings.of(setup.settings, concurrency=Settings().concurrency)
    bench = tabulate(setup.updated(models=setup.models.public(), settings=settings), {}, finished=False)
    with holding(path), session():
        if not (path / FILE).exists():
            write_bench(bench, path)
        advance = progress.counter("Tasks", len(jobs))
        for job in jobs:
            bench = tabulate(bench.setup, bench.tasks | {job.task.name: job.run(path)}, finished=job is jobs[-1])
            write_bench(bench, path)
            advance()
    return bench


def estimate_bench(setup: Setup, tasks: Sequence[bbh.Task]) -> Usage:
    """What `run_bench` would take with an empty cache. It makes no call and needs no key."""
    usage = Usage()
    for job in (_Job(setup, task) for task in tasks):
        if job.learns:
            usage += estimate_run(job.recipe, Examples(train=job.examples.train))
        usage += estimate_trial(job.trial, job.methods)
        if setup.score:
            usage += estimate_rating(job.trial, MOST_A_LEVEL)
    return usage


class _Job:
    """One task, split and checked."""

    def __init__(self, setup: Setup, task: bbh.Task) -> None:
        if setup.settings.strategy not in ("auto", "rows") or setup.settings.select:
            raise InputError("The bench learns as the paper does: row by row, one prompt. Drop --strategy, --select.")
        self.setup, self.task = setup, task
        rows = sample(task.rows, setup.limit, setup.seed) if setup.limit else task.rows
        if len(rows) < 2:
            raise InputError(f"{task.name} has too few rows to split. Give --limit 8 or more.")
        test, train = split(rows, TRAINING_SHARE, setup.seed)
        self.examples = Examples(train=tuple(train), test=tuple(test))
        settings, (lm, teacher) = Settings.of(setup.settings, strategy="rows"), setup.models.build()
        self.recipe = Recipe(task=task.description, models=setup.models, settings=settings, seed=setup.seed)
        trial = Trial(task=task.description, train=train, test=test, lm=lm, teacher=teacher, worked=task.worked)
        self.trial = replace(trial, settings=settings, seed=setup.seed, seeds=setup.seeds)
        papers = PAPER_METHODS + (TABLE_3_METHODS if task.name in paper.TABLE_3_TASKS else ())
        self.methods = check(self.trial, papers if setup.methods is None else setup.methods)
        self.learns = setup.score or any(method.reuses for method in self.methods)

    def run(self, out: Path) -> TaskResult:
        setup, task, run = self.setup, self.task, None
        with suppress(TooManySkippedError):  # A task that the model cannot learn should not end the other 26.
            run = learn(self.recipe, self.examples, inside(out, f"tasks/{task.name}")) if self.learns else None
        if run:
            found = evaluate_run(run, None, self.methods, models=setup.models, seeds=setup.seeds, worked=task.worked)
        else:
            with using(self.trial.lm), session(journal=inside(out, f"unlearned/{task.name}/calls.jsonl")):
                found = evaluate(self.trial, self.methods)
            write_atomic(inside(out, f"unlearned/{task.name}/evaluation.json"), found.model_dump_json())
        scores = score_run(run, None, models=setup.models) if run and setup.score else Scores(levels=(), ratings=())
        unrated = ["Learning failed, so no prompt was rated."] if setup.score and not run else []
        return TaskResult(
            group=bbh.group_of(task.name),
            train=len(self.examples.train),
            test=len(found.rows),
            pinned=task.pinned,
            majority_rate=found.majority_rate,
            methods={name: result.updated(samples=()) for name, result in found.methods.items()},
            fgt_against=found.fgt_against,
            verdict=found.verdict,
            levels=scores.levels,
            tested=scores.tested,
            correlation=scores.correlation,
            warnings=tuple(dict.fromkeys((*task.warnings, *found.warnings, *scores.warnings, *unrated))),
        )
