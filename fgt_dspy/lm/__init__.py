"""The layer under every LM call: models, cache, journal, retries and budget.

    lm = build_lm("openai/gpt-4o-mini")
    with record("runs/a", max_cost=1.0) as run, stage("answer", "example 1"):
        lm("Hello")
    print(run.usage.summary())

Names load on first use, so `ModelSpec`, `Usage`, `journal_usage` and the cache functions import no DSPy.
"""

from typing import TYPE_CHECKING

from fgt_dspy.lazy import lazy_names

if TYPE_CHECKING:
    from fgt_dspy.lm.cache import CacheInfo as CacheInfo
    from fgt_dspy.lm.cache import cache_info as cache_info
    from fgt_dspy.lm.cache import clear_cache as clear_cache
    from fgt_dspy.lm.journal import journal_usage as journal_usage
    from fgt_dspy.lm.labels import Reply as Reply
    from fgt_dspy.lm.labels import optional_calls as optional_calls
    from fgt_dspy.lm.labels import stage as stage
    from fgt_dspy.lm.labels import watch as watch
    from fgt_dspy.lm.models import build_lm as build_lm
    from fgt_dspy.lm.models import check_model as check_model
    from fgt_dspy.lm.prices import Price as Price
    from fgt_dspy.lm.prices import price as price
    from fgt_dspy.lm.records import RecordedCall as RecordedCall
    from fgt_dspy.lm.scopes import record as record
    from fgt_dspy.lm.scopes import reject as reject
    from fgt_dspy.lm.scopes import replay as replay
    from fgt_dspy.lm.scopes import session as session
    from fgt_dspy.lm.spec import ModelSpec as ModelSpec
    from fgt_dspy.lm.state import Session as Session
    from fgt_dspy.lm.state import current_session as current_session
    from fgt_dspy.lm.usage import StageUsage as StageUsage
    from fgt_dspy.lm.usage import Tally as Tally
    from fgt_dspy.lm.usage import Usage as Usage

_EXPORTS = {
    "cache": ("CacheInfo", "cache_info", "clear_cache"),
    "journal": ("journal_usage",),
    "labels": ("Reply", "optional_calls", "stage", "watch"),
    "models": ("build_lm", "check_model"),
    "prices": ("Price", "price"),
    "records": ("RecordedCall",),
    "scopes": ("record", "reject", "replay", "session"),
    "spec": ("ModelSpec",),
    "state": ("Session", "current_session"),
    "usage": ("StageUsage", "Tally", "Usage"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)
    __getattr__ = lazy_names(__name__, _EXPORTS)
