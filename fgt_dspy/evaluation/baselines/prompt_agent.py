"""PromptAgent (Wang et al. 2023): Monte Carlo tree search over prompts, each step a revision after errors.

Checked against `XinyuanWangCS/PromptAgent`, whose example configuration gives the first six constants. As there, the
result is the best prompt on the path with the best mean reward. It departs in these ways:
- The original has no limit on expansions, and draws batches until it finds an error, which may be never.
- The original expands the leaf that selection reaches even if it sets a record. We stop, as it does in simulation.
- A revision that repeats its parent or a sibling is dropped.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from statistics import fmean

from fgt_dspy import signatures
from fgt_dspy.data import Row
from fgt_dspy.evaluation.trial import Training

ITERATIONS = 10
WIDTH = 3
DEPTH = 5
EARLY_STOP_DEPTH = 2
EXPLORATION = 2.5
BATCH = 5
MOST_EXPANSIONS = 12
MOST_BATCHES = 6


@dataclass(eq=False)
class _State:
    prompt: str
    reward: float
    earlier: tuple["_State", ...] = ()
    children: "list[_State] | None" = None
    """None until it is expanded."""
    returns: list[float] = field(default_factory=list)
    """For each path through it, the sum of the rewards from here on."""

    def promise(self) -> float:
        """The upper confidence bound by which selection descends."""
        value, visits = fmean(self.returns or [self.reward]), len(self.earlier[-1].returns)
        return value + EXPLORATION * math.sqrt(math.log(visits + 1) / max(1, len(self.returns)))

    def is_terminal(self) -> bool:
        depth = len(self.earlier)
        poor = depth > EARLY_STOP_DEPTH and self.reward < (self.earlier[0].reward + self.earlier[-1].reward) / 2
        return poor or depth >= DEPTH


def prompt_agent(training: Training) -> str:
    """Each iteration selects a leaf, follows the best children from it, and passes the rewards back."""
    source, held = training.halves()
    rows = (row for epoch in count() for row in training.shuffled(source, f"epoch {epoch}"))
    batches = (list(islice(rows, min(BATCH, len(source)))) for _ in count())
    root = _State(training.task, training.accuracies([training.task], held)[0])
    record, expansions, paths = root.reward, 0, []
    for _ in range(ITERATIONS):
        state = root
        while state.children:
            state = max(state.children, key=_State.promise)
        while not state.is_terminal():
            outstanding = state.reward > record and len(state.earlier) > EARLY_STOP_DEPTH
            record = max(record, state.reward)
            if state.children is None and not outstanding and expansions < MOST_EXPANSIONS:
                state.children = _expand(training, state, batches, held)
                expansions += 1
            if not state.children:
                break
            state = max(state.children, key=lambda child: child.reward)
        path = [*state.earlier, state]
        for depth, each in enumerate(path):
            each.returns.append(sum(later.reward for later in path[depth:]))
        paths.append(path)
    best_path = max(paths, key=lambda path: fmean(state.reward for state in path))
    best = max(best_path, key=lambda state: state.reward)
    if best is root:
        training.notes.append("prompt-agent found nothing better than the task alone, so it sends that.")
    return best.prompt


def _expand(training: Training, state: _State, batches: Iterator[list[Row]], held: list[Row]) -> list[_State]:
    steps, line = signatures.prompt_agent, (*state.earlier, state)
    earlier = "\n".join(f"{number}. {each.prompt}" for number, each in enumerate(line, 1))

    def revise(errors: str) -> str | None:
        case = {"prompt": state.prompt, "errors": errors}
        feedback = training.write(steps.Diagnose, **case)
        return feedback and training.write(steps.Revise, earlier_prompts=earlier, feedback=feedback, **case)

    found = (_errors(training, state.prompt, batch) for batch in islice(batches, MOST_BATCHES))
    revised = dict.fromkeys(training.map(revise, list(islice(filter(None, found), WIDTH))))
    prompts = [prompt for prompt in revised if prompt and prompt != state.prompt]
    return [_State(*pair, line) for pair in zip(prompts, training.accuracies(prompts, held), strict=True)]


def _errors(training: Training, prompt: str, batch: list[Row]) -> str:
    """The prompt's errors on a batch, or "" if it makes none."""
    attempts = training.map(lambda row: training.attempt(prompt, row), batch)
    wrong = [dict(tried) for tried in attempts if tried and not tried.correct]
    phrase = training.prompts.phrase
    return "\n\n".join(phrase("prompt_agent.error", number=number, **case) for number, case in enumerate(wrong, 1))
