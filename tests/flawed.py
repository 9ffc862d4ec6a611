"""Stand-in models with one flaw each, and the trials that hold the guards against them."""

import itertools
import random
import re

import dspy

from fgt_dspy import FGT
from fgt_dspy.text import count_tokens
from tests.standins import OWNERS, RULE, TASK, World, in_process, rule, tagged, tickets

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
WORDS = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=2)]


def many_owners(count):
    return dict(zip((f"{word}x" for word in WORDS[:count]), itertools.cycle(OWNERS.values())))


def learn(world, rows, valset=None, start=None, **options):
    with dspy.context(lm=in_process(world, cache=False), disable_history=True):
        return FGT(TASK, **options)(examples=rows, valset=valset, start=start)


class Forgetful(World):
    """Its merges leave out 30% of their input."""

    def merge(self, numbered):
        chance = random.Random(str(numbered))
        return [pair for pair in super().merge(numbered) if chance.random() >= 0.3] or super().merge(numbered)[:1]


class Swapping(World):
    """Each merge gives its first guideline another team, and cites its source as if nothing had changed."""

    def merge(self, numbered):
        (text, numbers), *rest = super().merge(numbered)
        teams = list(OWNERS.values())
        owner = RULE.search(text)[2]
        return [(text.replace(owner, teams[teams.index(owner) - 1]), numbers), *rest]


class Verbose(World):
    """It invents three guidelines a row, and merges nothing."""

    def rules(self, question, expected):
        chance = random.Random(question)
        return [f"When {' '.join(chance.sample(WORDS, 6))}, go by {' '.join(chance.sample(WORDS, 4))}." for _ in "abc"]


class Wordy(World):
    """It words one guideline in 12 ways, each also in capitals, and its merges only repeat their input."""

    WORDINGS = tuple(
        case(f"{opening} the ticket {verb} the printer, {action} Falcon.")
        for case, opening, verb, action in itertools.product(
            (str, str.upper), ("When", "If"), ("mentions", "is about"), ("answer", "route it to", "always pick")
        )
    )

    def rules(self, question, expected):
        if "printer" not in question:
            return super().rules(question, expected)
        return [self.WORDINGS[int(re.search(r"\d+", question)[0])]]


class Folding(Wordy):
    """Its merges fold those wordings."""

    def merge(self, numbered):
        return super().merge([(n, rule("printer", "Falcon") if "printer" in t.lower() else t) for n, t in numbered])


class Disputing(World):
    """Its merges report each pair of guidelines that give one item to two teams."""

    def gather(self, guidelines, **_):
        items = re.findall(r"^(\d+)\. .*mentions the (\w+),", guidelines, re.MULTILINE)
        pairs = [f"{a} vs {b}" for (a, one), (b, other) in itertools.combinations(items, 2) if one == other]
        merged = "\n".join(f"- {text} [{number}]" for number, text in re.findall(r"(?m)^(\d+)\. (.*)$", guidelines))
        return tagged(merged=merged, conflicts="\n".join(pairs) or "none")


def merging_trial(world, distinct=100, rows=500, **options):
    """Learn `distinct` rules from `rows` examples, and count how each ended."""
    owners = many_owners(distinct)
    book = learn(world, tickets(rows, owners), strategy="rows", max_prompt_tokens=None, **options).guidebook
    true = {rule(item, owner) for item, owner in owners.items()}
    said = {each.text for each in book.guidelines}
    recorded = {drop.guideline.text for drop in book.dropped}
    return {
        "kept": len(true & said),
        "lost with a record": len((true - said) & recorded),
        "lost with none": len(true - said - recorded),
        "swapped in the prompt": len(said - true),
    }


def duplicates_trial(world, **options):
    rows = tickets(24, {"printer": "Falcon"}) + tickets(1, {"kettle": "Wren"})
    return learn(world, rows, **options).guidebook


def size_trial(rows=300, **options):
    result = learn(Verbose(), tickets(rows), strategy="rows", **options)
    return result, count_tokens(result.guidebook.prompt)
