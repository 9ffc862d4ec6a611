"""The layer under every LM call: models, cache, journal, retries and budget.

The names in `__init__.pyi` load on first use, so `ModelSpec`, `Usage` and the cache functions import no DSPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
