"""A user's own metric, written as for any DSPy optimizer."""

import hashlib
import importlib
import inspect
import math
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from operator import attrgetter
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

_FORM = "your own function as file.py:function or package.module:function"
_RETURNS = "Return a bool, a number, or an object or dict with a `score` and optional `feedback`."


def load_metric(name: str, labels: Collection[str] | AnswerKind = ()) -> Metric:
    """The metric "auto", "exact" or a kind's name, or the function at `module:function` or `file.py:function`."""
    if name in KINDS:
        return AnswerMatch(answer_kind((), metric=name, earlier=AnswerKind.of(labels)))
    if name in ("auto", "exact"):
        return AnswerMatch(labels) if name == "auto" else ExactMatch()
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise InputError(f"There is no metric called {name!r}. Use auto, exact, {', '.join(KINDS)}, or {_FORM}.")
    module = import_source(source)
    try:
        function = attrgetter(attribute)(module)
    except AttributeError:
        own = [n for n, v in vars(module).items() if inspect.isfunction(v) and v.__module__ == module.__name__]
        hint = f"Try {' or '.join(f'{source}:{n}' for n in own[:5])}." if own else f"Define {attribute}(gold, pred)."
        raise InputError(f"{source} has no {attribute!r}. {hint}") from None
    return from_dspy_metric(function, labels)


def from_dspy_metric(fn: Callable[..., Any], labels: Collection[str] | AnswerKind = ()) -> Metric:
    """Grade with `fn(gold, pred)`. A score of 1 or more is correct; less is partial credit."""
    _arguments(fn, None, None)
    kind = AnswerKind.of(labels)

    def metric(question: str, reply: str, label: str) -> Grade:
        import dspy  # Takes seconds, which `fgt grade` does not otherwise need to spend.

        answer = extract_answer(reply, question, kind)
        given = strip_thinking(reply) if answer is None else answer
        gold = dspy.Example(question=question, input=question, answer=label, label=label)
        pred = dspy.Prediction(answer=_as_labelled(given, label, question, kind), reply=reply)
        score, feedback = call_metric(fn, gold.with_inputs("question", "input"), pred)
        correct = score >= 1 or math.isclose(score, 1)
        return Grade(answer=given if correct else answer, correct=correct, score=score, feedback=feedback)

    return metric


def call_metric(fn: Callable[..., Any], gold: Any, pred: Any) -> tuple[float, str | None]:
    """Call a DSPy metric with the arguments that it takes, and return its score and its feedback."""
    args, kwargs = _arguments(fn, gold, pred)
    try:
        result = fn(*args, **kwargs)
    except FGTError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {shorten(str(error), 300)}"
        raise RunError(f"The metric {_name(fn)} raised {cause}. Fix the metric and run again.") from error
    if isinstance(result, Mapping):
        value, feedback = result.get("score"), result.get("feedback")
    else:
        value, feedback = getattr(result, "score", result), getattr(result, "feedback", None)
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(value):  # type: ignore[arg-type]
            return float(value), None if feedback is None else str(feedback).strip() or None  # type: ignore[arg-type]
    raise RunError(f"The metric {_name(fn)} returned {shorten(repr(result))}, which is not a score. {_RETURNS}")


def _as_labelled(answer: str, label: str, question: str, kind: AnswerKind) -> str:
    """The answer as labels lay out a set or JSON, or spell the option "(B)", so that a metric can use `==`."""
    if kind.name == "json":
        given, expected = (structured.written(structured.parse(text), sort_keys=True) for text in (answer, label))
        return label if given == expected != "null" else answer
    if kind.name == "set" and set(kind.parts(answer)) == set(kind.parts(label)):
        return label
    text = options(question).get(answer[1:-1]) if answer.startswith("(") else None
    return next((form for form in (answer, answer[1:-1], text) if form in kind.classes), answer) if text else answer


def _arguments(fn: Any, gold: Any, pred: Any) -> tuple[Any, dict[str, Any]]:
    """Read the signature rather than try each form: a TypeError may come from inside the metric."""
    if not callable(fn) or inspect.isclass(fn) or inspect.iscoroutinefunction(fn):
        raise InputError(f"The metric {_name(fn)} is not a plain function. Write it as `def metric(gold, pred): ...`.")
    try:
        signature = inspect.signature(fn.forward if hasattr(fn, "named_predictors") else fn)
    except (TypeError, ValueError, AttributeError):
        return (gold, pred), {}
    extras = dict.fromkeys(("trace", "pred_name", "pred_trace"))
    named = {name: value for name, value in extras.items() if name in signature.parameters}
    for args, kwargs in (((gold, pred), named), ((gold, pred, None), {}), ((gold, pred, *extras.values()), {})):
        with suppress(TypeError):
            signature.bind(*args, **kwargs)
            return args, kwargs
    raise InputError(f"The metric {_name(fn)} takes {signature}. Write it as `def metric(gold, pred, trace=None)`.")


def _name(fn: object) -> str:
    return getattr(fn, "__name__", None) or shorten(repr(fn), 40)


def import_source(source: str, role: str = "metric") -> ModuleType:
    """A file or a module, which may import from its own folder and the working one."""
    path = Path(source).expanduser().absolute() if source.endswith(".py") else None
    folders = [str(path.parent if path else Path.cwd()), str(Path.cwd())]
    sys.path[:0] = folders
    importlib.invalidate_caches()
    try:
        return _import_file(path) if path else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"Cannot import the {role} from {source}: {cause}. Fix that, or give {_FORM}.") from error
    finally:
        for folder in folders:
            sys.path.remove(folder)


def _import_file(path: Path) -> ModuleType:
    # Under a name of its own, so that a file called `json.py` does not replace the real one.
    name = f"_fgt_metric_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    SourceFileLoader(name, str(path)).exec_module(module)
    return module
