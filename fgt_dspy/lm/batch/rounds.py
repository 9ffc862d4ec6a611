"""One round: write the calls that the budget allows, and have the files run.

Rounds(session, folder, hosted=True).run(calls)
"""

import logging
import math
from collections import defaultdict

from fgt_dspy.errors import BatchPendingError
from fgt_dspy.lm.batch import hosted
from fgt_dspy.lm.batch.apis import APIS, OpenAIBatches
from fgt_dspy.lm.batch.folder import BatchFile, BatchFolder
from fgt_dspy.lm.batch.hosted import HostedJob, QueueFullError
from fgt_dspy.lm.batch.queued import QueuedCall
from fgt_dspy.lm.engines.limiting import Reservation
from fgt_dspy.lm.state import Session
from fgt_dspy.text import plural

_REFUSALS = 150
"""In a row: about a day of waiting for other jobs to leave the provider's queue."""


class Rounds:
    """If `hosted`, providers run the files in `folder`; otherwise the user does."""

    def __init__(self, session: Session, folder: BatchFolder, *, hosted: bool) -> None:
        self._session, self._folder, self._hosted = session, folder, hosted
        self.reserved: dict[str, Reservation] = {}
        self._most: int | None = None
        """The calls that a round may hold: halved when the provider's queue is full, and doubled when it is not."""

    def run(self, calls: list[QueuedCall], again: int) -> None:
        """Get results for some of the calls, or raise `BatchPendingError`. `again` of them have failed before."""
        for refusals in range(_REFUSALS + 1):
            taken, refused = self._try(calls, again)
            if not refused:
                self._most = self._most and 2 * self._most
                return
            if taken:  # Our own jobs filled the queue.
                self._most = taken
                return
            size, error = max(refused, key=lambda each: each[0])
            if not error.would_fit:
                self._most = math.ceil(size / 2)
            if error.would_fit or size == 1:
                logging.getLogger(__package__).info("The provider's queue is full. Waiting for other jobs to end.")
            if refusals < _REFUSALS:
                self._pause(min(hosted.FIRST_POLL * 4.0**refusals, 10 * hosted.LONGEST_POLL))
        raise error

    def _try(self, calls: list[QueuedCall], again: int) -> tuple[int, list[tuple[int, QueueFullError]]]:
        """Returns how many calls the provider took, and the size and error of each job that it had no room for."""
        jobs, refused, taken = [], [], 0
        with self._folder.locked():
            self._folder.refresh()
            files = self._write([call for call in calls if call.key not in self._folder.results])
            if files and not self._hosted:
                raise _pending(list(files), again)
            for file, call in files.items():
                job = HostedJob(file, call, self._pause)
                try:
                    if not job.find():
                        job.submit()
                    jobs.append(job)
                except QueueFullError as error:
                    refused.append((job.size, error))
        for job in jobs:
            try:
                job.wait()
                taken += job.size
            except QueueFullError as error:
                refused.append((job.size, error))
        with self._folder.locked():
            self._folder.refresh()
        return taken, refused

    def _write(self, calls: list[QueuedCall]) -> dict[BatchFile, QueuedCall]:
        """Write the calls that no file holds yet and the budget allows. Returns each file to wait for, with a call."""
        waiting = self._folder.waiting
        files = {waiting[call.key]: call for call in calls if call.key in waiting}
        for file, call in list(files.items()):
            if self._hosted and not HostedJob(file, call, self._pause).find():
                file.delete()  # It was never submitted, and may hold calls that nobody wants now.
                del files[file]
        for call in calls:
            if waiting.get(call.key) in files:
                self._reserve(call, sent=True, first=False)
        unwritten = [call for call in calls if waiting.get(call.key) not in files]
        unwritten.sort(key=lambda call: call.key not in self.reserved)  # A refused job's calls hold their budget still.
        models: defaultdict[tuple[str, str | None], list[QueuedCall]] = defaultdict(list)
        for call in unwritten[: self._most]:
            if self._reserve(call, sent=False, first=not (files or models)):
                models[call.call.lm.model, call.call.route.url].append(call)
        for group in models.values():
            route = group[0].call.route
            limits = (APIS[route.provider] if self._hosted else OpenAIBatches).limits
            files |= dict.fromkeys(self._folder.write(route.model, (call.line() for call in group), limits), group[0])
        return files

    def _reserve(self, call: QueuedCall, *, sent: bool, first: bool) -> bool:
        if call.key not in self.reserved and (reserved := call.reserve(sent=sent, first=first)):
            self.reserved[call.key] = reserved
        return call.key in self.reserved

    def _pause(self, seconds: float) -> None:
        """Sleep, but raise at once if the run is stopped."""
        with self._session.shared.changed:
            self._session.shared.changed.wait_for(self._session.check, seconds)


def _pending(files: list[BatchFile], again: int) -> BatchPendingError:
    files.sort(key=lambda file: file.name)
    listed = "".join(
        f"\n  {file.requests} ({plural(len(file.custom_ids()), 'call')}) -> {file.results.name}" for file in files
    )
    if again:
        listed += (
            f"\nEarlier results failed, expired or had no line for {plural(again, 'call')}, now asked again. If a file "
            "was still being written, run none of these yet."
        )
    error = BatchPendingError(
        f"Calls are waiting. Run each file, as with `vllm run-batch`, and put its results beside it:{listed}\n"
        "Then run the same command again."
    )
    error.files = tuple(file.requests for file in files)
    return error
