"""Log a compile to MLflow, if the host is tracking with it. MLflow is no dependency."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Evaluation
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.lm import Usage

_log = logging.getLogger("fgt_dspy")


def check_installed() -> None:
    if "mlflow" not in sys.modules and find_spec("mlflow") is None:
        raise InputError("use_mlflow=True needs MLflow. Run `pip install mlflow`, or leave the argument out.")


@contextmanager
def mlflow_run(wanted: bool) -> Iterator[None]:
    """Start an MLflow run if one is `wanted` and none is active."""
    mlflow: Any = import_module("mlflow") if wanted else None
    with mlflow.start_run() if wanted and not mlflow.active_run() else nullcontext():
        yield


def log_compile(books: Mapping[str, Guidebook], evaluation: Evaluation | None, usage: Usage, metric_calls: int) -> None:
    """Log to the active run, if there is one. A failure to log does not lose what the compile paid for."""
    mlflow: Any = sys.modules.get("mlflow")
    total = usage.total
    figures: dict[str, float | None] = {
        "guidelines": sum(len(book.guidelines) for book in books.values()),
        "metric_calls": metric_calls,
        "calls": usage.live.calls,
        "cached_calls": usage.cached.calls,
        "input_tokens": total.input_tokens,
        "output_tokens": total.output_tokens,
        "cost": usage.live.cost,
    }
    try:
        if mlflow is None or not mlflow.active_run():
            return
        if evaluation and (test := evaluation.methods["fgt"].against_io):
            before, after = (evaluation.methods[method].score or 0.0 for method in ("io", "fgt"))
            figures |= {"score_before": before, "score_after": after, "fixed": test.fixed, "broken": test.broken}
            figures["p_value"] = test.p_value
            for step, score in enumerate((before, after)):  # The curve that MLflow draws for other optimizers.
                mlflow.log_metric("eval", 100 * score, step=step)
            mlflow.set_tag("fgt.verdict", evaluation.verdict)
        mlflow.log_metrics({name: value for name, value in figures.items() if value is not None})
        mlflow.log_dict(
            {name: shipped(book).model_dump(mode="json") for name, book in books.items()}, "guidebooks.json"
        )
        mlflow.log_dict(usage.summary(), "usage.json")
    except Exception as error:
        _log.warning("The compile could not be logged to MLflow: %s", error)
