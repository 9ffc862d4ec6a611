"""Run folders: everything that the commands do, one call each.

recipe = Recipe(task="Route the ticket to a team.", models=Models.named("openai/gpt-5.4-mini"))
run = learn(recipe, Examples.read("tickets.csv", holdout=0.25), "runs/tickets")
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
