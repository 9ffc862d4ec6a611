"""A DSPy engine that runs a Hugging Face model in this process.

    engine = LocalEngine("HuggingFaceTB/SmolLM2-360M-Instruct")
    lm = dspy.LM("local/HuggingFaceTB/SmolLM2-360M-Instruct", engine=engine, async_engine=engine.asynchronous())

Nothing is imported or loaded until the first call, so a replay needs neither torch nor the weights.
"""

import asyncio
import contextlib
import hashlib
import json
import os
import threading
from concurrent.futures import Future
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from dspy import lm15

from fgt_dspy.errors import InputError
from fgt_dspy.lm.local.batching import Batcher, BatchModel, Generation, GenerationJob, Settings, context_of

DEFAULT_MAX_TOKENS = 1024
_UNSUPPORTED = ("response_format", "logprobs", "frequency_penalty", "presence_penalty", "extensions")

# One copy of each model's weights for the process, however many engines, LMs and programs name it.
_batchers: dict[str, Batcher] = {}
_batchers_lock = threading.Lock()


class LocalEngine:
    """Serves a chat or encoder-decoder model, and batches concurrent requests.

    Args:
        name: The model's hub id, or a folder that `save_pretrained()` wrote.

    Example:
        lm = dspy.LM("local/google/flan-t5-small", engine=LocalEngine("google/flan-t5-small"))
    """

    longest_reply = DEFAULT_MAX_TOKENS

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"LocalEngine({self.name!r})"

    @cached_property
    def identity(self) -> str:
        """What the cache knows this model by. A folder's changes when any of its files does."""
        folder = self._folder()
        if folder is None:
            return f"local:{self.name}"
        # Hashing gigabytes would cost each command many seconds; training again always changes the times.
        files = sorted((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in folder.glob("*") if f.is_file())
        return f"local:{hashlib.sha256(ascii((str(folder), files)).encode()).hexdigest()[:32]}"

    @property
    def window(self) -> int | None:
        """The model's context, in tokens. None until its `config.json` is on this machine."""
        folder = self._folder()
        path = folder / "config.json" if folder else _downloaded_config(self.name)
        try:
            config = json.loads(path.read_bytes()) if path else None
        except (OSError, ValueError):  # `check`, or loading the model, says what is wrong.
            return None
        return None if config is None else context_of(config)

    def is_deterministic(self, request: lm15.Request) -> bool:
        """Whether decoding is greedy, so that asking again is pointless."""
        return not request.config.temperature

    def check(self) -> None:
        """Raise `InputError` if the extra, the folder or the hub model is missing. Loads no weights."""
        if missing := [name for name in ("torch", "transformers") if find_spec(name) is None]:
            raise InputError(f"local/{self.name} needs {' and '.join(missing)}. Run: pip install 'fgt-dspy[local]'")
        folder = self._folder()
        if folder is None:
            _check_hub(self.name)
        elif not folder.is_dir():
            raise InputError(f"There is no model folder at {folder}. Give local/<hub id> or local/<folder>.")
        elif not (folder / "config.json").is_file() or not [*folder.glob("*.safetensors"), *folder.glob("*.bin")]:
            raise InputError(
                f"{folder} is not a transformers model: it needs config.json and weights, as save_pretrained() "
                "writes them. For a GGUF file, start llama.cpp or Ollama and give --api-base."
            )

    def complete(self, request: lm15.Request) -> lm15.Response:
        """Answer one request, in a batch with any others that are waiting."""
        future = self._submit(request)
        try:
            return _response(request, future.result())
        finally:
            future.cancel()  # After Ctrl-C in a notebook, a request that is still waiting is not run.

    def asynchronous(self) -> "AsyncLocalEngine":
        """The counterpart for `dspy.LM(async_engine=...)`. It shares the weights and the batches."""
        return AsyncLocalEngine(self.name)

    def dump_state(self) -> dict[str, Any]:
        return {"name": self.name}

    @classmethod
    def load_state(cls, state: dict[str, Any]) -> Self:
        return cls(state["name"])

    def _folder(self) -> Path | None:
        """The folder that the name means, whether or not it exists; None for a hub id."""
        path = Path(os.path.expanduser(self.name))  # noqa: PTH111 (Path.expanduser raises on "~nobody")
        is_path = self.name.startswith((".", "~")) or path.is_absolute() or len(path.parts) > 2
        return path.resolve() if self.name and (is_path or path.exists()) else None

    def _submit(self, request: lm15.Request) -> Future[Generation]:
        job = _job(request)
        with _batchers_lock:
            if self.identity not in _batchers:
                _batchers[self.identity] = Batcher(partial(_load, self))
            batcher = _batchers[self.identity]
        return batcher.submit(job)


class AsyncLocalEngine:
    """`LocalEngine` for `acall`."""

    def __init__(self, name: str) -> None:
        self._engine = LocalEngine(name)

    async def complete(self, request: lm15.Request) -> lm15.Response:
        return _response(request, await asyncio.wrap_future(self._engine._submit(request)))

    def dump_state(self) -> dict[str, Any]:
        return self._engine.dump_state()

    @classmethod
    def load_state(cls, state: dict[str, Any]) -> Self:
        return cls(state["name"])


def _downloaded_config(name: str) -> Path | None:
    if find_spec("huggingface_hub") is None:
        return None
    import huggingface_hub as hub

    with contextlib.suppress(ValueError):  # It is no hub id.
        path = hub.try_to_load_from_cache(name, "config.json")
        return Path(path) if isinstance(path, str) else None
    return None


def _check_hub(name: str) -> None:
    import huggingface_hub as hub

    try:
        if not isinstance(hub.try_to_load_from_cache(name, "config.json"), str):
            hub.hf_hub_download(name, "config.json")
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and ValueError.
        raise InputError(
            f"'{name}' is neither a folder nor a transformers model that Hugging Face gives us "
            f"({type(error).__name__}). Check the spelling and the network; for a gated model, set HF_TOKEN."
        ) from error


def _load(engine: LocalEngine) -> BatchModel:
    try:
        engine.check()
        from fgt_dspy.lm.local.model import LocalModel

        return LocalModel(str(engine._folder() or engine.name))
    except InputError as error:
        raise lm15.ConfigurationError(str(error)) from error
    except Exception as error:
        raise lm15.ConfigurationError(f"local/{engine.name} cannot be loaded: {error}") from error


def _job(request: lm15.Request) -> GenerationJob:
    config = request.config
    unsupported = [name for name in _UNSUPPORTED if getattr(config, name)] + (["tools"] if request.tools else [])
    if unsupported:
        raise lm15.UnsupportedFeatureError(f"Local models do not support {', '.join(unsupported)}.")
    turns = [("system", _text(request.system))] if request.system else []
    turns += [("system" if m.role == "developer" else m.role, _text(m.parts)) for m in request.messages]
    settings = Settings(config.max_tokens or DEFAULT_MAX_TOKENS, tuple(config.stop))
    if config.temperature:
        settings = Settings(*settings[:2], config.temperature, config.top_p, config.top_k, config.seed)
    return GenerationJob(tuple(turns), settings)


def _text(parts: str | tuple[Any, ...]) -> str:
    if isinstance(parts, str):
        return parts
    if kinds := sorted({part.type for part in parts} - {"text"}):
        raise lm15.UnsupportedFeatureError(f"Local models read only text, not {', '.join(kinds)}.")
    return "".join(part.text for part in parts)


def _response(request: lm15.Request, reply: Generation) -> lm15.Response:
    return lm15.Response(
        id=None,
        model=request.model,
        message=lm15.Message("assistant", (lm15.TextPart(reply.text),)),
        finish_reason="length" if reply.cut_off else "stop",
        usage=lm15.Usage(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens),
    )
