"""A call in a batch session: read its result as a live reply, or queue it and wait.

results = await BatchSender(batches, session, lm, route, endpoint, waiter).send_all(key, attempts)
"""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import dspy

from fgt_dspy.concurrency.deferring import current_job
from fgt_dspy.errors import BudgetError
from fgt_dspy.lm import faults, seam
from fgt_dspy.lm.batch.apis import APIS, BatchApi
from fgt_dspy.lm.batch.folder import ResultLine
from fgt_dspy.lm.labels import current_label
from fgt_dspy.lm.limits import Budget
from fgt_dspy.lm.live import Sender, Sent
from fgt_dspy.lm.records import digest

if TYPE_CHECKING:
    from fgt_dspy.lm.batch.queue import BatchQueue

Reservation = list[tuple[Budget, float]]


@dataclass(frozen=True, slots=True)
class QueuedCall:
    """A request that waits for the next round. Its body is built only when it is written, to spare memory."""

    key: str
    label: tuple[str, str]
    sender: "BatchSender"
    attempt: seam.PreparedCall

    def line(self) -> tuple[str, str, bytes]:
        """The key, URL path and body of its line in a file of requests."""
        request = self.sender.client(self.attempt).http_request()
        paths = [path for path in ("/chat/completions", "/responses") if request.url.endswith(path)]
        return self.key, f"/v1{paths[0]}" if paths else urlsplit(request.url).path, request.body

    def api(self) -> BatchApi:
        """Its provider's batch API, at the address and with the key of a live call."""
        client = self.sender.client(self.attempt)
        request = client.http_request()
        return APIS[self.sender.route.provider](functools.partial(client.http, request.headers), request.url)

    def said(self, error: Exception) -> str:
        return self.sender.said(error, self.attempt)


class BatchSender(Sender):
    """Prices, records and sorts a batch's results as `Sender` does live replies."""

    def __init__(self, batches: "BatchQueue", *sending: Any) -> None:
        super().__init__(*sending)
        self._batches = batches
        self._price = self._price and self._price.in_batch()

    async def send_all(self, key: str, attempts: list[seam.PreparedCall]) -> list[Sent]:
        """The results of a call's `n` requests. In a pool's job, this raises `Deferred` until they are all there."""
        batches, label = self._batches, current_label()
        keys = [key, *(digest(f"{key} {index}".encode()) for index in range(1, len(attempts)))]
        calls = [QueuedCall(each, label, self, attempt) for each, attempt in zip(keys, attempts, strict=True)]
        while missing := [call for call in calls if call.key not in batches.answered and not self._read(call)]:
            batches.add(missing)
            self._session.check()
            if job := current_job():
                job.defer(batches.run)
            await self._waiter.call(batches.run_when_quiet)
        return [batches.answered.pop(each) for each in keys]

    def client(self, attempt: seam.PreparedCall) -> seam.Client:
        return seam.Client(self.lm, attempt, keyless_chat=not self._batches.hosted)

    def pause(self, seconds: float) -> None:
        """Sleep, but raise at once if the run is stopped."""
        with self._session.shared.changed:
            self._session.shared.changed.wait_for(self._batches.session.check, seconds)

    def reserve(self, attempt: seam.PreparedCall, *, sent: bool, first: bool) -> Reservation | None:
        """Set a request's cost aside, or return None if it must wait for a later round.

        One that an earlier command `sent` always fits. If the `first` of a round does not, the budget is spent.
        """
        bound, reserved = self._cost_bound(attempt), []
        with self._session.shared.changed:
            for session in self._session.chain:
                try:
                    amount = session.budget.reservation(bound)
                    if amount is None and first:
                        raise BudgetError("Other calls have reserved what is left of max_cost. Run the same again.")
                except BudgetError as error:
                    amount = None
                    if first and not sent:
                        session.stop(error)
                        raise
                if amount is None and not sent:
                    return None
                reserved.append((session.budget, amount or (bound.cost if bound else 0.0)))
            for budget, amount in reserved:
                budget.start(amount)
        return reserved

    def _read(self, call: QueuedCall) -> bool:
        """Take the request's lines, and say whether one answers it. Too many failures stop the run."""
        batches, fault = self._batches, None
        for line in batches.folder.take(call.key):
            cost = None
            try:
                batches.answered[call.key], cost = self._parse(call, line, batches.answered.get(call.key))
            except dspy.LMError as error:
                fault = error
                batches.failures[call.key] += 1
            self._charge(batches.reserved.pop(call.key, []), cost)
        if fault and call.key not in batches.answered:
            kind = faults.diagnose(fault, call.attempt.request)
            kind = "passing" if kind == "crowded" else kind
            if (failures := batches.failures[call.key]) > max(1, min(self._retries(kind), faults.RETRIES.passing)):
                raise self.give_up(kind, fault, call.attempt, failures) from None
        return call.key in batches.answered

    def _parse(self, call: QueuedCall, line: ResultLine, earlier: Sent | None) -> tuple[Sent, float | None]:
        """What a line came to, unless an `earlier` one has answered already, and its charge."""
        engine = self.client(call.attempt).answering(line.status, line.body)
        try:
            result = seam.send(self.lm, call.attempt, engine)
        except dspy.LMError as error:
            if not (settled := self._settled(faults.diagnose(error, call.attempt.request), error, call.attempt)):
                raise
            return earlier or (None, settled[0]), settled[1]
        outcome, cost = self._record(call.attempt, result)
        return earlier or (None if outcome.error else result, outcome), cost

    def _charge(self, reserved: Reservation, cost: float | None) -> None:
        """Charge this call's sessions. The reservation may be from sessions of an earlier try, or there may be none."""
        with self._session.shared.changed:
            for budget, amount in reserved:
                budget.cancel(amount)
            for session in self._session.chain:
                session.budget.start(0.0)
                session.budget.finish(self.lm.model, 0.0, cost)
