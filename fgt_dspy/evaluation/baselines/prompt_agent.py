"""PromptAgent (Wang et al. 2023): Monte Carlo tree search over prompts, each step a revision after errors.

Checked against `XinyuanWangCS/PromptAgent`, whose example configuration gives the first six constants. As there, the
result is the best prompt on the path with the best mean reward. It departs in these ways:
- The original has no limit on expansions, and draws batches until it finds an error.
- The original expands the leaf that selection reaches even if it sets a record. We stop, as it does in simulation.
- A revision that repeats its parent or a sibling is dropped.
"""

import itertools
import math
from dataclasses import dataclass, field
from statistics import fmean

from fgt_dspy import signatures
from fgt_dspy.evaluation.trial import Training

ITERATIONS = 10
WIDTH = 3
DEPTH = 5
EARLY_STOP_DEPTH = 2
EXPLORATION = 2.5
BATCH = 5
MOST_EXPANSIONS = 12
MOST_BATCHES = 6
"""For one expansion. Without a limit, a prompt that makes no errors would be tried for ever."""


@dataclass(eq=False)
class _State:
    prompt: str
    reward: float
    earlier: tuple["_State", ...] = ()
    children: "list[_State] | None" = None
    """None until it is expanded."""
    returns: list[float] = field(default_factory=list)
    """For each path through it, the sum of the rewards from here on."""

    @property
    def depth(self) -> int:
        return len(self.earlier)

    def promise(self) -> float:
        """The upper confidence bound by which selection descends."""
        value = fmean(self.returns) if self.returns else self.reward
        visits = len(self.earlier[-1].returns)
        return value + EXPLORATION * math.sqrt(math.log(visits + 1) / max(1, len(self.returns)))

    def is_terminal(self) -> bool:
        poor = self.depth > EARLY_STOP_DEPTH and self.reward < (self.earlier[0].reward + self.earlier[-1].reward) / 2
        return poor or self.depth >= DEPTH


def prompt_agent(training: Training) -> str:
    search = _Search(training)
    paths = [search.iterate() for _ in range(ITERATIONS)]
    best_path = max(paths, key=lambda path: fmean(state.reward for state in path))
    best = max(best_path, key=lambda state: state.reward)
    if best is search.root:
        training.notes.append("prompt-agent found nothing better than the task alone, so it sends that.")
    return best.prompt


class _Search:
    def __init__(self, training: Training) -> None:
        self._training = training
        source, self._held = training.halves()
        self._rows = (row for epoch in itertools.count() for row in training.shuffled(source, f"epoch {epoch}"))
        self._batch = min(BATCH, len(source))
        self._expansions = 0
        self.root = _State(training.task, training.accuracies([training.task], self._held)[0])
        self._record = self.root.reward

    def iterate(self) -> list[_State]:
        """Select a leaf, follow the best children from it, and pass the rewards back."""
        state = self.root
        while state.children:
            state = max(state.children, key=_State.promise)
        while not state.is_terminal():
            outstanding = state.reward > self._record and state.depth > EARLY_STOP_DEPTH
            self._record = max(self._record, state.reward)
            if state.children is None and not outstanding and self._expansions < MOST_EXPANSIONS:
                state.children = self._expand(state)
            if not state.children:
                break
            state = max(state.children, key=lambda child: child.reward)
        path = [*state.earlier, state]
        for each in path:
            each.returns.append(sum(later.reward for later in path[each.depth :]))
        return path

    def _expand(self, state: _State) -> list[_State]:
        self._expansions += 1
        training, line = self._training, (*state.earlier, state)
        found = itertools.islice(filter(None, (self._errors(state.prompt) for _ in range(MOST_BATCHES))), WIDTH)

        def revise(errors: str) -> str | None:
            case = {"prompt": state.prompt, "errors": errors}
            feedback = training.write(signatures.prompt_agent.Diagnose, **case)
            earlier = "\n".join(f"{number}. {each.prompt}" for number, each in enumerate(line, 1))
            return feedback and training.write(
                signatures.prompt_agent.Revise, earlier_prompts=earlier, feedback=feedback, **case
            )

        revised = dict.fromkeys(training.map(revise, list(found)))
        prompts = [prompt for prompt in revised if prompt and prompt != state.prompt]
        return [_State(*pair, line) for pair in zip(prompts, training.accuracies(prompts, self._held), strict=True)]

    def _errors(self, prompt: str) -> str:
        """The prompt's errors on the next batch, or "" if it makes none."""
        batch = list(itertools.islice(self._rows, self._batch))
        attempts = self._training.map(lambda row: self._training.attempt(prompt, row), batch)
        phrase = self._training.prompts.phrase
        wrong = [tried for tried in attempts if tried and not tried.correct]
        return "\n\n".join(
            phrase("prompt_agent.error", number=number, question=tried.question, reply=tried.reply, label=tried.label)
            for number, tried in enumerate(wrong, 1)
        )
