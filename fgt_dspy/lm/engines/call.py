"""What the engines know of the call that they serve.

Call(session, lm, prepared).key
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Protocol, TypeVar

import dspy
from dspy.lm15 import Request, Response

from fgt_dspy.errors import FGTError
from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.labels import current_label
from fgt_dspy.lm.prices import price_on, warn_if_retired
from fgt_dspy.lm.state import Server, Session
from fgt_dspy.text import count_tokens

T = TypeVar("T")


class Engine(Protocol):
    """DSPy's interface for a back end. Ours raise `Fault` for a request that fails."""

    def complete(self, request: Request) -> Response: ...


class Call:
    """One call of an LM in a session."""

    def __init__(self, session: Session, lm: dspy.BaseLM, prepared: seam.PreparedCall) -> None:
        self.session, self.lm, self.prepared = session, lm, prepared
        self.loop: asyncio.AbstractEventLoop | None = None
        """The event loop that awaits it, if it is async and has moved to a thread."""
        self.label, self.stored = current_label(), wire.stored_request(prepared)
        self.route = seam.route(lm, prepared.options)
        self.endpoint = "" if session.replaying else self.find_endpoint()
        self.live = self.batched = self.cancelled = False
        self.responses: list[Response] = []
        """Those that it got live, whole: they hold more than is stored."""
        self.seconds: float | None = None
        """How long its latest request took."""
        self.on_loop: Future[Response] | None = None

    @property
    def key(self) -> str:
        return self.endpoint + self.stored.id

    def find_endpoint(self) -> str:
        """A replay does without it where it can, as a local engine may need its weights to name itself."""
        return wire.endpoint_id(wire.endpoint(self.lm, self.route))

    @property
    def server(self) -> Server:
        servers, name = self.session.shared.servers, (self.endpoint, self.lm.model)
        if name not in servers:
            first = Server()
            if servers.setdefault(name, first) is first:
                warn_if_retired(self.lm)
        return servers[name]

    @property
    def may_wait(self) -> bool:
        """Whether it is safe to wait for other calls."""
        return not self.session.shared.blocks_async_calls()

    def wait(self, ready: Callable[[], T], seconds: float | None = None) -> T:
        """Wait until `ready()`, which runs under the session's lock, is true or the time is up. Returns its value."""

        def check() -> T:
            if self.cancelled:
                raise CancelledError
            return ready()

        with self.session.shared.changed:
            return self.session.shared.changed.wait_for(check, seconds)

    def cancel(self) -> None:
        with self.session.shared.changed:
            self.cancelled = True
            if self.on_loop:
                self.on_loop.cancel()
            self.session.shared.changed.notify_all()

    def cost(self, response: Response) -> float | None:
        """What a reply cost by the provider's own counts, or None if that is unknown."""
        usage, price = response.usage, price_on(self.lm, self.route, batched=self.batched)
        if price is None or price.is_free:
            return None if price is None else 0.0
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        cached, stored = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
        return price.cost(usage.input_tokens, usage.output_tokens, cached, stored)

    def charge(self, response: Response) -> float:
        """What a reply takes from a budget. A server that counts no tokens must not make that endless."""
        cost, price = self.cost(response), price_on(self.lm, self.route, batched=self.batched)
        if cost is not None or price is None:
            return cost or 0.0
        answer = wire.stored_completion(response)
        read = answer.input_tokens or count_tokens(wire.request_text(self.prepared.request))
        return price.cost(read, answer.output_tokens or count_tokens(f"{answer.thinking or ''}{answer.text or ''}"))

    def fault(self, error: Exception, request: Request) -> faults.Fault:
        keys = [self.prepared.options.get("api_key"), self.lm.kwargs.get("api_key")]
        return faults.Fault(faults.diagnose(error, request), faults.scrub(error, keys), error)

    def give_up(self, fault: faults.Fault, tries: int) -> FGTError:
        """Stop the session, and return the error to raise."""
        error = faults.fatal(fault, self.lm, self.route, tries)
        self.session.fail(error)
        return error
