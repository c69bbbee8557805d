"""``eagle-patch check`` for a model alone, and what it says of a head's cost and its target."""

import json
import shlex
from pathlib import Path

import pytest

from eagle_patch.cli import main
from eagle_patch.cli.check import published_heads
from support.checkpoints import read
from support.marks import needs

KEY = "eagle_aux_hidden_state_layer_ids"
BASE = "Qwen/Qwen3-8B"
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
    (*command, config), auto = (shlex.split(x) for x in text.splitlines() if "vllm serve" in x)
    assert command == ["EAGLE_PATCH=1", "vllm", "serve", str(target), "--speculative-config"]
    assert json.loads(config) == {"model": "AngelSlim/Qwen3-8B_eagle3"}
    assert auto == ["EAGLE_PATCH=auto", "vllm", "serve", str(target)]
    assert "have not been run" in text and "less often" not in text and "MTP" not in text


def test_a_models_own_mtp_layer_is_mentioned(saved, check):
    code, text = check(target := saved("ours", DEEPSEEK))
    assert code == 0 and "no published head" in text and "MTP layer and lookup" in text
    assert text.endswith(f"EAGLE_PATCH=auto vllm serve {target}\n")
    assert check(target, "--json")[1]["mtp_speculative_config"]["method"].endswith("mtp")
    assert f"eagle-patch train {target} --prompts" in text


@pytest.mark.parametrize(("layer", "has_mtp"), [(0, True), (-1, False)])
def test_an_mtp_layer_that_a_fine_tune_dropped_is_not_promised(saved, check, layer, has_mtp):
    target, number = saved("ours", DEEPSEEK), DEEPSEEK["num_hidden_layers"] + layer
    index = {"weight_map": {f"model.layers.{number}.norm.weight": "model.safetensors"}}
    Path(target, "model.safetensors.index.json").write_text(json.dumps(index))
    Path(target, "model.safetensors").touch()
    assert bool(check(target, "--json")[1]["mtp_speculative_config"]) == has_mtp


@pytest.fixture
def with_card(saved):
    def save(name, front, encoding="utf-8", newline="\n"):
        text = f"---\nlicense: mit\n{front}\n---\n# Café\n\n---\nbase_model: Qwen/Qwen3-32B\n---\n"
        (folder := saved(name, QWEN3)).joinpath("README.md").write_text(
            text, encoding, None, newline
        )
        return folder

    return save


def origins(report):
    """The models whose heads are listed, and those of them for which it warns."""
    return list(dict.fromkeys(x["trained_for"] for x in report["heads"])), report["tuned_from"]


@pytest.mark.parametrize(
    "front",
    [
        f"base_model: {BASE}",
        f"base_model:\n- {BASE}\nbase_model_relation: finetune",
        f"base_model: ['{BASE}', '{BASE}', 7 8, {{a: b}}]  # twice\ndate: 2025-13-45",
        f"base_model: {BASE}\nbase_model_relation: adapter",
        f"base_model: https://huggingface.co/{BASE}/tree/main",
        "base_model: unsloth/Qwen3-8B-unsloth-bnb-4bit",
        "base_model: /gone/models/Qwen3-8B/",
        "base_model: D:\\models\\Qwen3-8B",
    ],
)
def test_a_fine_tune_gets_its_bases_heads(with_card, check, front):
    code, report = check(target := with_card("ours", front), "--json")
    assert (code, origins(report), report["warnings"]) == (0, ([BASE], [BASE]), [])
    assert "will be accepted less often" in check(target)[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r", " \n"])
def test_a_card_as_people_save_it(with_card, check, encoding, newline):
    card = with_card("ours", f"base_model:\n  - {BASE}") / "README.md"
    text = f"\n{card.read_text()}".replace("\n", newline)
    card.unlink()
    card.with_name("readme.md").write_bytes(text.encode(encoding))
    assert check(card.parent, "--json")[1]["tuned_from"] == [BASE]


def test_only_training_or_a_merge_on_the_way_lowers_acceptance(with_card, check):
    quantised = "base_model_relation: quantized\nbase_model: "
    copy, tuned = with_card("copy", quantised + BASE), with_card("tuned", f"base_model: {BASE}")
    merge = with_card("merge", f"base_model: [{tuned}, Qwen/Qwen3-4B, {copy}]")
    both = ["Qwen/Qwen3-4B", BASE]
    assert origins(check(copy, "--json")[1]) == ([BASE], [])
    assert origins(check(with_card("a", f"{quantised}{tuned}"), "--json")[1]) == ([BASE], [BASE])
    assert origins(check(with_card("copy-AWQ", f"base_model: {copy}"), "--json")[1]) == ([BASE], [])
    assert origins(check(merge, "--json")[1]) == (both, both)


def test_a_listed_models_own_base_is_not_followed(with_card, check):
    target = with_card("Qwen3-8B", "base_model: Qwen/Qwen3-4B")
    assert origins(check(target, "--json")[1]) == ([BASE], [])


def test_without_a_card_the_config_may_name_the_base(saved, check):
    target = saved("checkpoint-500", QWEN3 | {"_name_or_path": BASE})
    assert origins(check(target, "--json")[1]) == ([BASE], [BASE])


@pytest.mark.parametrize(
    ("front", "warning"),
    [
        ("base_model:", None),
        ("base_model: null", None),
        ("base_model: {a: b}", None),
        ('base_model: "a\\0b"', None),
        ("base_model: !!python/object/apply:sys.exit []", None),
        ("base_model: [never closed", "its YAML is not valid"),
        pytest.param("base_model: " + "[" * 3000, "cannot be read", id="deep"),
    ],
)
def test_a_card_that_names_no_base_stops_nothing(with_card, check, front, warning):
    code, report = check(with_card("ours", front), "--json")
    assert (code, report["heads"]) == (0, [])
    assert [warning in x for x in report["warnings"]] == [True] * bool(warning)


@pytest.mark.parametrize(("length", "warnings"), [(1, 0), (3, 0), (20, 1)])
def test_cards_in_a_circle(with_card, check, tmp_path, length, warnings):
    for i in range(length):
        with_card(f"m{i}", f"base_model: {tmp_path}/m{(i + 1) % length}")
    code, report = check(tmp_path / "m0", "--json")
    assert (code, report["heads"], len(report["warnings"])) == (0, [], warnings)


def test_an_adapter_is_sent_to_its_base(tmp_path, check):
    (tmp_path / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": BASE}))
    code, text = check(tmp_path)
    assert code == 2 and f"is an adapter, and not a model. Check {BASE}" in text


def test_a_pair_warns_that_the_head_is_the_bases(with_card, saved, check):
    target, head = with_card("ours", f"base_model: {BASE}"), saved("Qwen3-8B_eagle3", HEAD)
    code, text = check(target, head)
    assert code == 0 and f"published for {BASE}, which the target is derived from" in text


def test_a_block_head_is_recommended_on_any_release(saved, check):
    _, text = check(saved("Qwen3.5-9B", QWEN3))
    assert "dflash  for Qwen/Qwen3.5-9B" in text and "--speculative-config" in text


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
    assert {head.method for head in heads} == {"eagle", "eagle3", "dflash", "dspark"}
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
