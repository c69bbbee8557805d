"""`eagle-patch check`, which needs neither torch nor vLLM. The fixtures need torch."""

import json
import os
import shlex
import zipfile

import pytest
import torch

from eagle_patch.checkpoints import files
from eagle_patch.cli import main
from support import draft_cases, release
from support.cases import CAPABILITIES
from support.checkpoint_changes import LFS_POINTER
from support.checkpoints import DROP, read, rewritten
from support.interpreter import evaluate
from support.marks import needs

KEY = "eagle_aux_hidden_state_layer_ids"


@pytest.fixture(scope="module")
def pair(workshop):
    return workshop.keyed(workshop.target("qwen2"))


@pytest.fixture
def check(pair, capsys):
    def run(draft=pair.draft, target=pair.target, options=("--json",)):
        capsys.readouterr()
        code = main(["check", str(target), str(draft), *options])
        out, err = capsys.readouterr()
        if code == 2:
            assert (out, err.count("\n")) == ("", 1)
            return code, err
        return code, json.loads(out) if options else out

    return run


def test_a_pair_that_fits(check, pair):
    code, report = check(rewritten(pair.draft, config={"eagle_config": {KEY: [0, 2, 6]}}))
    assert (code, report["method"], report["problems"]) == (0, "eagle3", [])
    assert report["checks"] == {"sizes": True, "vocabulary": True, "d2t": True}
    aux = report["aux_layers"]
    assert (aux["ids"], aux["source"], aux["inferred"]) == ([1, 3, 7], f"eagle_config.{KEY}", True)
    assert "launch-check" in report["patches"]


@pytest.mark.parametrize(
    ("architecture", "states"),
    [
        ("Qwen2ForCausalLM", "described"),
        pytest.param("Olmo2ForCausalLM", "on the measured list", marks=needs("0.13.0", "0.14.0")),
        ("InternLM2ForCausalLM", "found at start-up"),
    ],
)
def test_it_says_how_the_states_are_found(check, pair, architecture, states):
    code, report = check(target=rewritten(pair.target, config={"architectures": [architecture]}))
    assert (code, report["states"]) == (0, states)


@pytest.mark.parametrize(
    "text",
    [
        *("hidden_states", "[]", "{}", '{"stream": "sum"}'),
        '{"stream": "hidden_states", "layer": "model.h"}',
        '{"stream": "hidden_states", "layers": 3}',
    ],
)
def test_a_bad_description_of_the_target(check, monkeypatch, text):
    monkeypatch.setenv("EAGLE_PATCH_TARGET", text)
    code, message = check()
    assert code == 2
    assert "EAGLE_PATCH_TARGET must be a JSON object such as" in message


