"""Learn a short, readable list of guidelines from labelled examples.

book = FGT(task="Route the ticket to a team.")(examples=trainset).guidebook
tuned = FGTOptimizer(metric=metric).compile(program, trainset=trainset)
"""

import sys

import lazy_loader

from fgt_dspy.compat.paths import MovedModules

__version__ = "0.2.0"

sys.meta_path.append(MovedModules())
# The names in `__init__.pyi` load on first use, so that `fgt --help` does not wait for DSPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
