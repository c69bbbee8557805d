"""The config attributes that make vLLM build a head the way its checkpoint was trained."""

from typing import Any

from eagle_patch.checkpoints.aux_layers import AuxLayers
from eagle_patch.checkpoints.checkpoint import Decoder, Head
from eagle_patch.checkpoints.readings import Readings


def eagle3_settings(
    target: Decoder, head: Head, aux: AuxLayers, readings: Readings
) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "draft_vocab_size": head.draft_vocab_size,
        "target_hidden_size": target.hidden_size,
        "attention_bias": head.option("attention_bias", "layers.0.self_attn.o_proj.bias"),
        "norm_before_fc": head.option("norm_before_fc", "input_norm.weight"),
        "fc_norm": head.option("fc_norm", "fc_norm.0.weight"),
        "norm_output": readings.norm_output,
        # If it is missing, speculators assumes false and vLLM true. The trainer is right.
        "norm_before_residual": head.option("norm_before_residual"),
    }
    if not aux.ids:
        nested = head.config.get("eagle_config") or {}
        return settings | {"eagle_config": {**nested, "use_aux_hidden_state": False}}
    return settings | aux_settings(aux) | {"num_aux_hidden_states": len(aux.ids)}


def aux_settings(aux: AuxLayers) -> dict[str, Any]:
    """The aux ids, under the only key that every runner reads without adding to them."""
    return {"eagle_aux_hidden_state_layer_ids": list(aux.ids)} if aux.source else {}