@pytest.mark.parametrize(
    "variables",
    [{}, {"EAGLE_PATCH_AUX_LAYERS": "[1, 3, 7]", "EAGLE_PATCH_ROTARY": "config"}],
)
def test_the_launch_line_is_short_and_can_be_pasted(check, pair, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    config = {"model": str(pair.draft)}
    assert shlex.split(check(options=())[1].splitlines()[-1]) == [
        *("EAGLE_PATCH=1", *map("=".join, variables.items())),
        *("vllm", "serve", str(pair.target), "--speculative-config", json.dumps(config)),
    ]
    assert check()[1]["recommended"] == {"speculative_config": config, "variables": variables}


def test_it_imports_no_torch_and_opens_none_of_the_targets_weights(pair):
    heavy, opened = evaluate(f"""
        import sys
        from eagle_patch.cli import main
        opened = []
        sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
        assert main(["check", "{pair.target}", "{rewritten(pair.draft, pickled=True)}"]) == 0
        result = sorted({{"torch", "vllm", "transformers"}} & set(sys.modules)), opened
    """)
    assert heavy == []
    assert [path for path in opened if str(pair.target) in path] == [f"{pair.target}/config.json"]


@pytest.mark.parametrize(
    ("case", "layout", "method"),
    [
        ("eagle1-qwen2-official", "EAGLE", "eagle"),
        ("layout-eagle-authors", "EAGLE", "eagle3"),
        ("layout-specforge", "SpecForge", "eagle3"),
        ("layout-angelslim", "AngelSlim", "eagle3"),
        ("layout-speculators", "speculators", "eagle3"),
        ("layout-modelopt", "ModelOpt", "eagle3"),
        ("layout-torchspec", "TorchSpec", "eagle3"),
        ("layout-deepspec", "DeepSpec", "eagle3"),
    ],
)
def test_layouts(check, workshop, case, layout, method):
    built = CAPABILITIES[case].build(workshop)
    code, report = check(built.draft, built.target)
    assert (report["layout"], report["method"]) == (layout, method)
    cell = release.cell(case)
    assert (code, report["problems"]) == ((1, [cell.reason]) if cell.reason else (0, []))


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"config": {KEY: [1, 2, 3, 4]}}, "fc.weight takes 384 inputs, not 4 states of 128"),
        ({"config": {KEY: [2, 30, 58]}}, "out of range"),
        (
            {"config": {"vocab_size": 1024}, "tensors": {"d2t": torch.full([256], 700)}},
            "vocabulary has 1024 tokens and the target's 512",
        ),
        ({"config": {"target_hidden_size": 64}}, "takes states of width 64"),
        ({"config": {"num_key_value_heads": 4}}, "k_proj.weight is [64, 256]; config.json implies"),
        (
            {"config": {"num_hidden_layers": 80}},
            "num_hidden_layers is 80, but the checkpoint has 1",
        ),
        ({"tensors": {"layers.0.mlp.up_proj.weight_scale": torch.ones(())}}, "no quantization_con"),
        ({"tensors": {"d2t": torch.arange(256) * 2}}, "It must hold offsets"),
        ({"tensors": {"d2t": torch.arange(256) * 2}, "pickled": True}, "It must hold offsets"),
        ({"tensors": {"d2t": torch.zeros(100, dtype=torch.long)}}, "d2t is [100]"),
        ({"tensors": {"layers.0.mlp.up_proj.weight": DROP}}, "lacks layers.0.mlp.up_proj.weight"),
    ],
)
def test_a_pair_that_will_not_work(check, pair, changes, problem):
    code, report = check(rewritten(pair.draft, **changes))
    assert (code, report["fits"], report["speculative_config"]) == (1, False, None)
    assert problem in " ".join(report["problems"])


@pytest.mark.parametrize(
    ("config", "warning"),
    [
        ({"vocab_size": 1024}, "vocabulary has 1024 tokens and the target's 512"),
        ({"sliding_window": -1}, "no usable value for sliding_window"),
        ({"eagle_config": {"use_mtp_layernorm": True}}, "as if it had no use_mtp_layernorm"),
        ({**draft_cases.SPECFORGE, "norm_output": True}, "try EAGLE_PATCH_NORM_OUTPUT=config"),
    ],
)
def test_a_pair_that_runs_with_a_warning(check, pair, config, warning):
    code, report = check(rewritten(pair.draft, config=config))
    assert (code, report["problems"]) == (0, [])
    assert warning in " ".join(report["warnings"])


@needs("0", until="0.14.0")
@pytest.mark.parametrize(
    ("target", "draft", "code", "named"),
    [
        ("NewForCausalLM", "LlamaForCausalLM", "unknown-architecture", "NewForCausalLM"),
        ("Qwen2ForCausalLM", "PEagleDraftModel", "unknown-architecture", "PEagleDraftModel"),
        ("Qwen2ForCausalLM", "DSparkDraftModel", "unsupported", "DSparkDraftModel"),
    ],
)
def test_an_architecture_that_this_vllm_cannot_run(check, pair, target, draft, code, named):
    folders = (
        rewritten(x, {"architectures": [y]})
        for x, y in ((pair.draft, draft), (pair.target, target))
    )
    exit_code, report = check(*folders)
    found = dict(zip(report["codes"], report["problems"], strict=True))
    assert exit_code == 1
    assert named in found[code]


def test_a_target_whose_sizes_are_nested_or_left_to_defaults(check, pair, tmp_path):
    text = read(pair.target)[0]
    gemma = {"model_type": "gemma3_text", "hidden_size": 128, "num_hidden_layers": 8}
    for config in (
        {"architectures": ["InternVLChatModel"], "model_type": "internvl_chat", "llm_config": text},
        {"architectures": ["Gemma3ForConditionalGeneration"], "model_type": "gemma3"}
        | {"text_config": gemma},
    ):
        (tmp_path / "config.json").write_text(json.dumps(config))
        code, report = check(target=tmp_path)
        assert code == 0, report
        assert report["aux_layers"]["ids"] == [2, 4, 5]


