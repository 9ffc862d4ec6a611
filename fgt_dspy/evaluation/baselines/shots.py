"""The baselines that need no teacher: the task alone, chain of thought, and shots.

prompt = few_shot(training)
"""

from collections.abc import Iterable
from string import Template

from fgt_dspy.data import Row, sample
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation.prompts import ByQuestion, Chosen
from fgt_dspy.evaluation.trial import Shot, Training
from fgt_dspy.guidebook.language import task_language
from fgt_dspy.retrieval import Index
from fgt_dspy.signatures import current_wording, phrase
from fgt_dspy.text import plural

SHOTS = 3
NEAREST_SHOTS = 10
MOST_CHAIN_TRIES = 24


def io(training: Training) -> str:
    return training.task


def cot(training: Training) -> str:
    return f"{training.task} {wording('baselines.step_by_step', training.task)}"


def few_shot(training: Training) -> str:
    return with_shots(training.task, plain_shots(training))


def many_shot(training: Training) -> str:
    # Shuffled, because files are often sorted by label and models favour the last shots.
    return with_shots(training.task, map(shot_of, training.shuffled(training.train)))


def nearest(training: Training) -> ByQuestion:
    """Each question gets the training rows nearest to it as shots, the nearest last."""
    index = Index(row.input for row in training.train)

    def choose(question: str) -> Chosen:
        rows = [training.train[at] for at in reversed(index.nearest(question, NEAREST_SHOTS))]
        return Chosen(with_shots(training.task, map(shot_of, rows)), shots=tuple(row.id for row in rows))

    return ByQuestion(training.task, choose)


def few_shot_cot(training: Training) -> str:
    shots = worked_shots(training)
    if not shots:
        tried = plural(min(len(training.train), MOST_CHAIN_TRIES), "training row")
        raise ExampleError(f"the model gave no right answer with working on {tried}, so there is no chain to show")
    if len(shots) < SHOTS:
        training.notes.append(f"few-shot-cot has only {plural(len(shots), 'worked example')}.")
    return with_shots(cot(training), shots)


def with_shots(opening: str, shots: Iterable[Shot]) -> str:
    listing = shown(shots, opening)
    return f"{opening}\n\n{wording('baselines.examples', opening)}\n\n{listing}" if listing else opening


def shown(shots: Iterable[Shot], task: str) -> str:
    """Each shot ends as the model is asked to end its reply."""
    plain, worked = (Template(wording(f"baselines.{name}", task)) for name in ("shot", "worked_shot"))
    return "\n\n".join((worked if shot.working else plain).safe_substitute(dict(shot)) for shot in shots)


def wording(key: str, task: str) -> str:
    """A baseline's sentence in the task's language, or else in English."""
    return current_wording().phrases.get(f"baselines.{task_language(task)}.{key.partition('.')[2]}") or phrase(key)


def answer_mark(task: str) -> str:
    """What comes before the answer in a shot, as in a reply: "Answer:"."""
    return wording("baselines.shot", task).rpartition("\n")[2].removesuffix("$answer").strip()


def plain_shots(training: Training) -> list[Shot]:
    """The task's own examples without their working, or else three training rows."""
    if training.worked:
        return [Shot(question=shot.question, answer=shot.answer) for shot in training.worked]
    return [shot_of(row) for row in _chosen(training)]


def worked_shots(training: Training) -> list[Shot]:
    """The task's own worked examples, or else the model's right chains, trying the rows of `few-shot` first."""
    if training.worked:
        return list(training.worked)
    rows = list(dict.fromkeys([*_chosen(training), *training.shuffled(training.train)]))[:MOST_CHAIN_TRIES]
    shots: list[Shot] = []
    while rows and len(shots) < SHOTS:
        batch, rows = rows[: SHOTS - len(shots)], rows[SHOTS - len(shots) :]
        for tried in training.map(lambda row: training.attempt(cot(training), row), batch):
            if tried and tried.correct and (working := _working(tried.reply, tried.label, training.task)):
                shots.append(Shot(question=tried.question, answer=tried.label, working=working))
    return shots


def _working(reply: str, label: str, task: str) -> str:
    """The reply up to its answer line. A bare answer has none."""
    before, line, _ = reply.rpartition(answer_mark(task))
    working = (before if line else reply).rstrip("*#_ \n")
    return working if len(working.split()) > len(label.split()) + 1 else ""


def _chosen(training: Training) -> list[Row]:
    return training.shuffled(sample(training.train, SHOTS, training.seed))


def shot_of(row: Row) -> Shot:
    return Shot(question=row.input, answer=row.label)
