"""The guards against stand-in models with planted flaws, and their cost at scale: `python -m benchmarks.guards`."""

import random
import time
import tracemalloc

from fgt_dspy import Guidebook, Guideline, Settings
from fgt_dspy.data import Row
from fgt_dspy.guards import NodeBuilder, Proposal
from fgt_dspy.learning.starting import guards_for
from tests.flawed import WORDS, Folding, Forgetful, Swapping, Wordy, duplicates_trial, merging_trial, size_trial
from tests.standins import TASK

PAGE, GUIDELINES_A_PAGE, K, LABELS = 1500, 200, 5, 1000


def flaws():
    print("Stand-in models; these are counts of guidelines, not accuracy.")
    for name, options in (("default", {}), ("--preset paper", {"preset": "paper"})):
        print(f"\n{name}")
        print("  forgets 30%:", merging_trial(Forgetful(), **options))
        print("  swaps a label:", merging_trial(Swapping(), **options))
        for merges, world in (("only repeat", Wordy()), ("fold them", Folding())):
            count = len(duplicates_trial(world, **options).guidelines)
            print(f"  12 wordings, each twice, and a rare rule; merges {merges}: {count} guidelines")
        print("  three invented rules a row:", size_trial(**(options or {"max_prompt_tokens": 500}))[1], "tokens")


def made_up(count):
    chance = random.Random(0)
    names = [f"{WORDS[n]}_{WORDS[-n]}" for n in range(LABELS)]
    return [
        Row(id=n + 1, input=f"Ann {' '.join(chance.sample(WORDS, 12))} {n}.", label=names[n % LABELS])
        for n in range(count)
    ]


def guard(rows):
    """Pages whose guidelines all differ, merged label by label."""

    def rule(row):
        text = "When Ann asks about {} or {}, answer {}.".format(*row.input.split()[1:3], row.label)
        return Guideline(id=f"e{row.id}", text=text, read=(row.id,))

    guards = guards_for(Guidebook(task=TASK), rows, Settings(max_prompt_tokens=None))
    pages = (rows[start : start + PAGE] for start in range(0, len(rows), PAGE))
    nodes = [guards.admit(map(rule, page[:GUIDELINES_A_PAGE]), rows=[row.id for row in page]) for page in pages]
    while len(nodes) > 1:
        nodes = [merged(guards, nodes[start : start + K]) for start in range(0, len(nodes), K)]
    guards.settle(nodes[0])


def merged(guards, nodes):
    drafts, building, by_label = guards.drafts(rule for node in nodes for rule in node.guidelines), NodeBuilder(), {}
    for number, draft in enumerate(drafts, 1):
        by_label.setdefault(draft.text.split()[-1], (draft.text.replace("asks", "writes"), []))[1].append(number)
    guards.audit(drafts, Proposal(list(by_label.values()), settles=True), building)
    return guards.close(building)


def seconds_for(rows):
    started = time.process_time()
    guard(rows)
    return time.process_time() - started


def scale():
    print(f"\nThe guards alone, with {LABELS:,} labels and pages of {PAGE:,} rows")
    rows = made_up(100_000)
    small, large = seconds_for(rows[:10_000]), seconds_for(rows)
    print(f"  10,000 rows: {small:.1f} CPU seconds")
    print(f"  100,000 rows: {large:.1f}, which is {large / small:.1f} times as long")
    tracemalloc.start()
    guard(rows)
    print(f"  peak memory for 100,000 rows, beside the rows: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


if __name__ == "__main__":
    flaws()
    scale()
