"""Hold a request until every budget in force and the server's throttle have room for it, then charge what it cost.

response = Limited(call, Live(call)).complete(request)
"""

import math
import time

from dspy.lm15 import Request, Response

from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.engines.call import Call, Engine
from fgt_dspy.lm.faults import Fault, FaultKind
from fgt_dspy.lm.limits import FREE, Budget, CostBound
from fgt_dspy.lm.prices import listed_reply_limit, price_on

Reservation = list[tuple[Budget, float]]

_TEMPLATE_TOKENS = 32
"""Allowed for what a chat template adds round each message."""


class Limited:
    def __init__(self, call: Call, inner: Engine) -> None:
        self._call, self._inner, self._server = call, inner, call.server
        self._epoch, self._alone_as, self._stores_opening = 0, 0, False

    def complete(self, request: Request) -> Response:
        call, bound = self._call, cost_bound(self._call, request)
        reserved = call.wait(lambda: self._admit(request, bound)) or []
        start, charge, kind = time.monotonic(), None, None
        try:
            response = self._inner.complete(request)
            call.seconds, charge = round(time.monotonic() - start, 3), call.charge(response)
            return response
        except Fault as fault:
            if fault.kind == "crowded":
                fault.kind = "too_long" if self._alone_as == self._server.throttle.started else "rate_limit"
            kind = fault.kind
            if fault.response:
                charge = call.charge(fault.response)
            elif seam.timed_out(fault.error):  # The provider may have finished the reply, and billed it.
                charge = bound.least
            raise
        finally:
            self._release(reserved, charge, kind)

    def _admit(self, request: Request, bound: CostBound) -> Reservation | None:
        call, throttle = self._call, self._server.throttle
        call.session.check()
        # A prompt is in the provider's cache only once a call has stored it. Until then, each would pay to.
        opening = tuple(call.stored.texts) if request.config.cache else ()
        is_being_stored = self._server.stored.get(opening) is False
        if (is_being_stored or not throttle.has_room) and call.may_wait:
            return None
        reserved = reserve(call, bound)
        if reserved is None:
            stop_if_spent(call, bound, may_wait=call.may_wait)
            return None
        self._stores_opening = bool(opening) and opening not in self._server.stored
        if self._stores_opening:
            self._server.stored[opening] = False
        throttle.in_flight += 1
        throttle.started += 1
        self._epoch, self._alone_as = throttle.epoch, throttle.started if throttle.in_flight == 1 else 0
        return reserved

    def _release(self, reserved: Reservation, charge: float | None, kind: FaultKind | None) -> None:
        call, server = self._call, self._server
        with call.session.shared.changed:
            for budget, amount in reserved:
                budget.release(amount)
                if kind != "unreachable":
                    budget.charge(call.lm.model, charge)
            if kind in faults.TOO_MANY:
                server.throttle.limited(self._epoch)
            elif charge is not None and kind is None:
                server.throttle.succeeded()
            if self._stores_opening:
                server.stored[tuple(call.stored.texts)] = True
            server.answered |= kind != "unreachable"
            server.throttle.in_flight -= 1
            call.session.shared.changed.notify_all()


def cost_bound(call: Call, request: Request) -> CostBound:
    """What a request can cost, as it is sent: a client may add a thinking budget to its `max_tokens`."""
    if all(session.budget.max_cost is None for session in call.session.chain):
        return FREE
    price = price_on(call.lm, call.route, batched=call.batched)
    if price is None:
        call.session.check_price(call.lm)
    if price is None or price.is_free:
        return FREE
    # No tokenizer makes more tokens of a text than it has bytes.
    read = len(wire.request_text(request).encode()) + _TEMPLATE_TOKENS * (len(request.messages) + 1)
    limit = request.config.max_tokens
    if limit and request.config.reasoning and call.route.dialect == "anthropic":
        limit = max(limit, seam.max_tokens_sent(call.lm, call.prepared, request))

    def worst(written: int) -> float:
        return max(price.cost(read, written), price.cost(read, written, stored=read))

    ceiling = limit or listed_reply_limit(call.route)
    return CostBound(call.lm.model, least=worst(limit or 0), most=worst(ceiling) if ceiling else math.inf)


def reserve(call: Call, bound: CostBound, *, anyway: bool = False) -> Reservation | None:
    """Set a request's cost aside in every budget, or return None if one has no room. Needs the session's lock."""
    amounts = [(session.budget, session.budget.amount(bound)) for session in call.session.chain]
    if not (anyway or all(budget.has_room(amount) for budget, amount in amounts)):
        return None
    for budget, amount in amounts:
        budget.reserve(amount)
    return amounts


def stop_if_spent(call: Call, bound: CostBound, *, may_wait: bool) -> None:
    """Raise `BudgetError`, and stop that budget's session, unless calls in flight may yet leave room."""
    for session in call.session.chain:
        budget = session.budget
        if not budget.has_room(budget.amount(bound)) and not (may_wait and budget.may_free_up):
            error = budget.error(budget.amount(bound))
            session.stop(error)
            raise error
