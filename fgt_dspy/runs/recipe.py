"""What a run is made from, its rows aside."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, InstanceOf

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.written import read_policy, read_task
from fgt_dspy.settings import Settings
from fgt_dspy.text import well_formed


class Recipe(BaseModel):
    """What a run is made from, its rows aside.

    Args:
        task: what the model is to do. Or give `task_file`, to take it from a file word for word.
        models: the one that answers, and any teacher.
        settings, metric: as for `FGT`. A metric of your own is named by its import path.
        seed: for what learning and testing sample.
        policy: guidelines to pin, or a file of them.

    Example:
        Recipe(task="Route the ticket.", policy="policy.md", models=Models.named("hosted_vllm/small"))
    """

    model_config = ConfigDict(frozen=True)

    task: Annotated[str, BeforeValidator(well_formed)]
    models: Models
    settings: Settings = Settings()
    metric: InstanceOf[str] = "auto"  # A `Claim` must stay one, where pydantic would make it a plain `str`.
    seed: int = 0
    policy: tuple[str, ...] = optional(())

    def __init__(self, *, task_file: str | Path | None = None, **fields: Any) -> None:
        policy = fields.pop("policy", None) or ()
        if task_file is not None:
            if fields.get("task") is not None:
                raise InputError("Give --task or --task-file, not both.")
            fields["task"] = read_task(task_file)
        super().__init__(**fields, policy=read_policy(policy) if isinstance(policy, str | Path) else policy)

    # Or pydantic would call it for a manifest too, which could then name a file to read.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]
