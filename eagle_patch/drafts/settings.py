"""The config attributes that make vLLM build a draft the way its checkpoint was trained."""

from typing import Any

from eagle_patch.drafts.aux_layers import AuxLayers
from eagle_patch.drafts.checkpoint import Decoder, Draft
from eagle_patch.drafts.readings import Readings


def eagle3_settings(
    target: Decoder, draft: Draft, aux: AuxLayers, readings: Readings
) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "draft_vocab_size": draft.draft_vocab_size,
        "target_hidden_size": target.hidden_size,
        "attention_bias": draft.option("attention_bias", "layers.0.self_attn.o_proj.bias"),
        "norm_before_fc": draft.option("norm_before_fc", "input_norm.weight"),
        "fc_norm": draft.option("fc_norm", "fc_norm.0.weight"),
        "norm_output": readings.norm_output,
        # If it is missing, speculators assumes false and vLLM true. The trainer is right.
        "norm_before_residual": draft.option("norm_before_residual"),
    }
    if not aux.ids:
        nested = draft.config.get("eagle_config") or {}
        return settings | {"eagle_config": {**nested, "use_aux_hidden_state": False}}
    return settings | aux_settings(aux) | {"num_aux_hidden_states": len(aux.ids)}


def aux_settings(aux: AuxLayers) -> dict[str, Any]:
    """The aux ids, under the only key that every runner reads without adding to them."""
    return {"eagle_aux_hidden_state_layer_ids": list(aux.ids)} if aux.source else {}
