"""A run folder, as it is read. `docs/run-format.md` describes its files."""

import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import dspy
from pydantic import BaseModel, TypeAdapter, ValidationError

from fgt_dspy.data import Columns, Row
from fgt_dspy.display import Shown
from fgt_dspy.errors import InputError
from fgt_dspy.files import check_format, inside, openness, replacing, write_atomic
from fgt_dspy.guidebook import Guidebook, Provenance, Round
from fgt_dspy.guidebook.edits import apply_edits, as_editable
from fgt_dspy.runs import migrations
from fgt_dspy.runs.calls import JOURNAL, replies_in
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.manifest import FORMAT, AboutExamples, Manifest
from fgt_dspy.runs.manifest import sha256 as sha256
from fgt_dspy.runs.protection import manifest_in, swapping
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.runs.trust import Origin, as_claims
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import shorten

_MEND = "Restore it, or learn into a new folder: cached calls are free."
_SPLITS = {"earlier": "Earlier run's", "train": "Training", "validated": "Earlier run's validation"}

_log = logging.getLogger("fgt_dspy")

M = TypeVar("M", bound=BaseModel)


class Run(Shown):
    """A folder made by `learn` or a compile. Its files are read on first use.

    Args:
        path: the folder.
        finished: whether to refuse one that has no result yet.
        trust: allow the servers and the metric that it names.

    Example:
        run = Run("runs/tickets")
        print(run.edited.prompt, run.examples.train[0], run.provenance.rounds[0].lessons[0].feedback)
    """

    def __init__(self, path: str | Path, *, finished: bool = True, trust: bool = False) -> None:
        self.path = Path(path).expanduser()
        head = manifest_in(self.path)
        if head is None:
            fault = "is not a run: it has no manifest.json from fgt" if self.path.exists() else "does not exist"
            raise InputError(f"{self.path} {fault}. Give a folder that `fgt learn --out` made.")
        check_format(self.path, head.get("format"), FORMAT)
        with self.parsing("manifest.json"):
            self.manifest = Manifest.model_validate(head)
        self._origin = Origin(self.path, self.manifest.identity, trust)
        self.manifest.recipe = as_claims(self.manifest.recipe, self._origin)
        if finished and not self.manifest.has_result:
            raise InputError(f"{self.path} is not finished. {self.how_to_finish}")
        if finished and self.manifest.partial:
            _log.warning("%s is partial: a budget stopped its learning. %s", self.path, self.how_to_finish)

    @property
    def how_to_finish(self) -> str:
        return f"Run the same {'compile' if self.is_program else '`fgt learn` command'} again to resume it."

    @property
    def is_program(self) -> bool:
        """Whether `FGTOptimizer` made it. It is then a whole compile, or one predictor of it."""
        return bool(self.manifest.predictors or self.manifest.predictor)

    @property
    def columns(self) -> Columns | None:
        return self.manifest.columns

    def file(self, name: str) -> Path:
        """The path of one of its files, which is refused if a link leads it out of the folder."""
        return inside(self.path, name)

    @property
    def recipe(self) -> Recipe:
        return self.manifest.recipe

    @property
    def journal(self) -> Path:
        folder = self.path.resolve()
        shared = self.manifest.predictor and folder.parent.name == "predictors"
        return inside(folder.parent.parent if shared else self.path, JOURNAL)

    @cached_property
    def guidebook(self) -> Guidebook:
        """As learned."""
        return Guidebook.load(self.file("guidebook.json"))

    @cached_property
    def edited(self) -> Guidebook:
        """With people's changes in `guidelines.txt`. This is the guidebook to use."""
        file = self.file("guidelines.txt")
        text = self.typed(file.name) if file.exists() else None
        if text is None or text == as_editable(self.guidebook):
            return self.guidebook
        if self.guidebook.guidelines and not text.strip():
            _log.warning("%s is empty, which deletes every guideline. To have them back, delete the file.", file)
        return apply_edits(self.guidebook, text, self.provenance, str(file))

    @cached_property
    def start(self) -> Guidebook | None:
        """What learning added to: an earlier run's guidebook, or people's choices."""
        return Guidebook.load(file) if (file := self.file("start.json")).exists() else None

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(rounds=tuple(map(migrations.with_children, self.load("provenance.json", Provenance).rounds)))

    @property
    def own_rounds(self) -> tuple[Round, ...]:
        """Without those of the run that this one adds to."""
        return self.provenance.rounds[self.manifest.inherited_rounds :]

    @property
    def skipped(self) -> dict[int, str]:
        return Provenance(rounds=self.own_rounds).skipped

    @property
    def unlearned(self) -> tuple[int, ...]:
        """The examples that taught nothing. Formats 1 and 2 say so only in the provenance."""
        return self.manifest.unlearned if self.manifest.format >= 3 else tuple(self.provenance.skipped)

    @cached_property
    def prompts(self) -> Prompts:
        return self.load("prompts.json", Prompts)

    @cached_property
    def examples(self) -> Examples:
        splits: dict[str, list[Row]] = {}
        kind = self.guidebook.answer_kind if self.manifest.has_result and not self.is_program else None
        with self.parsing("examples.jsonl"):
            for line in self.read("examples.jsonl").splitlines():
                fields = json.loads(line)
                splits.setdefault(fields.pop("split"), []).append(Row(**fields))
            about = {name: getattr(self.manifest, name) for name in AboutExamples.model_fields}
            about |= {"unlearned": self.unlearned, "openness": openness(self.path)}
            examples = Examples.model_validate({"train": (), "kind": kind, **splits, **about})
        if examples.sha256 != self.manifest.data_sha256:
            raise InputError(
                f"{self.path / 'examples.jsonl'} has been cut short or changed: its {len(examples.by_id):,} rows do "
                f"not match data_sha256 in manifest.json. {_MEND}"
            )
        return examples

    @cached_property
    def fingerprint(self) -> str:
        """Changes when learning again into this folder gives another result, which outdates its evaluations."""
        return sha256(f"{self.manifest.data_sha256}\n{self.guidebook.prompt}")[:16]

    def place_of(self, example: int) -> str:
        """As in "Training row 13 of tickets.csv". A row whose label a later run corrected is no longer here."""
        if example not in self.split_of:
            return f"Example {example} (since corrected)"
        split, row = self.split_of[example], self.examples.by_id[example]
        name, file = _SPLITS.get(split, split.capitalize()), self.examples.files.get(split)
        place = f"{name} row {row.row}" if row.row else f"{name} example {row.id}"
        return f"{place} of {file}" if file else place

    @cached_property
    def split_of(self) -> dict[int, str]:
        return {row.id: split for split, row in self.examples.splits()}

    def load(self, name: str, model: type[M]) -> M:
        with self.parsing(name):
            return as_claims(model.model_validate(json.loads(self.read(name))), self._origin)

    def save(self, name: str, value: BaseModel, indent: int | None = 1) -> None:
        # As bytes: by way of a str, a large run's provenance would be in memory three times over.
        with replacing(self.file(name), like=self.path) as file:
            file.writelines([TypeAdapter(type(value)).dump_json(value, indent=indent), b"\n"])

    def hashes(self) -> dict[str, str]:
        """Of its files, whatever git has done to line ends. Of the journal, only learning's replies count."""
        hashes = {JOURNAL: sha256("".join(sorted(map(sha256, replies_in(self.journal)))))}
        for name in ("guidebook.json", "provenance.json", "prompts.json", "examples.jsonl", "start.json"):
            if self.file(name).exists():
                hashes[name] = hashlib.sha256(self.read(name).replace(b"\r\n", b"\n")).hexdigest()
        return hashes

    def check_prompt(self) -> None:
        """Refuse to ignore or overwrite a `prompt.txt` that was changed by hand."""
        file = self.file("prompt.txt")
        if self.is_program or not (self.manifest.has_result and file.exists()):
            return
        digest = prompt_digest(self.typed(file.name))
        if digest != self.manifest.prompt_sha256 and digest != prompt_digest(self.edited.prompt):
            raise InputError(
                f"{file} was changed by hand, but it is made from guidelines.txt. "
                "Make the change there instead, then delete prompt.txt or move it away."
            )

    def write_prompt(self) -> None:
        """Bring `prompt.txt` and `program.json` in line with the edited guidebook."""
        self.check_prompt()
        current = prompt_digest(self.edited.prompt) == self.manifest.prompt_sha256 and self.file("prompt.txt").exists()
        if not (current or self.is_program):
            with swapping(self.path) as draft:
                self.draft_prompt(draft)

    def draft_prompt(self, draft: Path) -> None:
        """Write the files that follow from the edited guidebook, the manifest among them."""
        if not self.is_program:
            prompt = self.edited.prompt
            state = dspy.Predict(dspy.make_signature("question -> answer", prompt)).dump_state()
            state["signature"]["instructions"] = prompt  # DSPy would take out its indents and tabs.
            state["metadata"] = {"dependency_versions": {}}
            write_atomic(draft / "program.json", json.dumps(state, indent=1, ensure_ascii=False) + "\n")
            write_atomic(draft / "prompt.txt", prompt)
            self.manifest.prompt_sha256 = prompt_digest(prompt)
        self.manifest.save(draft)

    def _caption(self) -> str:
        return f"Run({str(self.path)!r}), for {shorten(self.recipe.task, 60)!r}"

    def read(self, name: str) -> bytes:
        try:
            return self.file(name).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self.path / name}: {error.strerror}. {_MEND}") from None

    def typed(self, name: str) -> str:
        """The text of a file that an editor may have saved with a byte-order mark, as UTF-16, or with CRLF."""
        raw = self.read(name)
        try:
            return raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n")
        except UnicodeError:
            raise InputError(f"{self.path / name} is not UTF-8. Save it again as UTF-8.") from None

    @contextmanager
    def parsing(self, name: str) -> Iterator[None]:
        try:
            yield
        except (json.JSONDecodeError, UnicodeError, ValidationError, KeyError, TypeError, AttributeError) as error:
            cause = " ".join(str(error).splitlines()[:2])
            raise InputError(f"{self.path / name} is damaged ({cause}). {_MEND}") from None


def as_run(run: Run | str | Path, *, finished: bool = True, trust: bool = False) -> Run:
    """The run itself, or the one at a path."""
    if isinstance(run, Run):
        return run
    if not isinstance(run, str | Path):
        raise InputError(f'A {type(run).__name__} is not a run. Give a Run, or its folder, as in "runs/tickets".')
    return Run(run, finished=finished, trust=trust)


def existing_run(path: Path) -> Run | None:
    return Run(path, finished=False) if manifest_in(path) else None


def prompt_digest(prompt: str) -> str:
    """The same after an editor or git has changed the line ends, or added a last one."""
    return sha256(prompt.replace("\r\n", "\n").strip())
