"""Options that several commands share. Each group reaches its command as one small object."""

# ruff: noqa: F403
from fgt_dspy.commands.options.common import *
from fgt_dspy.commands.options.models import *
from fgt_dspy.commands.options.spending import *
