"""Learn a short, readable list of guidelines from labelled examples.

book = FGT(task="Route the ticket to a team.")(examples=trainset).guidebook
tuned = FGTOptimizer(metric=metric).compile(program, trainset=trainset)
"""

import lazy_loader

__version__ = "0.3.0"

# The names in `__init__.pyi` load on first use, so that `fgt --help` does not wait for DSPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
