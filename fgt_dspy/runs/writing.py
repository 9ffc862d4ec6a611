"""Write a result into a run folder, with its journal, in one step."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from fgt_dspy.errors import StorageError
from fgt_dspy.files import copy_file, inside, write_atomic
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.edits import apply_edits, as_editable
from fgt_dspy.learning.subject import Learned
from fgt_dspy.runs.calls import JOURNAL, PART, RELEARNING, copy_journal
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.manifest import Manifest
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.protection import JOURNAL_LOCK, WRITTEN, close_off, files_in, holding, swapping
from fgt_dspy.signatures import Prompts


class Target:
    """A folder that is held for learning. It becomes a run if it is none yet, with only the `allowed` permissions."""

    def __init__(self, path: Path, manifest: Manifest, allowed: int, folders: Sequence[Path]) -> None:
        with holding(path, JOURNAL_LOCK):  # An open record() would write its journal over that of the result.
            close_off(path, allowed)
        self._typed = [inside(each, name) for each in folders for name in ("guidelines.txt", "prompt.txt")]
        self._before = {file: file.read_bytes() for file in self._typed if file.is_file()}
        self._starts = [(each / "start.json").relative_to(path) for each in folders]
        if not (path / "manifest.json").exists():
            manifest.save(path)
        if not (path / JOURNAL).exists():
            write_atomic(path / JOURNAL, "", like=path)
        self.run = Run(path, finished=False)
        self.part = RELEARNING if self.run.manifest.finished else PART

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A folder to write the result in, once the session has ended. It holds the journal already."""
        with swapping(self.run.path, self._starts, self._check_edits) as draft:
            copy_journal(self.run.journal, draft / JOURNAL, self.part)
            yield draft

    def _check_edits(self) -> None:
        for file in self._typed:
            if file.is_file() and file.read_bytes() != self._before.get(file):
                raise StorageError(
                    f"{file} was changed while learning, so it is left as it is and the new result is not written. "
                    "Run the same command again to learn with that change: finished calls are kept."
                )


def write_run(
    draft: Path, manifest: Manifest, examples: Examples, start: Guidebook | None, prompts: Prompts, learned: Learned
) -> Run:
    book, provenance = learned
    manifest.model_copy(update={"finished": not book.partial, "partial": book.partial}).save(draft)
    run = Run(draft, finished=False)
    if start:
        start.save(draft / "start.json")
    book.save(draft / "guidebook.json")
    write_atomic(draft / "guidelines.txt", as_editable(book))
    lines = (json.dumps({"split": name, **row.model_dump()}, ensure_ascii=False) for name, row in examples.splits())
    write_atomic(draft / "examples.jsonl", "".join(f"{line}\n" for line in lines))
    run.save("prompts.json", prompts)
    run.save("provenance.json", provenance, indent=None)
    run.guidebook, run.provenance, run.manifest.hashes = book, provenance, run.hashes()
    run.draft_prompt(draft)
    return run


def write_edits(run: Run, texts: Mapping[str, str]) -> None:
    """Give each named predictor (for a prompt, "") a new `guidelines.txt`, and the prompt that follows from it."""
    parts = predictors_of(Run(run.path))
    with swapping(run.path) as draft:
        for name, text in texts.items():
            part, folder = parts[name], draft / parts[name].path.relative_to(run.path)
            part.edited = apply_edits(part.guidebook, text, part.provenance, str(part.file("guidelines.txt")))
            write_atomic(folder / "guidelines.txt", text)
            part.draft_prompt(folder)


def copy_files(source: Path, draft: Path, tops: Sequence[str] = WRITTEN) -> None:
    for name in files_in(source, tops):
        copy_file(source / name, draft / name)
