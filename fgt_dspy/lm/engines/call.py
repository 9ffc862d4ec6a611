"""What the engines know of the call that they serve, and what its requests take from budgets."""

import asyncio
import math

import dspy
from dspy.lm15 import Request, Response

from fgt_dspy.errors import FGTError
from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.labels import current_label
from fgt_dspy.lm.limits import Budget, CostBound
from fgt_dspy.lm.prices import listing, price, warn_if_retired
from fgt_dspy.lm.state import Server, Session
from fgt_dspy.text import count_tokens

Reservation = list[tuple[Budget, float]]

_TEMPLATE_TOKENS = 32
"""Allowed for what a chat template adds round each message."""


class Call:
    """One call of an LM in a session. `loop` is the event loop that awaits it, if it is async."""

    def __init__(
        self, session: Session, lm: dspy.BaseLM, prepared: seam.PreparedCall, loop: asyncio.AbstractEventLoop | None
    ) -> None:
        self.session, self.lm, self.prepared, self.loop = session, lm, prepared, loop
        self.label, self.stored = current_label(), wire.stored_request(prepared)
        self.route = seam.route(lm, prepared.options)
        # A replay does without it where it can, as a local engine may need its weights to name itself.
        self.endpoint = "" if session.replaying else self.find_endpoint()
        self.live = False
        self.responses: list[Response] = []  # Those that it got live, which hold more than is stored.
        self.seconds: float | None = None

    def find_endpoint(self) -> str:
        return wire.endpoint_id(self.lm, self.route)

    @property
    def key(self) -> str:
        return self.endpoint + self.stored.id

    @property
    def is_in_batch(self) -> bool:
        """Whether a batch has its result. That goes first, so that budgets and totals cover every command's rounds."""
        return self.session.batching and self.session.batches.holds(self.key)

    def go_live(self, *, batched: bool) -> None:
        """Look up what only a call that is sent needs."""
        self.price = price(self.lm, self.route)
        if self.price and batched:
            self.price = self.price.in_batch()
        first = Server()
        self.server = self.session.servers.setdefault((self.endpoint, self.lm.model), first)
        if self.server is first:
            warn_if_retired(self.lm)

    def cost(self, response: Response) -> float | None:
        """What a reply cost by the provider's own counts, or None if that is unknown."""
        usage, price = response.usage, self.price
        if price is None or usage.input_tokens is None or usage.output_tokens is None:
            return 0.0 if price and price.is_free else None
        cached, stored = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
        return price.cost(usage.input_tokens, usage.output_tokens, cached, stored)

    def charge(self, response: Response) -> float:
        """What a reply takes from a budget. A server that counts no tokens must not make that endless."""
        cost = self.cost(response)
        if cost is not None or self.price is None:
            return cost or 0.0
        answer = wire.stored_completion(response)
        read = answer.input_tokens or count_tokens(wire.request_text(self.prepared.request))
        return self.price.cost(read, answer.output_tokens or count_tokens(f"{answer.thinking}{answer.text}"))

    def cost_bound(self, request: Request) -> CostBound:
        """What a request can cost as it is sent."""
        price, limit = self.price, request.config.max_tokens
        if all(session.budget.max_cost is None for session in self.session.chain):
            return CostBound(self.lm.model)
        if price is None or price.is_free:
            self.session.check_price(self.lm)
            return CostBound(self.lm.model)
        if limit and request.config.reasoning and self.route.dialect == "anthropic":
            limit = max(limit, seam.max_tokens_sent(self.lm, self.prepared, request))  # It adds the thinking budget.
        # No tokenizer makes more tokens of a text than it has bytes.
        read = len(wire.request_text(request).encode()) + _TEMPLATE_TOKENS * (len(request.messages) + 1)

        def worst(written: int) -> float:
            return max(price.cost(read, written), price.cost(read, written, stored=read))

        ceiling = limit or listing(self.route).get("max_output_tokens")
        return CostBound(self.lm.model, least=worst(limit or 0), most=worst(ceiling) if ceiling else math.inf)

    def reserve(self, bound: CostBound, *, anyway: bool = False) -> Reservation | None:
        """Set a request's cost aside in every budget, or return None if one has no room. Needs the session's lock."""
        amounts = [(session.budget, session.budget.amount(bound)) for session in self.session.chain]
        if not (anyway or all(budget.has_room(amount) for budget, amount in amounts)):
            return None
        for budget, amount in amounts:
            budget.hold(1, amount)
        return amounts

    def stop_if_spent(self, bound: CostBound, *, may_wait: bool) -> None:
        """Raise `BudgetError`, and stop that budget's session, unless calls in flight may yet leave room."""
        for session in self.session.chain:
            budget, amount = session.budget, session.budget.amount(bound)
            if not budget.has_room(amount) and (budget.is_out_of_calls or not (may_wait and budget.reserved)):
                error = budget.error(amount)
                session.stop(error)
                raise error

    def settle(self, reserved: Reservation, charge: float | None, *, sent: bool = True) -> None:
        """Charge a request in place of its reservation. In a batch, that may be from an earlier try's sessions."""
        with self.session.changed:
            for budget, amount in reserved:
                budget.hold(-1, -amount)
            for session in self.session.chain if sent else ():
                session.budget.charge(self.lm.model, charge)
            self.session.changed.notify_all()

    def fault(self, error: Exception, request: Request) -> faults.Fault:
        keys = [self.prepared.options.get("api_key"), self.lm.kwargs.get("api_key")]
        return faults.Fault(faults.diagnose(error, request), faults.scrub(error, keys), error)

    def give_up(self, fault: faults.Fault, tries: int) -> FGTError:
        """Stop the session, and return the error to raise."""
        error = faults.fatal(fault, self.lm, self.route, tries)
        self.session.fail(error)
        return error
