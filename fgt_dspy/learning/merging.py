"""Merge the drafts of some pages. The teacher sees the evidence behind each guideline, and settles disagreements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, ReplyFault, TooLongError
from fgt_dspy.guards.drafts import Draft, NodeBuilder, Proposal
from fgt_dspy.guidebook import Node
from fgt_dspy.learning import lengths
from fgt_dspy.learning.paging import Pager
from fgt_dspy.lm import stage


@dataclass(frozen=True)
class DraftMerger:
    pager: Pager
    page_of: Mapping[int, int]
    """The page that each row was on."""

    def __call__(self, nodes: Sequence[Node], name: str) -> Node:
        guards = self.pager.part.guards
        list_of = {rule.id: at for at, node in enumerate(nodes) for rule in node.guidelines}
        with stage("gather", name):
            building = self._merge(guards.drafts(rule for node in nodes for rule in node.guidelines), list_of)
        return guards.close(building)

    def _merge(self, drafts: list[Draft], list_of: Mapping[str, int]) -> NodeBuilder:
        agents, part, size = self.pager.agents, self.pager.part, self.pager.size
        if len(drafts) < 2 or len({list_of[rule.id] for draft in drafts for rule in draft.members}) < 2:
            return NodeBuilder(drafts)
        labels = {label for draft in drafts for label in part.guards.labels_in(draft.text)}
        if len(labels) > size.labels or lengths.of_guidelines(drafts) > size.tokens:
            return self._in_halves(drafts, list_of)
        building, given = NodeBuilder(), [(draft.guideline().section, self._with_evidence(draft)) for draft in drafts]
        try:
            said = agents.pages.merge(part.brief(agents.prompts), given, lengths.asked_of_pages(part, agents.prompts))
        except TooLongError:
            return self._in_halves(drafts, list_of)
        except BadReplyError as error:
            if error.fault is ReplyFault.CUT_OFF:
                return self._in_halves(drafts, list_of)
            building.failure = str(error)
            for draft in drafts:
                building.carry(draft)
            return building
        merged, sections = [(x.text, x.cited) for x in said.guidelines], [x.section for x in said.guidelines]
        part.guards.audit(drafts, Proposal(merged, sections=sections, overruled=said.overruled, settles=True), building)
        return building

    def _in_halves(self, drafts: list[Draft], list_of: Mapping[str, int]) -> NodeBuilder:
        """For more than one request or reply can hold. Guidelines that give one label stay together, and in order."""
        labels_in = self.pager.part.guards.labels_in
        order = sorted(range(len(drafts)), key=lambda at: (sorted(labels_in(drafts[at].text)), drafts[at].text))
        halves = [[drafts[at] for at in sorted(each)] for each in (order[: len(order) // 2], order[len(order) // 2 :])]
        threads = min(2, self.pager.agents.settings.concurrency)
        first, second = parallel_map(lambda half: self._merge(half, list_of), halves, threads)
        return NodeBuilder(
            drafts=first.drafts + second.drafts,
            dropped=first.dropped + second.dropped,
            carried=first.carried + second.carried,
            failure=first.failure or second.failure,
        )

    def _with_evidence(self, draft: Draft) -> str:
        phrase, rule = self.pager.agents.prompts.phrase, draft.guideline()
        rows = phrase("pages.at_least", count=rule.support) if rule.sampled else rule.support
        earlier = {each.id for each in self.pager.part.earlier.guidebook.guidelines}
        if any(each.id in earlier for each in draft.members):
            return phrase("pages.evidence_in_use", text=draft.text, rows=rows)
        pages = {self.page_of[number] for number in rule.sources if number in self.page_of}
        return phrase("pages.evidence", text=draft.text, pages=len(pages) or len(draft.members), rows=rows)
