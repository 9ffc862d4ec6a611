"""A folder of batch files in OpenAI's format. `NAME.requests.jsonl` is answered by `NAME.results.jsonl`.

    folder.write("qwen3-8b", lines, Limits(50_000, 200_000_000)); folder.refresh(); folder.take(key)

A result answers its request until the work ends, so a bad reply is not asked for again in every round. Then
`.NAME.used` lists it, and a rerun goes by the cache and the journal alone, as it does after live calls.
"""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from fgt_dspy.errors import InputError
from fgt_dspy.files import inside, replacing, storage_error, write_atomic
from fgt_dspy.lm.records import encode
from fgt_dspy.text import plural, shorten

_REQUESTS, _RESULTS = ".requests.jsonl", ".results.jsonl"
_CUSTOM_ID = re.compile(rb'"custom_id": ?"(\d+-[0-9a-f]+)"')
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_MISSING = encode({"error": {"message": "The batch's results have no line for this request"}})


class Limits(NamedTuple):
    """The most that one file may hold."""

    requests: int
    size: int


@dataclass(frozen=True, slots=True)
class BatchFile:
    """The files of one batch. Its name begins with its number, as does each `custom_id` in it."""

    folder: Path
    name: str

    @property
    def requests(self) -> Path:
        return inside(self.folder, self.name + _REQUESTS)

    @property
    def results(self) -> Path:
        return inside(self.folder, self.name + _RESULTS)

    @property
    def used(self) -> Path:
        return inside(self.folder, f".{self.name}.used")

    @property
    def job(self) -> Path:
        return inside(self.folder, f".{self.name}.job")

    @property
    def answered(self) -> bool:
        """Whether its results are there. An empty file is one that an engine has only opened, unless a job wrote it."""
        return self.results.exists() and (self.results.stat().st_size > 0 or self.job.exists())

    def custom_ids(self) -> set[str]:
        with self.requests.open("rb") as file:
            return {found[1].decode() for line in file if (found := _CUSTOM_ID.search(line))}

    def used_ids(self) -> set[str]:
        return set(self.used.read_text(errors="replace").split()) if self.used.exists() else set()

    def delete(self) -> None:
        for path in (self.results, self.requests, self.used, self.job):
            path.unlink(missing_ok=True)


class ResultLine(NamedTuple):
    """One request's result, as the HTTP reply that a live call would have had."""

    file: BatchFile
    custom_id: str
    status: int
    body: bytes


