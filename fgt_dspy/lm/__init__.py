"""The layer under every LM call: models, cache, journal, retries and budget.

    lm = build_lm("openai/gpt-5.4-mini")
    with record("runs/a", max_cost=1.0) as run, stage("answer", "example 1"):
        lm("Hello")
    print(run.usage.summary())

The names in `__init__.pyi` load on first use, so `ModelSpec`, `Usage` and the cache functions import no DSPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
