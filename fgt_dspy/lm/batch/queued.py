"""One request in a batch: its line in a file, and its result read as the reply to a live call.

queued = QueuedCall(key, call, request, hosted=True); queued.line(); queued.read(result_line)
"""

import functools
from dataclasses import dataclass
from urllib.parse import urlsplit

from dspy.lm15 import Request, Response

from fgt_dspy.lm import seam
from fgt_dspy.lm.batch.apis import APIS, BatchApi
from fgt_dspy.lm.batch.folder import ResultLine
from fgt_dspy.lm.engines.adapting import as_sent
from fgt_dspy.lm.engines.call import Call
from fgt_dspy.lm.engines.limiting import Reservation, cost_bound, reserve, stop_if_spent
from fgt_dspy.lm.engines.live import Live
from fgt_dspy.lm.faults import Fault


@dataclass(frozen=True, slots=True)
class QueuedCall:
    """A request that waits for the next round. Its body is built only when it is written, to spare memory."""

    key: str
    call: Call
    request: Request
    hosted: bool

    def line(self) -> tuple[str, str, bytes]:
        """The key, URL path and body of its line in a file of requests."""
        request = self._client().http_request()
        paths = [path for path in ("/chat/completions", "/responses") if request.url.endswith(path)]
        return self.key, f"/v1{paths[0]}" if paths else urlsplit(request.url).path, request.body

    def api(self) -> BatchApi:
        """Its provider's batch API, at the address and with the key of a live call."""
        client = self._client()
        request = client.http_request()
        return APIS[self.call.route.provider](functools.partial(client.http, request.headers), request.url)

    def reserve(self, *, sent: bool, first: bool) -> Reservation | None:
        """Set its cost aside, or return None if it must wait for a later round.

        One that an earlier command `sent` always fits. If the `first` of a round does not, the budget is spent.
        """
        bound = cost_bound(self.call, as_sent(self.call, self.request))
        with self.call.session.shared.changed:
            reserved = reserve(self.call, bound, anyway=sent)
            if reserved is None and first:
                stop_if_spent(self.call, bound, may_wait=False)
        return reserved

    def read(self, line: ResultLine, reserved: Reservation) -> Response | Fault:
        """What a result came to. It is charged in place of the reservation, which may be from an earlier try's."""
        call = self.call
        result: Response | Fault
        try:
            result = Live(call, self._client().answering(line.status, line.body)).complete(self.request)
        except Fault as fault:
            result = fault
        paid = result.response if isinstance(result, Fault) else result
        with call.session.shared.changed:
            for budget, amount in reserved:
                budget.release(amount)
            for session in call.session.chain:
                session.budget.charge(call.lm.model, call.charge(paid) if paid else None)
        return result

    def _client(self) -> seam.Client:
        call = self.call
        return seam.Client(call.lm, call.prepared, as_sent(call, self.request), keyless_chat=not self.hosted)
