"""The tree-gather agent: merge lists of guidelines into one, k lists at a time."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import plain, replies
from fgt_dspy.agents.asking import Agent
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, BudgetError, ReplyFault, TooLongError
from fgt_dspy.guards import Draft, Guards, NodeBuilder, Proposal, size
from fgt_dspy.guidebook import Guideline, Node
from fgt_dspy.lm import stage
from fgt_dspy.settings import Style
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import most_tokens
from fgt_dspy.tree_reduce import TreeReduce

# `most_tokens` counts nearly two for each word of a guideline.
_TOKENS_A_WORD = 2
_FEW = 40
"""A reply that is cut off with no more guidelines than this to merge would be cut off with half as many too."""


class Length(NamedTuple):
    """How long a merged list may be."""

    tokens: int
    cautious_tokens: int
    """The same by `most_tokens`, in which a list that is well within it is told its limit."""
    is_cap: bool

    def in_words(self, drafts: Sequence[Draft], prompts: Prompts) -> str:
        """The merge itself is asked to condense, so a cap costs no call of its own."""
        tokens = sum(size(draft.text) for draft in drafts)
        if sum(most_tokens(f"\n- {draft.text}") for draft in drafts) <= self.cautious_tokens:
            words = self.cautious_tokens // _TOKENS_A_WORD
        else:
            words = self.tokens * sum(len(re.findall(r"\w+", draft.text)) for draft in drafts) // tokens
        is_over = self.is_cap and tokens > self.tokens
        return prompts.phrase("gather.condense" if is_over else "gather.within", words=words)


class Merger(Agent):
    """One merge, in one call. Replace it with any module that takes these arguments and gives `guidelines`."""

    def __init__(self, *args: Any, **words: Any) -> None:
        super().__init__(*args, **words)
        self.merge = self.prompts.predictor(signatures.gather.Merge)
        self.merge_plainly = self.prompts.predictor(signatures.plain.Merge)

    def forward(self, task: str, guidelines: list[str], length: str) -> dspy.Prediction:
        """Give `guidelines`, each ending with its sources' numbers as "[1, 3]", and `conflicts`, pairs of numbers."""
        numbered = "\n".join(f"{number}. {text}" for number, text in enumerate(guidelines, 1))
        if self.is_plain(self.merge_plainly):
            copied = plain.merge(self, self.merge_plainly, numbered, len(guidelines))
            return dspy.Prediction(guidelines=copied, verbatim=True)

        def read(said: dspy.Prediction) -> dspy.Prediction:
            merged = replies.merged(said.merged, len(guidelines))
            return dspy.Prediction(guidelines=merged, conflicts=replies.pairs(said.conflicts))

        return self.ask(self.merge, read, task=task, length=length, guidelines=numbered)


class TreeGatherAgent(Agent):
    """Merge lists of guidelines, `k` at a time. A model proposes each merge, and code checks it: see `Guards`.

    `merger` is your own module, in the place of `Merger`. The other arguments are those of `Agent`.
    """

    def __init__(
        self, k: int = 5, style: Style = "auto", *, concurrency: int = 8, merger: Any = None, **words: Any
    ) -> None:
        super().__init__(style, **words)
        self.merger = merger or Merger(style, **words)
        self.tree = TreeReduce(k=k, concurrency=concurrency)

    def forward(self, task: str, lists: Sequence[str | Sequence[str | Guideline]]) -> dspy.Prediction:
        """Give `guidelines`, `levels` (every node of the tree) and `settled` (the last node).

        `lists` holds lists of texts or of `Guideline`s. A text's source is its list's number, from 1.
        """
        guards = Guards()
        leaves = [guards.admit(_guidelines(rules, number)) for number, rules in enumerate(lists, 1)]
        tree = self.tree(items=leaves, merge=Merging(guards, partial(self.propose, task, None), by_place=True).at)
        settled = guards.settle(tree.result)
        return dspy.Prediction(guidelines=list(settled.guidelines), levels=tree.levels, settled=settled)

    def combine(
        self, task: str, nodes: Sequence[Node], guards: Guards, name: str = "one merge", length: Length | None = None
    ) -> Node:
        """Merge some lists in one step."""
        return Merging(guards, partial(self.propose, task, length), by_place=True)(nodes, name)

    def propose(self, task: str, length: Length | None, drafts: Sequence[Draft]) -> Proposal:
        words = length.in_words(drafts, self.prompts) if length else self.prompts.phrase("gather.any_length")
        said = self.merger(task=task, guidelines=[draft.text for draft in drafts], length=words)
        merged = [pair for pair in map(replies.cited, replies.texts(said.guidelines)) if pair[0]]
        return Proposal(merged, said.get("conflicts") or (), bool(said.get("verbatim")))


def _guidelines(rules: str | Sequence[str | Guideline], source: int) -> list[Guideline]:
    return [
        rule if isinstance(rule, Guideline) else Guideline(id=f"e{source}.{number}", text=rule, wrong=(source,))
        for number, rule in enumerate([rules] if isinstance(rules, str) else rules, 1)
    ]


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
