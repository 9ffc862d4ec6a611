"""What a run is made from, its rows aside.

Recipe(task="Route the ticket.", models=Models.named("hosted_vllm/small"))
"""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidatorFunctionWrapHandler, field_validator

from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.models import Models
from fgt_dspy.settings import Settings
from fgt_dspy.text import well_formed

__all__ = ["Examples", "Models", "Recipe"]


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    task: Annotated[str, BeforeValidator(well_formed)]
    models: Models
    settings: Settings = Settings()
    metric: str = "auto"
    seed: int = 0

    @field_validator("metric", mode="wrap")
    @classmethod
    def _as_given(cls, metric: Any, check: ValidatorFunctionWrapHandler) -> Any:
        """A `Claim` stays one, where pydantic would make it a plain `str`."""
        return metric if isinstance(metric, str) else check(metric)
