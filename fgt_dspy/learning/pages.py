"""Learn from whole data sets: draft from large pages, gather, audit against every row, and revise once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.guidebook import Round
from fgt_dspy.learning.auditing import audit
from fgt_dspy.learning.drafting import draft_and_gather
from fgt_dspy.learning.estimate import estimate_pages
from fgt_dspy.learning.finishing import read_rows_set_aside
from fgt_dspy.learning.paging import rows_to_read, set_aside
from fgt_dspy.learning.revising import revise, try_out
from fgt_dspy.learning.strategy import Calls, Strategy
from fgt_dspy.learning.subject import Books, Learned, Result, Subject


class Pages(Strategy):
    def set_aside(self, start: Books, rows: Sequence[Row]) -> list[Row]:
        return set_aside(rows, any(book.labels for book in start.values()), self.settings.seed)

    def teach(self, subject: Subject, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> dict[str, Round]:
        if self.agents.users_own:
            raise InputError('Your own feedback= and guideline= agents take one row at a time. Use strategy="rows".')
        chosen, left_off = rows_to_read(subject, rows)
        drafts = [draft_and_gather(subject, self.agents, part) for part in subject.parts(so_far, chosen)]
        with suppress(BudgetError):  # Each step gives drafts that are whole, so a stop keeps the best so far.
            drafts = [audit(draft) for draft in drafts]
            drafts, answers = try_out(subject, drafts)
            drafts = [revise(subject, draft, drafts, answers) for draft in drafts]
        return {draft.name: draft.done.followed_by(left_off) for draft in drafts}

    def finish(
        self, subject: Subject, name: str, learned: Learned, rows: Sequence[Row], aside: Sequence[Result]
    ) -> Round | None:
        return read_rows_set_aside(subject, self.agents, name, learned, rows, aside)

    def estimate(self, rows: Sequence[Row], *, labelled: bool, trace: float) -> Iterator[Calls]:
        return estimate_pages(self.agents, rows, labelled, trace, checked=self.settings.check and not self.validated)


STRATEGY = Pages
