"""BIG-Bench Hard (Suzgun et al., 2022), from a checkout or downloaded at a pinned commit."""

import difflib
import hashlib
import http.client
import json
import re
import urllib.request
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row, read_examples
from fgt_dspy.errors import InputError, RunError
from fgt_dspy.evaluation.trial import Shot
from fgt_dspy.files import replacing
from fgt_dspy.lm.cache import cache_folder

REPOSITORY = "https://github.com/suzgunmirac/BIG-Bench-Hard"
COMMIT = "9ee07bd481feebf959a6b59d61ea57bdcf30964d"
SOURCE = f"https://raw.githubusercontent.com/suzgunmirac/BIG-Bench-Hard/{COMMIT}"
HASHES: dict[str, str] = json.loads(resources.files(__package__).joinpath("bbh_hashes.json").read_bytes())
TASKS = tuple(Path(file).stem for file in HASHES if file.startswith("bbh/"))

_MATH = (
    "boolean_expressions", "date_understanding", "dyck_languages", "geometric_shapes", "multistep_arithmetic_two",
    "navigate", "object_counting", "penguins_in_a_table", "temporal_sequences", "word_sorting",
)  # fmt: skip
_CONTEXT = ("hyperbaton", "movie_recommendation", "ruin_names", "salient_translation_error_detection", "snarks")
GROUPS = {"math": _MATH, "logic": tuple(task for task in TASKS if task not in _MATH + _CONTEXT), "context": _CONTEXT}

_MOST_BYTES = 5_000_000
_SHOT = re.compile(r"(?P<question>.+?)\nA:(?P<working>.+the answer is (?P<answer>[^\n]+?)\.?)\s*", re.DOTALL)


class Task(NamedTuple):
    name: str
    description: str
    rows: Sequence[Row]
    worked: tuple[Shot, ...]
    pinned: bool  # Whether its files are those of the pinned commit.
    warnings: list[str]


def group_of(task: str) -> str:
    return next(group for group, tasks in GROUPS.items() if task in tasks)


def task_names(given: str | Iterable[str]) -> list[str]:
    """Tasks from their names, a group's, or "all"."""
    names: list[str] = []
    for text in given.split(",") if isinstance(given, str) else given:
        name = text.strip().casefold().replace("-", "_")
        if name and name not in (*TASKS, *GROUPS, "all"):
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, TASKS, 1))
            raise InputError(f"BBH has no task {text!r}.{hint} Use all, {', '.join((*GROUPS, *TASKS))}.")
        names += TASKS if name == "all" else GROUPS.get(name, [name] if name else [])
    if not names:
        raise InputError("No task is named. Give some, as in --tasks navigate,snarks.")
    return list(dict.fromkeys(names))


def _files(task: str) -> tuple[str, str]:
    return f"bbh/{task}.json", f"cot-prompts/{task}.txt"


def _is_pinned(folder: Path, file: str) -> bool:
    try:
        # Git on Windows changes line ends as it checks out.
        return hashlib.sha256((folder / file).read_bytes().replace(b"\r\n", b"\n")).hexdigest() == HASHES[file]
    except OSError:
        return False


def download(tasks: Iterable[str], cache_dir: str | Path | None = None) -> Path:
    """A folder in the cache with these tasks' files. Only those that it lacks, or that are damaged, are fetched."""
    folder = cache_folder(cache_dir) / f"bbh-{COMMIT[:12]}"
    fix = f"Or clone {REPOSITORY} and give its folder as --data-dir."

    def fetch(file: str) -> None:
        try:
            with urllib.request.urlopen(f"{SOURCE}/{file}", timeout=30) as response:
                content = response.read(_MOST_BYTES)
        except (OSError, http.client.HTTPException) as error:
            raise RunError(f"Cannot download BBH's {file}: {error}. Check your connection. {fix}") from None
        if hashlib.sha256(content).hexdigest() != HASHES[file]:
            raise RunError(f"The download of {file} does not match its SHA-256, so it was not kept. Try again. {fix}")
        with replacing(folder / file) as target:
            target.write(content)

    missing = [file for task in tasks for file in _files(task) if not _is_pinned(folder, file)]
    parallel_map(fetch, missing, 4, "Downloading BBH")
    return folder


def checkout(data_dir: str | Path) -> Path:
    """The top of a checkout, given that or its `bbh` folder."""
    path = Path(data_dir).expanduser()
    for folder in (path, path.resolve().parent) if path.resolve().name == "bbh" else (path,):
        if tasks_in(folder):
            return folder
    raise InputError(f"{path} has no bbh/TASK.json. Give --data-dir a clone of {REPOSITORY}, or drop it to download.")


def tasks_in(folder: Path) -> list[str]:
    return [task for task in TASKS if (folder / _files(task)[0]).is_file()]


def read_task(folder: Path, name: str) -> Task:
    examples, prompts = _files(name)
    data = read_examples(folder / examples)
    pinned, warnings = _is_pinned(folder, examples) and _is_pinned(folder, prompts), list(data.warnings)
    if (folder / prompts).is_file():
        description, worked = _read_prompts(folder / prompts)
    else:
        description, worked = f"Answer this {name.replace('_', ' ')} question.", ()
        warnings.append(f"{prompts} is missing, so the task is named, not described, and has no worked examples.")
    return Task(name, description, data.rows, worked, pinned, warnings)


def _read_prompts(file: Path) -> tuple[str, tuple[Shot, ...]]:
    """After the canary: a one-line description, then `Q:` and `A:` pairs whose last sentence gives the answer."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {file}: {error}. Restore it from {REPOSITORY}.") from None
    head, *blocks = re.split(r"(?:\A|\n\n)Q: ", text.split("-----\n", 1)[-1])
    found = [match for block in blocks if (match := _SHOT.fullmatch(block))]
    if not head.strip() or len(found) < len(blocks):
        raise InputError(f"{file} is not a description followed by worked examples. Restore it from {REPOSITORY}.")
    worked = tuple(Shot(**{part: words.strip() for part, words in match.groupdict().items()}) for match in found)
    return head.strip().splitlines()[0].removeprefix("Task description: "), worked
