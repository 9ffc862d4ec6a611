"""How a subject is taught. A strategy is one file of this package that sets `STRATEGY` to a subclass of `Strategy`."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Self

import dspy

from fgt_dspy.agents import FeedbackAgent, GuidelineAgent, Merger, TreeGatherAgent
from fgt_dspy.agents.pages import PageAgent
from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Round
from fgt_dspy.learning.subject import Books, Learned, Result, Subject
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts, built_in

_MOST_ROW_BY_ROW = 200


@dataclass(frozen=True)
class Agents:
    """The paper's three agents, and all that steers them."""

    feedback: dspy.Module
    guideline: dspy.Module
    gather: TreeGatherAgent
    teacher: dspy.BaseLM | None
    """The LM that runs them, if it is not the configured one."""
    prompts: Prompts
    settings: Settings

    @property
    def users_own(self) -> bool:
        """Whether the user has put code of their own in the place of an agent that sees one row."""
        return (type(self.feedback), type(self.guideline)) != (FeedbackAgent, GuidelineAgent)

    @property
    def merges_drafts(self) -> bool:
        """Whether the teacher can merge the drafts of pages, with their headings and evidence."""
        return type(self.gather.merger) is Merger and not self.pages.plain

    @cached_property
    def lm(self) -> Any:
        """The LM that writes guidelines. It is None if none is set, as the user's own agents may need none."""
        return next((each.lm for each in self.guideline.predictors() if each.lm), self.teacher or dspy.settings.lm)

    @cached_property
    def pages(self) -> PageAgent:
        return PageAgent(self.lm, style=self.settings.style, prompts=self.prompts, language=self.settings.language)

    @classmethod
    def of(
        cls,
        settings: Settings,
        teacher: dspy.BaseLM | None = None,
        feedback: dspy.Module | None = None,
        guideline: dspy.Module | None = None,
        gather: dspy.Module | None = None,
        prompts: Prompts | None = None,
    ) -> Self:
        """The built-in agents, or the user's. Their `gather` makes single merges, in the same tree and guards."""
        if teacher is not None and not isinstance(teacher, dspy.BaseLM):
            raise InputError('The teacher must be an LM, as in teacher=dspy.LM("provider/model").')
        prompts = prompts or built_in()
        words: dict[str, Any] = {"style": settings.style, "prompts": prompts, "language": settings.language}
        if not isinstance(gather, TreeGatherAgent):
            gather = TreeGatherAgent(settings.k, concurrency=settings.concurrency, merger=gather, **words)
        feedback, guideline = feedback or FeedbackAgent(**words), guideline or GuidelineAgent(**words)
        return cls(feedback, guideline, gather, teacher, prompts, settings)


class Calls(NamedTuple):
    """Some like calls that a strategy expects to make for one part. Sizes are in tokens a call."""

    stage: str
    number: float
    read: float
    """The task aside. For runs of the subject, only the guidelines that it wears."""
    written: float = 0
    runs: bool = False
    """Whether they are runs of the whole subject, rather than calls to the teacher."""
    waves: int = 1
    """How many times they wait for each other, which is how many rounds a batch engine needs."""
    chance: float = 1
    """How likely they are to be made. Calls are counted in full, as a bound, and their tokens by this share."""
    shared: float | None = None
    """For runs: the tokens of the prompt that they all share, if that is not the task and `read`."""


@dataclass(frozen=True)
class Strategy(ABC):
    agents: Agents
    settings: Settings
    validated: bool = False
    """Whether validation rows take the place of the check."""

    @abstractmethod
    def teach(self, subject: Subject, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> dict[str, Round]:
        """One round of learning for each part. If the budget runs out, it gives what it has."""

    @abstractmethod
    def estimate(self, rows: Sequence[Row], *, labelled: bool, trace: float) -> Iterator[Calls]:
        """The calls of one round, at most. `trace` is the size of a run's other steps, or 0 if there are none."""

    def set_aside(self, start: Books, rows: Sequence[Row]) -> list[Row]:
        """The rows to keep from `teach`, for the check. With none, the check uses training rows."""
        return []

    def finish(
        self, subject: Subject, name: str, learned: Learned, rows: Sequence[Row], aside: Sequence[Result]
    ) -> Round | None:
        """What the rows set aside add to a part's last round, its proofreading included. None if there are none."""
        return None


def choose_strategy(agents: Agents, rows: int, start: Books | None = None) -> str:
    """The name of the strategy that the settings ask for, or that suits these agents, rows and guidebooks."""
    if agents.settings.strategy != "auto":
        return agents.settings.strategy
    if agents.users_own or agents.pages.plain:
        return "rows"
    # The merges of `rows` know nothing of sections, and would join their subjects.
    sections = any(rule.section and not rule.pinned for book in (start or {}).values() for rule in book.guidelines)
    return "pages" if rows > _MOST_ROW_BY_ROW or sections else "rows"


def strategy_named(name: str) -> type[Strategy]:
    modules = (
        import_module(f"{__package__}.{each.name}") for each in pkgutil.iter_modules([str(Path(__file__).parent)])
    )
    known = {module.__name__.rpartition(".")[2]: module.STRATEGY for module in modules if hasattr(module, "STRATEGY")}
    if name not in known:
        raise InputError(f"There is no strategy {name!r}. Use one of: auto, {', '.join(known)}.")
    return known[name]  # type: ignore[no-any-return]
