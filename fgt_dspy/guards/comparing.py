"""Whether guidelines repeat, oppose or garble each other, judged from their words alone.

Each test errs towards "they differ". That costs a line in the prompt, where the other error would cost a rule.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from itertools import combinations, pairwise

from fgt_dspy.guards.reading import Clause, Reading
from fgt_dspy.guards.tokens import stem, word_set

WordsOf = Callable[[str], frozenset[str]]
Case = set[tuple[str, bool]]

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
    # In another language the further word may be a pivot that is not known here: "Runde das Ergebnis nicht".
    return not narrows and not any(word in _PIVOTS or word in topics for word in more) and a.is_english and b.is_english


def repeat_keys(reading: Reading) -> list[Hashable]:
    """A key for all of a guideline, then one for each beginning of it that would repeat it."""
    words, facts = _telling(reading, ()), (reading.answers, reading.refused, reading.numbers)
    if len(words) <= 2:
        return [(facts, frozenset(words))]
    return [(facts, words[: len(words) - fewer]) for fewer in range(len(words) // 4 + 1)]


def situation_key(reading: Reading) -> Hashable:
    """A value that guidelines which oppose each other share."""
    return tuple(word for word in reading.words if word != "not" and not word[-1].isdigit())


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


def garbles(
    merged: Reading, sources: Sequence[Reading], others: Sequence[Reading] = (), words_of: WordsOf | None = None
) -> str | None:
    """How a merged guideline contradicts its sources on a label or a number, if it does.

    Rewording passes. So does a generalisation that names no label or number. `others` are the inputs that it does
    not cite, whose cases it must not take over. `words_of` gives the words of a label's examples.
    """
    named = {label for source in sources for label in source.labels}
    # In "Technik, nicht Versand" the second label is refused, but only English is read that closely.
    if named and (unnamed := set(merged.answers) - named) and (named.isdisjoint(merged.answers) or merged.is_english):
        return f"It answers {min(unnamed)}, which none of its sources names."
    exhaustive = merged.exhaustive and any(set(source.answers) & set(merged.answers) for source in sources)
    for source in sources:
        if merged.answers and source.answers and not exhaustive and not set(source.answers) & set(merged.answers):
            return f"It answers {merged.answers[0]} where a source answers {source.answers[0]}."
        exchanged = merged.words == source.words and merged.answers == source.answers[::-1] != source.answers
        refuses = set(source.answers) & (merged.refused - set(merged.answers))
        if opposes(merged, source) or refuses or (exchanged and len(merged.clauses) == 1 and not merged.is_english):
            return "It says the opposite of a source."
    numbers = {number for source in sources for number in source.numbers}
    for new in sorted(merged.numbers - numbers):
        for lost in sorted(numbers - merged.numbers):
            if not numbers & merged.numbers or _beside(new, [merged]) & _beside(lost, sources):
                return f"It has {new} where its sources have {lost}."
    own = {word for source in sources for word in source.words}
    telling = any(all(word not in other.vocabulary for other in others) for word in merged.vocabulary & own)
    gained = merged.vocabulary - own
    for other in () if telling or not merged.answers else others:
        taken = not gained.isdisjoint(other.vocabulary) and other.vocabulary - own <= gained
        if taken and other.answers and not set(other.answers) & set(merged.answers):
            return f"It gives {merged.answers[0]} to a case that another guideline gives to {other.answers[0]}."
    clauses = [clause for source in sources for clause in source.clauses]
    swapped = _swapped(merged.clauses, clauses, lambda clause: clause.answers, words_of)
    if swapped := swapped or _swapped(merged.clauses, clauses, lambda clause: clause.numbers):
        return f"It gives {swapped} to a case that its sources give to another."
    return None


def _beside(number: str, readings: Sequence[Reading]) -> set[tuple[str, str]]:
    """The pairs of words that a number is one of, with a blank in its place."""
    pairs = (pair for reading in readings for pair in pairwise(reading.words) if number in pair)
    return {("", second) if first == number else (first, "") for first, second in pairs}


def _swapped(
    merged: Sequence[Clause],
    sources: Sequence[Clause],
    facts: Callable[[Clause], frozenset[str]],
    words_of: WordsOf | None = None,
) -> str | None:
    """A label or number that has changed places with another: the words of their cases fit better the other way round.

    One clause may borrow another source's phrasing, so that alone proves nothing. Where the examples tie some words
    to a label, those decide: "printer" does, and "in case of" does not.
    """
    written, given = _cases([clause for clause in merged if len(facts(clause)) == 1], facts), _cases(sources, facts)
    for a, b in combinations([fact for fact in written if fact in given], 2):
        only = {x: _telling_apart(given[x], given[y]) for x, y in _both(a, b)}
        if written[a].isdisjoint(only[b]) and written[b].isdisjoint(only[a]):
            continue
        seen = {fact: words_of(fact) if words_of else frozenset() for fact in (a, b)}
        tied = {x: {each for each in only[x] if each[0] in seen[x] and each[0] not in seen[y]} for x, y in _both(a, b)}
        by_words, by_rows = (
            [len(written[x] & cues[y]) - len(written[x] & cues[x]) for x, y in _both(a, b)] for cues in (only, tied)
        )
        if min(by_rows) > 0 or (min(by_words) >= 0 < sum(by_words) and sum(by_rows) >= 0):
            return a if by_words[0] + by_rows[0] > 0 else b
        for x, y in _both(a, b):  # Or one has lost its own case, and has taken some of the other's.
            if (
                written[x].isdisjoint((given[x] | only[x]) - written[y])
                and (tied if seen[x] else only)[y] & written[x] - written[y]
            ):
                return x
    return None


def _telling_apart(case: Case, other: Case) -> Case:
    """The words that only `case` has. A negation matters only for a word that both have: "a fee" and "no fee"."""
    unshared = {word for word, _ in case}.difference(word for word, _ in other)
    return (case - other) | {(word, negated) for word in unshared for negated in (True, False)}


def _both(a: str, b: str) -> tuple[tuple[str, str], ...]:
    return (a, b), (b, a)


def _cases(clauses: Sequence[Clause], facts: Callable[[Clause], frozenset[str]]) -> dict[str, Case]:
    """The words that go with each label or number, and whether each is negated."""
    cases: defaultdict[str, Case] = defaultdict(set)
    for clause in clauses:
        for fact in facts(clause):
            cases[fact].update((word, word in clause.denied) for word in clause.words)
    return cases
