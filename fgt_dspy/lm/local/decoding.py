"""Run a batch of prompts through a model, one token at a time, leaving out the rows that have ended.

    steps = decoder_for(model).steps(prompts)
    logits = next(steps)                        # a row for each prompt
    logits = steps.send(([0, 2], [15, 309]))    # rows 0 and 2 go on, with these tokens

`model.generate` is not used because it carries ended rows to the end and reads a shared prefix once for every row.
"""

import copy
import inspect
from collections.abc import Generator, Sequence
from itertools import takewhile
from typing import Any

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

BATCH_TOKENS = 4096
_CHUNK = 512  # Tokens read at once, which bounds the attention matrix.
_REMEMBERED = 4  # Prefixes kept between batches: one for each agent.
_SHARED = -1

Steps = Generator[Any, tuple[list[int], list[int]], None]


def shared_length(prompts: Sequence[list[int]]) -> int:
    """How many tokens all the prompts begin with."""
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*prompts, strict=False)))


class PaddedDecoder:
    """One row for each prompt. Suits every causal model."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.accepts = inspect.signature(model.forward).parameters
        self.cache = "cache" if "cache" in self.accepts else "past_key_values"  # Renamed during transformers 5.

    def fits(self, prompts: Sequence[list[int]]) -> bool:
        return len(prompts) * max(map(len, prompts)) <= BATCH_TOKENS

    def steps(self, prompts: Sequence[list[int]]) -> Steps:
        width = max(map(len, prompts))
        tokens = self._tensor([[0] * (width - len(prompt)) + prompt for prompt in prompts])
        mask = self._tensor([[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts])
        cache = None
        while True:
            hints = {"position_ids": (mask.cumsum(-1) - 1).clamp(min=0)[:, -tokens.shape[1] :], "logits_to_keep": 1}
            hints = {name: value for name, value in hints.items() if name in self.accepts}
            out = self.model(input_ids=tokens, attention_mask=mask, use_cache=True, **{self.cache: cache}, **hints)
            cache = out[self.cache]
            rows, chosen = yield out.logits[:, -1]
            if len(rows) < len(mask):
                cache.reorder_cache(self._tensor(rows))
            tokens = self._tensor(chosen)[:, None]
            mask = torch.cat([mask[rows], torch.ones_like(tokens)], dim=1)

    def _tensor(self, values: Sequence[Any]) -> Any:
        return torch.tensor(values, dtype=torch.long, device=self.model.device)


class EncoderDecoder(PaddedDecoder):
    """Each prompt is encoded alone, which wastes nothing on padding, and the rows are decoded together."""

    def steps(self, prompts: Sequence[list[int]]) -> Steps:
        encoder = self.model.get_encoder()
        encoded = [encoder(input_ids=self._tensor([prompt])).last_hidden_state[0] for prompt in prompts]
        states = torch.nn.utils.rnn.pad_sequence(encoded, batch_first=True)
        mask = self._tensor([[1] * len(prompt) + [0] * (states.shape[1] - len(prompt)) for prompt in prompts])
        chosen = [self.model.generation_config.decoder_start_token_id] * len(prompts)
        cache = None
        while True:
            out = self.model(
                encoder_outputs=(states,),
                attention_mask=mask,
                decoder_input_ids=self._tensor(chosen)[:, None],
                use_cache=True,
                **{self.cache: cache},
            )
            cache = out[self.cache]
            rows, chosen = yield out.logits[:, -1]
            if len(rows) < len(mask):
                cache.reorder_cache(self._tensor(rows))
                states, mask = states[rows], mask[rows]


class PackedDecoder(PaddedDecoder):
    """All prompts in one sequence that holds their shared prefix once. A mask keeps each from seeing the others.

    An agent's requests differ only in their last few lines, so most of each is neither read nor stored again.
    """

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self._prefixes: list[tuple[list[int], Any]] = []

    def fits(self, prompts: Sequence[list[int]]) -> bool:
        # Half the cap, because each token's attention is computed over all the rows before it is masked.
        return sum(map(len, prompts)) - len(prompts) * shared_length(prompts) <= BATCH_TOKENS // 2

    def steps(self, prompts: Sequence[list[int]]) -> Steps:
        # A prompt's last token is always read afresh, for its logits.
        shared = min(shared_length(prompts), min(map(len, prompts)) - 1)
        cache, owners = self._prefix(prompts[0][:shared]), [_SHARED] * shared
        cells = [(row, at, prompt[at]) for row, prompt in enumerate(prompts) for at in range(shared, len(prompt))]
        ends = [(row, len(prompt) - 1) for row, prompt in enumerate(prompts)]
        while True:
            rows, chosen = yield self._read(cache, owners, cells, set(ends))
            ends = [(ends[row][0], ends[row][1] + 1) for row in rows]
            cells = [(*end, token) for end, token in zip(ends, chosen, strict=True)]

    def _prefix(self, tokens: list[int]) -> Any:
        """A cache that holds these tokens, grown from the longest match among recent prefixes."""
        matches = [shared_length([tokens, old]) for old, _ in self._prefixes]
        known = max(matches, default=0)
        cache = DynamicCache(config=self.model.config)
        if known:
            old, cache = self._prefixes.pop(matches.index(known))
            if 2 * known < len(old):  # Mostly another prompt, which will be wanted again.
                self._prefixes.append((old, cache))
                cache = copy.deepcopy(cache)
            if known < len(old):
                cache.crop(known - len(old))
        if known < len(tokens):
            cells = [(_SHARED, at, tokens[at]) for at in range(known, len(tokens))]
            self._read(cache, [_SHARED] * known, cells, set())
        if 0 < len(tokens) <= BATCH_TOKENS:
            self._prefixes = [*self._prefixes[1 - _REMEMBERED :], (tokens, copy.deepcopy(cache))]
        return cache

    def _read(
        self, cache: Any, owners: list[int], cells: list[tuple[int, int, int]], ends: set[tuple[int, int]]
    ) -> Any:
        """Add (row, position, token) cells to the cache and their rows to `owners`. Return the logits at `ends`."""
        logits = []
        for start in range(0, len(cells), _CHUNK):
            chunk = cells[start : start + _CHUNK]
            rows, positions, tokens = self._tensor(chunk).T
            owners += [cell[0] for cell in chunk]
            keys = self._tensor(owners)
            visible = ((keys == _SHARED) | (keys == rows[:, None])).tril(len(owners) - len(chunk))
            mask = torch.zeros_like(visible, dtype=self.model.dtype).masked_fill(~visible, float("-inf"))
            out = self.model(
                input_ids=tokens[None],
                position_ids=positions[None],
                attention_mask=mask[None, None],
                use_cache=True,
                **{self.cache: cache},
                logits_to_keep=self._tensor([index for index, cell in enumerate(chunk) if cell[:2] in ends]),
            )
            logits.append(out.logits[0])
        return torch.cat(logits)


def decoder_for(model: Any) -> PaddedDecoder:
    """The fastest decoder that is exact for this model."""
    if model.config.is_encoder_decoder:
        return EncoderDecoder(model)
    # Sliding windows and recurrent layers go by place in the sequence, which packing changes.
    layers = DynamicCache(config=model.config).layers
    if layers and all(type(layer) is DynamicLayer for layer in layers) and model.is_backend_compatible():
        packed = PackedDecoder(model)
        if {"position_ids", "logits_to_keep"} <= packed.accepts.keys():
            return packed
    return PaddedDecoder(model)
