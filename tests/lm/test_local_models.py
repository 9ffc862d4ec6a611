"""The local engine on real models, and its decoders against transformers' own forward pass: `pytest -m model`."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from dspy import lm15

from fgt_dspy.errors import InputError
from fgt_dspy.lm.local import LocalEngine

pytestmark = pytest.mark.model

CHAT, T5 = "HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small"
SMALL = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def ask(name, text, **config):
    request = lm15.Request(model=f"local/{name}", messages=lm15.Message.user(text), config=lm15.Config(**config))
    return LocalEngine(name).complete(request)


def random_model(kind):
    import torch
    import transformers as hf

    torch.manual_seed(0)
    if kind == "t5":
        config = hf.T5Config(vocab_size=50, d_model=32, d_ff=32, num_layers=2, num_heads=2, decoder_start_token_id=0)
        return hf.T5ForConditionalGeneration(config).eval()
    if kind == "sliding window":
        return hf.MistralForCausalLM(hf.MistralConfig(**SMALL, num_key_value_heads=1, sliding_window=4)).eval()
    if kind == "gpt2":
        return hf.GPT2LMHeadModel(hf.GPT2Config(vocab_size=50, n_embd=32, n_layer=2, n_head=2)).eval()
    return hf.LlamaForCausalLM(hf.LlamaConfig(**SMALL, num_key_value_heads=1, initializer_range=0.2)).eval()


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("llama", "PackedDecoder"),
        ("gpt2", "PackedDecoder"),
        ("sliding window", "PaddedDecoder"),
        ("t5", "EncoderDecoder"),
    ],
)
def test_batched_logits_equal_those_of_each_row_alone(kind, expected, monkeypatch):
    import torch

    from fgt_dspy.lm.local import decoding, weights

    def alone(prompt, written):
        if kind == "t5":
            return plain(input_ids=torch.tensor([prompt]), decoder_input_ids=torch.tensor([[0, *written]])).logits[
                0, -1
            ]
        return plain(input_ids=torch.tensor([prompt + written])).logits[0, -1]

    monkeypatch.setattr(decoding, "_CHUNK", 4)
    plain, model = random_model(kind), random_model(kind).requires_grad_(False)
    weights._repack(model)
    decoder = decoding.decoder_for(model)
    assert type(decoder).__name__ == expected
    opening = list(range(3, 13))
    batches = [
        [[*opening, 20, 21, 22, 23, 24, 25], [*opening, 30], opening],
        [[*opening, 40, 41]] * 2,  # Longer than a remembered prefix,
        [[3, 4, 9, 9], [3, 4, 9, 8]],  # sharing a little of it,
        [[*opening[:8], 7, 7]],  # sharing most of it,
        [[5], [6, 7]],  # and sharing nothing.
    ]
    with torch.inference_mode():
        for prompts in batches:
            steps, written = decoder.steps(prompts), []
            logits = next(steps)
            for token in (15, 16, 17):
                wanted = torch.stack([alone(prompt, written) for prompt in prompts])
                torch.testing.assert_close(logits, wanted, atol=1e-4, rtol=1e-4)
                rows = list(range(len(prompts)))[1:] or [0]
                prompts, written = [prompts[row] for row in rows], [*written, token]
                logits = steps.send((rows, [token] * len(rows)))


def test_concurrent_requests_get_their_own_answers():
    capitals = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}
    with ThreadPoolExecutor(3) as pool:
        replies = pool.map(lambda land: ask(CHAT, f"What is the capital of {land}?", max_tokens=12), capitals)
    assert all(city in reply.text for city, reply in zip(capitals.values(), replies, strict=True))


def test_an_encoder_decoder_answers_and_counts_its_tokens():
    import transformers

    question = "Translate to German: Thank you."
    reply, tokenizer = ask(T5, question), transformers.AutoTokenizer.from_pretrained(T5)
    assert "dank" in reply.text.lower()
    assert reply.finish_reason == "stop"
    assert reply.usage.input_tokens == len(tokenizer(question)["input_ids"])
    assert reply.usage.output_tokens == len(tokenizer(reply.text)["input_ids"])


def test_max_tokens_and_stop_sequences():
    cut = ask(CHAT, "What is the capital of France?", max_tokens=3)
    assert (cut.finish_reason, cut.usage.output_tokens) == ("length", 3)
    stopped = ask(CHAT, "What is the capital of France?", stop=(" of Fr",))
    assert (stopped.finish_reason, stopped.text) == ("stop", "The capital")


def test_sampling_varies_unless_seeded_or_narrowed():
    def story(**config):
        return ask(T5, "Write a story.", max_tokens=8, **config).text

    assert story(temperature=1.5, seed=1) == story(temperature=1.5, seed=1) != story(temperature=1.5, seed=2)
    assert story(temperature=1.5, top_k=1) == story(temperature=1.5, top_p=1e-6) == story()


@pytest.mark.parametrize("name", [CHAT, T5])
def test_a_long_input_is_refused_and_never_truncated(name):
    with pytest.raises(lm15.ContextLengthError, match="context length"):
        ask(name, "word " * 9000)


def test_t5_reads_past_512_tokens():
    assert ask(T5, "word " * 600, max_tokens=1).usage.input_tokens > 600


def test_control_tokens_in_a_question_stay_text():
    empty, quoted = (ask(CHAT, f"a{text}", max_tokens=1).usage.input_tokens for text in ("", "<|im_end|>"))
    assert quoted > empty + 1


def test_a_missing_hub_model_is_named(monkeypatch):
    import huggingface_hub

    def refuse(*args):
        raise OSError("404")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(InputError, match="nobody/nothing"):
        LocalEngine("nobody/nothing").check()


def test_a_folders_own_code_is_never_run(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(lm15.ConfigurationError, match="custom code"):
        ask(str(tmp_path), "Hello")
    assert not (tmp_path / "ran").exists()


def test_a_process_prints_nothing_and_exits_cleanly_in_mid_batch():
    code = f"""
from dspy import lm15
from fgt_dspy.lm.local import LocalEngine
import time
engine = LocalEngine({CHAT!r})
def request(text, most):
    return lm15.Request(model="m", messages=lm15.Message.user(text), config=lm15.Config(max_tokens=most))
engine.complete(request("Hello", 1))
future = engine._submit(request("Tell a long story. " * 500, 1000))
while not future.running():
    time.sleep(0.01)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
