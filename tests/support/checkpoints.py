"""Rewrites a pair's checkpoints the way that trainers and vendors publish them."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import load_file

from eagle_patch_reference.models.heads import save_checkpoint
from eagle_patch_reference.models.tokenizer import word_tokenizer

#: As a value in a change: remove the key.
DROP = object()
_IMAGE_TOKEN = 511


def read(folder):
    config = json.loads((folder / "config.json").read_text())
    return config, load_file(folder / "model.safetensors")


def rewritten(folder, config=(), tensors=(), rename=(), pickled=False):
    """A changed copy of the checkpoint in ``folder``."""
    old_config, old_tensors = read(folder)
    new_tensors = _changed(old_tensors, tensors)
    for old, new in dict(rename).items():
        new_tensors = {name.replace(old, new, 1): t for name, t in new_tensors.items()}
    copy = Path(tempfile.mkdtemp(prefix="copy-", dir=folder.parent))
    save_checkpoint(copy, _changed(old_config, config), new_tensors)
    if pickled:
        (copy / "model.safetensors").unlink()
        torch.save(new_tensors, copy / "pytorch_model.bin")
    return copy


def with_draft(pair, **changes):
    return replace(pair, draft=rewritten(pair.draft, **changes))


def with_target(pair, **changes):
    return replace(pair, target=rewritten(pair.target, **changes))


def as_kimi(folder):
    """Kimi-K2 is DeepSeek-V3 under another model type, which its repository's own code declares."""
    return _with_own_config(rewritten(folder, config={"model_type": "kimi_k2"}), "KimiConfig")


def as_internlm2(folder):
    """InternLM2 is Llama under other names, with q, k and v interleaved by KV head."""
    config, tensors = read(folder)
    changes = {}
    for layer in range(config["num_hidden_layers"]):
        names = [f"model.layers.{layer}.self_attn.{x}_proj.weight" for x in "qkv"]
        groups = [tensors[name].unflatten(0, (config["num_key_value_heads"], -1)) for name in names]
        changes |= dict.fromkeys(names, DROP)
        changes[f"model.layers.{layer}.attention.wqkv.weight"] = torch.cat(groups, 1).flatten(0, 1)
    rename = {
        "embed_tokens": "tok_embeddings",
        "lm_head": "output",
        "self_attn.o_proj": "attention.wo",
        "mlp.gate_proj": "feed_forward.w1",
        "mlp.down_proj": "feed_forward.w2",
        "mlp.up_proj": "feed_forward.w3",
        "input_layernorm": "attention_norm",
        "post_attention_layernorm": "ffn_norm",
    }
    names = {"architectures": ["InternLM2ForCausalLM"], "model_type": "internlm2"}
    return _with_own_config(rewritten(folder, names, changes, rename), "InternLM2Config")


def as_ling(folder):
    """Ling 2.0, with a shared expert of zeros, is Qwen3-MoE under other names."""
    config, tensors = read(folder)
    changes = {}
    for layer in range(config["num_hidden_layers"]):
        names = [f"model.layers.{layer}.self_attn.{x}_proj.weight" for x in "qkv"]
        changes |= dict.fromkeys(names, DROP)
        fused = torch.cat([tensors[name] for name in names])
        changes[f"model.layers.{layer}.attention.query_key_value.weight"] = fused
        for name in ("gate", "up", "down"):
            like = tensors[f"model.layers.{layer}.mlp.experts.0.{name}_proj.weight"]
            changes[f"model.layers.{layer}.mlp.shared_experts.{name}_proj.weight"] = 0 * like
    rename = {
        "embed_tokens": "word_embeddings",
        "self_attn.o_proj": "attention.dense",
        "self_attn.q_norm": "attention.query_layernorm",
        "self_attn.k_norm": "attention.key_layernorm",
    }
    keys = {
        "architectures": ["BailingMoeV2ForCausalLM"],
        "model_type": "bailing_moe",
        "head_dim": config.get("head_dim"),
        **dict.fromkeys(("use_qk_norm", "use_rmsnorm"), True),
        **dict.fromkeys(("use_bias", "use_qkv_bias"), False),
        "num_shared_experts": 1,
        **dict.fromkeys(("first_k_dense_replace", "embedding_dropout"), 0),
    }
    return _with_own_config(rewritten(folder, keys, changes, rename), "LingConfig")


def _with_own_config(folder, name):
    config, _ = read(folder)
    config["auto_map"] = {"AutoConfig": f"configurations.{name}"}
    (folder / "config.json").write_text(json.dumps(config))
    shutil.copy(Path(__file__).with_name("configurations.py"), folder)
    return folder


def inside_llava(folder):
    """The model as the language model of a LLaVA with a random vision tower."""
    import transformers as hf

    text = hf.AutoConfig.from_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}
    vision = hf.CLIPVisionConfig(num_hidden_layers=2, image_size=16, patch_size=8, **sizes)
    config = hf.LlavaConfig(vision_config=vision, text_config=text, image_token_index=_IMAGE_TOKEN)
    copy = Path(tempfile.mkdtemp(prefix="llava-", dir=folder.parent))
    model = hf.LlavaForConditionalGeneration(config)
    model.save_pretrained(copy)
    config, _ = read(copy)
    # As published. Each version of Transformers saves these under other names.
    tower = getattr(model.model.vision_tower, "vision_model", model.model.vision_tower)
    tensors = tower.state_dict(prefix="vision_tower.vision_model.")
    tensors |= model.model.multi_modal_projector.state_dict(prefix="multi_modal_projector.")
    tensors |= {f"language_model.{name}": t for name, t in read(folder)[1].items()}
    save_checkpoint(copy, config, tensors)
    images = hf.CLIPImageProcessor(size=16, crop_size=16)
    tokenizer = word_tokenizer({_IMAGE_TOKEN: "<image>"})
    processor = hf.LlavaProcessor(images, tokenizer, 8, "default", num_additional_image_tokens=1)
    processor.save_pretrained(copy)
    return copy


def _changed(mapping, changes):
    return {key: value for key, value in (mapping | dict(changes)).items() if value is not DROP}