class BatchFolder:
    """`waiting` and `results` say, by a request's key, which file awaits its result and which lines answer it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.waiting: dict[str, BatchFile] = {}
        self.results: dict[str, list[ResultLine]] = {}
        self.taken = 0
        self._used: defaultdict[BatchFile, set[str]] = defaultdict(set)
        self._read: set[tuple[BatchFile, int]] = set()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes from writing here, and report the disk's faults."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with filelock.FileLock(inside(self.path, ".lock")):
                yield
        except OSError as error:
            raise storage_error(Path(error.filename or self.path), error) from error

    def files(self, ending: str = _REQUESTS) -> list[BatchFile]:
        names = (path.name.removesuffix(ending) for path in self.path.glob(f"[!.]*{ending}"))
        return [BatchFile(self.path, name) for name in sorted(names)]

    def check_names(self) -> None:
        """Refuse a file of results that is named after no file of requests."""
        for file in self.files(_RESULTS):
            if not file.requests.exists():
                raise InputError(
                    f"{file.results} has no {file.requests.name} beside it. Name it after the file of requests that it "
                    "answers, or move it away."
                )

    def refresh(self) -> None:
        """Read the results that have arrived, and note which requests still wait."""
        waiting: dict[str, BatchFile] = {}
        for file in self.files():
            version = file, file.requests.stat().st_mtime_ns  # Another process may have deleted one and used its name.
            if version in self._read:
                continue
            asked = file.custom_ids()
            wanted = asked - file.used_ids()
            if not file.answered:
                waiting |= dict.fromkeys(map(_key, wanted), file)
                continue
            lines = _read_results(file, asked) if wanted else {}
            for each in wanted:
                line = lines.get(each) or ResultLine(file, each, 500, _MISSING)
                self.results.setdefault(_key(each), []).append(line)
            self._read.add(version)
        self.waiting = waiting

    def take(self, key: str) -> list[ResultLine]:
        """The lines for a request that have not been taken yet, oldest first."""
        lines = self.results.pop(key, [])
        for line in lines:
            self.taken += 1
            self._used[line.file].add(line.custom_id)
        return lines

    def write(self, model: str, requests: Iterable[tuple[str, str, bytes]], limits: Limits) -> list[BatchFile]:
        """Write each (key, URL path, JSON body), in as many new files as the limits need."""
        files, pending = [], iter(requests)
        number = max((int(found[0]) for file in self.files() if (found := re.match(r"\d+", file.name))), default=0)
        slug = re.sub(r"[^A-Za-z0-9]+", "-", model).strip("-")[-60:]
        request = next(pending, None)
        while request:
            number += 1
            files.append(BatchFile(self.path, f"{number:03}-{slug}"))
            with replacing(files[-1].requests, like=self.path) as out:
                for count in range(limits.requests):
                    line = _request_line(f"{number}-{request[0]}", *request[1:])
                    if count and out.tell() + len(line) > limits.size:
                        break
                    out.write(line)
                    if not (request := next(pending, None)):
                        break
        return files

    def retire(self, *, delete: bool) -> None:
        """Note the results that were taken. With `delete`, remove each batch that has no other."""
        with self.locked():
            for file, taken in list(self._used.items()):
                if file.requests.exists():
                    used = taken | file.used_ids()
                    if delete and used >= file.custom_ids():
                        file.delete()
                    else:
                        write_atomic(file.used, "\n".join(sorted(used)))


def _key(custom_id: str) -> str:
    return custom_id.partition("-")[2]


def _request_line(custom_id: str, url: str, body: bytes) -> bytes:
    head = encode({"custom_id": custom_id, "method": "POST", "url": url})
    # Escaped, as a reader that uses `str.splitlines` would cut the line at them.
    text = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", body.decode())
    return b'%s,"body":%s}\n' % (head[:-1], text.encode())


def _read_results(file: BatchFile, asked: set[str]) -> dict[str, ResultLine]:
    lines: dict[str, ResultLine] = {}
    damaged = 0
    with file.results.open("rb") as results:
        for raw in filter(bytes.strip, results):
            try:
                line = _result_line(file, json.loads(raw))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                damaged += 1
                continue
            if line.custom_id not in asked:
                raise _foreign(file, line.custom_id)
            if line.custom_id not in lines or lines[line.custom_id].status != 200:
                lines[line.custom_id] = line
    if damaged and not lines:
        raise InputError(
            f"{file.results} holds no batch results. It should be UTF-8, with a custom_id and a response or an error "
            f"on each line. Replace it with the results of {file.requests.name}."
        )
    if damaged:
        logging.getLogger("fgt_dspy").warning("Left out %s of %s.", plural(damaged, "damaged line"), file.results)
    return lines


def _result_line(file: BatchFile, line: dict[str, Any]) -> ResultLine:
    """Read a line as OpenAI or any version of vLLM writes it: an error may be in the body, or beside it."""
    response, error = line.get("response") or {}, line.get("error")
    status, body = int(response.get("status_code") or 200), response.get("body")
    if not body:
        if not (response or error):
            raise ValueError("neither a response nor an error")
        error = error if isinstance(error, dict) else {"message": str(error or "The result is empty")}
        status, body = status if status >= 400 else 500, error if "error" in error else {"error": error}
    return ResultLine(file, str(line["custom_id"]), status, encode(body))


def _foreign(file: BatchFile, custom_id: str) -> InputError:
    owners = [other for other in BatchFolder(file.folder).files() if custom_id in other.custom_ids()]
    whose = owners[0].requests.name if owners else f"another batch (it has the custom_id {shorten(custom_id)!r})"
    return InputError(f"{file.results} answers {whose}. Replace it with the results of {file.requests.name}.")
