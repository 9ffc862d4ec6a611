"""Ask the model for each of a call's `n` replies, live or in a batch, and make one record of them.

outcome = Asked(call).complete()
"""

from dspy.lm15 import Request

from fgt_dspy.lm import seam, wire
from fgt_dspy.lm.engines.adapting import Adapted
from fgt_dspy.lm.engines.call import Call, Engine
from fgt_dspy.lm.engines.limiting import Limited
from fgt_dspy.lm.engines.live import Live
from fgt_dspy.lm.engines.retrying import Retrying
from fgt_dspy.lm.faults import Fault
from fgt_dspy.lm.prices import price_on
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.lm.usage import StageUsage, Totals


class Asked:
    """An overflow or a refusal is an outcome like any other: it concerns this call alone."""

    def __init__(self, call: Call) -> None:
        self._call = call

    def complete(self) -> StoredOutcome:
        call, batches = self._call, self._call.session.stores.batches
        requests = seam.requests(call.lm, call.prepared)
        engine: Engine
        if batches and batches.takes(call.lm, call.route):
            engine = batches.engine(call, requests)
        else:
            engine = Retrying(call, Adapted(call, Limited(call, Live(call))))
        outcomes = []
        for request in requests:
            outcome = self._ask(engine, request)
            call.live = True
            for session in call.session.chain:
                session.meter.add(call.label[0], StageUsage(live=outcome.totals()))
            if outcome.error or len(requests) == 1:
                return outcome
            outcomes.append(outcome)
        total = sum((outcome.totals() for outcome in outcomes), Totals())
        return StoredOutcome(answers=[outcome.answers[0] for outcome in outcomes], cost=total.cost)

    def _ask(self, engine: Engine, request: Request) -> StoredOutcome:
        call = self._call
        try:
            response = engine.complete(request)
        except Fault as fault:
            unbilled = 0.0 if price_on(call.lm, call.route) else None
            cost = call.cost(fault.response) if fault.response else unbilled
            return StoredOutcome.model_validate({"error": fault.kind, "message": fault.said, "cost": cost})
        call.responses.append(response)
        return StoredOutcome(answers=[wire.stored_completion(response, call.seconds)], cost=call.cost(response))
