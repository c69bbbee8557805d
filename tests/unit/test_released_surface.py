"""What the manual lets programs rely on."""

import dataclasses
import importlib
import inspect
import json
import re
from importlib.metadata import entry_points

import pytest
import torch

from eagle_patch.cli import main
from support.interpreter import cli

#: By module, each public name with its parameters. None for what is not called.
NAMES = {
    "eagle_patch": {"EaglePatchError": None, "activate": "", "deactivate": "", "status": ""},
    "eagle_patch.targets": {
        "register_target": "architecture, *, stream, layers='model.layers', "
        "embedding='model.embed_tokens', lm_head='lm_head'"
    },
    "eagle_patch.backends": {
        "DraftBackend": None,
        "Phase": None,
        "Step": None,
        "attention_group": "owner, layer",
        "draft_layers": "owner",
        "is_latent": "owner, layer",
        "limitations": "",
        "metadata_builder": "owner, layer",
        "register_backend": "backend",
        "swap_build_attn_metadata": "function",
        "use_backend": "backend",
    },
    "eagle_patch.ops": {"live_kernel": "device='cpu'"},
    "eagle_patch_ops": {"live_kernel": "device='cpu'"},
}
FLAGS = {
    "status": "--json",
    "check": "target draft --json",
    "verify": "--only --json eagle3-deepseek eagle3-qwen2 eagle3-qwen2-moe eagle3-mixtral "
    "eagle1-qwen2 edge-ids layout-specforge three-draft-tokens backend-metadata pipeline "
    "next-token-op",
    "bench": "target draft --prompts --raw --speculative-tokens --max-tokens --batch-size --json",
    "autostart": "on off",
    "matrix": "release --json",
    "drift": "vllm --release --json",
}


def parameters(function):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def has_keys(report, keys):
    return set(keys.split()) <= report.keys()


@pytest.mark.parametrize("name", NAMES)
def test_names_and_parameters(name):
    module = importlib.import_module(name)
    assert NAMES[name].keys() <= set(module.__all__)
    for attribute, expected in NAMES[name].items():
        assert expected is None or parameters(getattr(module, attribute)) == expected


def test_the_classes():
    from eagle_patch import EaglePatchError
    from eagle_patch.backends import DraftBackend, Phase, Step

    assert isinstance(EaglePatchError("text"), RuntimeError)
    assert str(EaglePatchError("text")) == "text"
    assert {phase.name: phase.value for phase in Phase} == {
        "FIRST_PASS": "first pass",
        "DECODE": "decode",
        "DUMMY": "dummy",
        "CAPTURE": "capture",
    }
    fields = [field.name for field in dataclasses.fields(Step)]
    assert fields[:6] == ["phase", "index", "layers", "batch", "target_batch", "drafter"]
    assert {"seq_lens_cpu", "target_seq_lens_cpu"} <= vars(Step).keys()
    assert parameters(Step.build) == "self, batch=None"
    assert parameters(DraftBackend.build) == "self, step"
    assert parameters(DraftBackend.after_step) == "self, step, metadata"


def test_the_ops():
    importlib.import_module("eagle_patch.ops")
    indexed = "discard_request_indices num_discarded_requests"
    for op, discard in (
        (torch.ops.eagle_patch.next_tokens_by_mask, "discard_request_mask"),
        (torch.ops.eagle_patch.next_tokens_by_index, indexed),
        (torch.ops._C.eagle_prepare_next_token_ids_padded, indexed),
    ):
        names = " ".join(x.name for x in getattr(op, "default", op)._schema.arguments)
        assert names == f"sampled_token_ids {discard} backup_next_token_ids vocab_size"


def test_the_entry_points():
    for group, name in (
        ("vllm.general_plugins", "eagle_patch"),
        ("vllm.platform_plugins", "eagle_patch_reference"),
        ("console_scripts", "eagle-patch"),
    ):
        assert callable(entry_points(group=group)[name].load())


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(FLAGS[command].split()) <= set(re.findall(r"[\w-]+", capsys.readouterr().out))


def test_status():
    report = json.loads(cli("status", "--json", env={"EAGLE_PATCH": "0"}).stdout)
    assert has_keys(report, "eagle_patch vllm tested kernel patches")
    assert all(has_keys(patch, "name gives state reason") for patch in report["patches"])


def test_check(workshop):
    pair = workshop.keyed(workshop.target("qwen2"))
    report = json.loads(cli("check", pair.target, pair.draft, "--json").stdout)
    assert has_keys(report, "layout method aux_layers checks vllm tested patches problems fits")
    assert has_keys(report["aux_layers"], "ids source why inferred alternative")
    assert has_keys(report["checks"], "sizes vocabulary d2t")
    assert has_keys(report["speculative_config"], "method model num_speculative_tokens")


def test_matrix():
    report = json.loads(cli("matrix", "0.13.0", "--json").stdout)
    assert has_keys(report, "vllm tested releases")
    release = report["releases"]["0.13.0"]
    assert has_keys(release, "install capabilities measured_at")
    assert has_keys(release["capabilities"]["eagle1-qwen2"], "result stock reason runner")


def test_the_reasons_in_the_metrics():
    from eagle_patch.core.patch import hooks_in
    from eagle_patch.runtime.process import PATCHES

    steps = (getattr(hook, "step", None) for x in PATCHES for hook in hooks_in(x.hooks))
    held = "options min-tokens logit-bias when-async async-logprobs on-v2 thinking-budget"
    held += " chosen-logprobs"
    promised = {"long-neighbour-scheduler", *(f"undrafted-{name}" for name in held.split())}
    assert promised <= {getattr(step, "reason", None) for step in steps}
