"""FGT as a DSPy optimizer."""

from fgt_dspy.optimizer.teleprompter import FGTOptimizer as FGTOptimizer
