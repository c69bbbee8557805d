"""Every patch, in the order in which the steps of one event run."""

from dataclasses import replace

from eagle_patch.patches.drafting import (
    backend_dispatch,
    in_process,
    later_steps,
    next_token,
    rejected_tokens,
)
from eagle_patch.patches.heads import (
    draft_classes,
    draft_config,
    draft_quantisation,
    extra_tensors,
    head_options,
    layer_kinds,
    multimodal_positions,
    rotary,
    shared_weights,
    text_only_draft,
)
from eagle_patch.patches.kv_cache import (
    cache_groups,
    draft_block_size,
    draft_builder,
    flashinfer_graphs,
    latent_target,
    side_cache,
)
from eagle_patch.patches.pipeline import agreement, common, v1, v2
from eagle_patch.patches.requests import (
    allowed_tokens,
    asynchronous,
    length_limit,
    lora,
    pictures,
    prompt_logprobs,
    refusals,
    sampling,
    sampling_v2,
    stop_strings,
    without_drafts,
)
from eagle_patch.patches.targets import (
    allow_list,
    aux_ids,
    capture,
    discovery,
    image_token,
    microbatches,
    wrong_states,
)
from eagle_patch.patches.tuning import control, metrics, never_accepted

_CAPTURE = (
    allow_list.PATCH,
    capture.DEEPSEEK_EAGLE3,
    capture.QWEN2_EAGLE3,
    capture.QWEN2_MOE_EAGLE3,
    capture.FAMILIES,
    *discovery.PATCHES,
    wrong_states.EDGES,
    wrong_states.FLOAT16,
    wrong_states.UNREDUCED,
    aux_ids.FROM_CONFIG,
    microbatches.PATCH,
    image_token.PATCH,
)
TARGETS = (
    *(replace(patch, serves_any_draft=True) for patch in _CAPTURE),
    aux_ids.NO_AUX,
    aux_ids.NO_AUX_V2,
)
# After the targets', since a relay depends on whose capture the model has.
PIPELINE = (
    common.SCHEDULING,
    common.DRAFT,
    *v2.RELAYS,
    *v1.PATCHES,
    agreement.EARLY_BATCH_ORDER,
    agreement.BATCH_ORDER,
    agreement.GRAPHS_V1,
    agreement.GRAPHS_V2,
)
HEADS = (
    draft_classes.QWEN2_EAGLE,
    draft_classes.LLAMA_ALIAS,
    draft_classes.DEEPSPEC_ALIAS,
    draft_config.ENCODING,
    draft_config.SPECULATORS,
    draft_config.TARGETS_NAME,
    draft_config.LAYER_TYPES,
    draft_config.WINDOWS,
    *rotary.PATCHES,
    draft_quantisation.PATCH,
    head_options.INPUT,
    head_options.NORM_OUTPUT,
    head_options.ATTENTION_BIAS,
    head_options.NORM_BEFORE_RESIDUAL,
    *layer_kinds.PATCHES,
    *extra_tensors.PATCHES,
    shared_weights.V1,
    shared_weights.V2,
    text_only_draft.PATCH,
    multimodal_positions.PATCH,
)
KV_CACHE = (
    cache_groups.PATCH,
    cache_groups.MIXED_HEAD,
    side_cache.PATCH,
    latent_target.OWN_CACHE,
    latent_target.SLIDING_WINDOW,
    # First, so that it sees the platform's choice once the next has dropped a forced MLA backend.
    draft_block_size.PATCH,
    latent_target.OWN_SETTINGS,
    draft_builder.OWN_BUILDER,
    draft_builder.OWN_GROUP,
    flashinfer_graphs.MIXED_CACHE,
    flashinfer_graphs.GRAPH_LIMIT,
)
DRAFTING = (
    rejected_tokens.PATCH,
    later_steps.PATCH,
    in_process.PATCH,
    next_token.PATCH,
    backend_dispatch.V1,
    *backend_dispatch.V2,
)
REQUESTS = (
    *without_drafts.PATCHES,
    *refusals.PATCHES,
    *sampling.PATCHES,
    sampling_v2.BAD_WORDS,
    *asynchronous.PATCHES,
    *stop_strings.PATCHES,
    *pictures.PATCHES,
    *length_limit.PATCHES,
    *allowed_tokens.PATCHES,
    *prompt_logprobs.PATCHES,
    *lora.PATCHES,
)
TUNING = (*control.PATCHES, never_accepted.PATCH, *metrics.PATCHES)

CATALOGUE = (*TARGETS, *PIPELINE, *HEADS, *KV_CACHE, *DRAFTING, *REQUESTS, *TUNING)
