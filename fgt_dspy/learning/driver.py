"""The one loop: choose a strategy, have it teach a subject, validate, and learn again for as long as that helps.

learned = drive(subject, agents, settings, {"": Guidebook(task=task)}, rows, held)
"""

from collections.abc import Mapping, Sequence

import dspy

from fgt_dspy.agents.asking import is_plain_for, taught_by
from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError
from fgt_dspy.guidebook import Provenance, Round
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.findings import with_findings
from fgt_dspy.learning.rounds import guidebook_after
from fgt_dspy.learning.strategy import Agents, strategy_named
from fgt_dspy.learning.subject import Books, Learned, Subject
from fgt_dspy.learning.validation import Validator
from fgt_dspy.lm import Session
from fgt_dspy.settings import Settings

MOST_ROW_BY_ROW = 200


def drive(
    subject: Subject,
    agents: Agents,
    settings: Settings,
    start: Books,
    rows: Sequence[Row],
    held: Sequence[Row],
    *,
    calls: Session,
    reserve_calls: int = 0,
    validate_empty: bool = True,
    judged: bool = False,
) -> dict[str, Learned]:
    """Add to the guidebooks `start` from `rows`, and validate them on any `held` rows.

    A `BudgetError` carries the best guidebooks so far as its `partial`. Validation leaves `reserve_calls` of a budget
    unspent, and without `validate_empty` it is left out when nothing was learned. `judged` says that a model grades.
    """
    name = choose_strategy(agents, settings, len(rows))
    strategy = strategy_named(name)(agents, settings)
    cap = settings.select and settings.max_prompt_tokens
    start = {part: book.replace(select=settings.select, max_prompt_tokens=cap) for part, book in start.items()}
    best = {part: Learned(book, Provenance()) for part, book in start.items()}

    def learn(so_far: Mapping[str, Learned]) -> dict[str, Learned]:
        nonlocal best
        best = dict(so_far)
        rounds = strategy.teach(subject, so_far, rows)
        learned = {
            part: after(so_far[part], done.model_copy(update={"strategy": name}), rows) for part, done in rounds.items()
        }
        if not any(each.provenance.rounds for each in so_far.values()):
            best = learned  # A later round counts only once validation has kept it.
        calls.check()
        return learned

    try:
        learned = learn(best)
        if held and (validate_empty or any(each.guidebook.guidelines for each in learned.values())):
            learned = Validator(subject, start, rows, held, calls, settings, reserve_calls, judged).refine(
                learned, learn
            )
    except BudgetError as error:
        error.partial = {part: Learned(book.replace(partial=True), story) for part, (book, story) in best.items()}
        raise
    return learned


def after(earlier: Learned, done: Round, rows: Sequence[Row]) -> Learned:
    """What was learned earlier, with one more round on these rows."""
    book = guidebook_after(earlier.guidebook, done)
    book = with_findings(book, done, rows)
    if book.select:
        book = with_cues(book, {row.id: row for row in rows})
    return Learned(book, Provenance(rounds=(*earlier.provenance.rounds, done)))


def choose_strategy(agents: Agents, settings: Settings, rows: int) -> str:
    """The name of the strategy that `settings` asks for, or that suits this many rows and these agents."""
    if settings.strategy != "auto":
        return settings.strategy
    with taught_by(agents.teacher):
        plain = is_plain_for(
            settings.style, next((each.lm for each in agents.guideline.predictors()), None) or dspy.settings.lm
        )
    return "rows" if rows <= MOST_ROW_BY_ROW or plain or agents.users_own else "pages"
