"""Decide which of a closed set of answers a piece of text names.

Choices.of("(A) red (B) blue", ()).named_by("Not red, but blue.")    # ["(B)"]
"""

import re
from collections.abc import Collection
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from ..text import tokens
from . import polarity
from .labels import family, letter_of, listed_labels, options
from .markup import plain, trim
from .numbers import NUMBER_WORDS, as_quantity
from .phrases import FILLERS, key, sentences, without_reason
from .values import as_date

_LETTER = re.compile(
    r"(?<![A-Za-z0-9])[(\[] ?(?P<bracketed>[A-Za-z]) ?[)\]]"
    r"|\b(?i:option|choice|letter) (?P<introduced>[A-Z]|[b-z]|a(?! \w))(?![\w'])"
    r"|^(?P<opening>[a-z])(?=[).:](?: |$))"
    r"|(?<![A-Za-zÀ-ɏ0-9_'.&°-])(?P<bare>[A-Z])(?![A-Za-zÀ-ɏ0-9_+#&]|['.-]\w| =)"
)
_NOT_AN_ARTICLE = re.compile(r"(?! [\"']?\w)| (?:or|and|is|because|since|seems|but)\b")
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:not|never|neither|nor|cannot|than|instead of|rules? out|eliminates?|except|unlike|nicht|kein|pas|no es)"
    r"|n't|\bnon|不是|不)"
    r"(?: (?:an?|the|be|about|really|quite|considered|option|choice|(?<=n't )\w+ly|(?<=not )(?!only)\w+ly)){0,3}"
    r"[ -]?[\"']?$",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"[\"')]?(?::| -)? (?:(?:is|are|would be|seems) )?(?:wrong|incorrect|ruled out)\b"
    r"|[\"')]? (?:is not|isn't|does not|doesn't|cannot|can't) "
    r"(?:be |have |use )?(?:the |correct|right|it\b|fit|apply|work|match)"
)
_ALONE = re.compile(r"(?! [^\W\d])| (?:or|and|because|since|as|is|it|this|the|he|she|they|you|i)\b", re.IGNORECASE)
_COMMON = frozenset(["no", "none", "other", "not", "all", "both", "so", "on", "or", "and", "as", "i", *FILLERS])
_LISTING = re.compile(
    r"[\"') ,/&|(]*(?:and )?(?:option )?[\"'(]?|.*\b(?:or|also|otherwise|maybe|possibly|perhaps|oder|ou)\b.*"
)
# The "travel" of "weather, travel" is a second class, though no label has it.
_SECOND = re.compile(
    r"(?:[,;] ?| and )"
    r"(?!(?:\w+ly|again|correct|here|indeed|overall|please|right|sure|thanks|then|though|yes)\b)[^\W\d][\w-]+\.?",
    re.IGNORECASE,
)
_VERDICT = re.compile(
    r"(?:\b(?:is|it's|are|be|as|to|therefore|thus|so)|[=:→])[ ,]*(?:(?:an?|the|option) )?[\"']?$", re.I
)
_NOTHING_MORE = re.compile(r"(?: overall| here| instead)?[.!\"' ]*")
_DOUBT = re.compile(r"\b(?:whether|if|unsure|not sure|unclear|let's|let me)\b|\?$", re.IGNORECASE)


class Mention(NamedTuple):
    answer: str
    start: int
    end: int
    by_letter: bool = False


def _digits(words: Collection[str]) -> tuple[str, ...]:
    return tuple(str(NUMBER_WORDS.get(word, word)) for word in words)


