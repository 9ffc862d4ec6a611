"""Load a model quietly, on the best device, in the fastest safe form. No code from its repository is run.

tokenizer, model = load("google/flan-t5-small")
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import torch
import transformers

from fgt_dspy.errors import InputError
from fgt_dspy.lm.local.batching import exiting

_REPACK_BYTES = 4 * 2**30  # Repacking keeps a second copy of the weights, which a larger model may have no room for.


def load(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model, from a hub id or a folder."""
    device, dtype = _hardware()
    tokenizer, model = _fetch(name, dtype)
    model = model.to(device).eval().requires_grad_(False)
    for module in model.modules():
        if isinstance(module, torch.nn.ModuleList):
            for layer in module:
                layer.register_forward_pre_hook(_stop_at_exit)
    if device == "cpu" and model.get_memory_footprint() <= _REPACK_BYTES:
        _repack(model)
    return tokenizer, model


def _hardware() -> tuple[str, Any]:
    """The best device, and bfloat16 where it is native. Never float16, in which T5 and Gemma overflow."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.bfloat16 if torch.backends.mps.is_macos_or_newer(14, 0) else torch.float32
    # Emulated bfloat16 is several times slower than float32. The second test honours ATEN_CPU_CAPABILITY.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return "cpu", torch.bfloat16 if native and torch.backends.cpu.get_cpu_capability() == "AVX512" else torch.float32


def _fetch(name: str, dtype: Any) -> tuple[Any, Any]:
    # A downloaded model is used as it is: it starts with no network, and cannot change under the cache of its replies.
    with suppress(OSError, ValueError, TypeError), _quiet():
        return _read(name, dtype, local_files_only=True)
    with nullcontext() if sys.stderr.isatty() else _quiet():  # A silent download of gigabytes looks like a hang.
        return _read(name, dtype, local_files_only=False)


def _read(name: str, dtype: Any, *, local_files_only: bool) -> tuple[Any, Any]:
    options = {"trust_remote_code": False, "local_files_only": local_files_only}
    config = transformers.AutoConfig.from_pretrained(name, **options)
    kind = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    model, report = kind.from_pretrained(name, dtype=dtype, output_loading_info=True, **options)
    # transformers fills in what is missing at random and only warns, so a classifier would load and write noise.
    if report["missing_keys"]:
        raise InputError(f"{name} cannot write text: it has no weights for {sorted(report['missing_keys'])[0]}.")
    if not tokenizer.decode(tokenizer("a")["input_ids"], skip_special_tokens=True):
        raise OSError(f"{name} has no tokenizer files")
    return tokenizer, model


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence transformers for a while, then give the host its settings back."""
    log = transformers.utils.logging
    level, bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if bars:
            log.enable_progress_bar()


def _stop_at_exit(*_: object) -> None:
    if exiting.is_set():
        raise InterruptedError("Python is exiting.")


def _repack(model: Any) -> None:
    """Lay linear layers' weights out for oneDNN once, not at every call: over twice as fast for a few rows on x86."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return
    # These are the operators that torch.compile emits. They are private, so a torch without them runs as it is.
    with suppress(AttributeError, RuntimeError):
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                _stop_at_exit()
                forward = partial(_linear, torch.ops.mkldnn._reorder_linear_weight(layer.weight, 16), layer.bias)
                forward(layer.weight[:1])
                layer.forward = forward


def _linear(weight: Any, bias: Any, rows: Any) -> Any:
    if not rows.numel():
        return rows.new_empty(*rows.shape[:-1], weight.shape[0])
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
