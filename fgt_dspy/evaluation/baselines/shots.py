"""The baselines with no search: the task alone, chain of thought, shots, and a cheat sheet."""

from collections.abc import Iterable
from string import Template

from fgt_dspy import signatures
from fgt_dspy.data import Row, sample
from fgt_dspy.errors import ExampleError, TooLongError
from fgt_dspy.evaluation.trial import ByQuestion, Chosen, Shot, Training
from fgt_dspy.retrieval import Index
from fgt_dspy.signatures import built_in
from fgt_dspy.text import language_of, plural

SHOTS = 3
NEAREST_SHOTS = 10
MOST_CHAIN_TRIES = 24


def io(training: Training) -> str:
    return training.task


def cot(training: Training) -> str:
    return f"{training.task} {wording(training, 'baselines.step_by_step')}"


def few_shot(training: Training) -> str:
    return with_shots(training, training.task, plain_shots(training))


def many_shot(training: Training) -> str:
    # Shuffled, because files are often sorted by label and models favour the last shots.
    return with_shots(training, training.task, map(shot_of, training.shuffled(training.train)))


def nearest(training: Training) -> ByQuestion:
    """Each question gets the training rows nearest to it as shots, the nearest last."""
    index = Index(row.input for row in training.train)

    def choose(question: str) -> Chosen:
        rows = [training.train[at] for at in reversed(index.nearest(question, NEAREST_SHOTS))]
        return Chosen(with_shots(training, training.task, map(shot_of, rows)), shots=tuple(row.id for row in rows))

    return ByQuestion(training.task, choose)


def few_shot_cot(training: Training) -> str:
    shots = worked_shots(training)
    if not shots:
        tried = plural(min(len(training.train), MOST_CHAIN_TRIES), "training row")
        raise ExampleError(f"the model gave no right answer with working on {tried}, so there is no chain to show")
    return with_shots(training, cot(training), shots)


def cheat_sheet(training: Training) -> str:
    """Honda et al. (2025): one call sums up the training rows, which are halved until they fit its context."""
    rows, sheet = list(training.train), None
    while sheet is None:
        examples = shown(training, map(shot_of, training.shuffled(rows)))
        try:
            sheet = training.ask(signatures.baselines.CheatSheet, task=training.task, examples=examples)
        except TooLongError:
            if len(rows) == 1:
                raise TooLongError("one training row does not fit the teacher's context") from None
            rows = sample(training.train, len(rows) // 2, training.seed)
    if len(rows) < len(training.train):
        read = f"a sample of {len(rows):,} of the {len(training.train):,} training rows"
        training.notes.append(f"cheat-sheet read {read}, as all of them do not fit the teacher's context.")
    return f"{training.task}\n\n{wording(training, 'baselines.cheat_sheet')}\n\n{sheet}"


def with_shots(training: Training, opening: str, shots: Iterable[Shot]) -> str:
    listing = shown(training, shots, opening)
    return f"{opening}\n\n{wording(training, 'baselines.examples', opening)}\n\n{listing}" if listing else opening


def shown(training: Training, shots: Iterable[Shot], opening: str = "") -> str:
    """Each shot ends as the model is asked to end its reply."""
    plain, worked = (Template(wording(training, f"baselines.{name}", opening)) for name in ("shot", "worked_shot"))
    return "\n\n".join((worked if shot.working else plain).safe_substitute(dict(shot)) for shot in shots)


def wording(training: Training, key: str, opening: str = "") -> str:
    """A baseline's sentence in the language of a prompt's opening, which by default is the task; or else in English."""
    language = training.settings.language or language_of(opening or training.task)
    translated = f"baselines.{language}.{key.partition('.')[2]}"
    return training.prompts.phrase(translated if translated in built_in().phrases else key)


def answer_mark(training: Training) -> str:
    """What comes before the answer in a shot, as in a reply: "Answer:"."""
    return wording(training, "baselines.shot").rpartition("\n")[2].removesuffix("$answer").strip()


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
            working = _working(tried.reply, tried.label, answer_mark(training)) if tried and tried.correct else ""
            if tried and working:
                shots.append(Shot(question=tried.question, answer=tried.label, working=working))
    return shots


def _working(reply: str, label: str, mark: str) -> str:
    """The reply up to its answer line. A bare answer has none."""
    before, line, _ = reply.rpartition(mark)
    working = (before if line else reply).rstrip("*#_ \n")
    return working if len(working.split()) > len(label.split()) + 1 else ""


def _chosen(training: Training) -> list[Row]:
    return training.shuffled(sample(training.train, SHOTS, training.seed))


def shot_of(row: Row) -> Shot:
    return Shot(question=row.input, answer=row.label)
