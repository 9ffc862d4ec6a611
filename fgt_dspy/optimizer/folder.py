"""The run folder of a compile: the choices that it starts from, its journal, and a run for each predictor."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Evaluation, Spend
from fgt_dspy.files import openness, storage_error
from fgt_dspy.guidebook import Guidebook, Provenance, own_instructions
from fgt_dspy.guidebook.programs import shows_process
from fgt_dspy.learning.subject import Learned
from fgt_dspy.lm import ModelSpec, Session, current_session, session
from fgt_dspy.optimizer.examples import Case, stored_rows
from fgt_dspy.optimizer.starts import Earlier
from fgt_dspy.optimizer.student import Student
from fgt_dspy.runs import Examples, Models, Recipe
from fgt_dspy.runs.folder import Run, existing_run
from fgt_dspy.runs.manifest import Manifest, Predictor
from fgt_dspy.runs.measurements import StoredEvaluation, common_fields, evaluations_of, keep
from fgt_dspy.runs.programs import folder_of, predictors_of
from fgt_dspy.runs.protection import check_target, holding
from fgt_dspy.runs.replaying import is_todays, replay_run, write_copy
from fgt_dspy.runs.starting import start_for
from fgt_dspy.runs.writing import Target, copy_files, write_run
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts, built_in

_NOT_HELD = "(an example of an earlier compile, which this run does not hold)"


class Folder:
    """With no `log_dir` it writes nothing. Under `replay(RUN)` the compile starts as RUN's did, and leaves it alone."""

    def __init__(self, log_dir: str | Path | None, student: Student, earlier: Earlier) -> None:
        self.path = None if log_dir is None else Path(log_dir).expanduser()
        self._student, self._earlier = student, earlier
        self._replayed = _replayed_compile()
        self._pending: Callable[[Target], None] | None = None
        """Writes the result. It waits until the journal has closed, as the two are replaced together."""
        if self.path:
            _check(self.path)
        starts = {name: self._start(name) for name in student.chosen}
        self.start = {name: book for name, book in starts.items() if book}
        """The earlier guidebooks, with what people pinned and deleted in the folder."""

    def stored(
        self, cases: Sequence[Case], held: Sequence[Case]
    ) -> tuple[dict[str, Learned], dict[str, Evaluation]] | None:
        """Under `replay(RUN)`, what another release learned and measured there for this program and these examples."""
        run = self._replayed
        if not (run and run.manifest.finished):
            return None
        same_code = is_todays(run) and run.manifest.versions.get("dspy") == dspy.__version__
        if same_code or not replay_run(run).identical:
            return None
        parts = predictors_of(run)
        if [part.manifest.predictor for part in parts.values()] != list(map(self._predictor, self._student.chosen)):
            return None
        examples = next(iter(parts.values())).examples
        for given, stored in ((cases, examples.train), (held, examples.validation)):
            if [(row.input, row.label) for row in stored_rows(given)] != [(row.input, row.label) for row in stored]:
                return None
        self._pending = lambda target: write_copy(run, target.run.path)
        learned = {name: Learned(part.guidebook, Provenance(rounds=part.own_rounds)) for name, part in parts.items()}
        return learned, {name: each.result for name, part in parts.items() for each in evaluations_of(part) if held}

    @contextmanager
    def opened(self, settings: Settings, metric: Callable[..., Any], lm: Any, teacher: Any) -> Iterator[Session]:
        """Hold the folder and journal the calls made inside. On leaving, write the result that `write` was given."""
        path = self.path
        if not path or (self._replayed and self._replayed.path.resolve() == path.resolve()):
            with session() as calls:
                yield calls
            return
        recipe = Recipe(
            task=f"The DSPy program {type(self._student.program).__name__}",
            models=Models(model=_spec(lm), teacher=None if teacher is lm else _spec(teacher)),
            settings=settings,
            metric=getattr(metric, "__name__", type(metric).__name__),
            seed=settings.seed,
        )
        adapter = {"program": type(dspy.settings.adapter or dspy.XMLAdapter()).__name__}
        self._manifest = Manifest.new(recipe=recipe, predictors=self._student.chosen, adapter=adapter)
        allowed = self._earlier.openness & openness(self._replayed and self._replayed.path)
        with holding(path):
            target = Target(path, self._manifest, allowed, [folder_of(path, name) for name in self._student.chosen])
            try:
                with session(journal=target.run.journal, part=target.part) as self._calls:
                    yield self._calls
            finally:
                if self._pending:
                    self._pending(target)

    def write(
        self,
        learned: Mapping[str, Learned],
        cases: Sequence[Case],
        held: Sequence[Case],
        evaluations: Mapping[str, Evaluation],
    ) -> None:
        """Have each predictor's run written on leaving `opened`. A partial result replaces no finished one."""
        examples = Examples(train=stored_rows(cases), validation=stored_rows(held), earlier=self._earlier_rows())
        stopped = any(book.partial for book, _ in learned.values())

        def write(target: Target) -> None:
            if stopped and target.run.manifest.finished:
                return
            whole = self._manifest
            whole.data_sha256, whole.finished, whole.partial = examples.sha256, not stopped, stopped
            with target.draft() as draft:
                whole.save(draft)
                for name, each in learned.items():
                    copy_files(folder_of(target.run.path, name), folder_of(draft, name), ["evaluations"])
                    run = self._write_predictor(folder_of(draft, name), name, each, examples)
                    if name in evaluations:
                        fields = common_fields(run, examples.validation, {})
                        fields |= {"learning": Spend.by_stage(self._calls.usage), "result": evaluations[name]}
                        keep(run, StoredEvaluation(**fields, methods=("io", "fgt")))

        self._pending = self._pending or write

    def _write_predictor(self, folder: Path, name: str, learned: Learned, examples: Examples) -> Run:
        book, inherited = learned.guidebook, self._earlier.rounds.get(name, ())
        recipe = self._manifest.recipe.model_copy(update={"task": book.task})
        own = {"predictors": (), "predictor": self._predictor(name), "inherited_rounds": len(inherited)}
        manifest = self._manifest.model_copy(update=own | {"recipe": recipe})
        whole = Learned(book, Provenance(rounds=(*inherited, *learned.provenance.rounds)))
        return write_run(folder, manifest, examples, self.start.get(name), self._student.prompts, whole)

    def _predictor(self, name: str) -> Predictor:
        signature = self._student.predictors[name].signature
        return Predictor(name=name, instructions=own_instructions(signature), process=shows_process(signature))

    def _start(self, name: str) -> Guidebook | None:
        if self._replayed and (recorded := existing_run(folder_of(self._replayed.path, name))):
            return recorded.start
        return start_for(existing_run(folder_of(self.path, name)) if self.path else None, self._earlier.books.get(name))

    def _earlier_rows(self) -> tuple[Row, ...]:
        """The examples that the start names. A saved program holds none of their texts."""
        rows = {row.id: row for row in self._earlier.rows}
        last = max((book.last_example for book in self.start.values()), default=0)
        return tuple(rows.get(n) or Row(id=n, input=_NOT_HELD, label="") for n in range(1, last + 1))


def replayed_prompts() -> Prompts:
    """The agents' prompts: those of the compile that is being replayed, if there is one."""
    run = _replayed_compile()
    part = run and existing_run(folder_of(run.path, run.manifest.predictors[0]))
    return part.prompts if part and part.manifest.has_result else built_in()


def _spec(lm: Any) -> ModelSpec:
    """A model's name alone. Nothing is ever sent on a compile's manifest's word, so it needs no address."""
    return ModelSpec(model=lm.model or type(lm).__name__)


def _check(path: Path) -> None:
    try:
        if (path / "gepa_state.bin").exists() and not (path / "manifest.json").exists():
            return  # None of GEPA's files has the name of one of ours.
        check_target(path, "log_dir=")
        if (path / "manifest.json").exists() and not Run(path, finished=False).manifest.predictors:
            raise InputError(f"{path} is the run of a single prompt, so it is left alone. Give log_dir= a new folder.")
    except OSError as error:
        raise storage_error(path, error) from None


def _replayed_compile() -> Run | None:
    calls = current_session()
    run = existing_run(calls.replayed_from.parent) if calls and calls.replayed_from else None
    return run if run and (run.path / "predictors").is_dir() else None
