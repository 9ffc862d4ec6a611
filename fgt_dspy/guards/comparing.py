"""Whether guidelines repeat, oppose or garble each other, judged from their words alone.

Each test errs towards "they differ". That costs a line in the prompt, where the other error would cost a rule.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from itertools import pairwise

from fgt_dspy.guards.reading import Clause, Reading
from fgt_dspy.guards.tokens import stem, word_set

# One of these turns a rule into another rule, however alike the rest.
_PIVOTS = {
    stem(word)
    for word in word_set(
        "not only except unless or all from more less least most over under above below both < > = + - / %"
    )
}
# Usually mere phrasing, as in "printer problems", unless the examples themselves use them.
_WEAK = {
    stem(word)
    for word in word_set(
        """problem issue topic subject word team category correct final contains includes says appears names
        first really clearly explicitly specifically generally usually"""
    )
}


def repeats(a: Reading, b: Reading, topics: Container[str] = ()) -> bool:
    """Whether they say the same, one perhaps with a few more words at its end. `topics` are words that always matter.

    No word may be swapped or put in between: "sort ascending" is nearly "sort descending", and "days" "business days".
    """
    if (a.answers, a.refused, a.numbers) != (b.answers, b.refused, b.numbers):
        return False
    short, long = sorted((_telling(a, topics), _telling(b, topics)), key=len)
    # Order matters ("from Oslo to Rome"), but not in "broken printer" and "printer is broken".
    if short == long or (a.answers and len(long) == 2 and short == long[::-1]):
        return bool(short or a.labels)
    more = long[len(short) :]
    if long[: len(short)] != short or 3 * len(more) > len(short):
        return False
    narrows = a.condition != b.condition or (a.answers and not a.condition)
    return not narrows and not any(word in _PIVOTS or word in topics for word in more)


def _telling(reading: Reading, topics: Container[str]) -> tuple[str, ...]:
    words = (word for word in reading.words if word != "input")
    return tuple(word for word in words if word not in _WEAK or word in topics) or reading.words


def opposes(a: Reading, b: Reading) -> bool:
    """Whether they describe one situation and demand different things in it."""
    if a.nuances != b.nuances:
        return False
    if a.answers or b.answers:
        # With several labels each, "not True is False" would oppose "not False is True".
        if a.words != b.words or max(len(each.answers) + len(each.refused) for each in (a, b)) > 1:
            return False
        if a.answers and b.answers:
            return a.answers != b.answers
        return bool({*a.answers, *b.answers} & (a.refused | b.refused))
    if a.condition != b.condition or a.refused != b.refused or a.words == b.words:
        return False

    def bare(reading: Reading, *ignored: str) -> list[str]:
        return [word for word in reading.words if word not in ignored]

    if bare(a, "not") == bare(b, "not"):
        return bool(a.condition) or "not" in a.words[:1] + b.words[:1]
    return bool(a.condition and a.numbers and b.numbers) and bare(a, *a.numbers) == bare(b, *b.numbers)


def garbles(merged: Reading, sources: Sequence[Reading], others: Sequence[Reading] = ()) -> str | None:
    """How a merged guideline contradicts its sources on a label or a number, if it does.

    Rewording passes. So does a generalisation that names no label or number. `others` are the inputs that it does
    not cite, whose cases it must not take over.
    """
    named = {label for source in sources for label in source.labels}
    if named and (unnamed := set(merged.answers) - named):
        return f"It answers {min(unnamed)}, which none of its sources names."
    exhaustive = merged.exhaustive and any(set(source.answers) & set(merged.answers) for source in sources)
    for source in sources:
        if merged.answers and source.answers and not exhaustive and not set(source.answers) & set(merged.answers):
            return f"It answers {merged.answers[0]} where a source answers {source.answers[0]}."
        if opposes(merged, source) or set(source.answers) & (merged.refused - set(merged.answers)):
            return "It says the opposite of a source."
    numbers = {number for source in sources for number in source.numbers}
    for new in sorted(merged.numbers - numbers):
        for lost in sorted(numbers - merged.numbers):
            if not numbers & merged.numbers or _beside(new, [merged]) & _beside(lost, sources):
                return f"It has {new} where its sources have {lost}."
    own = {word for source in sources for word in source.words}
    telling = set(merged.words) & own - {word for other in others for word in other.words}
    for other in () if telling or not merged.answers else others:
        taken = set(other.words) - own
        if other.answers and not set(other.answers) & set(merged.answers) and taken and taken <= set(merged.words):
            return f"It gives {merged.answers[0]} to a case that another guideline gives to {other.answers[0]}."
    clauses = [clause for source in sources for clause in source.clauses]
    swapped = _swapped(merged.clauses, clauses, lambda clause: clause.answers)
    if swapped := swapped or _swapped(merged.clauses, clauses, lambda clause: clause.numbers):
        return f"It gives {swapped} to a case that its sources give to another."
    return None


def _beside(number: str, readings: Sequence[Reading]) -> set[tuple[str, str]]:
    """The pairs of words that a number is one of, with a blank in its place."""
    pairs = (pair for reading in readings for pair in pairwise(reading.words) if number in pair)
    return {("", second) if first == number else (first, "") for first, second in pairs}


def _swapped(
    merged: Sequence[Clause], sources: Sequence[Clause], facts: Callable[[Clause], frozenset[str]]
) -> str | None:
    """A label or number whose clause has more words from other facts' clauses than from its own."""
    if len({fact for clause in merged for fact in facts(clause)}) < 2:
        return None
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for clause in sources:
        for word in clause.words:
            owners[word] |= facts(clause)
    for clause in merged:
        if len(facts(clause)) == 1 and any(facts(clause) & facts(source) for source in sources):
            known = [owners[word] for word in set(clause.words) if owners[word]]
            if sum(not own & facts(clause) for own in known) > sum(own == facts(clause) for own in known):
                return min(facts(clause))
    return None


def covered(merged: Reading, given: Sequence[Reading]) -> list[int]:
    """Which of the given guidelines a merged one takes in, for a merge that cites none.

    Guidelines often share a frame and differ in one word, so it is each one's rarest words that must be there.
    """
    counts = Counter(word for reading in given for word in set(reading.words))
    present = set(merged.words)
    found = []
    for index, reading in enumerate(given):
        words = set(reading.words)
        fewest = min((counts[word] for word in words), default=0)
        rarest = {word for word in words if counts[word] == fewest}
        if reading == merged or (
            words and len(words & present) >= 0.4 * len(words) and len(rarest & present) >= 0.5 * len(rarest)
        ):
            found.append(index)
    return found
