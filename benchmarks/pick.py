"""How many unseen subjects `fgt pick` finds, beside random choice: `python -m benchmarks.pick [BANKING77_FOLDER]`.

A stand-in answers, and knows which rows are of a subject that the run has seen. So this measures the narrowing and the
spread, and says nothing of how well a real model marks its answers. Seeds from 100 up are for development.
"""

import argparse
import csv
import os
import random
import tempfile
import time
from pathlib import Path

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

from fgt_dspy import runs, session
from fgt_dspy.settings import Settings
from tests.server import Server
from tests.standins import World

POOL, UNSEEN, UNSEEN_SHARE, SEEN, LABELLED, PICKS = 50_000, 40, 0.02, 60, 150, 100
OPENINGS = [
    "",
    "Hello,",
    "Hi team,",
    "Urgent:",
    "Sorry to bother you, but",
    "Second time I am asking:",
    "Good morning.",
]
TROUBLES = [
    "my {} has stopped working", "I need a replacement {}", "who looks after the {}?", "the {} makes an odd noise",
    "can somebody check our {}", "we were charged twice for a {}", "how do I set up the {}?", "our {} went missing",
]  # fmt: skip
ENDINGS = ["", "It began on Monday.", "I tried a restart.", "A customer is waiting.", "No rush.", "See the photo."]


class Oracle(World):
    """Writes a guideline for each label, and is sure of the rows whose subject the run has seen."""

    def __init__(self, subjects, seen):
        self.subjects, self.seen = subjects, seen

    def rules(self, question, expected):
        return [f"When it is about {expected.replace('_', ' ')}, answer {expected}."]

    def solve(self, prompt, question):
        subject = self.subjects[question.rpartition("\n\n")[0].strip()]
        if subject in self.seen:
            return f"Confidence: sure\nAnswer: {subject}"
        return f"Confidence: uncovered\nAnswer: {min(self.seen)}"


def generated(chance):
    """Tickets with the noise that misleads a search for odd words: names, places, typos, and synonyms never seen."""
    words = set()
    while len(words) < 4000:
        words.add("".join(chance.choice("bdfgklmnprstvz") + chance.choice("aiou") for _ in range(3)))
    words = chance.sample(sorted(words), len(words))
    names, places, qualities = words[:2000], words[2000:2300], words[2300:2330]
    nouns = {words[3000 + 3 * at]: words[3000 + 3 * at : 3003 + 3 * at] for at in range(SEEN + UNSEEN)}
    seen, unseen = list(nouns)[:SEEN], list(nouns)[SEEN:]

    def ticket(subject):
        noun = chance.choices(nouns[subject], (0.75, 0.2, 0.05))[0]
        thing = f"{chance.choice(qualities)} {noun}" if chance.random() < 0.5 else noun
        where = f"in {chance.choice(places).title()}, room {chance.randrange(900)}."
        parts = [chance.choice(OPENINGS), chance.choice(TROUBLES).format(thing), where, chance.choice(ENDINGS)]
        text = " ".join([*parts, chance.choice(names).title()]).strip()
        slip = chance.randrange(len(text))
        return (text[:slip] + text[slip + 1 :] if chance.random() < 0.3 else text).strip(), subject

    skew = [1 / (rank + 5) for rank in range(SEEN)]
    rare = round(POOL * UNSEEN_SHARE)
    train = [ticket(subject) for subject in seen + chance.choices(seen, skew, k=LABELLED - SEEN)]
    return train, [ticket(each) for each in unseen * (rare // UNSEEN) + chance.choices(seen, skew, k=POOL - rare)]


def banking77(folder, chance, rare):
    """Three labelled rows for each of 57 intents. With `rare`, the 20 withheld make 2% of the pool."""
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        rows = [(" ".join(text.split()), intent) for text, intent in list(csv.reader(file))[1:]]
    chance.shuffle(rows)
    intents = sorted({intent for _, intent in rows})
    withheld, train, pool = set(chance.sample(intents, 20)), [], []
    for intent in intents:
        own = [row for row in rows if row[1] == intent]
        if intent in withheld:
            pool += own[:7] if rare else own
        else:
            train += own[:3]
            pool += own[3:]
    return train, pool


def measure(name, train, pool, chance):
    chance.shuffle(pool)
    subjects, seen = dict(train + pool), {subject for _, subject in train}
    with tempfile.TemporaryDirectory() as folder, Server(Oracle(subjects, seen), keep_requests=False) as server:
        os.environ["FGT_CACHE_DIR"] = os.environ["FGT_STATE_DIR"] = folder
        models = runs.Models.named("hosted_vllm/stand-in", api_base=server.url)
        recipe = runs.Recipe(task="Name the subject.", models=models, settings=Settings(strategy="pages"))
        examples = runs.Examples.read([{"text": text, "label": subject} for text, subject in train])
        run = runs.learn(recipe, examples, Path(folder, "run"))
        with Path(folder, "pool.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["text"], *([text] for text, _ in pool)])
        start = time.process_time()
        with session() as calls:
            picked = runs.pick(run.path, Path(folder, "pool.csv"), rows=PICKS, out=Path(folder, "picked.csv"))
        seconds = time.process_time() - start
    unseen = set(subjects.values()) - seen
    found = unseen & {subjects[row["text"]] for row in picked.rows}
    by_chance = sum(len(unseen & {subject for _, subject in chance.sample(pool, PICKS)}) for _ in range(200)) / 200
    share = sum(subject in unseen for _, subject in pool) / len(pool)
    low, high = picked.coverage.interval
    print(
        f"| {name} | {len(pool):,} | {len(found)} of {len(unseen)} | {by_chance:.1f} | {calls.usage.total.calls} "
        f"| {seconds:.0f} | {share:.1%} | {picked.coverage.uncovered:.1%} ({low:.1%} to {high:.1%}) |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banking77", nargs="?", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[3, 4, 5])
    given = parser.parse_args()
    print("| Pool | Rows | Unseen subjects found | By random rows | Calls | CPU seconds | Unseen rows | Estimated |")
    print("|---|---|---|---|---|---|---|---|")
    for seed in given.seeds:
        chance = random.Random(seed)
        measure(f"Generated, seed {seed}", *generated(chance), chance)
        for name, rare in (("Banking77", False), ("Banking77, withheld intents rare", True)) if given.banking77 else ():
            measure(f"{name}, seed {seed}", *banking77(given.banking77, chance, rare), chance)


if __name__ == "__main__":
    main()