class Choices:
    """The possible answers, with the letter and the text that name each."""

    def __init__(self, letters: dict[str, str], texts: dict[str, str]) -> None:
        self.letters = letters
        self.texts = {answer: trim(plain(text)) for answer, text in texts.items()}
        self._phrases: dict[tuple[str, ...], list[str]] = {}
        for answer, text in self.texts.items():
            named = self._phrases.setdefault(_digits(key(text)), [])
            # Two options with one text are rivals. The labels "Yes" and "yes" are one class.
            if not named or answer in letters.values():
                named.append(answer)
        self._lengths = sorted({len(phrase) for phrase in self._phrases}, reverse=True)
        self._longest = 2 * max(map(len, self.texts.values()), default=0) + 40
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
        if len(text) > self._longest:
            return None
        if (letter := letter_of(text)) and letter in self.letters:
            return self.letters[letter]
        # Options may differ only in case or punctuation, so their own spelling goes first.
        found = [answer for answer, spelling in self.texts.items() if spelling == text]
        found = found or self._phrases.get(_digits(key(text)), [])
        if not found and self.letters and len(text) == 1 and text.upper() in self.letters:
            return self.letters[text.upper()]
        if not found and (quantity := as_quantity(text)):
            found = [a for a, own in self.texts.items() if (other := as_quantity(own)) and other.equals(quantity)]
        if not found and (day := as_date(text)):
            found = [answer for answer, own in self.texts.items() if as_date(own) == day]
        return found[0] if len(found) == 1 else None

    def stated_by(self, text: str, question: str) -> list[str]:
        """The answers given by the text after a cue such as `Answer:`. More than one is a hedge."""
        if answer := self.exactly(text):
            return [answer]
        listed = [self.exactly(item) for item in text.split(";", 20)]
        if all(listed):
            return list(filter(None, listed))
        if answer := self.exactly(without_reason(text)):
            return [answer]
        first = next(iter(sentences(text)), "")
        mentions = self._mentions(text)
        if mentions and mentions[0].start < len(first):
            head = mentions[0]
            rest = text[head.end :]
            end = head.end + len(without_reason("x" + next(iter(re.split(r"(?<=\w\w)\. (?!Or\b)", rest)), ""))) - 1
            rivals = [m for m in mentions if m.answer != head.answer and m.start <= end]
            second = not head.by_letter and not family(head.answer) and not head.start and _SECOND.fullmatch(rest)
            if _is_one_of_two(text, head) or (second and not self.letters):
                return [head.answer, "another"]
            if rivals and (verdict := _verdict(first, [m for m in mentions if m.end <= len(first)], "=")):
                return [verdict]
            if rivals and _LISTING.fullmatch(text[head.end : rivals[0].start]):
                return [head.answer, rivals[0].answer]
            if head.start <= 1 or not rivals:
                return [] if _DOUBT.search(text[: head.start]) else [head.answer]
        return self.named_by(first, question) or self._part_of_option(first)

    def opening(self, text: str) -> str | None:
        """The answer that the text opens with and sets apart, as in "No, it is not." or "(B) blue"."""
        mentions = self._mentions(text)
        if not mentions or text[: mentions[0].start].strip("\"'") or len(self.stated_by(text, "")) != 1:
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
            named = list(dict.fromkeys(mention.answer for mention in mentions))
            if verdict := _verdict(claim, mentions):
                return [verdict]
            if len(named) == 1 and _is_one_of_two(claim, mentions[-1]):
                return [*named, "another"]
            if named:
                return named
            if answer := polarity.implied(claim, question, self.texts):
                return [answer]
        return []

    def ends(self, sentence: str) -> bool:
        """Whether a sentence ends on an answer, as "It is valid." does and "A valid one has two parts." does not."""
        return any(_NOTHING_MORE.fullmatch(sentence, mention.end) for mention in self._mentions(sentence))

    def _part_of_option(self, text: str) -> list[str]:
        """Read "Ana" as "Ana came third" when no other option holds the word."""
        words = set(key(trim(text))) - FILLERS
        found = [answer for answer in self.letters.values() if words <= set(key(self.texts.get(answer, "")))]
        return found if words and len(found) == 1 else []

    def _mentions(self, text: str) -> list[Mention]:
        """Where answers are named and not denied. A letter outranks text, unless the two are offered as a choice."""
        phrases = self._phrase_mentions(text)
        letters = self._letter_mentions(text, phrases)
        merged: list[Mention] = []
        for mention in sorted(letters + phrases, key=lambda m: (m.start, not m.by_letter)):
            last = merged[-1] if merged else None
            if (
                last
                and last.by_letter
                and not mention.by_letter
                and not text[last.end : mention.start].strip(" .:)(-\"'")
            ):
                merged[-1] = last._replace(end=max(last.end, mention.end))
            else:
                merged.append(mention)
        kept: list[Mention] = []
        denied_until = None
        for mention in merged:
            chained = denied_until is not None and text[denied_until : mention.start] in (" or ", " nor ")
            if chained or _DENIED_BEFORE.search(text, max(0, mention.start - 50), mention.start):
                denied_until = mention.end
                if "neither" not in text.casefold() and (other := polarity.opposite(mention.answer, self.texts)):
                    kept.append(mention._replace(answer=other))
            elif not _DENIED_AFTER.match(text, mention.end):
                kept.append(mention)
        if any(mention.by_letter for mention in kept) and not re.search(r"\bor\b", text) and len(self.texts) > 1:
            turn = text.rfind(" but ") if " but " in text else len(text)
            return [mention for mention in kept if mention.by_letter or not 0 < mention.start < turn]
        return kept

    def _phrase_mentions(self, text: str) -> list[Mention]:
        found: list[Mention] = []
        pieces = tokens(text)
        words = _digits([piece.text for piece in pieces])
        reached = 0
        for index, word in enumerate(words):
            if index < reached or word not in self._openers:
                continue
            # Longest first, so that "card not working" is not found inside "virtual card not working".
            for length in self._lengths:
                phrase = words[index : index + length]
                if len(phrase) < length or phrase not in self._phrases:
                    continue
                start, end = pieces[index].start, pieces[index + length - 1].end
                inside_a_name = text[start - 1 : start] == "_" or re.match(r"[_-]\w|[+#]", text[end : end + 2])
                # "no" is a label in "No, it is not", but not in "there is no way".
                if inside_a_name or (length == 1 and word in _COMMON and not _ALONE.match(text, end)):
                    continue
                found += [Mention(answer, start, end) for answer in self._phrases[phrase]]
                reached = index + length
                break
        return found

    def _letter_mentions(self, text: str, phrases: list[Mention]) -> list[Mention]:
        found = []
        for match in _LETTER.finditer(text) if self.letters else ():
            letter = match[match.lastgroup or 0].upper()
            if letter not in self.letters or any(m.start <= match.start() and match.end() <= m.end for m in phrases):
                continue
            if match["bare"] in ("A", "I") and not _NOT_AN_ARTICLE.match(text, match.end()):
                continue
            found.append(Mention(self.letters[letter], match.start(), match.end(), by_letter=True))
        return found


def _verdict(sentence: str, mentions: list[Mention], sign: str = "") -> str | None:
    """The answer that a sentence ends on, as in "True and False is False" but not "It is True or False"."""
    if len(mentions) < 2 or not _NOTHING_MORE.fullmatch(sentence, mentions[-1].end):
        return None
    link = sentence[mentions[-2].end : mentions[-1].start]
    return mentions[-1].answer if sign in link and _VERDICT.search(link) and not _LISTING.fullmatch(link) else None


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
