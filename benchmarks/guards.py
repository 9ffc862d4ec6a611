"""The guards against stand-in models with planted flaws, and their cost at scale: `python -m benchmarks.guards`."""

import random
import time

from fgt_dspy import Guidebook, Guideline, Settings
from fgt_dspy.data import Row
from fgt_dspy.guards.checks import NodeBuilder, Proposal
from fgt_dspy.learning.rounds import guards_for
from tests.flawed import WORDS, Forgetful, Swapping, duplicates_trial, merging_trial, size_trial
from tests.standins import TASK

PAGE, GUIDELINES_A_PAGE, K = 60, 40, 5


def flaws():
    print("Stand-in models; these are counts of guidelines, not accuracy.")
    for name, options in (("default", {}), ("--preset paper", {"preset": "paper"})):
        print(f"\n{name}")
        print("  forgets 30%:", merging_trial(Forgetful(), **options))
        print("  swaps a label:", merging_trial(Swapping(), **options))
        print("  24 near-duplicates and a rare rule:", len(duplicates_trial(**options).guidelines), "guidelines")
        print("  three invented rules a row:", size_trial(**(options or {"max_prompt_tokens": 500}))[1], "tokens")


def seconds_for(count, labels):
    """The guards' CPU time for pages of made-up rows, whose guidelines all differ and are merged label by label."""
    chance = random.Random(0)
    names = [f"{WORDS[n]}_{WORDS[-n]}" for n in range(labels)]
    rows = [
        Row(id=n + 1, input=f"Ann {' '.join(chance.sample(WORDS, 12))} {n}.", label=names[n * labels // count])
        for n in range(count)
    ]
    pages = [rows[start : start + PAGE] for start in range(0, count, PAGE)]

    def rule(row):
        text = "When Ann asks about {} or {}, answer {}.".format(*row.input.split()[1:3], row.label)
        return Guideline(id=f"e{row.id}", text=text, read=(row.id,))

    drawn = [[rule(row) for row in page[:GUIDELINES_A_PAGE]] for page in pages]
    started = time.process_time()
    guards = guards_for(Guidebook(task=TASK), rows, Settings())
    built = time.process_time()
    nodes = [guards.admit(rules, rows=[row.id for row in page]) for rules, page in zip(drawn, pages, strict=True)]
    while len(nodes) > 1:
        nodes = [merged(guards, nodes[start : start + K]) for start in range(0, len(nodes), K)]
    guards.settle(nodes[0])
    return built - started, time.process_time() - started


def merged(guards, nodes):
    drafts, building, by_label = guards.drafts(rule for node in nodes for rule in node.guidelines), NodeBuilder(), {}
    for number, draft in enumerate(drafts, 1):
        by_label.setdefault(draft.text.split()[-1], (draft.text.replace("asks", "writes"), []))[1].append(number)
    guards.audit(drafts, Proposal(list(by_label.values())), building)
    return guards.close(building)


def scale():
    print("\nCPU seconds of the guards alone, with 1,000 labels")
    (_, small), (built, large) = seconds_for(10_000, 1000), seconds_for(100_000, 1000)
    print(f"  10,000 rows: {small:.1f}")
    print(f"  100,000 rows: {large:.1f} ({built:.1f} to build), which is {large / small:.1f} times as long")


if __name__ == "__main__":
    flaws()
    scale()
