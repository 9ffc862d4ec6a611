"""Keep the module paths of earlier releases importable, each as the module that took its place."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "estimate": "learning.estimate",
    "pool": "concurrency.pool",
    "progress": "concurrency.progress",
    "refinement": "learning.validation",
    "rounds": "learning.rounds",
    "guidebook.guards": "guards.checks",
    "guidebook.words": "guards.tokens",
    "runs.bench": "bench.running",
    "runs.bench_results": "bench.results",
    "runs.bench_tables": "bench.tables",
    **{f"guidebook.{name}": f"guards.{name}" for name in ("comparing", "copying", "reading")},
    **{f"evaluation.{name}": f"bench.{name}" for name in ("bbh", "paper")},
    **{f"evaluation.{n}": f"evaluation.baselines.{n}" for n in ("ape", "leap", "peers", "prompt_agent", "shots")},
}


class MovedModules:
    """An importer for `sys.meta_path`. It answers only for the paths in `MOVED`."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        return ModuleSpec(name, self) if package == "fgt_dspy" and old in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"fgt_dspy.{MOVED[module.__name__.partition('.')[2]]}")
