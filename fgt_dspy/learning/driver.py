"""The one course of learning: a strategy teaches a subject, the result is checked or validated, and then finished."""

import logging
from collections.abc import Mapping, Sequence

from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError
from fgt_dspy.guidebook import Conflict, Guidebook, Provenance, Round, Suspect
from fgt_dspy.learning import check
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.finishing import proofread
from fgt_dspy.learning.paging import shuffled
from fgt_dspy.learning.revising import fit
from fgt_dspy.learning.starting import without_repeats
from fgt_dspy.learning.strategy import Agents, Strategy, choose_strategy, strategy_named
from fgt_dspy.learning.subject import Books, Learned, Parts, Result, Subject, books_of
from fgt_dspy.learning.validation import Validator
from fgt_dspy.lm import Session
from fgt_dspy.text import plural, shorten, visible

_MOST_NAMED = 10
_GUARDS = {
    "copied": "Name the task's own terms in it, or with --keep-term (in Python, keep_terms=).",
    "conflict": "If a row can have several labels, say so with --metric set.",
    "size": "Raise --max-prompt-tokens, or use --select.",
}
_log = logging.getLogger("fgt_dspy")
_findings = logging.getLogger("fgt_dspy.findings")


def drive(
    subject: Subject,
    agents: Agents,
    start: Books,
    rows: Sequence[Row],
    held: Sequence[Row] = (),
    test: Sequence[Row] = (),
    *,
    calls: Session,
    validate_empty: bool = True,
) -> Parts:
    """Add to the guidebooks `start` from `rows`. Validation rows, `held`, take the place of the check.

    Guidebooks that are worse there, or on the `test` rows, are withheld. Without `validate_empty`, validation is left
    out when nothing was learned. A `BudgetError` carries the best guidebooks so far as its `partial`.
    """
    settings = agents.settings
    start = {part: _as_start(book, subject) for part, book in start.items()}
    name = choose_strategy(agents, len(rows), start)
    strategy = strategy_named(name)(agents, settings, validated=bool(held))
    checked = settings.check and calls.decide("check", lambda: True, missing=False)
    aside = shuffled(strategy.set_aside(start, rows), settings.seed) if checked and not held else []
    held_back = {row.id for row in aside}
    rows = [row for row in rows if row.id not in held_back]
    best = {part: Learned(book, Provenance()) for part, book in start.items()}

    def learn(so_far: Parts) -> Parts:
        nonlocal best
        best, rounds = dict(so_far), strategy.teach(subject, so_far, rows)
        learned = {part: after(so_far[part], done.updated(strategy=name), rows) for part, done in rounds.items()}
        if not any(each.provenance.rounds for each in so_far.values()):
            best = learned  # A later round counts only once validation has kept it.
        calls.check()
        return learned

    try:
        learn(best)
        results: Sequence[Result] = ()
        if held and (validate_empty or _has_changed(start, best)):
            for_the_test = 2 * len(test) * subject.calls_per_row
            best = Validator(subject, start, rows, held, calls, for_the_test).refine(best, learn)
        elif checked and (aside or _has_changed(start, best)):
            best, results = _checked(subject, start, best, rows, aside)
        if checked:
            answered = {each.row.id: each for each in results}  # Repeats were not, nor rows past a limit on runs.
            best = _finished(subject, strategy, start, best, rows, [answered.get(row.id, Result(row)) for row in aside])
        if checked and test and _has_changed(start, best):
            verdict = check.on_test_rows(subject, start, books_of(best), test)
            best = check.with_verdict(subject, start, best, verdict) if verdict.verdict == "worse" else best
    except BudgetError as error:
        error.partial = {part: Learned(book.replace(partial=True), story) for part, (book, story) in best.items()}
        raise
    return best


def _checked(
    subject: Subject, start: Books, learned: Parts, rows: Sequence[Row], aside: Sequence[Row]
) -> tuple[Parts, Sequence[Result]]:
    """The guidebooks with their verdict, and what they answered."""
    if aside:
        verdict, results = check.on_rows_set_aside(subject, start, books_of(learned), without_repeats(aside))
    else:
        unfit = {n for book, story in learned.values() for n in (*story.skipped, *(x.example for x in book.suspects))}
        some = shuffled(without_repeats(row for row in rows if row.id not in unfit), subject.settings.seed)
        verdict, results = check.on_training_rows(subject, start, books_of(learned), some)
        if subject.selects and any(each.overflowed for each in results):
            learned = {"": amended(learned[""], Round(fit=fit(subject, learned[""].guidebook, rows, results)), rows)}
            verdict, results = check.on_training_rows(subject, start, books_of(learned), some)
    records = {part: Round(check=check.answers_of(results, part, unseen=bool(aside))) for part in learned}
    learned = {part: Learned(book, story.followed_by(records[part])) for part, (book, story) in learned.items()}
    return check.with_verdict(subject, start, learned, verdict), results


def _finished(
    subject: Subject, strategy: Strategy, start: Books, learned: Parts, rows: Sequence[Row], aside: Sequence[Result]
) -> Parts:
    """The guidebooks that ship, with what the rows set aside add, and proofread."""
    finished = dict(learned)
    for part, (book, _) in learned.items():
        if book.withheld or not (aside or book.guidelines != start[part].guidelines):
            continue
        more = strategy.finish(subject, part, learned[part], rows, aside)
        if more is None:
            node = proofread(strategy.agents, subject.guards(part, book, ()), book.task, book.guidelines)
            more = Round(closing=() if node.guidelines == book.guidelines else (node.updated(name="final"),))
        finished[part] = amended(learned[part], more, [*rows, *(each.row for each in aside)])
    return finished


