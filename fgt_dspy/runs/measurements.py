"""A run's stored evaluations and ratings. Each is one file, with its own part of the journal."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

import dspy
from pydantic import Field, InstanceOf, field_serializer

from fgt_dspy.account import Account, uncounted
from fgt_dspy.data import Row
from fgt_dspy.display import Shown
from fgt_dspy.evaluation import Evaluation, Shot, Spend
from fgt_dspy.evaluation.scoring import Scores
from fgt_dspy.evaluation.verdicts import counted
from fgt_dspy.files import check_format
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.guideline import Frozen, optional
from fgt_dspy.lm import ModelSpec
from fgt_dspy.lm.prices import Price
from fgt_dspy.runs.folder import Run, as_run, sha256
from fgt_dspy.runs.manifest import REVISION
from fgt_dspy.runs.models import Models
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts, built_in
from fgt_dspy.statistics import TOLERANCE

FORMAT = 1


class Plan(Frozen):
    """What an evaluation and a set of ratings both store, so that either can be computed again."""

    FOLDER: ClassVar[str]

    format: int = FORMAT
    revision: int = 1
    number: int = 0
    """The latest in a folder has the highest."""
    fingerprint: str
    """The run's at the time. Another one means that the folder has been learned into again."""
    tree: str = ""
    """A digest of the run's tree, which can change while the final prompt does not."""
    models: Models
    compare: tuple[ModelSpec, ...] = optional(())
    metric: InstanceOf[str]
    """A `Claim` must stay one, where pydantic would make it a plain `str`."""
    settings: Settings
    concurrency: int = Field(default=8, exclude=True)
    seed: int
    guidebook: Guidebook
    rows: tuple[Row, ...]
    wording: Prompts
    dspy_version: str = dspy.__version__

    @field_serializer("models", "compare")
    def _without_credentials(self, named: Models | tuple[ModelSpec, ...]) -> Models | tuple[ModelSpec, ...]:
        return named.public() if isinstance(named, Models) else tuple(spec.public() for spec in named)

    @property
    def name(self) -> str:
        """Of its part of the journal, and with `.json` of its file. Asking again gives the same, and resumes."""
        incidental = {"number", "result", "wording", "dspy_version", "learning", "prices", "tolerance"}
        asked = self.model_dump(mode="json", exclude=incidental)
        return f"{self.FOLDER}/{sha256(json.dumps(asked, sort_keys=True))[:12]}"

    def with_result(self, result: Evaluation | Scores) -> "Plan":
        kind = StoredScores if isinstance(result, Scores) else StoredEvaluation
        return kind.model_validate(dict(self, result=result))

    def is_stale(self, run: Run) -> bool:
        """Whether it is of an earlier learning in this folder."""
        uses_tree = not isinstance(self, EvaluationPlan) or "direct-combine" in self.methods
        return self.fingerprint != run.fingerprint or (uses_tree and self.tree not in ("", _tree(run)))


class EvaluationPlan(Plan):
    FOLDER = "evaluations"

    kind: Literal["fgt-evaluation"] = "fgt-evaluation"
    methods: tuple[str, ...]
    own_methods: tuple[str, ...] = ()
    """Those that are the user's own code."""
    seeds: int = 1
    worked: tuple[Shot, ...] = ()
    learning: dict[str, Spend]
    unused: Account = optional(Account())
    confidence: bool = optional(False)
    tolerance: float = optional(TOLERANCE)
    prices: dict[str, Price | None] = optional({})


class StoredEvaluation(Shown, EvaluationPlan):
    result: Evaluation

    def is_current(self, run: Run) -> bool:
        """Whether it tested the guidebook as it is edited now."""
        return not self.is_stale(run) and prompts_of(self.guidebook) == prompts_of(run.edited)

    def _caption(self) -> str:
        return f"Evaluation {self.number}, by {self.models.model.model}: {self.result.verdict}"


class ScorePlan(Plan):
    FOLDER = "scores"

    kind: Literal["fgt-scores"] = "fgt-scores"
    limit: int


class StoredScores(Shown, ScorePlan):
    result: Scores

    def _caption(self) -> str:
        return str(self.result)


P = TypeVar("P", bound=Plan)


def evaluations_of(run: Run | str | Path, *, stale: bool = False) -> list[StoredEvaluation]:
    """A run's evaluations, oldest first. With `stale`, also those of an earlier learning in the same folder."""
    run = as_run(run)
    return [_counted(run, each) for each in stored(run, StoredEvaluation).values() if stale or not each.is_stale(run)]


