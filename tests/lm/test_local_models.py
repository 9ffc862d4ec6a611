"""The local engine on real models: `pytest -m model`."""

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


def ask(name, text, **config):
    request = lm15.Request(model=f"local/{name}", messages=lm15.Message.user(text), config=lm15.Config(**config))
    return LocalEngine(name).complete(request)


def test_concurrent_requests_get_their_own_answers():
    capitals = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}
    with ThreadPoolExecutor(3) as pool:
        replies = pool.map(lambda land: ask(CHAT, f"What is the capital of {land}?", max_tokens=12), capitals)
    assert all(city in reply.text for city, reply in zip(capitals.values(), replies, strict=True))


@pytest.mark.parametrize("name", [CHAT, T5])
def test_a_padded_batch_gives_the_replies_of_each_row_alone(name):
    questions = ["Name a colour.", "Answer in one word, and nothing more: what is the capital of France?"]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda question: ask(name, question, max_tokens=4), questions))
    assert together == [ask(name, question, max_tokens=4) for question in questions]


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

    def refuse(*args, **options):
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
import threading, time
engine = LocalEngine({CHAT!r})
def request(text, most):
    return lm15.Request(model="m", messages=lm15.Message.user(text), config=lm15.Config(max_tokens=most))
engine.complete(request("Hello", 1))
threading.Thread(target=engine.complete, args=(request("Tell a long story. " * 500, 1000),), daemon=True).start()
time.sleep(0.5)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
