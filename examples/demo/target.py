"""SmolLM2-135M-Instruct, saved under another architecture that computes exactly the same."""

import functools
import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from eagle_patch_ops.linear import linear
from eagle_patch_reference.models.heads import save_checkpoint

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def load() -> tuple[Any, Any]:
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.forward = functools.partial(_in_bfloat16, layer.weight.bfloat16())
    return model.eval().requires_grad_(False), AutoTokenizer.from_pretrained(MODEL)


def _in_bfloat16(weight: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    """Up to four times as quick as torch's float32."""
    return linear(x.bfloat16(), weight, None).float()


def save_as(architecture: str, model: Any, tokenizer: Any, folder: Path) -> None:
    """``architecture`` is ``deepseek`` or ``qwen2``."""
    config, tensors = json.loads(model.config.to_json_string()), model.state_dict()
    config["tie_word_embeddings"] = False
    if architecture == "deepseek":  # without latent attention and without experts, it is a Llama
        config |= {"architectures": ["DeepseekV2ForCausalLM"], "model_type": "deepseek_v2"}
        config |= {"qk_nope_head_dim": 0, "qk_rope_head_dim": 0, "v_head_dim": 0}
        config |= {"kv_lora_rank": None, "q_lora_rank": None}
        config["first_k_dense_replace"] = model.config.num_hidden_layers
    else:  # and so is Qwen2 without biases
        config |= {"architectures": ["Qwen2ForCausalLM"], "model_type": "qwen2"}
        tensors |= {
            name.replace("weight", "bias"): torch.zeros(len(weight))
            for name, weight in tensors.items()
            if name.endswith(("q_proj.weight", "k_proj.weight", "v_proj.weight"))
        }
    tokenizer.save_pretrained(folder)
    save_checkpoint(folder, config, {name: tensor.bfloat16() for name, tensor in tensors.items()})
