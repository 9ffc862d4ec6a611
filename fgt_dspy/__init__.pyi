from .agents import FeedbackAgent as FeedbackAgent
from .agents import Guided as Guided
from .agents import GuidelineAgent as GuidelineAgent
from .agents import TreeGatherAgent as TreeGatherAgent
from .concurrency.progress import progress_bars as progress_bars
from .data import read_examples as read_examples
from .errors import FGTError as FGTError
from .guidebook import Guidebook as Guidebook
from .guidebook import Guideline as Guideline
from .lm import record as record
from .lm import replay as replay
from .lm import session as session
from .optimizer import FGTOptimizer as FGTOptimizer
from .program import FGT as FGT
from .settings import Settings as Settings
from .tree_reduce import TreeReduce as TreeReduce

__version__: str
