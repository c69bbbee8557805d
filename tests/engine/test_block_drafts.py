"""DFlash and DSpark drafts are fed the right states. Their own attention has no stand-in."""

from dataclasses import replace
from functools import partial

import pytest
import torch

from eagle_patch_reference.engine import launch
from eagle_patch_reference.models.heads import save_checkpoint
from support.checkpoints import read
from support.marks import every_release, needs

IDS = (1, 3, 7)


def dflash(workshop, family):
    """A random draft with a Qwen3 layer, and one prompt."""
    target = workshop.target(family)
    pair = workshop.keyed(target)
    config, tensors = read(pair.draft)
    hidden, size = config["hidden_size"], config["hidden_size"] // config["num_attention_heads"]
    own = {k: v[:, :hidden] if "_proj" in k else v for k, v in tensors.items()}
    own["hidden_norm.weight"] = own.pop("layers.0.hidden_norm.weight")
    own |= {f"layers.0.self_attn.{x}_norm.weight": torch.ones(size) for x in "qk"}
    own = {k: v.clone() for k, v in own.items() if k not in ("d2t", "t2d", "lm_head.weight")}
    config.pop("draft_vocab_size")
    config |= {"architectures": ["DFlashDraftModel"], "model_type": "qwen3", "head_dim": size}
    config["dflash_config"] = {"target_layer_ids": [i - 1 for i in IDS], "mask_token_id": 0}
    save_checkpoint(folder := workshop.folder("dflash"), config, own)
    last = {"prompts": pair.prompts[-1:], "completions": pair.completions[-1:]}
    states = target.trace.aux(IDS)[-1, : len(pair.prompts[-1])]
    return replace(pair, draft=folder, method="dflash", **last), states


def record_what_fc_gets(path, count):
    from vllm import _custom_ops

    from eagle_patch_reference.platform import attention

    def record(module, inputs):
        if getattr(module, "prefix", "").endswith(".fc") and len(inputs[0]) == count:
            torch.save(inputs[0].clone(), path)

    torch.nn.modules.module.register_module_forward_pre_hook(record)
    _custom_ops.rms_norm = lambda output, states, *rest: output.copy_(states)
    _custom_ops.rotary_embedding = attention.DenseImpl.do_kv_cache_update = lambda *args: None
    attention.DenseMetadata.causal = False


def gets_the_right_states(workshop, family, path, patched):
    pair, states = dflash(workshop, family)
    outcome = launch(pair, patched=patched, prepare=partial(record_what_fc_gets, path, len(states)))
    if outcome.error:
        assert not patched, outcome.log
        return False
    assert outcome.value.completions == pair.completions
    return torch.allclose(torch.load(path), states, atol=1e-3, rtol=1e-3)


@every_release
@needs("0.20.0")
def test_a_target_that_vllm_cannot_capture(workshop, tmp_path):
    assert gets_the_right_states(workshop, "mixtral", tmp_path / "ours", patched=True)
    assert not gets_the_right_states(workshop, "mixtral", tmp_path / "stock", patched=False)


@needs("0.20.0", until="0.22.0")
def test_ids_that_vllm_reads_one_too_low(workshop, tmp_path):
    assert gets_the_right_states(workshop, "qwen3", tmp_path / "ours", patched=True)
    assert not gets_the_right_states(workshop, "qwen3", tmp_path / "stock", patched=False)


@every_release
@needs("0", until="0.20.0")
@pytest.mark.parametrize(("method", "release"), [("dflash", "0.20.0"), ("dspark", "0.25.0")])
def test_a_release_without_the_proposer(workshop, method, release):
    outcome = launch(replace(dflash(workshop, "qwen2")[0], method=method), patched=True)
    assert f"needs vLLM {release} or later" in outcome.problems["release-too-old"]
    assert not outcome.began_loading
