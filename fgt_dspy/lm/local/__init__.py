"""A DSPy engine for a Hugging Face model in this process. Only its first call needs torch or the weights."""

import asyncio
import contextlib
import hashlib
import json
import os
from dataclasses import replace
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from dspy import lm15

from fgt_dspy.errors import InputError
from fgt_dspy.lm.local.batching import Batcher, GenerationJob, context_of
from fgt_dspy.lm.wire import text_of

_UNSUPPORTED = ("response_format", "logprobs", "frequency_penalty", "presence_penalty", "extensions")
_batchers: dict[str, Batcher] = {}  # One copy of each model's weights, however many engines name it.


class LocalEngine:
    """Serves a chat or encoder-decoder model, as in `dspy.LM("local/t5", engine=LocalEngine("google/flan-t5-base"))`.

    Args:
        name: The model's hub id, or a folder that `save_pretrained()` wrote.
    """

    longest_reply = 1024

    def __init__(self, name: str) -> None:
        self.name = name
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on "~nobody")
        is_path = name.startswith((".", "~")) or path.is_absolute() or len(path.parts) > 2
        self.folder = path.resolve() if name and (is_path or path.exists()) else None

    @cached_property
    def identity(self) -> str:
        """What the cache knows this model by. A folder's changes when any of its files does."""
        if self.folder is None:
            return f"local:{self.name}"
        # Hashing gigabytes would cost each command many seconds; training again always changes the times.
        files = sorted((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in self.folder.glob("*") if f.is_file())
        return f"local:{hashlib.sha256(ascii((str(self.folder), files)).encode()).hexdigest()[:32]}"

    @property
    def window(self) -> int | None:
        """The model's context, in tokens. None until its `config.json` is on this machine."""
        with contextlib.suppress(ImportError, OSError, ValueError):
            return context_of(json.loads(self._config(download=False).read_bytes()))
        return None

    def is_deterministic(self, request: lm15.Request) -> bool:
        return not request.config.temperature

    def check(self) -> None:
        """Raise `InputError` if the extra, the folder or the hub model is missing. Loads no weights."""
        folder = self.folder
        if missing := [name for name in ("torch", "transformers") if find_spec(name) is None]:
            raise InputError(f"local/{self.name} needs {' and '.join(missing)}. Run: pip install 'fgt-dspy[local]'")
        try:
            config = self._config(download=True)
        except Exception as error:  # The hub's client raises its own errors, its HTTP library's and ValueError.
            raise InputError(
                f"'{self.name}' is neither a folder nor a transformers model that Hugging Face gives us "
                f"({type(error).__name__}). Check the spelling and the network; for a gated model, set HF_TOKEN."
            ) from error
        if folder and not (config.is_file() and [*folder.glob("*.safetensors"), *folder.glob("*.bin")]):
            raise InputError(
                f"There is no model folder at {folder}: one needs config.json and weights, as save_pretrained() "
                "writes them. For a GGUF file, start llama.cpp or Ollama and give --api-base."
            )

    def complete(self, request: lm15.Request) -> lm15.Response:
        """Answer one request, in a batch with any others that are waiting."""
        if self.identity not in _batchers:
            _batchers.setdefault(self.identity, Batcher(partial(_load, self)))
        return replace(_batchers[self.identity].complete(_job(request)), model=request.model)

    def asynchronous(self) -> "AsyncLocalEngine":
        return AsyncLocalEngine(self.name)

    def dump_state(self) -> dict[str, Any]:
        return {"name": self.name}

    @classmethod
    def load_state(cls, state: dict[str, Any]) -> Self:
        return cls(state["name"])

    def _config(self, *, download: bool) -> Path:
        if self.folder:
            return self.folder / "config.json"
        import huggingface_hub as hub

        is_here = isinstance(hub.try_to_load_from_cache(self.name, "config.json"), str)
        return Path(hub.hf_hub_download(self.name, "config.json", local_files_only=is_here or not download))


class AsyncLocalEngine(LocalEngine):
    async def complete(self, request: lm15.Request) -> lm15.Response:  # type: ignore[override]
        return await asyncio.to_thread(super().complete, request)


def _load(engine: LocalEngine) -> Any:
    try:
        engine.check()
        from fgt_dspy.lm.local.model import LocalModel

        return LocalModel(str(engine.folder or engine.name))
    except Exception as error:
        raise lm15.ConfigurationError(f"local/{engine.name} cannot be loaded: {error}") from error


def _job(request: lm15.Request) -> GenerationJob:
    config = request.config
    unsupported = [name for name in _UNSUPPORTED if getattr(config, name)] + (["tools"] if request.tools else [])
    unsupported += sorted({part.type for message in request.messages for part in message.parts} - {"text"})
    if unsupported:
        raise lm15.UnsupportedFeatureError(f"Local models do not support {', '.join(unsupported)}.")
    turns = [("system", text_of(request.system))] if request.system else []
    turns += [("system" if m.role == "developer" else m.role, text_of(m.parts)) for m in request.messages]
    seed = config.seed if config.temperature else None  # A seeded job runs alone, and a greedy one need not.
    max_tokens = config.max_tokens or LocalEngine.longest_reply
    return GenerationJob(tuple(turns), replace(config, max_tokens=max_tokens, seed=seed))
