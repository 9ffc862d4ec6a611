"""Write a result into a run folder, with its journal, in one step.

part = begin(path, manifest, examples.openness)
with new_result(path, part, check_edits) as draft:
    write_run(draft, manifest, examples, start, prompts, book, provenance)
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from fgt_dspy.files import inside, write_atomic
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.guidebook.edits import apply_edits, as_editable
from fgt_dspy.runs.calls import JOURNAL, PART, RELEARNING, copy_journal
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Manifest, Run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.protection import check_unrecorded, close_off
from fgt_dspy.runs.swap import WRITTEN, copy_file, swapping
from fgt_dspy.signatures import Prompts


def begin(path: Path, manifest: Manifest, allowed: int) -> str:
    """Make `path` a run if it is none yet, with only the `allowed` permissions. Give the journal's part to learn in."""
    check_unrecorded(path)
    close_off(path, allowed)
    if not (path / "manifest.json").exists():
        write_manifest(path, manifest)
    if not inside(path, JOURNAL).exists():
        write_atomic(path / JOURNAL, "", like=path)
    return RELEARNING if Run(path, finished=False).manifest.finished else PART


@contextmanager
def new_result(path: Path, part: str, check: Callable[[], None], folders: Sequence[Path] = ()) -> Iterator[Path]:
    """A folder to write the result in, which holds its journal already. A compile names its predictors' `folders`."""
    gone = [(folder / "start.json").relative_to(path).as_posix() for folder in folders or [path]]
    with swapping(path, gone, check) as draft:
        copy_journal(path / JOURNAL, draft / JOURNAL, part)
        yield draft


def write_run(
    draft: Path,
    manifest: Manifest,
    examples: Examples,
    start: Guidebook | None,
    prompts: Prompts,
    book: Guidebook,
    provenance: Provenance,
) -> Run:
    """Write the files of a whole or partial run."""
    run = write_manifest(draft, manifest.model_copy(update={"finished": not book.partial, "partial": book.partial}))
    if start:
        start.save(draft / "start.json")
    book.save(draft / "guidebook.json")
    write_atomic(draft / "guidelines.txt", as_editable(book))
    lines = (json.dumps({"split": name, **row.model_dump()}, ensure_ascii=False) for name, row in examples.splits())
    write_atomic(draft / "examples.jsonl", "".join(f"{line}\n" for line in lines))
    run.save("prompts.json", prompts)
    run.save("provenance.json", provenance, indent=None)
    run.guidebook, run.provenance = book, provenance
    run.manifest.hashes = run.hashes()
    if not run.is_program:
        run.draft_prompt(draft)
    run.save("manifest.json", run.manifest)
    return run


def write_edits(run: Run, texts: Mapping[str, str]) -> None:
    """Give each named predictor (for a prompt, "") a new `guidelines.txt`, and the prompt that follows from it."""
    parts = predictors_of(Run(run.path))
    with swapping(run.path) as draft:
        for name, text in texts.items():
            part, folder = parts[name], draft / parts[name].path.relative_to(run.path)
            part.edited = apply_edits(part.guidebook, text, part.provenance, str(part.file("guidelines.txt")))
            write_atomic(folder / "guidelines.txt", text)
            if not part.is_program:
                part.draft_prompt(folder)
                write_manifest(folder, part.manifest)


def copy_files(source: Path, draft: Path, names: Sequence[str] = WRITTEN) -> None:
    """Copy those of a run's files and folders that it has."""
    for top in (inside(source, name) for name in names):
        for file in filter(Path.is_file, (top, *top.rglob("[!.]*"))):
            name = file.relative_to(source)
            copy_file(inside(source, name), draft / name)


def write_manifest(path: Path, manifest: Manifest) -> Run:
    write_atomic(inside(path, "manifest.json"), manifest.model_dump_json(indent=1) + "\n", like=path)
    return Run(path, finished=False)