def scores_of(run: Run | str | Path) -> list[StoredScores]:
    """The ratings of a run as it was last learned, oldest first."""
    run = as_run(run)
    return [each for each in stored(run, StoredScores).values() if not each.is_stale(run)]


def leading(run: Run, evaluations: Sequence[StoredEvaluation] | None = None) -> StoredEvaluation | None:
    """The evaluation that speaks for the run: the latest of its guidelines as they stand, by its own model if any."""
    every, own = evaluations_of(run) if evaluations is None else evaluations, run.recipe.models.model.model
    measured = [each for each in every if "fgt" in each.result.methods and not each.result.methods["fgt"].failure]
    return max(measured, key=lambda each: (each.is_current(run), each.result.model == own, each.number), default=None)


def _counted(run: Run, kept: StoredEvaluation) -> StoredEvaluation:
    """An evaluation that was stored with no account of its rows, counted again from its grades if that changes it."""
    if kept.result.uncounted is not None:
        return kept
    result = kept.result.updated(model=kept.models.model.model)
    learned = [] if kept.is_stale(run) else learned_rows(run)
    entries = uncounted(result.rows, [*learned, *(shot.as_row() for shot in kept.worked)])
    if entries or any(answer.left_out for each in result.methods.values() for answer in each.every_answer):
        note = "These figures were counted again from the stored answers, so they differ from those first printed."
        result = counted(result.updated(warnings=(note,)), entries)
    return kept.updated(result=result)


def learned_rows(run: Run) -> tuple[Row, ...]:
    """Every row that shaped the guidelines. A compile's validation rows are left for its verdict."""
    rows = run.examples
    return *rows.earlier, *rows.validated, *rows.train, *(() if run.is_program else rows.validation)


def prompts_of(book: Guidebook) -> object:
    """What decides a guidebook's prompts. Under `select`, so do pins."""
    return book.prompt, book.select and (book.select, [(rule.pinned, rule.cues) for rule in book.guidelines])


def asks_for_process(run: Run) -> bool:
    """Whether the line after each question leaves room for working. In format 1 it always did."""
    return run.recipe.settings.process or run.manifest.revision == 1


def common_fields(run: Run, rows: Sequence[Row], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a `Plan` for this run as it is now, with any `changes` that are not None."""
    recipe, own, words = run.recipe, run.prompts, built_in()
    return {
        "revision": REVISION,
        "fingerprint": run.fingerprint,
        "tree": _tree(run),
        "models": recipe.models,
        "metric": recipe.metric,
        "settings": Settings.of(recipe.settings, concurrency=Settings().concurrency, process=asks_for_process(run)),
        "concurrency": recipe.settings.concurrency,
        "seed": recipe.seed,
        "guidebook": run.edited,
        "rows": rows,
        "wording": Prompts(signatures=words.signatures | own.signatures, phrases=words.phrases | own.phrases),
    } | {name: value for name, value in changes.items() if value is not None}


def keep(run: Run, measurement: Plan) -> None:
    numbers = [_stated(run, name, "number") for name in _names(run, measurement.FOLDER) if name != measurement.name]
    run.save(f"{measurement.name}.json", measurement.updated(number=1 + max(numbers, default=0)), indent=None)


def stored(run: Run, kind: type[P]) -> dict[str, P]:
    """As they are on disk, by name, oldest first."""
    found = {}
    for name in _names(run, kind.FOLDER):
        check_format(f"{run.path / name}.json", _stated(run, name, "format") or FORMAT, FORMAT)
        found[name] = run.load(f"{name}.json", kind)
    return dict(sorted(found.items(), key=lambda pair: pair[1].number))


def _names(run: Run, folder: str) -> list[str]:
    """Of the files that are named as ours are: a user's notes may lie beside them."""
    return [f"{folder}/{file.stem}" for file in sorted(run.file(folder).glob("[0-9a-f]" * 12 + ".json"))]


def _stated(run: Run, name: str, key: str) -> int:
    with suppress(OSError, ValueError, LookupError, TypeError):  # `load` says what is wrong with a damaged file.
        return int(json.loads(run.file(f"{name}.json").read_bytes())[key])
    return 0


def _tree(run: Run) -> str:
    nodes = (node for each in run.provenance.rounds for node in each.nodes())
    return sha256(json.dumps([[rule.text for rule in node.guidelines] for node in nodes]))[:16]
