"""Every patch."""

from eagle_patch.patches import (
    allow_list,
    aux_ids,
    backend_dispatch,
    capture,
    draft_classes,
    draft_config,
    draft_quantisation,
    edge_states,
    head_options,
    in_process,
    latent_target,
    later_steps,
    next_token,
    preflight,
    rejected_tokens,
    shared_weights,
)
from eagle_patch.patches.process import REGISTRY

__all__ = ["PATCHES", "REGISTRY"]

#: Of two patches on one function, the later wraps the earlier.
PATCHES = (
    preflight.LAUNCH_CHECK,
    allow_list.PATCH,
    capture.DEEPSEEK_EAGLE3,
    capture.QWEN2_EAGLE3,
    capture.QWEN2_MOE_EAGLE3,
    capture.VENDOR_CLASSES,
    edge_states.DEEPSEEK_EDGES,
    edge_states.QWEN2_EDGES,
    edge_states.QWEN2_EMBEDDING,
    aux_ids.FROM_CONFIG,
    aux_ids.NO_AUX,
    aux_ids.NO_AUX_V2,
    draft_classes.QWEN2_EAGLE,
    draft_classes.LLAMA_ALIAS,
    draft_classes.DEEPSPEC_ALIAS,
    draft_config.ENCODING,
    draft_config.ROTARY_TABLE,
    draft_config.LAYER_TYPES,
    draft_quantisation.PATCH,
    head_options.INPUT,
    head_options.NORM_OUTPUT,
    head_options.ATTENTION_BIAS,
    head_options.UNUSED_D2T,
    shared_weights.V1,
    shared_weights.V2,
    rejected_tokens.PATCH,
    later_steps.PATCH,
    in_process.PATCH,
    next_token.PATCH,
    latent_target.OWN_CACHE,
    latent_target.SLIDING_WINDOW,
    latent_target.OWN_SETTINGS,
    backend_dispatch.V1,
    *backend_dispatch.V2,
    preflight.LOAD_ORDER,
    preflight.WORKER_CHECK,
)

REGISTRY.patches = PATCHES
