"""Measure guidelines beside other ways to prompt, on rows that none of them has seen."""

from .bars import CheckFailedError as CheckFailedError
from .methods import METHODS as METHODS
from .methods import Method as Method
from .results import Evaluation as Evaluation
from .results import Spend as Spend
from .running import evaluate as evaluate
from .trial import ByQuestion as ByQuestion
from .trial import Chosen as Chosen
from .trial import Shot as Shot
from .trial import Training as Training
from .trial import Trial as Trial
