"""What the engines know of the call that they serve, and what its requests take from budgets."""

import math
from dataclasses import replace
from typing import Any

import dspy
from dspy.lm15 import Request, Response

from fgt_dspy.errors import FGTError
from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.cache import StoredOutcome
from fgt_dspy.lm.limits import FEWEST_TOKENS, CostBound, Reservation, Server
from fgt_dspy.lm.prices import listing, price
from fgt_dspy.lm.state import Session, current_label
from fgt_dspy.lm.usage import BATCH_RATE, StageUsage
from fgt_dspy.text import count_tokens

_TEMPLATE_TOKENS = 32
"""Allowed for what a chat template adds round each message."""


def capped(request: Request, max_tokens: int | None) -> Request:
    return seam.configured(request, max_tokens=max_tokens) if max_tokens else request


class Call:
    """One call of an LM in a session. `loop` is the event loop that awaits it, if it is async."""

    def __init__(self, session: Session, lm: dspy.BaseLM, prepared: seam.PreparedCall, loop: Any = None) -> None:
        self.session, self.lm, self.prepared, self.loop = session, lm, prepared, loop
        self.label, self.stored = current_label(), wire.stored_request(prepared)
        self.route = seam.route(lm, prepared.options)
        # A replay does without it where it can, as a local engine may need its weights to name itself.
        self.endpoint = "" if session.replaying else wire.endpoint_id(lm, self.route)
        self.live = False
        self.responses: list[Response] = []  # Those that it got live, which hold more than is stored.
        self.seconds: float | None = None
        self._hit: StoredOutcome | None = None

    @property
    def key(self) -> str:
        return self.endpoint + self.stored.id

    def cached(self) -> StoredOutcome | None:
        self._hit = self._hit or self.session.cache.get(self.key)
        return self._hit

    def go_live(self, *, batched: bool) -> None:
        """Look up what only a call that is sent needs."""
        self.price = price(self.lm, self.route)
        if self.price is None:
            self.session.check_price(self.lm)
        elif batched:
            self.price = replace(self.price, share=BATCH_RATE)
        self.server = self.session.servers.setdefault((self.endpoint, self.lm.model), Server())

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
        price, own = self.price, request.config.max_tokens
        if price is None or price.is_free or not self.session.limits_cost:
            return CostBound(self.lm.model)
        written = own or FEWEST_TOKENS
        if request.config.reasoning and self.route.dialect == "anthropic":  # DSPy adds the thinking budget.
            written = max(written, seam.max_tokens_sent(self.lm, self.prepared, capped(request, written)))
        # No tokenizer makes more tokens of a text than it has bytes.
        read = len(wire.request_text(request).encode()) + _TEMPLATE_TOKENS * (len(request.messages) + 1)

        def worst(tokens: int) -> float:
            return max(price.cost(read, tokens), price.cost(read, tokens, stored=read))

        listed, least = listing(self.route), worst(written)
        ceiling = listed.get("max_output_tokens")
        if own or not ceiling:
            return CostBound(self.lm.model, least, least if own else math.inf)
        # A server refuses a `max_tokens` that does not fit beside the prompt, and there the context ends a reply.
        room = (listed.get("max_input_tokens") or ceiling) - read // 3
        return CostBound(self.lm.model, least, worst(ceiling), (worst(10**6) - worst(0)) / 10**6, min(ceiling, room))

    def reserve(self, bound: CostBound, share: float, *, anyway: bool = False) -> Reservation | None:
        """Set a request's cost aside in every budget, or return None if one has no room. Needs the session's lock."""
        budgets, amount = [session.budget for session in self.session.chain], self._amount(bound, share)
        if not (anyway or all(budget.has_room(amount) for budget in budgets)):
            return None
        for budget in budgets:
            budget.hold(1, amount)
        return Reservation(budgets, amount, bound.tokens_within(amount))

    def stop_if_spent(self, bound: CostBound, share: float, *, may_wait: bool) -> None:
        """Raise `BudgetError`, and stop that budget's session, unless calls in flight may yet leave room."""
        amount = self._amount(bound, share)
        for session in self.session.chain:
            budget = session.budget
            if not budget.has_room(amount) and (budget.is_out_of_calls or not (may_wait and budget.reserved)):
                error = budget.error(amount)
                session.stop(error)
                raise error

    def _amount(self, bound: CostBound, share: float) -> float:
        budgets = [session.budget for session in self.session.chain if session.budget.max_cost is not None]
        return max(bound.least, min([bound.most, *(budget.allowance(bound, share) for budget in budgets)]))

    def settle(self, reserved: Reservation | None, charge: float | None, *, sent: bool = True) -> None:
        """Charge a request in place of its reservation. In a batch, that may be from an earlier try's sessions."""
        with self.session.changed:
            if reserved:
                for budget in reserved.budgets:
                    budget.hold(-1, -reserved.amount)
            for session in self.session.chain if sent else ():
                session.budget.charge(self.lm.model, charge)
            self.session.changed.notify_all()

    def fault(self, error: Exception, request: Request) -> faults.Fault:
        keys = [self.prepared.options.get("api_key"), self.lm.kwargs.get("api_key")]
        return faults.Fault(faults.diagnose(error, request), faults.scrub(error, keys), error)

    def wasted(self, fault: faults.Fault, response: Response) -> faults.Fault:
        """Count a reply that was paid for and cannot be used, and return its fault."""
        outcome = StoredOutcome(answers=[wire.stored_completion(response)], cost=self.cost(response))
        self.session.count(self.label[0], StageUsage(live=outcome.totals()), self.session.chain)
        fault.response = response
        return fault

    def give_up(self, fault: faults.Fault, tries: int) -> FGTError:
        """Stop the session, and return the error to raise."""
        error = faults.fatal(fault, self.lm, self.route, tries)
        self.session.fail(error)
        return error
