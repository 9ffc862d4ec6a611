"""A run folder, read and written. `docs/run-format.md` describes its files.

run = Run("runs/tickets")
print(run.edited.prompt, run.examples.train[0], run.provenance.rounds[0].lessons[0].feedback)
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import dspy
from pydantic import BaseModel, TypeAdapter, ValidationError

from fgt_dspy.data import Columns, Row
from fgt_dspy.errors import InputError
from fgt_dspy.files import check_format, inside, replacing, write_atomic
from fgt_dspy.guidebook import Guidebook, Provenance, Round
from fgt_dspy.guidebook.edits import apply_edits, as_editable
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.manifest import FORMAT
from fgt_dspy.runs.manifest import Manifest as Manifest
from fgt_dspy.runs.manifest import Predictor as Predictor
from fgt_dspy.runs.manifest import sha256 as sha256
from fgt_dspy.runs.migrations import with_children
from fgt_dspy.runs.protection import check_links, manifest_in
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.runs.trust import Origin, as_claims
from fgt_dspy.signatures import Prompts

_MEND = "Restore it, or learn into a new folder: cached calls are free."

_log = logging.getLogger("fgt_dspy")

M = TypeVar("M", bound=BaseModel)


class Run:
    """A folder made by `learn`. Files are read on first use. `trust` allows the servers and metric that it names."""

    def __init__(self, path: str | Path, *, finished: bool = True, trust: bool = False) -> None:
        self.path = Path(path)
        head = manifest_in(self.path)
        if head is None:
            fault = "is not a run: it has no manifest.json from fgt" if self.path.exists() else "does not exist"
            raise InputError(f"{self.path} {fault}. Give a folder that `fgt learn --out` made.")
        check_format(self.path, head.get("format"), FORMAT)
        with self._parsing("manifest.json"):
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
        """Those that it learned from. Format 1 does not say."""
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
        return inside(folder.parent.parent if shared else self.path, "calls.jsonl")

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
        return with_children(self.load("provenance.json", Provenance))

    @property
    def own_rounds(self) -> tuple[Round, ...]:
        """Without those of the run that this one adds to."""
        return self.provenance.rounds[self.manifest.inherited_rounds :]

    @property
    def skipped(self) -> dict[int, str]:
        return Provenance(rounds=self.own_rounds).skipped

    @cached_property
    def prompts(self) -> Prompts:
        return self.load("prompts.json", Prompts)

    @cached_property
    def examples(self) -> Examples:
        splits: dict[str, list[Row]] = {}
        kind = self.guidebook.answer_kind if self.manifest.has_result and not self.is_program else None
        with self._parsing("examples.jsonl"):
            for line in self._read("examples.jsonl").splitlines():
                fields = json.loads(line)
                splits.setdefault(fields.pop("split"), []).append(Row(**fields))
            about = {name: getattr(self.manifest, name) for name in ("columns", "files", "replaced")}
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

    def load(self, name: str, model: type[M]) -> M:
        with self._parsing(name):
            return as_claims(model.model_validate(json.loads(self._read(name))), self._origin)

    def save(self, name: str, value: BaseModel, indent: int | None = 1) -> None:
        # As bytes: by way of a str, a large run's provenance would be in memory three times over.
        with replacing(self.file(name), like=self.path) as file:
            file.writelines([TypeAdapter(type(value)).dump_json(value, indent=indent), b"\n"])

    def update_manifest(self, **fields: Any) -> None:
        self.manifest = self.manifest.model_copy(update=fields)
        self.save("manifest.json", self.manifest)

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
        if self.is_program:
            return
        self.check_prompt()
        prompt, program = self.file("prompt.txt"), self.file("program.json")
        digest = prompt_digest(self.edited.prompt)
        if digest != self.manifest.prompt_sha256 or not prompt.exists():
            write_atomic(prompt, self.edited.prompt)
            write_atomic(program, program_json(self.edited))
            self.update_manifest(prompt_sha256=digest)

    def _read(self, name: str) -> bytes:
        try:
            return self.file(name).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self.path / name}: {error.strerror}. {_MEND}") from None

    def typed(self, name: str) -> str:
        """The text of a file that an editor may have saved with a byte-order mark, as UTF-16, or with CRLF."""
        raw = self._read(name)
        try:
            return raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n")
        except UnicodeError:
            raise InputError(f"{self.path / name} is not UTF-8. Save it again as UTF-8.") from None

    @contextmanager
    def _parsing(self, name: str) -> Iterator[None]:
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
    return Run(Path(run).expanduser(), finished=finished, trust=trust)


def prompt_digest(prompt: str) -> str:
    """The same after an editor or git has changed the line ends, or added a last one."""
    return sha256(prompt.replace("\r\n", "\n").strip())


def program_json(book: Guidebook) -> str:
    """State for `dspy.Predict("question -> answer").load(...)`, without the versions that DSPy would add."""
    state = dspy.Predict(dspy.make_signature("question -> answer", book.prompt)).dump_state()
    state["signature"]["instructions"] = book.prompt  # DSPy would take out its indents and tabs.
    return json.dumps(state | {"metadata": {"dependency_versions": {}}}, indent=1, ensure_ascii=False) + "\n"


def write_run(
    path: Path,
    manifest: Manifest,
    examples: Examples,
    start: Guidebook | None,
    prompts: Prompts,
    book: Guidebook,
    provenance: Provenance,
) -> Run:
    """Write a whole or partial run. It is marked unfinished meanwhile, when `start.json` holds people's choices."""
    check_links(path)
    if start:
        start.save(path / "start.json")
    else:
        (path / "start.json").unlink(missing_ok=True)
    run = begin_run(path, manifest)
    # First, so that an edit has no time to arrive after the check for one.
    book.save(path / "guidebook.json")
    write_atomic(path / "guidelines.txt", as_editable(book))
    lines = (json.dumps({"split": name, **row.model_dump()}, ensure_ascii=False) for name, row in examples.splits())
    write_atomic(path / "examples.jsonl", "".join(f"{line}\n" for line in lines))
    run.save("prompts.json", prompts)
    run.save("provenance.json", provenance, indent=None)
    run.guidebook, run.provenance = book, provenance
    run.examples = examples.model_copy(update={"kind": None if run.is_program else book.answer_kind})
    run.write_prompt()
    run.update_manifest(finished=not book.partial, partial=book.partial)
    return run


def begin_run(path: Path, manifest: Manifest) -> Run:
    unfinished = manifest.model_copy(update={"finished": False, "partial": False, "prompt_sha256": ""})
    write_atomic(inside(path, "manifest.json"), unfinished.model_dump_json(indent=1) + "\n")
    return Run(path, finished=False)
