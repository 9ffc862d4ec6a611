"""Turn messages into a model's tokens, and its logits into replies. Importing this imports torch.

model = LocalModel("google/flan-t5-small")
job.tokens = model.encode(job)
[(job, reply)] = model.generate([job])
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import jinja2
import torch
from dspy import lm15

from fgt_dspy.lm.local.batching import Generation, GenerationJob, Sampling
from fgt_dspy.lm.local.decoding import decoder_for
from fgt_dspy.lm.local.weights import load

# T5's positions are relative, so its tokenizer's 512 is a habit of training, not a wall. Memory grows as the square.
UNSTATED_CONTEXT = 4096


class LocalModel:
    """Weights and a tokenizer. Not thread-safe: a `Batcher` calls it from one thread."""

    def __init__(self, name: str) -> None:
        self._tokenizer, model = load(name)
        self._decoder = decoder_for(model)
        self._seq2seq = bool(model.config.is_encoder_decoder)
        self._context: int = getattr(model.config.get_text_config(), "max_position_embeddings", 0) or UNSTATED_CONTEXT
        ends = model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id}
        controls = [token.content for token in self._tokenizer.added_tokens_decoder.values() if token.special]
        self._controls = re.compile("|".join(re.escape(token) for token in controls if len(token) > 1) or "(?!)")

    def encode(self, job: GenerationJob) -> list[int]:
        turns = [{"role": role, "content": self._as_text(text)} for role, text in job.turns]
        chat = bool(self._tokenizer.chat_template)
        text = self._render(turns) if chat else "\n\n".join(turn["content"] for turn in turns)
        tokens: list[int] = self._tokenizer(text, add_special_tokens=not chat, verbose=False)["input_ids"]
        if not tokens:
            raise lm15.InvalidRequestError("The request is empty.")
        if self._room(tokens) < 1 or len(tokens) > self._context:
            raise lm15.ContextLengthError(
                f"The request has {len(tokens):,} tokens, and the model's context length is {self._context:,}."
            )
        return tokens

    def fits(self, prompts: Sequence[list[int]]) -> bool:
        return self._decoder.fits(prompts)

    def generate(self, jobs: Sequence[GenerationJob]) -> Iterator[tuple[GenerationJob, Generation]]:
        written: dict[GenerationJob, list[int]] = {job: [] for job in jobs}
        generators = {job: _generator(job.seed) for job in jobs}
        with torch.inference_mode():
            steps = self._decoder.steps([job.tokens for job in jobs])
            logits = next(steps)
            while True:
                chosen = _choose(logits, jobs[0].sampling, [generators[job] for job in jobs])
                rows = []
                for row, (job, token) in enumerate(zip(jobs, chosen, strict=True)):
                    written[job].append(token)
                    if reply := self._ended(job, written[job]):
                        yield job, reply
                    else:
                        rows.append(row)
                if not rows:
                    return
                jobs = [jobs[row] for row in rows]
                logits = steps.send((rows, [chosen[row] for row in rows]))

    def _room(self, prompt: list[int]) -> int:
        return self._context - (1 if self._seq2seq else len(prompt))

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

    def _ended(self, job: GenerationJob, written: list[int]) -> Generation | None:
        stopped = written[-1] in self._ends
        full = len(written) >= min(job.max_tokens, self._room(job.tokens))
        if not (stopped or full or job.stop):
            return None
        text = self._tokenizer.decode(written[:-1] if stopped else written, skip_special_tokens=True)
        if hits := [text.index(stop) for stop in job.stop if stop in text]:
            text, stopped = text[: min(hits)], True
        return Generation(text, not stopped, len(job.tokens), len(written)) if stopped or full else None


def _generator(seed: int | None) -> Any:
    """A generator for one request, so that its seed holds in any batch and the host's random state is left alone."""
    generator = torch.Generator()
    generator.manual_seed(generator.seed() if seed is None else seed)
    return generator


def _choose(logits: Any, sampling: Sampling, generators: Sequence[Any]) -> list[int]:
    if not sampling.temperature:
        return list(logits.float().argmax(-1).tolist())
    chances, tokens = (logits.float() / sampling.temperature).softmax(-1).sort(descending=True)
    if sampling.top_k:
        chances = chances[:, : sampling.top_k] / chances[:, : sampling.top_k].sum(-1, keepdim=True)
    if sampling.top_p is not None:
        chances[:, 1:] *= chances.cumsum(-1)[:, :-1] < sampling.top_p
    rows = zip(chances.cpu(), tokens.cpu(), generators, strict=True)
    return [int(order[torch.multinomial(row, 1, generator=generator)]) for row, order, generator in rows]
