"""One merge: a model proposes it, and code checks it. What is too much for one request or reply is merged in halves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, BudgetError, ReplyFault, TooLongError
from fgt_dspy.guards import Draft, Guards, NodeBuilder, Proposal
from fgt_dspy.guidebook import Node
from fgt_dspy.lm import stage

_FEW = 40
"""A reply that is cut off with no more guidelines than this to merge would be cut off with half as many too."""


@dataclass(frozen=True)
class Merging:
    guards: Guards
    propose: Callable[[Sequence[Draft]], Proposal]
    is_too_many: Callable[[Sequence[Draft]], bool] = lambda _: False
    concurrency: int = 1
    by_place: bool = False
    """Whether a request that is too long is halved as it stands, rather than by label."""

    def __call__(self, nodes: Sequence[Node], name: str) -> Node:
        """No call is made if the lists hold one list, or one guideline, between them."""
        list_of = {rule.id: at for at, node in enumerate(nodes) for rule in node.guidelines}
        with stage("gather", name):
            building = self._merge(self.guards.drafts(rule for node in nodes for rule in node.guidelines), list_of)
        building.disputes[:0] = [pair for node in nodes for pair in node.disputes]
        return self.guards.close(building)

    def at(self, nodes: Sequence[Node], position: tuple[int, int]) -> Node:
        """A merge of a `TreeReduce`."""
        return self(nodes, f"level {position[0]}, merge {position[1] + 1}")

    def _merge(self, drafts: list[Draft], list_of: Mapping[str, int]) -> NodeBuilder:
        if len(drafts) < 2 or len({list_of[rule.id] for draft in drafts for rule in draft.members}) < 2:
            return NodeBuilder(drafts)
        if self.is_too_many(drafts):
            return self._in_halves(drafts, list_of)
        building = NodeBuilder()
        try:
            self.guards.audit(drafts, self.propose(drafts), building)
        except TooLongError:
            return self._in_halves(drafts, list_of, self.by_place)
        except BudgetError:  # The session raises it again, once the best guidebook so far has been gathered.
            return NodeBuilder(drafts, failure="no reply, as the budget was spent")
        except BadReplyError as error:
            if error.fault is ReplyFault.CUT_OFF and len(drafts) > _FEW:
                return self._in_halves(drafts, list_of)
            building.failure = str(error)
            for draft in drafts:
                building.carry(draft)
        return building

    def _in_halves(self, drafts: list[Draft], list_of: Mapping[str, int], by_place: bool = False) -> NodeBuilder:
        """Guidelines that give one label stay together, unless they are parted `by_place`. The order is kept."""
        place = {rule.id: at for at, draft in enumerate(drafts) for rule in draft.members}
        order, middle = list(range(len(drafts))), len(drafts) // 2
        if not by_place:
            order.sort(key=lambda at: (sorted(self.guards.labels_in(drafts[at].text)), drafts[at].text))
        halves = [[drafts[at] for at in sorted(half)] for half in (order[:middle], order[middle:])]
        lists = place if by_place else list_of  # So each such half is merged, even if it is all from one list.
        first, second = parallel_map(lambda half: self._merge(half, lists), halves, min(2, self.concurrency))
        joined = first.drafts + second.drafts
        if not by_place:  # With no guards, a guideline may stand for none of its inputs.
            joined.sort(key=lambda draft: place[draft.members[0].id] if draft.members else len(drafts))
        return NodeBuilder(
            drafts=joined,
            dropped=first.dropped + second.dropped,
            carried=first.carried + second.carried,
            disputes=first.disputes + second.disputes,
            failure=first.failure or second.failure,
        )
