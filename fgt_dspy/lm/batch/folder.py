"""A folder of batch files in OpenAI's format. `NAME.requests.jsonl` is answered by `NAME.results.jsonl`.

A result answers its request until the work ends, so a bad reply is not asked for again in every round. Then
`.NAME.used` lists it, and a rerun goes by the cache and the journal alone, as it does after live calls.
"""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock

from fgt_dspy.errors import InputError
from fgt_dspy.files import inside, replacing, storage_error, write_atomic
from fgt_dspy.lm.cache import encode
from fgt_dspy.text import plural

_CUSTOM_ID = re.compile(rb'"custom_id": ?"(\d+-[0-9a-f]+(?:-\d+)?)"')
_MISSING = 500, encode({"error": {"message": "The batch's results have no line for this request"}})

HttpReply = tuple[int, bytes]
"""A result, as the status and body that a live call would have had."""


class Limits(NamedTuple):
    requests: int
    size: int


class BatchFile(NamedTuple):
    """The files of one batch. A `custom_id` is its number, a key, and any `max_tokens` that a budget set."""

    results: Path
    requests: Path
    used: Path
    job: Path

    @classmethod
    def named(cls, folder: Path, name: str) -> Self:
        names = f"{name}.results.jsonl", f"{name}.requests.jsonl", f".{name}.used", f".{name}.job"
        return cls(*(inside(folder, each) for each in names))

    @property
    def answered(self) -> bool:
        """Whether its results are there. An empty file is one that an engine has only opened, unless a job wrote it."""
        return self.results.exists() and (self.results.stat().st_size > 0 or self.job.exists())

    def custom_ids(self) -> set[str]:
        with self.requests.open("rb") as file:
            return {found[1].decode() for found in map(_CUSTOM_ID.search, file) if found}

    def used_ids(self) -> set[str]:
        return set(self.used.read_text(errors="replace").split()) if self.used.exists() else set()

    def delete(self) -> None:
        for path in self:
            path.unlink(missing_ok=True)


class BatchFolder:
    """`waiting` and `results` say, by a request's key, which file awaits its result and which lines answer it."""

    def __init__(self, path: Path) -> None:
        self.path, self.taken = path, 0
        self.waiting: dict[str, BatchFile] = {}
        self.results: dict[str, list[tuple[BatchFile, str, HttpReply]]] = {}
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

    def files(self) -> list[BatchFile]:
        paths = [*self.path.glob("[!.]*.requests.jsonl"), *self.path.glob("[!.]*.results.jsonl")]
        return [BatchFile.named(self.path, name) for name in sorted({path.name.rsplit(".", 2)[0] for path in paths})]

    def refresh(self) -> None:
        """Read the results that have arrived, and note which requests still wait."""
        self.waiting = {}
        for file in self.files():
            if not file.requests.exists():
                raise InputError(f"{file.results} has no {file.requests.name} beside it. Rename it, or move it away.")
            version = file, file.requests.stat().st_mtime_ns  # Another process may have deleted one and used its name.
            if version in self._read:
                continue
            keys = {each: each.split("-")[1] for each in file.custom_ids() - file.used_ids()}
            if not file.answered:
                self.waiting |= dict.fromkeys(keys.values(), file)
                continue
            replies = self._replies(file) if keys else {}
            for custom_id, key in keys.items():
                self.results.setdefault(key, []).append((file, custom_id, replies.get(custom_id, _MISSING)))
            self._read.add(version)

    def take(self, key: str) -> Iterator[tuple[HttpReply, int | None]]:
        """A request's results that have not been taken yet, oldest first, each with any `max_tokens` of a budget."""
        for file, custom_id, reply in self.results.pop(key, []):
            self.taken += 1
            self._used[file].add(custom_id)
            yield reply, next(map(int, custom_id.split("-")[2:]), None)

    def write(self, model: str, requests: Iterable[tuple[str, str, bytes]], limits: Limits) -> list[BatchFile]:
        """Write each (key, URL path, JSON body), in as many new files as the limits need."""
        files, pending = [], iter(requests)
        numbers = (re.match(r"\d+", file.requests.name) for file in self.files())
        number = max((int(found[0]) for found in numbers if found), default=0)
        slug = re.sub(r"[^A-Za-z0-9]+", "-", model).strip("-")[-60:]
        request = next(pending, None)
        while request:
            number += 1
            files.append(BatchFile.named(self.path, f"{number:03}-{slug}"))
            with replacing(files[-1].requests, like=self.path) as out:
                for count in range(limits.requests):
                    line = _request_line(f"{number}-{request[0]}", *request[1:]) if request else b""
                    if not line or (count and out.tell() + len(line) > limits.size):
                        break
                    out.write(line)
                    request = next(pending, None)
        return files

    def retire(self, *, delete: bool) -> None:
        """Note the results that were taken. With `delete`, remove each batch that has no other."""
        with self.locked():
            for file in [file for file in self._used if file.requests.exists()]:
                used = self._used[file] | file.used_ids()
                if delete and used >= file.custom_ids():
                    file.delete()
                else:
                    write_atomic(file.used, "\n".join(sorted(used)))

    def _replies(self, file: BatchFile) -> dict[str, HttpReply]:
        replies: dict[str, HttpReply] = {}
        damaged, fix = 0, f"Replace it with the results of {file.requests.name}."
        with file.results.open("rb") as results:
            for raw in filter(bytes.strip, results):
                try:
                    line = json.loads(raw)
                    if replies.get(line["custom_id"], _MISSING)[0] != 200:
                        replies[line["custom_id"]] = _reply(line)
                except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                    damaged += 1
        if foreign := replies.keys() - file.custom_ids():
            owners = [each.requests.name for each in self.files() if foreign & each.custom_ids()]
            raise InputError(f"{file.results} answers {owners[0] if owners else 'another batch'}. {fix}")
        if damaged and not replies:
            raise InputError(f"{file.results} holds no batch results, as UTF-8 lines with a custom_id. {fix}")
        if damaged:
            logging.getLogger("fgt_dspy").warning("Left out %s of %s.", plural(damaged, "damaged line"), file.results)
        return replies


def _request_line(custom_id: str, url: str, body: bytes) -> bytes:
    head = encode({"custom_id": custom_id, "method": "POST", "url": url})
    # Escaped, as a reader that uses `str.splitlines` would cut the line at them.
    text = re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", body.decode())
    return b'%s,"body":%s}\n' % (head[:-1], text.encode())


def _reply(line: dict[str, Any]) -> HttpReply:
    """Read a line as OpenAI or any version of vLLM writes it: an error may be in the body, or beside it."""
    response, error = line.get("response") or {}, line.get("error")
    status, body = int(response.get("status_code") or 200), response.get("body")
    if body:
        return status, encode(body)
    if not (response or error):
        raise ValueError("neither a response nor an error")
    error = error if isinstance(error, dict) else {"message": str(error or "The result is empty")}
    return status if status >= 400 else 500, encode(error if "error" in error else {"error": error})
