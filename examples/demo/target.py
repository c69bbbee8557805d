"""SmolLM2-135M-Instruct, saved under another architecture that computes exactly the same."""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from eagle_patch_reference.models.heads import save_checkpoint

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def load() -> tuple[Any, Any]:
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    return model.eval().requires_grad_(False), AutoTokenizer.from_pretrained(MODEL)


def save_as_deepseek(model: Any, tokenizer: Any, folder: Path) -> None:
    """DeepSeek-V2 without latent attention and without experts is a Llama."""
    config = json.loads(model.config.to_json_string()) | {
        "architectures": ["DeepseekV2ForCausalLM"],
        "model_type": "deepseek_v2",
        "qk_nope_head_dim": 0,
        "qk_rope_head_dim": 0,
        "v_head_dim": 0,
        "kv_lora_rank": None,
        "q_lora_rank": None,
        "first_k_dense_replace": model.config.num_hidden_layers,
        "tie_word_embeddings": False,
    }
    tokenizer.save_pretrained(folder)
    save_checkpoint(folder, config, {k: v.bfloat16() for k, v in model.state_dict().items()})
