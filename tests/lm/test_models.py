import urllib.request

import dspy
import pytest
from dspy.clients import model_metadata

from fgt_dspy.errors import InputError
from fgt_dspy.lm import ModelSpec, build_lm, check_model, price, prices, seam, session
from fgt_dspy.runs import Models


def send(server, model, **settings):
    spec = ModelSpec(model=model, api_base=server.url, **settings)
    check_model(spec)
    with session():
        build_lm(spec)("hello")
    return server.requests[-1]


@pytest.mark.parametrize("model", ["openai/Org/name:8b", "hosted_vllm/Org/name:8b", "ollama_chat/Org/name:8b"])
def test_a_compatible_server_gets_chat_completions_with_no_key_or_sampling(server, model):
    assert send(server, model) == {"model": "Org/name:8b", "messages": [{"role": "user", "content": "hello"}]}
    assert server.paths == ["/v1/chat/completions"]


@pytest.mark.parametrize("prefix", ["openai", "hosted_vllm"])
def test_a_server_s_key_and_address_come_from_the_environment(server, monkeypatch, prefix):
    monkeypatch.setenv(f"{prefix.upper()}_API_KEY", "mine")
    monkeypatch.setenv(f"{prefix.upper()}_API_BASE", server.url)
    with session():
        build_lm(f"{prefix}/x")("hello")
    assert (server.paths, server.headers[0]["authorization"]) == (["/v1/chat/completions"], "Bearer mine")


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("openai/gpt-4o-mini", {"temperature", "top_p"}),
        ("openai/gpt-5-chat-latest", {"temperature", "top_p"}),
        ("hosted_vllm/openai/gpt-oss-20b", {"temperature", "top_p"}),
        ("ollama_chat/olmo2", {"temperature", "top_p"}),
        ("openai/gpt-5-mini", set()),
        ("openai/gpt-5.2", set()),
        ("openai/o3", set()),
        ("anthropic/claude-opus-4-20250514", {"temperature", "top_p"}),
        ("anthropic/claude-sonnet-4-5", {"temperature"}),
        ("anthropic/claude-opus-4-7", set()),
        ("gemini/gemini-2.5-flash", {"temperature", "topP"}),
        ("gemini/gemini-3.6-flash", set()),
    ],
)
def test_settings_that_a_model_refuses_are_left_out(server, monkeypatch, caplog, model, sent):
    for provider in ("ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "unused")
    body = send(server, model, temperature=0.7, top_p=0.95)
    assert body.get("generationConfig", body).keys() & {"temperature", "top_p", "topP"} == sent
    assert caplog.text.count("is not sent") == 2 - len(sent)


def test_our_rules_cover_the_models_that_dspy_lists_as_taking_no_sampling():
    listed = [name for name, entry in seam.price_list().items() if entry.get("supports_sampling_params") is False]
    names = [name for name in listed if name.startswith(("claude-", "gemini-", "gpt-"))]
    assert names
    assert [n for n in names if build_lm(ModelSpec(model=f"any/{n}", temperature=0.5)).kwargs["temperature"]] == []


@pytest.mark.parametrize(("given", "loaded"), [(16_000, 16_000), (500, None)])
def test_a_saved_reasoning_model_loads_and_keeps_any_max_tokens_that_dspy_allows(server, given, loaded):
    assert send(server, "openai/gpt-5.4", max_tokens=given)["max_completion_tokens"] == given
    state = build_lm(ModelSpec(model="openai/gpt-5.4", max_tokens=given)).dump_state()
    assert dspy.LM.load_state(state).kwargs["max_completion_tokens"] == loaded


@pytest.mark.parametrize("model", ["hosted_vllm/x", "openai/x"])
def test_parameters_reach_the_server_even_those_that_dspy_does_not_know(server, model):
    params = {"reasoning_effort": "low", "min_p": 0.1, "seed": 3, "top_k": 4, "top_p": None, "temperature": 0.5}
    params["chat_template_kwargs"] = {"enable_thinking": False}
    body = send(server, model, params=params, top_p=0.9, temperature=1)
    assert {name: body.get(name) for name in params} == params


@pytest.mark.parametrize("name", ["api_key", "API_BASE", "base_url", "extra_headers", "messages", "n", "a b"])
def test_a_parameter_cannot_name_an_address_a_key_or_the_prompt(name):
    with pytest.raises(InputError, match="not a parameter of the reply") as raised:
        Models.named("hosted_vllm/x", param={name: "hidden"})
    assert "hidden" not in str(raised.value)


@pytest.mark.parametrize(
    ("model", "params"),
    [("hosted_vllm/x", {"reasoning_effort": "lots"}), ("hosted_vllm/x", {"max_tokens": "a"}), ("a/x", {"b": 1})],
)
def test_a_parameter_that_cannot_be_sent_is_refused_before_any_call(model, params):
    with pytest.raises(InputError, match=next(iter(params))):
        check_model(ModelSpec(model=model, params=params))


def test_parameters_belong_to_one_model():
    first = Models.named("hosted_vllm/a", teacher="hosted_vllm/b", param={"seed": 1}, max_tokens=9)
    assert (first.model.params, first.teacher.params, first.teacher.max_tokens) == ({"seed": 1}, {}, 9)
    assert "params" not in first.teacher.model_dump_json()
    assert Models.named(base=first, param={"top_k": 2}).model.params == {"seed": 1, "top_k": 2}
    assert Models.named("hosted_vllm/c", base=first).model.params == {}
    alone = Models.named("hosted_vllm/a", param={"max_tokens": 9}, teacher_param={"seed": 1})
    assert [lm.kwargs["max_tokens"] for lm in alone.build()] == [9, None]


@pytest.mark.parametrize(
    ("model", "api_base", "message"),
    [
        ("openai/gpt-4o-mini", None, "OPENAI_API_KEY"),
        ("gpt-4o-mini", None, "OPENAI_API_KEY"),
        ("openai/gpt-4o-mini", "https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("anthropic/claude-sonnet-4-5", None, "ANTHROPIC_API_KEY"),
        ("gemini/gemini-2.5-flash", None, "GEMINI_API_KEY or GOOGLE_API_KEY"),
        ("opnai/gpt-4o", None, "not known"),
        ("qwen3", "http://localhost:8000/v1", "openai/NAME"),
        ("openai/", None, "names no model"),
        (" ", None, "names no model"),
        ("openai/x", "localhost:8000/v1", "not a URL"),
        ("openai/x", "http://localhost:port/v1", "not a URL"),
        ("openai/x", "http://me:hunter2@localhost/v1", "user name or password"),
        ("openai/x", "http://localhost/v1/chat/completions", "--api-base http://localhost/v1."),
        ("local/x", "http://localhost/v1", "Drop --api-base"),
    ],
)
def test_check_model_names_the_fix(monkeypatch, model, api_base, message):
    monkeypatch.setattr(seam, "has_litellm", lambda: False)
    with pytest.raises(InputError) as raised:
        check_model(ModelSpec(model=model, api_base=api_base))
    assert message in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_a_key_in_the_environment_passes(monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "mine")
    assert check_model("gemini/gemini-2.5-flash") is None


def test_a_local_model_is_built_with_no_weights_and_checked_by_its_engine(tmp_path):
    name = f"local/{tmp_path / 'absent'}"
    lm = build_lm(name)
    assert (lm.model, price(lm).cost(1000, 1000)) == (name, 0)
    with pytest.raises(InputError):
        check_model(name)


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://me:p@ss@host:8/v1", "https://host:8/v1"),
        ("https://host/@team/v1?api-version=1&api_key=k&sig=s", "https://host/@team/v1?api-version=1"),
        ("me:pw@host/v1?token=t", "host/v1"),
        (None, None),
    ],
)
def test_a_public_spec_holds_no_credentials(url, public):
    assert ModelSpec(model="m", api_base=url).public().api_base == public


def test_prices():
    assert price(dspy.LM("openai/gpt-4o-mini")).cost(10**6, 10**6) == pytest.approx(0.75)
    assert price(dspy.LM("gpt-4o-mini")).cost(10**6, 0, cached=10**6) == pytest.approx(0.075)
    assert price(dspy.LM("anthropic/claude-sonnet-4-5")).cost(1000, 1000) == pytest.approx(0.018)
    pro = price(dspy.LM("gemini/gemini-2.5-pro"))
    assert pro.cost(300_000, 0) == pytest.approx(2 * 3 * pro.cost(100_000, 0))
    assert price(dspy.LM("hosted_vllm/gpt-4o-mini")) is price(dspy.LM("openai/unlisted")) is None


def test_the_price_list_is_never_downloaded(server, monkeypatch):
    downloads = []
    monkeypatch.delenv("LITELLM_LOCAL_MODEL_COST_MAP")
    monkeypatch.setattr(model_metadata, "_data", None)
    monkeypatch.setattr(urllib.request, "urlopen", lambda *a, **k: downloads.append(a))
    prices._price_list.cache_clear()
    send(server, "openai/never-priced-before")
    assert (downloads, model_metadata._data) == ([], None)
