"""The run folder of a compile: the choices that it starts from, its journal, and a run for each predictor.

folder = Folder("runs/triage", student, earlier)
with folder.words(), folder.opened(settings, metric, lm, teacher):
    folder.write(learned, cases, held, evaluations)
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy import __version__
from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Evaluation, Spend
from fgt_dspy.files import storage_error
from fgt_dspy.guidebook import Guidebook, Provenance, own_instructions
from fgt_dspy.guidebook.book import shows_process
from fgt_dspy.learning.subject import Learned
from fgt_dspy.lm import ModelSpec, Session, current_session, session
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.starts import Earlier
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.verdict import stored_rows
from fgt_dspy.runs.evaluations import StoredEvaluation
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Run, begin_run, write_run
from fgt_dspy.runs.learning import PART
from fgt_dspy.runs.manifest import REVISION, Manifest, Predictor
from fgt_dspy.runs.measurements import common_fields, keep
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import folder_of
from fgt_dspy.runs.protection import check_target, holding, keeping_edits
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.runs.starting import start_for
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import current_wording, using_wording

_NOT_HELD = "(an example of an earlier compile, which this run does not hold)"


class Folder:
    """With no `log_dir` it writes nothing. Under `replay(RUN)` the compile starts as RUN's did, and leaves it alone."""

    def __init__(self, log_dir: str | Path | None, student: Student, earlier: Earlier) -> None:
        self.path = None if log_dir is None else Path(log_dir).expanduser()
        self._student, self._earlier = student, earlier
        self._replayed = _replayed_compile()
        self._writes = self.path and not (self._replayed and self._replayed.path.resolve() == self.path.resolve())
        if self.path:
            _check(self.path)
        starts = {name: self._start(name) for name in student.chosen}
        self.start = {name: book for name, book in starts.items() if book}
        """The earlier guidebooks, with what people pinned and deleted in the folder."""

    def words(self) -> AbstractContextManager[None]:
        """The agents' prompts: those of the run that is being replayed, if there is one."""
        part = self._replayed and _run_of(self._replayed.path, self._replayed.manifest.predictors[0])
        return using_wording(part.prompts) if part and part.manifest.has_result else nullcontext()

    @contextmanager
    def opened(self, settings: Settings, metric: Callable[..., Any], lm: Any, teacher: Any) -> Iterator[Session]:
        """Hold the folder, and journal the calls made inside."""
        if not (self.path and self._writes):
            with session() as calls:
                yield calls
            return
        models = Models(model=_spec(lm), teacher=None if teacher is lm else _spec(teacher))
        recipe = Recipe(
            task=f"The DSPy program {type(self._student.program).__name__}",
            models=models,
            settings=settings,
            metric=getattr(metric, "__name__", type(metric).__name__),
            seed=settings.seed,
        )
        self._manifest = Manifest(
            recipe=recipe,
            revision=REVISION,
            data_sha256="",
            predictors=tuple(self._student.chosen),
            adapter={"program": type(dspy.settings.adapter or dspy.XMLAdapter()).__name__},
            versions={"fgt-dspy": __version__, "dspy": dspy.__version__},
        )
        folders = [folder_of(self.path, name) for name in self._student.chosen]
        with holding(self.path), keeping_edits(*folders, on_exit=False) as self._check_edits:
            # A finished run, and its calls, stay whole until the new result is there to replace it.
            known = (self.path / "manifest.json").exists()
            run = Run(self.path, finished=False) if known else begin_run(self.path, self._manifest)
            self._finished = run.manifest.finished
            with session(journal=run.journal, part="relearn" if self._finished else PART) as self._calls:
                yield self._calls

    def write(
        self,
        learned: Mapping[str, Learned],
        cases: Sequence[Case],
        held: Sequence[Case],
        evaluations: Mapping[str, Evaluation],
    ) -> None:
        """Write each predictor's run. A partial result replaces no finished one."""
        partial = any(book.partial for book, _ in learned.values())
        if not (self.path and self._writes) or (partial and self._finished):
            return
        self._check_edits()
        earlier = self._earlier_rows()
        examples = Examples(train=stored_rows(cases), validation=stored_rows(held), earlier=earlier)
        manifest = self._manifest.model_copy(update={"data_sha256": examples.sha256})
        whole = begin_run(self.path, manifest)
        self._calls.supersede(PART)
        for name, each in learned.items():
            run = self._write_predictor(self.path, name, each, manifest, examples)
            if name in evaluations:
                fields = common_fields(run, examples.validation, {})
                spent = Spend.by_stage(self._calls.usage)
                keep(run, StoredEvaluation(**fields, methods=("io", "fgt"), learning=spent, result=evaluations[name]))
        whole.update_manifest(finished=not partial, partial=partial)

    def _write_predictor(self, path: Path, name: str, learned: Learned, whole: Manifest, examples: Examples) -> Run:
        signature, inherited = self._student.predictors[name].signature, self._earlier.rounds.get(name, ())
        own = Predictor(name=name, instructions=own_instructions(signature), process=shows_process(signature))
        recipe = whole.recipe.model_copy(update={"task": learned.guidebook.task})
        fields = {"recipe": recipe, "predictors": (), "predictor": own, "inherited_rounds": len(inherited)}
        provenance = Provenance(rounds=(*inherited, *learned.provenance.rounds))
        manifest, start = whole.model_copy(update=fields), self.start.get(name)
        return write_run(
            folder_of(path, name), manifest, examples, start, current_wording(), learned.guidebook, provenance
        )

    def _start(self, name: str) -> Guidebook | None:
        if self._replayed and (recorded := _run_of(self._replayed.path, name)):
            return recorded.start
        return start_for(_run_of(self.path, name) if self.path else None, self._earlier.books.get(name))

    def _earlier_rows(self) -> tuple[Row, ...]:
        """The examples that the start names. A saved program holds none of their texts."""
        rows, last = (
            {row.id: row for row in self._earlier.rows},
            max((b.last_example for b in self.start.values()), default=0),
        )
        return tuple(rows.get(n) or Row(id=n, input=_NOT_HELD, label="") for n in range(1, last + 1))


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


def _run_of(path: Path, predictor: str) -> Run | None:
    folder = folder_of(path, predictor)
    return Run(folder, finished=False) if (folder / "manifest.json").exists() else None


def _replayed_compile() -> Run | None:
    calls = current_session()
    if not (calls and calls.stores.replayer):
        return None
    path = calls.stores.replayer.journal.path.parent
    return Run(path, finished=False) if (path / "predictors").is_dir() and (path / "manifest.json").exists() else None
