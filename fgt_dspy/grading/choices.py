"""Decide which of a closed set of answers a piece of text names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from .labels import family, letter_of, listed_labels, options
from .numbers import DIGITS, as_quantity
from .prose import FILLERS, key, plain, sentences, tokens, trim, without_reason
from .values import as_date

# A bare "A" or "I" before a word is English, and no option.
_LETTER = re.compile(
    r"(?<![A-Za-z0-9])[(\[] ?([A-Za-z]) ?[)\]]|^([a-z])(?=[).:](?: |$))"
    r"|\b(?i:option|choice|letter) ([A-Z]|[b-z]|a(?! \w))(?![\w'])"
    r"|(?![AI] (?!(?:or|and|is|because|since|seems|but)\b)[\"']?\w)"
    r"(?<![A-Za-zÀ-ɏ0-9_'.&°-])([A-Z])(?![A-Za-zÀ-ɏ0-9_+#&]|['.-]\w| =)"
)
_DENIED_BEFORE = re.compile(
    r"(?i)(?:n't|\bnon|不是|不|\b(?:not|never|neither|nor|cannot|than|instead of|rules? out|eliminates?|except|unlike"
    r"|nicht|kein|pas|no es))"
    r"(?: (?:an?|the|be|about|really|quite|considered|option|choice|(?<=n't )\w+ly|(?<=not )(?!only)\w+ly)){0,3}"
    r"[ -]?[\"']?$"
)
_DENIED_AFTER = re.compile(
    r"[\"')]?(?:(?::| -)? (?:(?:is|are|would be|seems) )?(?:wrong|incorrect|ruled out)\b| (?:is not|isn't|does not"
    r"|doesn't|cannot|can't) (?:be |have |use )?(?:the |correct|right|it\b|fit|apply|work|match))"
)
_ALONE = re.compile(r"(?! [^\W\d])| (?:or|and|because|since|as|is|it|this|the|he|she|they|you|i)\b", re.IGNORECASE)
_COMMON = frozenset(["no", "none", "other", "not", "all", "both", "so", "on", "or", "and", "as", "i", *FILLERS])
_HEDGES = "or|also|otherwise|maybe|possibly|perhaps|oder|ou"
_LISTING = re.compile(rf"[\"') ,/&|(]*(?:and )?(?:option )?[\"'(]?|.*\b(?:{_HEDGES})\b.*")
# The "travel" of "weather, travel" is a second class, though no label has it.
_REMARKS = r"\w+ly|again|correct|here|indeed|overall|please|right|sure|thanks|then|though|yes"
_SECOND = re.compile(rf"(?:[,;] ?| and )(?!(?:{_REMARKS})\b)[^\W\d][\w-]+\.?", re.IGNORECASE)
_LINK = re.compile(r"(?:\b(?:is|it's|are|be|as|to|therefore|thus|so)|[=:→])[ ,]*(?:(?:an?|the|option) )?[\"']?$", re.I)
_NOTHING_MORE = re.compile(r"(?: overall| here| instead)?[.!\"' ]*")
_DOUBT = re.compile(r"\b(?:whether|if|unsure|not sure|unclear|let's|let me)\b|\?$", re.IGNORECASE)
_SYNONYMS = dict.fromkeys(("yes", "y", "yep", "true"), 0) | dict.fromkeys(("no", "n", "nope", "false"), 1)
_PREFIXES = ("in", "im", "un", "non", "ir", "il", "not ", "non ")
_NEGATION = re.compile(r"\b(?:not|never|cannot)\b|n't", re.IGNORECASE)
_UNSURE = re.compile(r"\b(?:may|might|maybe|could|or|determine|say|says|know|only|but|need)\b", re.IGNORECASE)
_NO_SUBJECT = re.compile(r"(?i)(?:\w+, |so )?(?:(?:it|this|that|the (?:sentence|statement|claim))\b|(?:not )?\w+\W*$)")
_ASKING = re.compile(r"(?:^|, |: )(is|are|was|were|do|does|did|can|will|would|should|has|have) ([^?,]+)\?", re.I)


class Mention(NamedTuple):
    answer: str
    start: int
    end: int
    by_letter: bool = False


class Choices:
    """The possible answers, with the letter and the text that name each."""

    def __init__(self, letters: dict[str, str], texts: dict[str, str]) -> None:
        self.letters = letters
        self.texts = {answer: trim(plain(text)) for answer, text in texts.items()}
        self._phrases: dict[tuple[str, ...], list[str]] = {}
        for answer, text in self.texts.items():
            named = self._phrases.setdefault(_in_digits(key(text)), [])
            # Two options with one text are rivals. The labels "Yes" and "yes" are one class.
            if not named or answer in letters.values():
                named.append(answer)
        # Longest first, so that "card not working" is not found inside "virtual card not working".
        self._lengths = sorted({len(phrase) for phrase in self._phrases}, reverse=True)
        self._openers = {phrase[0] for phrase in self._phrases}

    @staticmethod
    def of(question: str, labels: Collection[str]) -> "Choices | None":
        """The question's options, or else the task's labels, or None if the answer is open."""
        lettered, listed = _offered(question)
        # A ticket may list steps a) and b) and still be routed to a team.
        if lettered and (not labels or any(letter_of(label.upper()) or lettered.exactly(label) for label in labels)):
            return lettered
        classes = tuple(sorted(labels)) or listed
        return _classes(classes) if classes else None

    def exactly(self, text: str) -> str | None:
        """The answer that the whole text spells."""
        text = trim(text)
        if answer := self.letters.get(letter_of(text) or ""):
            return answer
        # Options may differ only in case or punctuation, so their own spelling goes first.
        found = [answer for answer, own in self.texts.items() if own == text]
        found = found or self._phrases.get(_in_digits(key(text)), [])
        if not found and (quantity := as_quantity(text)):
            found = [a for a, own in self.texts.items() if (other := as_quantity(own)) and other.equals(quantity)]
        if not found and (day := as_date(text)):
            found = [answer for answer, own in self.texts.items() if as_date(own) == day]
        return only(found) if found else self.letters.get(text.upper())

    def stated_by(self, text: str, question: str = "") -> list[str]:
        """The answers given by the text after a cue such as `Answer:`. More than one is a hedge."""
        for items in ([text], text.split(";", 20), [without_reason(text)]):
            if all(map(self.exactly, items)):
                return list(filter(None, map(self.exactly, items)))
        first, mentions = sentences(text)[0], self._mentions(text)
        if mentions and mentions[0].start < len(first):
            head, rest = mentions[0], text[mentions[0].end :]
            # The claim runs to a reason or a full stop. That of "B. blue" is none.
            claim = without_reason("x" + re.split(r"(?<=\w\w)\. (?!Or\b)", rest)[0])
            rivals = [each for each in mentions if each.answer != head.answer and each.start < head.end + len(claim)]
            has_second = not self.letters and not family(head.answer) and not head.start and _SECOND.fullmatch(rest)
            if has_second or _is_one_of_two(text, head):
                return [head.answer, "another"]
            if rivals and (verdict := _verdict(first, [each for each in mentions if each.end <= len(first)], "=")):
                return [verdict]
            if rivals and _LISTING.fullmatch(text[head.end : rivals[0].start]):
                return [head.answer, rivals[0].answer]
            if head.start <= 1 or not rivals:
                return [] if _DOUBT.search(text[: head.start]) else [head.answer]
        # "Ana" is "Ana came third" when no other option holds the word.
        words = set(key(trim(first))) - FILLERS
        holders = [answer for answer in self.letters.values() if words <= set(key(self.texts.get(answer, "")))]
        return self.named_by(first, question) or (holders if words and len(holders) == 1 else [])

    def opening(self, text: str) -> str | None:
        """The answer that the text opens with and sets apart, as in "No, it is not." or "(B) blue"."""
        mentions = self._mentions(text)
        if not mentions or text[: mentions[0].start].strip("\"'") or len(self.stated_by(text)) != 1:
            return None
        head = mentions[0]
        apart = re.match(r"[\"']?(?:[.,:;!?)。—]| [-–—(]| because| since|$)", text[head.end :])
        return head.answer if apart or (head.by_letter and text[head.end - 1] == ")") else None

    def named_by(self, sentence: str, question: str = "") -> list[str]:
        """The answers that a sentence asserts."""
        if answer := self.exactly(sentence):
            return [answer]
        if day := as_date(trim(sentence.rpartition(" is ")[2])):
            return [answer for answer, own in self.texts.items() if as_date(own) == day]
        for claim in dict.fromkeys((without_reason(sentence), sentence)):
            mentions = self._mentions(claim)
            if _DOUBT.search(claim[: mentions[0].start] if mentions else claim) or sentence.endswith("?"):
                return []
            if answer := _verdict(claim, mentions) if mentions else implied(claim, question, self.texts):
                return [answer]
            if named := list(dict.fromkeys(mention.answer for mention in mentions)):
                return [*named, "another"] if len(named) == 1 and _is_one_of_two(claim, mentions[-1]) else named
        return []

    def ends(self, sentence: str) -> bool:
        """Whether a sentence ends on an answer, as "It is valid." does and "A valid one has two parts." does not."""
        return any(_NOTHING_MORE.fullmatch(sentence, mention.end) for mention in self._mentions(sentence))

    def _mentions(self, text: str) -> list[Mention]:
        """Where answers are named and not denied. A letter outranks text, unless the two are offered as a choice."""
        kept: list[Mention] = []
        denied_until = len(text)
        for mention in self._letters_and_phrases(text):
            chained = text[denied_until : mention.start] in (" or ", " nor ")
            if chained or _DENIED_BEFORE.search(text, max(0, mention.start - 50), mention.start):
                denied_until = mention.end
                if "neither" not in text.casefold() and (other := opposite(mention.answer, self.texts)):
                    kept.append(mention._replace(answer=other))
            elif not _DENIED_AFTER.match(text, mention.end):
                kept.append(mention)
        if any(mention.by_letter for mention in kept) and not re.search(r"\bor\b", text) and len(self.texts) > 1:
            turn = text.rfind(" but ") if " but " in text else len(text)
            return [mention for mention in kept if mention.by_letter or not 0 < mention.start < turn]
        return kept

    def _letters_and_phrases(self, text: str) -> list[Mention]:
        """In order. The "B" of "Vitamin B" is no letter, and "(B) blue" is one mention."""
        phrases = list(self._phrases_in(text))
        letters = [
            Mention(answer, *match.span(), by_letter=True)
            for match in _LETTER.finditer(text)
            if (answer := self.letters.get(match[match.lastindex or 0].upper()))
            and not any(each.start <= match.start() and match.end() <= each.end for each in phrases)
        ]
        found: list[Mention] = []
        for mention in sorted(letters + phrases, key=lambda each: each.start):
            follows_letter = found and found[-1].by_letter and not mention.by_letter
            if follows_letter and not text[found[-1].end : mention.start].strip(" .:)(-\"'"):
                found[-1] = found[-1]._replace(end=max(found[-1].end, mention.end))
            else:
                found.append(mention)
        return found

    def _phrases_in(self, text: str) -> Iterator[Mention]:
        pieces = tokens(text)
        words, end = _in_digits(piece[0].casefold() for piece in pieces), 0
        for at, word in enumerate(words):
            start = pieces[at].start()
            if start < end or word not in self._openers or text[start - 1 : start] == "_":
                continue
            for phrase in filter(self._phrases.get, (words[at : at + length] for length in self._lengths)):
                stop = pieces[at + len(phrase) - 1].end()
                # "no" is a label in "No, it is not", but not in "there is no way".
                is_grammar = len(phrase) == 1 and word in _COMMON and not _ALONE.match(text, stop)
                if not is_grammar and not re.match(r"[_-]\w|[+#]", text[stop : stop + 2]):
                    end = stop
                    yield from (Mention(answer, start, end) for answer in self._phrases[phrase])
                    break


def only(answers: Collection[str]) -> str | None:
    """The one answer, or None if there are several or none."""
    return min(answers) if len(set(answers)) == 1 else None


def _in_digits(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(DIGITS.get(word, word) for word in words)


def _verdict(sentence: str, mentions: list[Mention], sign: str = "") -> str | None:
    """The answer that a sentence ends on, as in "True and False is False" but not "It is True or False"."""
    if len(mentions) < 2 or not _NOTHING_MORE.fullmatch(sentence, mentions[-1].end):
        return None
    link = sentence[mentions[-2].end : mentions[-1].start]
    return mentions[-1].answer if sign in link and _LINK.search(link) and not _LISTING.fullmatch(link) else None


def _is_one_of_two(text: str, mention: Mention) -> bool:
    """A hedge, even if its other half is not a label that we know."""
    after, before = text[mention.end :], text[: mention.start]
    return bool(re.match(r",? \(?or \S+(?: \S+)?$", after) or re.fullmatch(r"(?i)(?:either )?\S+ or ", before))


@lru_cache(maxsize=8)
def _offered(question: str) -> tuple[Choices | None, tuple[str, ...]]:
    """The question's lettered options, and its unlettered ones."""
    texts = {f"({letter})": text for letter, text in options(question).items()}
    return Choices({answer[1]: answer for answer in texts}, texts) if texts else None, listed_labels(question)


@lru_cache(maxsize=32)
def _classes(labels: tuple[str, ...]) -> Choices:
    letters = {letter: label for label in labels if (letter := letter_of(label))}
    # Rows whose labels are (A) and (B) may be answered with (C), which is wrong rather than unparsed.
    if any(label.startswith("(") for label in letters.values()):
        letters = {letter: f"({letter})" for letter in ascii_uppercase} | letters
    return Choices(letters, {label: label for label in labels if not letter_of(label)})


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
