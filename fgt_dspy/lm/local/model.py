"""A transformers model that turns batches of messages into replies. No code from its repository is run."""

import re
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any

import jinja2
import torch
import transformers
from dspy import lm15

from fgt_dspy.errors import InputError
from fgt_dspy.lm.local.batching import GenerationJob, context_of, exiting


class LocalModel:
    """Weights and a tokenizer. A `Batcher` lets one thread at a time generate."""

    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = _load(name)
        self._seq2seq = bool(self._model.config.is_encoder_decoder)
        self._context = context_of(self._model.config.to_dict())
        own = self._model.generation_config
        ends = own.eos_token_id if isinstance(own.eos_token_id, list) else [own.eos_token_id]
        self._ends = [token for token in dict.fromkeys([*ends, self._tokenizer.eos_token_id]) if token is not None]
        self._pad = next(token for token in (self._tokenizer.pad_token_id, *self._ends, 0) if token is not None)
        # A repository's own sampling settings would change replies unasked.
        self._model.generation_config = transformers.GenerationConfig(
            eos_token_id=self._ends or None, pad_token_id=self._pad, decoder_start_token_id=own.decoder_start_token_id
        )
        controls = [token.content for token in self._tokenizer.added_tokens_decoder.values() if token.special]
        self._controls = re.compile("|".join(re.escape(token) for token in controls if len(token) > 1) or "(?!)")

    def encode(self, job: GenerationJob) -> None:
        turns = [{"role": role, "content": self._as_text(text)} for role, text in job.turns]
        chat = bool(self._tokenizer.chat_template)
        text = self._render(turns) if chat else "\n\n".join(turn["content"] for turn in turns)
        tokens: list[int] = self._tokenizer(text, add_special_tokens=not chat, verbose=False)["input_ids"]
        room = self._context - (1 if self._seq2seq else len(tokens))
        if room < 1 or len(tokens) > self._context:
            raise lm15.ContextLengthError(
                f"The request has {len(tokens):,} tokens, and the model's context length is {self._context:,}."
            )
        job.settings = replace(job.settings, max_tokens=min(job.settings.max_tokens or room, room))
        job.tokens = tokens

    def generate(self, jobs: Sequence[GenerationJob]) -> list[lm15.Response]:
        settings, width = jobs[0].settings, max(len(job.tokens) for job in jobs)
        prompts = [torch.tensor(job.tokens, device=self._model.device) for job in jobs]
        side = "right" if self._seq2seq else "left"
        start = 1 if self._seq2seq else width

        def padded(rows: list[Any], value: int) -> Any:
            return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value, padding_side=side)

        def has_stopped(rows: Any, scores: Any, **_: Any) -> Any:
            texts = self._tokenizer.batch_decode(rows[:, start:], skip_special_tokens=True)
            return torch.tensor([any(stop in text for stop in settings.stop) for text in texts], device=rows.device)

        sampling = {"temperature": settings.temperature, "top_p": settings.top_p or 1.0, "top_k": settings.top_k or 0}
        with torch.random.fork_rng(), _quiet():  # The host's random state is left alone.
            torch.manual_seed(secrets.randbits(63) if settings.seed is None else settings.seed)
            rows = self._model.generate(
                input_ids=padded(prompts, self._pad),
                attention_mask=padded([torch.ones_like(prompt) for prompt in prompts], 0),
                max_new_tokens=settings.max_tokens,
                stopping_criteria=[has_stopped] if settings.stop else None,
                do_sample=bool(settings.temperature),
                **(sampling if settings.temperature else {}),
            )
        return [self._reply(job, row) for job, row in zip(jobs, rows[:, start:].tolist(), strict=True)]

    def _reply(self, job: GenerationJob, written: list[int]) -> lm15.Response:
        end = next((index for index, token in enumerate(written) if token in self._ends), None)
        text = self._tokenizer.decode(written[:end], skip_special_tokens=True)
        stops = [text.index(stop) for stop in job.settings.stop if stop in text]
        count = sum(token != self._pad for token in written) if end is None else end + 1
        message = lm15.Message.assistant([lm15.TextPart(text[: min(stops, default=None)])])
        finish: Any = "length" if end is None and not stops else "stop"
        return lm15.Response(None, "local", message, finish, lm15.Usage(len(job.tokens), count))

    def _as_text(self, text: str) -> str:
        """Break up control tokens, so that a ticket which quotes `<|im_end|>` does not end its own turn."""
        text = text.encode(errors="replace").decode()  # Tokenizers refuse a lone surrogate.
        return self._controls.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def _render(self, turns: list[dict[str, str]]) -> str:
        try:
            # A template that can think would spend a short reply's whole allowance on it. Others ignore the switch.
            options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
            return str(self._tokenizer.apply_chat_template(turns, **options))
        except jinja2.TemplateError as error:
            if turns[0]["role"] != "system" or len(turns) < 2:
                raise lm15.InvalidRequestError(f"The model's chat template refused the request: {error}") from error
        # Some templates have no system role.
        opening = {"role": "user", "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}
        return self._render([opening, *turns[2:]])


def _load(name: str) -> tuple[Any, Any]:
    # A downloaded model is used as it is: it starts with no network, and cannot change under the cache of its replies.
    with suppress(OSError, ValueError, TypeError), _quiet():
        return _read(name, local_files_only=True)
    with nullcontext() if sys.stderr.isatty() else _quiet():  # A silent download of gigabytes looks like a hang.
        return _read(name, local_files_only=False)


def _read(name: str, *, local_files_only: bool) -> tuple[Any, Any]:
    device, dtype = _hardware()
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
    for layers in model.modules():
        for layer in layers if isinstance(layers, torch.nn.ModuleList) else ():
            layer.register_forward_pre_hook(_stop_at_exit)
    return tokenizer, model.to(device)


def _hardware() -> tuple[str, Any]:
    """The best device, and bfloat16 where it is native. Never float16, in which T5 and Gemma overflow."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.bfloat16 if torch.backends.mps.is_macos_or_newer(14, 0) else torch.float32
    # Emulated bfloat16 is several times slower than float32. The second test honours ATEN_CPU_CAPABILITY.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return "cpu", torch.bfloat16 if native and torch.backends.cpu.get_cpu_capability() == "AVX512" else torch.float32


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
