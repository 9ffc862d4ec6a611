"""DSPy's own optimizers, GEPA and MIPROv2, at `auto="light"`.

Both tune a one-step program, whose prompt is sent like any other method's. GEPA's feedback is the correct answer, and
any feedback of the metric. MIPROv2's program-aware proposer is off.
"""

import contextlib
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents.asking import calling
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.errors import ExampleError, FGTError
from fgt_dspy.evaluation.baselines import shots
from fgt_dspy.evaluation.trial import Shot, Training
from fgt_dspy.lm import current_session, session
from fgt_dspy.lm.adapters import PlainAdapter
from fgt_dspy.text import shorten

GEPA_BUDGET: dict[str, Any] = {"auto": "light"}


def gepa(training: Training) -> str:
    def has_stopped(_: object) -> bool:
        """Or GEPA would spend the rest of its budget on calls that fail at once."""
        calls = current_session()
        return bool(calls and calls.error)

    teacher: Any = training.teacher or training.lm
    optimizer = partial(dspy.GEPA, **GEPA_BUDGET, gepa_kwargs={"stop_callbacks": [has_stopped]}, reflection_lm=teacher)
    return _tuned("gepa", training, optimizer)


def mipro(training: Training) -> str:
    def optimizer(metric: Callable[..., Any], **shared: Any) -> Any:
        shared.update(auto="light", prompt_model=training.teacher or training.lm, task_model=training.lm)
        return dspy.MIPROv2(lambda gold, pred, trace=None: metric(gold, pred).score, **shared)

    # The program's source is ours and says nothing of the task. In a request, any edit to it would break replays.
    return _tuned("mipro", training, optimizer, program_aware_proposer=False)


class _Student(ThreadedModule):
    def __init__(self, training: Training) -> None:
        super().__init__()
        answer: Any = training.prompts.predictor(signatures.solver.Answer)
        answer.signature = answer.signature.with_instructions(training.task)
        self.answer, self.mark = answer, shots.answer_mark(training)
        # Functions, which the optimizers neither copy with the program nor search for predictors to tune.
        solver = training.solver()
        self.ending: Callable[[str], str] = lambda prompt: solver.frame(prompt)[1]
        self.with_shots: Callable[..., str] = lambda *given: shots.with_shots(training, *given)

    def prompt(self) -> str:
        demos = [_shot(demo, self.mark) for demo in self.answer.demos]
        return self.with_shots(self.answer.signature.instructions, demos)

    def forward(self, question: str) -> dspy.Prediction:
        try:
            prompt = self.prompt()
            with calling(PlainAdapter(self.ending(prompt), system=prompt)):
                return dspy.Prediction(reply=self.answer(question=question, demos=[]).reply)
        except (ExampleError, dspy.AdapterParseError):
            return dspy.Prediction(reply="")


def _shot(demo: Any, mark: str) -> Shot:
    """A labelled demo's reply is its label. A bootstrapped one's is the model's working, then its answer line."""
    working, _, answer = demo["reply"].rpartition(mark)
    return Shot(question=demo["question"], answer=answer.strip("* \n"), working=working.rstrip("*#_ \n"))


def _tuned(name: str, training: Training, optimizer: Callable[..., Any], **options: Any) -> str:
    """Both optimizers score an error as 0 and carry on, so the session is what says that the run failed."""
    phrase, student, failure = training.prompts.phrase, _Student(training), None
    for part, rows in zip(("trainset", "valset"), training.halves(), strict=True):
        options[part] = [dspy.Example(question=row.input, reply=row.label).with_inputs("question") for row in rows]
    with session() as calls, _quietly():

        def metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
            try:
                grade = training.grade(gold.question, pred.reply, gold.reply)
            except ExampleError:
                return dspy.Prediction(score=0.0, feedback=phrase("peers.wrong", label=gold.reply))
            except FGTError as error:
                calls.stop(error)
                raise
            told = phrase("peers.right" if grade.correct else "peers.wrong", label=gold.reply)
            return dspy.Prediction(score=grade.score, feedback=f"{told} {grade.feedback or ''}".strip())

        try:
            search = optimizer(metric, num_threads=training.settings.concurrency, seed=training.seed)
            prompt: str = search.compile(student, **options).prompt()
        except Exception as error:
            failure = error
        calls.check()
    if failure:
        # Raised out here: an error that leaves a session stops it.
        raise ExampleError(f"DSPy raised {type(failure).__name__}: {shorten(str(failure), 200)}") from failure
    if prompt == student.prompt():
        training.notes.append(f"{name} found nothing better than the task alone, so it sends that.")
    return prompt


_muted: ContextVar[bool] = ContextVar("fgt_muted", default=False)


class _Muffled:
    """A stream that drops what an optimizer writes, and passes on what the host's other threads do."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        return len(text) if _muted.get() else int(self._stream.write(text))


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """They print, log and draw progress bars, and have no setting to stop it."""
    token = _muted.set(True)
    out: Any = _Muffled(sys.stdout)
    err: Any = _Muffled(sys.stderr)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            yield
    finally:
        _muted.reset(token)
