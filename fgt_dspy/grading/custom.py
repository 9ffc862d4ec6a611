"""A user's own metric, written as for any DSPy optimizer.

def same_city(gold, pred, trace=None):
    return gold.answer.lower() in pred.answer.lower()

metric = from_dspy_metric(same_city)    # or load_metric("my_metrics.py:same_city")
"""

import hashlib
import importlib
import importlib.util
import inspect
import math
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import FGTError, InputError, RunError
from ..text import shorten, strip_thinking
from . import structured
from .extract import extract_answer
from .kinds import KINDS, AnswerKind, answer_kind
from .labels import options
from .metrics import AnswerMatch, ExactMatch, Grade, Metric

_USAGE = (
    f"Use auto, exact, a kind of answer ({', '.join(KINDS)}), "
    "or your own function as my_metrics.py:function or package.module:function."
)
_RETURNS = "Return a bool, a number, or an object or dict with a `score` and optional `feedback`."


def load_metric(name: str, labels: Collection[str] | AnswerKind = ()) -> Metric:
    """The metric "auto", "exact" or a kind's name, or the function at `module:function` or `file.py:function`."""
    if name in KINDS:
        return AnswerMatch(answer_kind((), metric=name, earlier=AnswerKind.of(labels)))
    if name == "auto":
        return AnswerMatch(labels)
    if name == "exact":
        return ExactMatch()
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise InputError(f"There is no metric called {name!r}. {_USAGE}")
    module = import_source(source)
    try:
        function: Any = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        own = [n for n, v in vars(module).items() if inspect.isfunction(v) and v.__module__ == module.__name__]
        hint = f"Try {' or '.join(f'{source}:{n}' for n in own[:5])}." if own else f"Define {attribute}(gold, pred)."
        raise InputError(f"{source} has no {attribute!r}. {hint}") from None
    return from_dspy_metric(function, labels)


def from_dspy_metric(fn: Callable[..., Any], labels: Collection[str] | AnswerKind = ()) -> Metric:
    """Grade with `fn(gold, pred)`. A score of 1 or more is correct; less is partial credit."""
    _arguments(fn, None, None, None, None)
    kind = AnswerKind.of(labels)

    def metric(question: str, reply: str, label: str) -> Grade:
        import dspy  # Takes seconds, which `fgt grade` does not otherwise need to spend.

        answer = extract_answer(reply, question, kind)
        given = strip_thinking(reply) if answer is None else answer
        gold = dspy.Example(question=question, input=question, answer=label, label=label)
        spelled = label if _same_parts(kind, given, label) else _spelled_as(kind.classes, given, question)
        pred = dspy.Prediction(answer=spelled, reply=reply)
        score, feedback = call_metric(fn, gold.with_inputs("question", "input"), pred)
        correct = score >= 1 or math.isclose(score, 1)
        return Grade(answer=given if correct else answer, correct=correct, score=score, feedback=feedback)

    return metric


def call_metric(
    fn: Callable[..., Any], gold: Any, pred: Any, pred_name: str | None = None, pred_trace: Any = None
) -> tuple[float, str | None]:
    """Call a DSPy metric with the arguments that it takes, and return its score and its feedback."""
    args, kwargs = _arguments(fn, gold, pred, pred_name, pred_trace)
    try:
        result = fn(*args, **kwargs)
    except FGTError:
        raise
    except Exception as error:
        raise RunError(
            f"The metric {_name(fn)} raised {type(error).__name__}: {shorten(str(error), 300)}. "
            "Fix the metric and run again."
        ) from error
    if isinstance(result, Mapping):
        value, feedback = result.get("score"), result.get("feedback")
    else:
        value, feedback = getattr(result, "score", result), getattr(result, "feedback", None)
    try:
        score = math.nan if isinstance(value, str | bytes) else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        score = math.nan
    if not math.isfinite(score):
        raise RunError(f"The metric {_name(fn)} returned {shorten(repr(result))}, which is not a score. {_RETURNS}")
    return score, (None if feedback is None else str(feedback).strip() or None)


def _same_parts(kind: AnswerKind, answer: str, label: str) -> bool:
    """Whether a set or a JSON value differs from its label only in layout, which `==` should not see."""
    if kind.name == "json":
        given, expected = (structured.written(structured.parse(text), sort_keys=True) for text in (answer, label))
        return given == expected != "null"
    return kind.name == "set" and set(kind.parts(answer)) == set(kind.parts(label))


def _spelled_as(labels: Collection[str], answer: str, question: str) -> str:
    """ "(B)" as the task's labels spell it, "B" or "blue", so that `gold.answer == pred.answer` works."""
    text = options(question).get(answer[1:-1]) if answer.startswith("(") and answer not in labels else None
    return next((form for form in (answer[1:-1], text) if form and form in labels), answer) if text else answer


def _arguments(
    fn: Callable[..., Any], gold: Any, pred: Any, pred_name: str | None, pred_trace: Any
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Read the signature rather than try each form: a TypeError may come from inside the metric."""
    if not callable(fn) or inspect.isclass(fn) or inspect.iscoroutinefunction(fn):
        raise InputError(f"The metric {_name(fn)} is not a plain function. Write it as `def metric(gold, pred): ...`.")
    try:
        signature = inspect.signature(fn.forward if hasattr(fn, "named_predictors") else fn)  # type: ignore[attr-defined]
    except (TypeError, ValueError, AttributeError):
        return (gold, pred), {}
    extras = {"trace": None, "pred_name": pred_name, "pred_trace": pred_trace}
    named = {name: value for name, value in extras.items() if name in signature.parameters}
    forms: list[tuple[tuple[Any, ...], dict[str, Any]]] = [
        ((gold, pred), named),
        ((gold, pred, None), {}),
        ((gold, pred, *extras.values()), {}),
    ]
    for args, kwargs in forms:
        try:
            signature.bind(*args, **kwargs)
        except TypeError:
            continue
        return args, kwargs
    raise InputError(f"The metric {_name(fn)} takes {signature}. Write it as `def metric(gold, pred, trace=None)`.")


def _name(fn: object) -> str:
    return getattr(fn, "__name__", None) or shorten(repr(fn), 40)


def import_source(source: str) -> ModuleType:
    path = Path(source).expanduser().absolute() if source.endswith(".py") else None
    if path and not path.is_file():
        raise InputError(f"The metric's file {source} does not exist in {Path.cwd()}. {_USAGE}")
    try:
        with _importable(Path.cwd()), _importable(path.parent if path else Path.cwd()):
            return _import_file(path) if path else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        missing = isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}.")
        fix = _USAGE if missing else "Fix the module and run again."
        raise InputError(f"Cannot import the metric from {source}: {type(error).__name__}: {error}. {fix}") from error


def _import_file(path: Path) -> ModuleType:
    # Under a name of its own, so that a file called `json.py` does not replace the real one.
    name = f"_fgt_metric_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def _importable(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
