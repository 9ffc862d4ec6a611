"""The engines that ask the model: for each of a call's replies, again after a fault, and within the limits."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import tenacity
from dspy.lm15 import Request, Response

from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.engines.call import Call, Reservation
from fgt_dspy.lm.engines.live import Live, as_sent
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.limits import CostBound
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.lm.usage import StageUsage

logger = logging.getLogger("fgt_dspy")

T = TypeVar("T")


@dataclass
class Limited:
    """Holds a request until every budget and the server's throttle have room for it, then charges what it cost."""

    call: Call
    inner: Live

    def complete(self, request: Request) -> Response:
        call, server, bound = self.call, self.call.server, self.call.cost_bound(request)
        opening = tuple(call.stored.texts) if request.config.cache else ()
        with call.session.changed:
            reserved = call.session.changed.wait_for(lambda: self._admit(bound, opening)) or []
            server.in_flight += 1
            server.started += 1
            epoch, alone_as = server.epoch, server.started if server.in_flight == 1 else None
        start, charge, kind = time.monotonic(), None, None
        try:
            response = self.inner.complete(request)
            call.seconds, charge = round(time.monotonic() - start, 3), call.charge(response)
            return response
        except Fault as fault:
            if fault.kind == "crowded":
                fault.kind = "too_long" if alone_as == server.started else "rate_limit"
            kind = fault.kind
            if fault.response or seam.timed_out(fault.error):  # After a time-out, the provider may bill the reply.
                charge = call.charge(fault.response) if fault.response else bound.least
            raise
        finally:
            with call.session.changed:
                if kind in faults.TOO_MANY:
                    server.limited(epoch)
                elif kind is None:
                    server.succeeded()
                server.answered |= kind != "unreachable"
                server.in_flight -= 1
                server.is_stored[opening] = True
                call.settle(reserved, charge, sent=kind != "unreachable")

    def _admit(self, bound: CostBound, opening: tuple[str, ...]) -> Reservation | None:
        call, server = self.call, self.call.server
        call.session.check()
        # A prompt is in the provider's cache only once a call has stored it. Until then, each would pay to.
        if not server.has_room or server.is_stored.get(opening) is False:
            return None
        reserved = call.reserve(bound)
        if reserved is None:
            call.stop_if_spent(bound, may_wait=True)
        elif opening:
            server.is_stored.setdefault(opening, False)
        return reserved


@dataclass
class Retrying:
    """Stands above the limits, as each try is paid for."""

    call: Call
    inner: Limited

    def complete(self, request: Request) -> Response:
        call = self.call
        return retry(call, lambda: self.inner.complete(as_sent(call, request)), self._allowed, call.session.pause)

    def _allowed(self, fault: Fault) -> int:
        policy = faults.RETRIES
        if fault.kind == "unreachable":  # One that has answered before may be restarting.
            return policy.passing if self.call.server.answered else policy.unreachable
        if fault.kind == "rate_limit":
            is_unexplained = "gemini" in self.call.lm.model and not faults.asked_wait(fault.error)
            return policy.spending if is_unexplained else policy.rate_limit
        return policy.passing if fault.kind in faults.MAY_PASS else 0


def retry(call: Call, step: Callable[[], T], allowed: Callable[[Fault], int], sleep: Callable[[float], None]) -> T:
    """Try a step until its `Fault` passes. One that outlasts the retries `allowed` for it stops the session."""
    failures, successes, model = -1, call.server.successes, call.lm.model
    try:  # Nearly every first try works, and setting tenacity up would add a tenth to the CPU of a call.
        return step()
    except Fault as fault:
        first = [fault]

    def attempt() -> T:
        if first:
            raise first.pop()
        return step()

    def count(state: Any) -> None:
        nonlocal failures, successes
        # A rate limit that lets other calls through is a queue, not a failure.
        is_queue = state.outcome.exception().kind in faults.TOO_MANY and call.server.successes > successes
        failures, successes = 0 if is_queue else failures + 1, call.server.successes

    def is_over(state: Any) -> bool:
        fault: Fault = state.outcome.exception()
        return failures >= allowed(fault) or fault.asks_too_long

    def say(state: Any) -> None:
        said, delay = state.outcome.exception().said, state.upcoming_sleep
        logger.info("%s: %s. Trying again in %.1f s.", model, said, delay)
        if delay > faults.RETRIES.longest or failures == faults.RETRIES.rate_limit:
            logger.warning("%s keeps failing or asks for a pause, and is tried for some minutes more: %s", model, said)

    def give_up(state: Any) -> None:
        error = call.give_up(state.outcome.exception(), state.attempt_number)
        raise error from error.__cause__

    def delay(state: Any) -> float:
        return faults.RETRIES.delay(failures, state.outcome.exception().error)

    passing = tenacity.retry_if_exception(lambda error: isinstance(error, Fault) and not error.is_final)
    return tenacity.Retrying(
        retry=passing,
        after=count,
        wait=delay,
        stop=is_over,
        before_sleep=say,
        sleep=sleep,
        retry_error_callback=give_up,
    )(attempt)


@dataclass
class Asked:
    """Makes one record of a call's replies. An overflow or a refusal is an outcome too: it concerns this call alone."""

    call: Call

    def complete(self) -> StoredOutcome:
        call, batches = self.call, self.call.session.batches
        requests, batched = seam.requests(call.lm, call.prepared), bool(batches and batches.takes(call.lm, call.route))
        call.go_live(batched=batched)
        engine = batches.engine(call, requests) if batched else Retrying(call, Limited(call, Live(call)))
        whole = StoredOutcome(cost=0.0)
        for request in requests:
            outcome = self._ask(engine, request)
            call.live = True
            for session in call.session.chain:
                session.count(call.label[0], StageUsage(live=outcome.totals()))
            if outcome.error or len(requests) == 1:
                return outcome
            whole = StoredOutcome(
                answers=whole.answers + outcome.answers, cost=(whole.totals() + outcome.totals()).cost
            )
        return whole

    def _ask(self, engine: Any, request: Request) -> StoredOutcome:
        call = self.call
        try:
            response = engine.complete(request)
        except Fault as fault:
            unbilled = 0.0 if call.price else None
            cost = call.cost(fault.response) if fault.response else unbilled
            return StoredOutcome.model_validate({"error": fault.kind, "message": fault.said, "cost": cost})
        call.responses.append(response)
        return StoredOutcome(answers=[wire.stored_completion(response, call.seconds)], cost=call.cost(response))
