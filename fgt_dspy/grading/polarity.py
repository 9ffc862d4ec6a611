"""Two-way answers that are given without their label."""

import re
from collections.abc import Mapping

from .prose import FILLERS, key, sentences

_SYNONYMS = dict.fromkeys(("yes", "y", "yep", "true"), 0) | dict.fromkeys(("no", "n", "nope", "false"), 1)
_PREFIXES = ("in", "im", "un", "non", "ir", "il", "not ", "non ")
_NEGATION = re.compile(r"\b(?:not|never|cannot)\b|n't", re.IGNORECASE)
_UNSURE = re.compile(r"\b(?:may|might|maybe|could|or|determine|say|says|know|only|but|need)\b", re.IGNORECASE)
_NO_SUBJECT = re.compile(r"(?i)(?:\w+, |so )?(?:(?:it|this|that|the (?:sentence|statement|claim))\b|(?:not )?\w+\W*$)")
_ASKING = re.compile(r"(?:^|, |: )(is|are|was|were|do|does|did|can|will|would|should|has|have) ([^?,]+)\?", re.I)


def opposite(answer: str, texts: Mapping[str, str]) -> str | None:
    """What "not valid" or "not true" leaves. "Not positive" leaves nothing, as it may mean neutral."""
    own = " ".join(key(texts.get(answer, "")))
    prefixed = {form for prefix in _PREFIXES for form in (prefix + own, own.removeprefix(prefix))}
    forms = {"true": {"false"}, "false": {"true"}}.get(own, prefixed)
    return next((name for name, text in texts.items() if name != answer and " ".join(key(text)) in forms), None)


def implied(claim: str, question: str, texts: Mapping[str, str]) -> str | None:
    """The yes or no of a sentence that repeats the question as a statement."""
    by_word = {text.casefold(): answer for answer, text in texts.items()}
    pair = next((pair for pair in (("yes", "no"), ("true", "false")) if set(pair) <= set(by_word)), None)
    if pair is None:
        return None
    if (bare := " ".join(key(claim))) in _SYNONYMS:
        return by_word[pair[_SYNONYMS[bare]]]
    asked = [match for sentence in sentences(question[-4000:]) if (match := _ASKING.search(sentence))]
    if not asked or _UNSURE.search(claim):
        return None
    needed = [word for word in key(asked[-1][2]) if word not in FILLERS]
    # "It is plausible" answers "Is the claim plausible?", but "Bo tells the truth" does not answer for Al.
    if asked[-1][1].casefold() in ("is", "are", "was", "were") and _NO_SUBJECT.match(claim):
        needed = needed[-1:]
    said = {_stem(word) for word in key(claim)}
    unsaid = [word for word in map(_stem, needed) if word not in said]
    negated = [word for word in unsaid if any(prefix + word in said for prefix in _PREFIXES)]
    denials = len(negated) + len(_NEGATION.findall(claim)) - len(_NEGATION.findall(asked[-1][2]))
    return by_word[pair[denials]] if needed and unsaid == negated and denials in (0, 1) else None


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)
