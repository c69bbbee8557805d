"""SmolLM2-135M-Instruct, saved as a DeepSeek model that computes exactly the same."""

import json
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
#: Without latent attention and without experts, it is a Llama.
_AS_DEEPSEEK = {
    "architectures": ["DeepseekV2ForCausalLM"],
    "model_type": "deepseek_v2",
    "tie_word_embeddings": False,
    **dict.fromkeys(("qk_nope_head_dim", "qk_rope_head_dim", "v_head_dim"), 0),
    **dict.fromkeys(("kv_lora_rank", "q_lora_rank")),
}


def save(folder: Path) -> None:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from eagle_patch_reference.models.heads import save_checkpoint

    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.bfloat16)
    config = json.loads(model.config.to_json_string()) | _AS_DEEPSEEK
    config["first_k_dense_replace"] = model.config.num_hidden_layers
    save_checkpoint(folder, config, model.state_dict())
    AutoTokenizer.from_pretrained(MODEL).save_pretrained(folder)
