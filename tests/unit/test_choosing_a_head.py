"""``eagle-patch check`` for a model alone, and what it says of a head's cost and its target."""

import json
import shlex

import pytest

from eagle_patch.cli import main
from eagle_patch.cli.check import published_heads
from support.checkpoints import read
from support.marks import needs

KEY = "eagle_aux_hidden_state_layer_ids"
QWEN3 = {
    "architectures": ["Qwen3ForCausalLM"],
    "model_type": "qwen3",
    "hidden_size": 4096,
    "num_hidden_layers": 36,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 151936,
}
DEEPSEEK = QWEN3 | {
    "architectures": ["DeepseekV3ForCausalLM"],
    "model_type": "deepseek_v3",
    "num_hidden_layers": 61,
    "kv_lora_rank": 512,
    "qk_rope_head_dim": 64,
    "num_nextn_predict_layers": 1,
}
HEAD = QWEN3 | {"architectures": ["LlamaForCausalLMEagle3"], "model_type": "llama"}
HEAD["num_hidden_layers"] = 1


@pytest.fixture
def saved(tmp_path):
    def save(name, config):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "config.json").write_text(json.dumps(config))
        return tmp_path / name

    return save


@pytest.fixture
def check(capsys):
    def run(*words):
        capsys.readouterr()
        code = main(["check", *map(str, words)])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in words else out + err

    return run


@pytest.mark.parametrize(
    ("folder", "is_listed"),
    [
        ("Qwen3-8B", True),
        ("my models/qwen3-8b-FP8-dynamic", True),
        ("models--Qwen--Qwen3-8B/snapshots/0a1b2c", True),
        ("Qwen3-8B-Base", False),
        ("DeepSeek-R1-0528-Qwen3-8B", False),
    ],
)
def test_heads_are_found_by_the_models_name(saved, check, folder, is_listed):
    code, report = check(saved(folder, QWEN3), "--json")
    assert (code, report["fits"], report["mtp_speculative_config"]) == (0, True, None)
    head = {
        "model": "AngelSlim/Qwen3-8B_eagle3",
        "method": "eagle3",
        "trained_for": "Qwen/Qwen3-8B",
    }
    assert report["heads"][:1] == [head] * is_listed


def test_the_launch_line_can_be_pasted(saved, check):
    target = saved("my models/Qwen3-8B", QWEN3)
    _, text = check(target)
    *command, config = shlex.split(text.splitlines()[-1])
    assert command == ["EAGLE_PATCH=1", "vllm", "serve", str(target), "--speculative-config"]
    assert json.loads(config)["model"] == "AngelSlim/Qwen3-8B_eagle3"
    assert "have not been run" in text


def test_a_models_own_mtp_layer_is_mentioned(saved, check):
    code, text = check(saved("DeepSeek-V3", DEEPSEEK))
    assert code == 0 and "no published head" in text and 'mtp", "num_speculative_tokens"' in text


def test_a_model_that_vllm_lacks(saved, check):
    code, report = check(saved("new", QWEN3 | {"architectures": ["NewForCausalLM"]}), "--json")
    assert (code, report["codes"]) == (1, ["unknown-architecture"])


@needs("0.13.0", "0.14.0")
def test_a_model_that_is_known_to_be_refused(saved, check):
    code, text = check(saved("new", QWEN3 | {"architectures": ["Mamba2ForCausalLM"]}))
    assert code == 1 and "a tiny model of this architecture was refused" in text


def test_a_head_is_not_a_model(saved, check):
    code, text = check(saved("head", HEAD))
    assert code == 2 and "is a head, and not" in text


def test_the_list_is_well_formed():
    heads = published_heads.all_heads()
    assert len({head.model for head in heads}) == len(heads) > 30
    assert {head.method for head in heads} == {"eagle", "eagle3"}
    assert all(x.model.count("/") == x.trained_for.count("/") == 1 for x in heads)


def test_the_heads_memory(workshop, check):
    pair = workshop.keyed(workshop.target("qwen2"))
    tensors = read(pair.draft)[1]
    values = sum(x.numel() for x in tensors.values() if x.is_floating_point())
    _, report = check(pair.target, pair.draft, "--json")
    assert report["memory"] == {"weight_bytes": 2 * values, "kv_cache_share": 1 / 8}
    assert "the head adds 12.5% to each token" in check(pair.target, pair.draft)[1]


@pytest.mark.parametrize(
    ("target", "share"),
    [
        (DEEPSEEK, 2 * 8 * 128 / (61 * 576)),
        (QWEN3 | {"layer_types": ["linear_attention"] * 27 + ["full_attention"] * 9}, 1 / 9),
    ],
)
def test_its_share_of_other_caches(saved, check, target, share):
    _, report = check(saved("target", target), saved("head", HEAD) / "config.json", "--json")
    assert report["memory"] == {"weight_bytes": None, "kv_cache_share": pytest.approx(share)}


@pytest.mark.parametrize(
    ("name", "config", "sign"),
    [
        ("head", {KEY: [2, 12, 21]}, "a model of 24 layers, and the target has 36"),
        ("head", {"eagle_config": {KEY: [1, 11, 20]}}, "a model of 24 layers"),
        ("head", {"eagle_config": {KEY: [2, 12, 21]}}, "a model of 24 layers"),
        ("head", {"num_target_layers": 24}, "is for 24 layers"),
        ("head", {"speculators_config": {"verifier": {"architectures": ["Other"]}}}, "is a Other"),
        ("Qwen3-14B_eagle3", {}, "published for Qwen/Qwen3-14B"),
        ("Qwen3-8B_eagle3", {KEY: [2, 18, 33]}, None),
        ("head", {"eagle_config": {KEY: [1, 17, 33]}}, None),
        ("head", {KEY: [24, 30, 36]}, None),
    ],
)
def test_signs_of_another_target(saved, check, name, config, sign):
    code, report = check(saved("Qwen3-8B", QWEN3), saved(name, HEAD | config), "--json")
    found = [x for x in report["warnings"] if "Only the head's config" not in x]
    assert code == 0 and [sign in x for x in found] == [True] * bool(sign)
