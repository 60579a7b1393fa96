"""A real model: SmolLM2-135M, downloaded and converted once. It is too small to make sense."""

import pytest
import xllamacpp

from loop import AttemptsExhausted, InputError, ModelError, PlanLoop, replay
from loop.providers.local import weights
from tests.loopback import KEY
from tests.samples import REQUEST, changed, events

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_the_embedded_model_builds_valid_plans_in_steps():
    request = changed(REQUEST, context="Tools are scarce. <|im_end|>")
    with PlanLoop(model=f"local:{SMALL}", options={"seed": 1}) as planner:
        result = planner.run(request)
    assert len({tuple(plan.cited) for plan in result.plans}) == 3
    assert all(stage.description for plan in result.plans for stage in plan.stages)
    assert (result.usage.cost, result.usage.output_tokens > 100) == (0, True)
    assert replay(result.path).status == "verified"


def test_the_openai_adapter_against_a_real_llama_cpp_server():
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel = str(weights.fetch(SMALL)), 4096, 1
    params.api_keys, params.verbosity = [KEY], -1
    server = xllamacpp.Server(params)
    settings = {
        "model": "openai:smol",
        "base_url": f"{server.listening_address}/v1",
        "max_tokens": 30,
    }
    policy = {"frozen": True, "max_attempts": 1}
    with (
        PlanLoop(**settings, api_key=KEY, policy=policy) as planner,
        pytest.raises(AttemptsExhausted) as error,
    ):
        planner.run(REQUEST)
    reply = events(error.value.result.path)[2]
    assert "".join(reply["text"].split()).startswith('{"plans":[')
    assert reply["usage"]["output_tokens"] <= 30 < reply["usage"]["input_tokens"]
    with (
        PlanLoop(**settings, api_key="wrong-key") as planner,
        pytest.raises(ModelError, match="401"),
    ):
        planner.run(REQUEST)


def test_an_interrupted_conversion_leaves_no_model_and_is_done_again(tmp_path, monkeypatch, caplog):
    whole = weights.fetch(SMALL).read_bytes()
    monkeypatch.setattr(weights, "cached_assets_path", lambda *_: tmp_path)

    def interrupted(folder, shards, target, progress):
        target.write_bytes(whole[:1000])
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patched.setattr(weights, "convert", interrupted)
        weights.fetch(SMALL)
    assert not list(tmp_path.glob("*.gguf"))
    assert weights.fetch(SMALL).read_bytes() == whole
    assert "Converting" in caplog.text


def test_a_file_that_is_no_model_is_explained(tmp_path):
    (tmp_path / "page.gguf").write_text("<html>")
    with pytest.raises(InputError, match="not a GGUF file"):
        PlanLoop(model="local:page.gguf").run(REQUEST)
    (tmp_path / "half.gguf").write_bytes(weights.fetch(SMALL).read_bytes()[:3_000_000])
    with pytest.raises(ModelError, match="cannot load"):
        PlanLoop(model="local:half.gguf").run(REQUEST)
