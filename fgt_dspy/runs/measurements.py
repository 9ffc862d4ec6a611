"""What a run's evaluations and ratings share: each is one file, with its own part of the journal.

with journalled(run, plan, lm):
    result = evaluate(trial)
keep(run, StoredEvaluation(**dict(plan), result=result))
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, TypedDict, TypeVar

import dspy
from pydantic import BaseModel, ConfigDict

from fgt_dspy.data import Row
from fgt_dspy.errors import ReplayMissError
from fgt_dspy.files import check_format
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.lm import session
from fgt_dspy.runs.folder import Run, sha256
from fgt_dspy.runs.learning import using
from fgt_dspy.runs.manifest import REVISION
from fgt_dspy.runs.models import Models
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Wording, current_wording, using_wording

FORMAT = 1


class Changes(TypedDict, total=False):
    """What to use in place of the run's own. None keeps the run's."""

    models: Models | None
    metric: str | None
    seed: int | None
    concurrency: int | None


class Measurement(BaseModel):
    """What an evaluation and a set of ratings both store, so that either can be computed again."""

    model_config = ConfigDict(frozen=True)
    FOLDER: ClassVar[str]

    format: int = FORMAT
    revision: int = 1
    """Of the guards and the grader that made it."""
    number: int = 0
    """The latest in a folder has the highest."""
    fingerprint: str
    """The run's at the time. Another one means that the folder has been learned into again."""
    tree: str = ""
    """A digest of the run's tree, which can change while the final prompt does not."""
    models: Models
    metric: str
    settings: Settings
    seed: int
    guidebook: Guidebook
    """As edited at the time."""
    rows: tuple[Row, ...]
    """The test rows."""
    wording: Wording
    dspy_version: str = dspy.__version__

    @property
    def name(self) -> str:
        """Of its part of the journal, and with `.json` of its file. Asking again gives the same, and resumes."""
        asked = self.model_dump(mode="json", exclude={"number", "result", "wording", "dspy_version", "learning"})
        return f"{self.FOLDER}/{sha256(json.dumps(asked, sort_keys=True))[:12]}"

    def is_stale(self, run: Run) -> bool:
        """Whether it is of an earlier learning in this folder."""
        return self.fingerprint != run.fingerprint or (self._uses_tree() and self.tree not in ("", _tree(run)))

    def _uses_tree(self) -> bool:
        return True


M = TypeVar("M", bound=Measurement)


def comparable(result: BaseModel) -> object:
    """A result without our own sentences, which a later release may reword, or last digits, which vary."""
    text = result.model_dump_json(exclude={"warnings", "verdict"})

    def unworded(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {name: True for name in ("left_out", "failure") if isinstance(fields.get(name), str)}

    return json.loads(text, parse_float=lambda number: round(float(number), 9), object_hook=unworded)


def asks_for_process(run: Run) -> bool:
    """Whether the line after each question leaves room for working. In format 1 it always did."""
    return run.recipe.settings.process or run.manifest.revision == 1


def common_fields(run: Run, rows: Sequence[Row], changes: Changes) -> dict[str, Any]:
    """The fields of a `Measurement` of this run as it is now."""
    with using_wording(run.prompts):
        wording = current_wording()
    return {
        "revision": REVISION,
        "fingerprint": run.fingerprint,
        "tree": _tree(run),
        "models": (changes.get("models") or run.recipe.models).public(),
        "metric": changes.get("metric") or run.recipe.metric,
        "settings": Settings.of(run.recipe.settings, concurrency=Settings().concurrency, process=asks_for_process(run)),
        "seed": run.recipe.seed if (seed := changes.get("seed")) is None else seed,
        "guidebook": run.edited,
        "rows": rows,
        "wording": wording,
    }


def trial_fields(run: Run, plan: Measurement, changes: Changes) -> dict[str, Any]:
    """Other methods get every row that FGT saw, its validation rows too."""
    lm, teacher = (changes.get("models") or plan.models).build()
    concurrency = changes.get("concurrency") or run.recipe.settings.concurrency
    return {
        "task": plan.guidebook.task,
        "train": (*run.examples.earlier, *run.examples.train, *run.examples.validation),
        "lm": lm,
        "teacher": teacher,
        "metric": plan.metric,
        "settings": Settings.of(plan.settings, concurrency=concurrency),
        "seed": plan.seed,
        "guidebook": plan.guidebook,
        "provenance": run.provenance,
    }


@contextmanager
def journalled(run: Run, plan: Measurement, lm: dspy.BaseLM, replaying: str | None = None) -> Iterator[None]:
    """Record calls as the measurement's own part of the run's journal, or answer them from the part `replaying`."""
    calls = session(journal=run.journal, part=replaying or plan.name, replaying=replaying is not None)
    with using_wording(plan.wording), using(lm), calls:
        yield


def keep(run: Run, measurement: Measurement) -> None:
    numbers = [_head(run, name).get("number") for name in _names(run, measurement.FOLDER) if name != measurement.name]
    number = 1 + max((each for each in numbers if isinstance(each, int)), default=0)
    run.save(f"{measurement.name}.json", measurement.model_copy(update={"number": number}), indent=None)


def stored(run: Run, kind: type[M]) -> dict[str, M]:
    """By name, oldest first."""
    found = {}
    for name in _names(run, kind.FOLDER):
        check_format(f"{run.path / name}.json", _head(run, name).get("format", FORMAT), FORMAT)
        found[name] = run.load(f"{name}.json", kind)
    return dict(sorted(found.items(), key=lambda pair: pair[1].number))


def replay_each(
    run: Run, kind: type[M], same: Callable[[M, str], bool], left_out: Callable[[M], str | None] = lambda _: None
) -> tuple[dict[str, bool], list[str]]:
    compared, notes = {}, []
    for name, kept in stored(run, kind).items():
        if reason := "it is of an earlier learning in this folder" if kept.is_stale(run) else left_out(kept):
            notes.append(f"{name}.json was left out: {reason}.")
            continue
        try:
            compared[f"{name}.json"] = same(kept, name)
        except ReplayMissError as error:
            raise ReplayMissError(f"In {name}.json: {error}") from None
    return compared, notes


def _tree(run: Run) -> str:
    nodes = (node for each in run.provenance.rounds for node in each.nodes())
    return sha256(json.dumps([[rule.text for rule in node.guidelines] for node in nodes]))[:16]


def _names(run: Run, folder: str) -> list[str]:
    """Only files named as ours are: a user's notes or an editor's backup may lie beside them."""
    return [f"{folder}/{file.stem}" for file in sorted(run.file(folder).glob("[0-9a-f]" * 12 + ".json"))]


def _head(run: Run, name: str) -> dict[str, Any]:
    file = run.file(f"{name}.json")
    try:
        head = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return head if isinstance(head, dict) else {}