def _as_start(book: Guidebook, subject: Subject) -> Guidebook:
    """`book` without its measurements. It selects as the settings say, or else as it did before."""
    settings = subject.settings
    select = book.select if settings.select is None and subject.selects else settings.select or None
    cap = settings.max_prompt_tokens if select else None
    unmeasured = [rule.updated(effect=None) for rule in book.guidelines]
    return book.replace(guidelines=unmeasured, select=select, max_prompt_tokens=cap, check=None, withheld=())


def _has_changed(start: Books, learned: Parts) -> bool:
    return any(each.guidebook.prompt != start[part].prompt for part, each in learned.items())


def after(earlier: Learned, done: Round, rows: Sequence[Row]) -> Learned:
    """What was learned earlier, with one more round on these rows."""
    book = _guidebook_after(earlier.guidebook, done, rows).replace(validation=None)
    return Learned(book, Provenance(rounds=(*earlier.provenance.rounds, done)))


def amended(learned: Learned, more: Round, rows: Sequence[Row]) -> Learned:
    """What was learned, with a later step of its last round."""
    return Learned(_guidebook_after(learned.guidebook, more, rows), learned.provenance.followed_by(more))


def _guidebook_after(book: Guidebook, done: Round, rows: Sequence[Row]) -> Guidebook:
    """`book` with the guidelines, drops and findings of a round on these rows."""
    conflicts = [conflict for node in done.closing for conflict in node.conflicts]
    doubted = [Suspect(example=each.example, reason=each.suspect) for each in done.lessons if each.suspect]
    pairs = {pair.labels: pair for pair in (*book.inseparable, *done.inseparable)}
    book = book.replace(
        guidelines=done.closing[-1].guidelines if done.closing else book.guidelines,
        select=done.select or book.select,
        dropped=(*book.dropped, *(drop for node in done.nodes() for drop in node.dropped)),
        conflicts=(*book.conflicts, *conflicts),
        suspects=_once([*book.suspects, *doubted, *done.suspects]),
        against_policy=_once([*book.against_policy, *_against_policy(conflicts, rows), *done.against_policy]),
        inseparable=sorted(pairs.values(), key=lambda pair: (-len(pair.examples), pair.labels)),
        last_example=max(book.last_example, *(row.id for row in rows)),
        partial=False,
    )
    return with_cues(book, {row.id: row for row in rows}) if book.select else book


def _once(suspects: Sequence[Suspect]) -> list[Suspect]:
    return sorted({each.example: each for each in suspects}.values(), key=lambda each: each.example)


def _against_policy(conflicts: Sequence[Conflict], rows: Sequence[Row]) -> list[Suspect]:
    """The rows whose own guideline lost to a pinned one."""
    known, found = {row.id for row in rows}, []
    for conflict in (each for each in conflicts if each.kept.pinned):
        reason = f'What it teaches contradicts the pinned guideline "{conflict.kept.text}"'
        sources = known.intersection(conflict.lost.sources)
        found += [Suspect(example=number, reason=reason, guideline=conflict.kept.id) for number in sources]
    return found


def log_findings(learned: Mapping[str, Learned]) -> None:
    """Log the verdict, and what looks wrong in the data."""
    books = [each.guidebook for each in learned.values()]
    if any(book.withheld for book in books):
        advice = "So the starting prompt is kept. Read the guidelines in `withheld`, or ship them with ship_worse=True."
        _findings.warning("%s %s", books[0].check, advice)
    elif books[0].check:
        _findings.info("%s", books[0].check)
    select = next((done.select for each in learned.values() for done in each.provenance.rounds), None)
    if select:
        _findings.warning("The model did better with %d guidelines a question than with all, so it gets those.", select)
    for field, finding in {"suspects": "look wrong", "against_policy": "disagree with a pinned guideline"}.items():
        examples = sorted({each.example for book in books for each in getattr(book, field)})
        if examples:
            some = shorten(", ".join(map(str, examples)), 60)
            _findings.warning(f"These examples, counted from 1, have labels that {finding}: {some}. See `{field}`.")
    pairs = list(dict.fromkeys(" and ".join(pair.labels) for book in books for pair in book.inseparable))[:_MOST_NAMED]
    if pairs:
        _findings.warning("No cue in the inputs parts these labels: %s. See `inseparable`.", "; ".join(pairs))


def warn_of_losses(provenance: Provenance) -> None:
    skipped = provenance.skipped
    for example in sorted(skipped)[:_MOST_NAMED]:
        _log.warning("Skipped example %d: %s.", example, skipped[example].rstrip("."))
    if len(skipped) > _MOST_NAMED:
        _log.warning("Skipped %d more examples. The provenance names them all.", len(skipped) - _MOST_NAMED)
    failures = [node.failure for each in provenance.rounds for node in each.nodes() if node.failure]
    if failures:
        _log.warning("%s gave %s. The guidelines went on unmerged.", plural(len(failures), "merge"), failures[0])
    kept = [each for each in provenance.rounds if each.kept]
    drawn = {rule.id for each in kept for lesson in each.lessons for rule in lesson.guidelines}
    drops = [drop for each in kept for node in each.nodes() for drop in node.dropped if drop.reason in _GUARDS]
    gone = drawn & {leaf.id for drop in drops for leaf in provenance.leaves_of(drop.guideline)}
    if 2 * len(gone) > len(drawn):
        first = visible(f'"{shorten(drops[0].guideline.text)}" {drops[0].detail} {_GUARDS[drops[0].reason]}')
        _log.warning("The guards dropped %d of the %d guidelines learned, such as %s", len(gone), len(drawn), first)