def test_a_drafts_config_alone(check, pair):
    bare = rewritten(pair.draft)
    (bare / "model.safetensors").unlink()
    for draft in (bare, pair.draft / "config.json"):
        code, report = check(draft)
        assert (code, report["aux_layers"]["ids"]) == (0, [2, 4, 5])
        assert report["warnings"][-1].startswith("Only the head's config was checked")


@pytest.mark.parametrize("tensor", ["k_proj.bias", "o_proj.weight"])
def test_a_qwen2_head_that_lacks_a_tensor(check, workshop, tensor):
    name = f"layers.0.self_attn.{tensor}"
    code, report = check(rewritten(draft_cases.qwen2_eagle(workshop).draft, tensors={name: DROP}))
    assert (code, f"lacks {name}" in report["problems"][0]) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows(check, pair, encoding):
    draft = rewritten(pair.draft, config={KEY: [1, 3, 7]})
    clean = check(draft)
    path = draft / "config.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert check(draft) == clean


def test_the_override(check, monkeypatch):
    monkeypatch.setenv("EAGLE_PATCH_AUX_LAYERS", "[1, 3,7]")
    assert check()[1]["aux_layers"]["ids"] == [1, 3, 7]
    monkeypatch.setenv("EAGLE_PATCH_AUX_LAYERS", "1-7")
    assert check() == (
        2,
        "eagle-patch: EAGLE_PATCH_AUX_LAYERS='1-7' is not a list of integers, such as 2,30,58.\n",
    )


def test_shards_and_torchs_older_format(check, pair):
    clean = check()[1]["checks"]
    draft = rewritten(pair.draft)
    _, tensors = read(draft)
    (draft / "model.safetensors").unlink()
    shards = {name: f"part{i % 2}.bin" for i, name in enumerate(tensors)}
    for shard in set(shards.values()):
        part = {name: t for name, t in tensors.items() if shards[name] == shard}
        torch.save(part, draft / shard, _use_new_zipfile_serialization=False)
    (draft / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": shards}))
    assert check(draft)[1]["checks"] == clean
    (draft / "part1.bin").unlink()
    assert "The checkpoint lacks" in check(draft)[1]["problems"][0]


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("config.json", lambda data: data[:-9], "not valid JSON"),
        ("config.json", lambda data: b"[]", "not a JSON object"),
        ("config.json", lambda data: b"[" * 100_000, "not valid JSON"),
        (
            "config.json",
            lambda data: data.replace(b'"hidden_size"', b'"x"'),
            "hidden_size is missing",
        ),
        ("config.json", lambda data: data.replace(b": 128", b': "128"'), "hidden_size is '128'"),
        (
            "config.json",
            lambda data: b" " * files.SIZE_LIMIT + data,
            "larger than the limit of 32 MiB",
        ),
        ("model.safetensors", lambda data: data[:-1], "truncated"),
        ("model.safetensors", lambda data: data[:100], "truncated"),
        ("model.safetensors", lambda data: b"", "truncated"),
        ("model.safetensors", lambda data: b"<!DOCTYPE html>", "not safetensors"),
        ("model.safetensors", lambda data: LFS_POINTER, "a Git LFS pointer"),
        ("pytorch_model.bin", lambda data: data[:-100], "truncated"),
        ("pytorch_model.bin", lambda data: LFS_POINTER, "a Git LFS pointer"),
    ],
)
def test_a_damaged_file(check, pair, name, damage, cause):
    path = rewritten(pair.draft, pickled=name.endswith(".bin")) / name
    path.write_bytes(damage(path.read_bytes()))
    code, message = check(path.parent)
    assert code == 2
    assert f"{path}: {cause}" in message


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_pickle_that_is_more_than_tensors_is_not_run(check, pair, tmp_path):
    path = rewritten(pair.draft, pickled=True) / "pytorch_model.bin"
    for extra, named in ((Payload(tmp_path / "ran"), "mkdir"), (3, "'extra'")):
        torch.save(read(pair.draft)[1] | {"extra": extra}, path)
        assert zipfile.is_zipfile(path)
        code, message = check(path.parent)
        assert code == 2
        assert f"{path}: holds more than tensors" in message
        assert named in message
    assert not (tmp_path / "ran").exists()


def test_wrong_arguments(check, pair, tmp_path):
    assert check(tmp_path / "absent") == (2, f"eagle-patch: {tmp_path}/absent: no such folder.\n")
    assert "config.json: no such file" in check(tmp_path)[1]
    assert "Give the folder" in check(pair.draft / "model.safetensors")[1]
    assert "swapped" in check(pair.target, pair.draft)[1]
