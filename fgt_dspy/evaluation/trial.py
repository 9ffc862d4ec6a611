"""What an evaluation is given, the part of it that a method may see, and what a method gives back."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import dspy

from fgt_dspy.account import Account, Entry, skipped_in, uncounted
from fgt_dspy.agents import Solver, build_metric, replies
from fgt_dspy.agents.asking import Agent
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row, read_examples
from fgt_dspy.errors import ExampleError, InputError, TooManySkippedError
from fgt_dspy.evaluation.results import Spend
from fgt_dspy.grading import AnswerKind, Metric, answer_kind
from fgt_dspy.guidebook import Attempt, Guidebook, Provenance
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.lm import EXAMPLE_MODEL, session, stage
from fgt_dspy.lm.prices import Price
from fgt_dspy.lm.state import current_label
from fgt_dspy.program import FGT, PromptSubject
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts, built_in

T = TypeVar("T")
R = TypeVar("R")

SAMPLING_TEMPERATURE = 0.7
MOST_VALIDATION_ROWS = 50


class Shot(Frozen):
    """An example as a prompt shows it. A worked one has its reasoning."""

    question: str
    answer: str
    working: str = ""

    def as_row(self) -> Row:
        return Row(id=0, input=self.question, label=self.answer)


class Chosen(NamedTuple):
    """The prompt for one question, and the ids of the guidelines and training rows in it."""

    prompt: str
    guidelines: tuple[str, ...] = ()
    shots: tuple[int, ...] = ()


class ByQuestion(NamedTuple):
    """What a method gives in place of one prompt.

    Args:
        opening: The part that never changes.
        choose: Gives a question its whole prompt.

    Example:
        ByQuestion(task, lambda question: Chosen(f"{task} It has {len(question.split())} words."))
    """

    opening: str
    choose: Callable[[str], Chosen]


class Learning(NamedTuple):
    guidebook: Guidebook
    provenance: Provenance | None
    spend: Mapping[str, Spend]


@dataclass(frozen=True, kw_only=True)
class Training:
    """Everything that a method may use to make its prompt. It holds no test row.

    Args:
        worked: Worked examples that come with the task, for the few-shot methods. The others are as for `Trial`.
        learning: What learning `guidebook` took, by stage.
        notes: A method appends what its user should know. They become the evaluation's warnings.

    Example:
        def with_labels(training):
            return f"{training.task} Choose from {sorted({row.label for row in training.train})}."
    """

    task: str
    train: Sequence[Row] = ()
    lm: dspy.BaseLM
    teacher: dspy.BaseLM | None = None
    metric: str | Callable[..., Any] = "auto"
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    guidebook: Guidebook | None = None
    provenance: Provenance | None = None
    learning: Mapping[str, Spend] = field(default_factory=dict)
    worked: Sequence[Shot] = ()
    prompts: Prompts = field(default_factory=built_in, repr=False)
    confidence: bool = False
    notes: list[str] = field(default_factory=list)

    def _rows(self) -> Sequence[Row]:
        return self.train

    @cached_property
    def kind(self) -> AnswerKind:
        earlier = self.guidebook.answer_kind if self.guidebook else None
        labels, questions = (row.label for row in self._rows()), (row.input for row in self._rows())
        return answer_kind(labels, questions, task=self.task, metric=self.metric, earlier=earlier)

    @cached_property
    def grade(self) -> Metric:
        """`grade(question, reply, label)`."""
        return build_metric(self.metric, self.kind, self.teacher or self.lm, self.prompts)

    def agent(self) -> Agent:
        return Agent(self.settings.style, prompts=self.prompts, language=self.settings.language)

    def solver(self, *, confidence: bool = False) -> Solver:
        process, language = self.settings.process, self.settings.language
        return Solver(process=process, confidence=confidence, prompts=self.prompts, language=language)

    @cached_property
    def _subject(self) -> PromptSubject:
        return PromptSubject(self.solver(), self.grade, self.settings)

    def attempt(self, prompt: str, row: Row, lm: dspy.BaseLM | None = None) -> Attempt | None:
        """The model's graded answer to a row under a prompt, or None if the row cannot be answered."""
        with dspy.context(lm=lm or self.lm), suppress(ExampleError):
            return self._subject.runner({"": Guidebook(task=prompt)}, current_label()[0])(row).attempt("")
        return None

    def accuracies(self, prompts: Sequence[str], rows: Sequence[Row]) -> list[float]:
        """Each prompt's share of right answers, for choosing between them. One that does not fit gets 0."""
        trials = [(rows, {"": Guidebook(task=prompt)}) for prompt in prompts]
        with dspy.context(lm=self.lm):
            tried = self._subject.evaluate_each(trials, current_label()[0])
        attempts = [[result.attempt("") for result in results] for results in tried]
        return [fmean(bool(each and each.correct) for each in given) for given in attempts]

    def map(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """`function` of each item, in order, at the run's concurrency."""
        return parallel_map(function, items, self.settings.concurrency)

    def shuffled(self, items: Sequence[T], salt: object = "") -> list[T]:
        """An order fixed by the seed. `random.shuffle` may change between Python versions, and break replays."""
        order = sorted(range(len(items)), key=lambda at: hashlib.sha256(f"{self.seed} {salt} {at}".encode()).digest())
        return [items[at] for at in order]

    def halves(self) -> tuple[list[Row], list[Row]]:
        """The training rows in two parts: one to draw prompts from, and one, of at most 50, to choose between them."""
        rows = self.shuffled(self.train, "halves")
        held = min(len(rows) // 2, MOST_VALIDATION_ROWS)
        return rows[held:], rows[:held]

    def sampler(self, lm: dspy.BaseLM, draw: object) -> Any:
        """`lm`, giving a new sample for each `draw`. A provider's own temperature stands, as some refuse any other."""
        temperature = lm.kwargs.get("temperature")
        greedy = temperature == 0 or (temperature is None and lm.model.startswith("local/"))
        warmer = {"temperature": SAMPLING_TEMPERATURE} if greedy else {}
        return lm.copy(rollout_id=f"fgt-{self.seed}-{draw}", **warmer)

    def ask(self, signature: type[dspy.Signature], draw: object = None, **inputs: Any) -> str:
        """The one output of a built-in signature, from the teacher. An `ExampleError` says why there is none."""
        agent, teacher, (output,) = self.agent(), self.teacher or self.lm, signature.output_fields
        predictor = self.prompts.predictor(signature)
        with dspy.context(lm=teacher if draw is None else self.sampler(teacher, draw)):
            inputs.update(plain=agent.is_plain(predictor), task_for_language=self.task)
            return agent.ask(predictor, lambda said: replies.prose(said[output]), **inputs)

    def write(self, signature: type[dspy.Signature], draw: object = None, **inputs: str) -> str | None:
        """`ask`, or None if the teacher gives nothing usable."""
        with suppress(ExampleError):
            return self.ask(signature, draw, **inputs)
        return None

    def learned(self) -> Learning:
        """The guidebook that was given, or else one learned from the training rows, once for all methods."""
        if isinstance(self._learning, TooManySkippedError):
            raise self._learning
        return self._learning

    @cached_property
    def _learning(self) -> Learning | TooManySkippedError:
        if self.guidebook is not None:
            return Learning(self.guidebook, self.provenance, self.learning)
        settings = Settings.of(self.settings, rounds=1)
        program = FGT(self.task, metric=self.metric, teacher=self.teacher, settings=settings, prompts=self.prompts)
        try:
            with session(), stage("learn"), dspy.context(lm=self.lm):
                result = program(examples=list(self.train))
        except TooManySkippedError as error:
            return error
        return Learning(result.guidebook, result.provenance, Spend.by_stage(result.usage))


@dataclass(frozen=True, kw_only=True)
class Trial(Training):
    """A task, its rows and its models.

    Args:
        train: The rows that methods learn from: `Row`s, or anything that `read_examples` takes.
        test: The rows that they are tested on, likewise. Copies of training rows, and repeats, do not count.
        lm: The model that answers. `teacher` is the one that writes prompts and judges, if it is another.
        guidebook: What `fgt` sends. With none, it learns one for each seed.
        seeds: How many times to repeat it, with `seed`, `seed + 1` and so on, and fresh samples from the models.
        confidence: Have `fgt` mark each answer sure, torn or uncovered.

    Example:
        Trial(task="Route the ticket.", train="train.csv", test="test.csv", lm=dspy.LM("openai/gpt-5.4-mini"))
    """

    test: Sequence[Row]
    seeds: int = 1
    unused: Account = field(default_factory=Account)  # The rows of the test file that are not in `test`.
    prices: Mapping[str, Price | None] = field(default_factory=dict)  # By model, in place of today's.

    def __post_init__(self) -> None:
        if not self.task.strip():
            raise InputError('The task is empty. Say what the model is to do: task="Route the ticket to a team."')
        if not isinstance(self.lm, dspy.BaseLM) or not isinstance(self.teacher, dspy.BaseLM | None):
            raise InputError(f'The model and the teacher must be LMs, as in lm=dspy.LM("{EXAMPLE_MODEL}").')
        if self.seeds < 1:
            raise InputError(f"Cannot evaluate with {self.seeds} seeds. Give --seeds a number of 1 or more.")
        test, skipped = _read(self.test)
        if len({row.id for row in test}) < len(test):  # Answers name their rows by id.
            test = tuple(row.model_copy(update={"id": number}) for number, row in enumerate(test, 1))
        vars(self).update(train=_read(self.train)[0], test=test, unused=self.unused + skipped)

    def _rows(self) -> Sequence[Row]:
        return *self.train, *self.test

    @cached_property
    def uncounted(self) -> dict[int, Entry]:
        return uncounted(self.test, [*self.train, *(shot.as_row() for shot in self.worked)])

    def training(self, repeat: int = 0) -> Training:
        """The trial without its test rows. Each repeat after the first asks the models afresh."""
        shared = {each.name: getattr(self, each.name) for each in fields(Training)}
        shared.update(seed=self.seed + repeat, notes=[])
        for name in ("lm", "teacher"):
            if repeat and shared[name]:
                shared[name] = shared[name].copy(rollout_id=f"fgt-seed-{self.seed + repeat}")
        return Training(**shared)


def _read(source: Any) -> tuple[tuple[Row, ...], Account]:
    """The rows of any source, and those that were lost in reading it."""
    if isinstance(source, list | tuple) and all(isinstance(row, Row) for row in source):
        return tuple(source), Account()
    data = read_examples(source)
    return tuple(data.rows), skipped_in(data.skipped)
