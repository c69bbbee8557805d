"""For each patch, the tests of which at least one fails if that patch alone is switched off."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evidence:
    #: Each is a capability's name, or ``(test, its parameters...)``.
    tests: tuple
    #: Where vLLM's own code, or another patch, serves these tests in the rest of the patch's range.
    since: str = "0"
    until: str = "99"


def by(*tests, **releases):
    """Add these up for a patch whose variants have tests of their own."""
    return (Evidence(tests, **releases),)


def _head(name):
    return "engine.test_heads:test_it_drafts_as_trained", name


def _requests(*batches, launch="options-v1-sync"):
    return "engine.test_requests:test_the_same_answers", launch, batches


_PROTOCOL = ("lifecycle.test_patches:test_models_satisfy_the_releases_protocol",)
_STAGES = "graphs-pipeline-deepseek"
_GRAPH_MODES = (
    "engine.test_graphs:test_stages_agree_when_the_drafts_builder_supports_fewer_graphs",
)
_ORDER = ("engine.test_parallel:test_stages_order_a_mixed_batch_alike",)
_BACKEND = "engine.test_backends:test_the_example_backend_needs_its_swap"
_AS_SAVED = "engine.test_never_stricter:test_"
_MULTIMODAL = "engine.test_multimodal:test_"
_ATTENTION = "engine.test_attention:test_"
_FEATURES, _REASONING = "engine.test_engine_features:test_", "engine.test_reasoning:test_"
_STEPS, _GRAMMARS = "engine.test_scheduling:test_", "engine.test_grammars:test_"
_RACES, _SWITCH = "engine.test_races:test_", "engine.test_switch:test_"
_MAMBA = "engine.test_scheduling:test_mamba_2_layers_in_a_step_without_drafts"
_LENGTHS = "engine.test_length_costs:test_"
_CONTROL, _METRICS = "engine.test_draft_control:test_", "engine.test_metrics:test_"

EVIDENCE = {
    "launch-check": by("aux-layers-override"),
    "allow-list": by("eagle3-mixtral"),
    "eagle3-deepseek": by(_PROTOCOL),
    "eagle3-qwen2": by(_PROTOCOL),
    "eagle3-qwen2-moe": by(_PROTOCOL),
    "eagle3-families": by("eagle3-mixtral", "eagle3-internlm2"),
    "target-probe": by("eagle3-mixtral", "eagle3-internlm2"),
    "image-token": by(
        (f"{_MULTIMODAL}text", "qwen3-vl-moe", "plain", False), since="0.11.1", until="0.14.0"
    ),
    "mrope-positions": by(
        (
            f"{_MULTIMODAL}after_a_picture_the_drafts_keys_go_to_their_own_slots",
            "qwen2.5-vl",
            "plain",
        )
    ),
    "edge-states": by("edge-ids-qwen2", "edge-ids-deepseek-v3", since="0.10.2"),
    "deepseek-float16": by("deepseek-float16", since="0.18.0"),
    "deepseek-v32-sum": by("deepseek-v32-cuda-classes", since="0.29.0"),
    "aux-ids": by("layout-angelslim", until="0.11.1"),
    "no-aux-states": by("layout-modelopt-no-aux", until="0.12.0")
    + by(("engine.test_drafts:test_a_head_without_aux_states_on_v2",), since="0.17.0"),
    "microbatch-states": by(("engine.test_loading:test_microbatch_threads_keep_their_own_states",)),
    "pipeline-scheduling": by(
        ("engine.test_parallel:test_the_scheduling_that_would_hang_is_refused",), since="0.11.1"
    ),
    "pipeline-draft": by(_STAGES, until="0.30.0"),
    "pipeline-relay": by(_STAGES),
    "pipeline-v1": by("pipeline-deepseek"),
    "pipeline-batch-order": by(_ORDER, since="0.10.2"),
    "pipeline-graphs": by(_GRAPH_MODES),
    "eagle-qwen2": by("eagle1-qwen2"),
    "eagle3-alias": by("layout-specforge"),
    "eagle3-deepspec": by("layout-deepspec"),
    "config-encoding": by("config-with-bom"),
    "rotary-table": by("short-rotary-table"),
    "layer-types": by("layout-specforge"),
    "draft-quantisation": by("quantised-target"),
    "head-input": by("fc-norm"),
    "head-norm-output": by("norm-output"),
    "head-attention-bias": by("attention-bias"),
    "head-unused-d2t": by("layout-eagle-authors"),
    "speculators-config": by("layout-speculators"),
    "head-named-as-target": by(_head("named_as_its_target")),
    "head-windows": by(_head("sliding_window")),
    "rotary-settings": by(_head("base_in_rope_parameters"), _head("angelslims_base_by_choice")),
    "yarn-scale": by(_head("yarn_with_mscale"), _head("yarn_with_attention_factor")),
    "yarn-truncate": by(("engine.test_heads:test_a_key_that_cannot_be_honoured_is_named",)),
    "latent-head-rotary": by(_head("latent_without_yarn")),
    "yarn-table": by(_head("yarn_shorter_than_the_prompt")),
    "head-norm-before-residual": by("layout-speculators"),
    "head-layers": by("two-layer-head"),
    "qwen3-head": by("layout-speculators-qwen3", "layout-deepspec"),
    "latent-head": by("layout-torchspec-mla"),
    "latent-head-query": by(_head("latent_without_a_query_rank")),
    "head-spare-tensors": by(_head("spare_tensors")),
    "head-fc-bias": by(_head("llama_eagle1_with_a_bias_on_fc")),
    "head-tensor-prefix": by((f"{_AS_SAVED}a_head_whose_tensors_are_named_as_a_whole_models",)),
    "config-values": by((f"{_AS_SAVED}a_config_with_odd_values", "hidden_size", 128.0)),
    "mixed-window-head": by(_head("one_sliding_and_one_full_layer")),
    "draft-side-cache": by("eagle3-deepseek-v3"),
    "own-weights": by("own-embedding-and-head", until="0.11.1")
    + by(("engine.test_drafts:test_a_heads_own_weights_on_v2",), since="0.12.0"),
    "text-only-draft": by("eagle3-multimodal"),
    "one-cache-group": by("sliding-window-target", since="0.10.2"),
    "dense-draft-cache": by("eagle3-deepseek-v3"),
    "dense-draft-window": by("mla-sliding-window-draft"),
    "dense-draft-block-size": by(
        (f"{_ATTENTION}deepseek_on_blackwell", "CUTLASS_MLA"), since="0.11.0"
    ),
    "dense-draft-settings": by("mla-packed-cache", "mla-forced-backend", since="0.11.0"),
    "draft-builder": by(
        (f"{_ATTENTION}deepseek_on_hopper",),
        (f"{_ATTENTION}a_packed_latent_cache_beside_flash_attention",),
        (f"{_ATTENTION}a_draft_with_fewer_query_heads", "ampere", "FLASHINFER", "FlashInfer"),
    ),
    "draft-attention-group": by("eagle3-deepseek-v3"),
    "mixed-cache-graphs": by((f"{_ATTENTION}flashinfer_with_a_draft_of_another_cache_shape",)),
    "flashinfer-graph-limit": by(
        (f"{_ATTENTION}a_draft_with_fewer_query_heads", "blackwell", None, "FlashInfer")
    ),
    "rejected-tokens": by("three-draft-tokens"),
    "later-draft-steps": by("three-draft-tokens"),
    "in-process-drafts": by("in-process-engine"),
    "next-token": by(("ops.test_proposer:test_same_results", False)),
    "backends": by((_BACKEND, "v1"), until="0.34.0") + by((_BACKEND, "v2"), since="0.12.0"),
    "undrafted-options": by(_requests("repetition-penalty")),
    "undrafted-min-tokens": by(_requests("min-tokens"), until="0.11.1")
    + by(_requests("min-tokens", launch="options-v2-async"), since="0.12.0"),
    "undrafted-logit-bias": by(_requests("logit-bias")),
    "undrafted-when-async": by(_requests("frequency-penalty", launch="options-v1-async")),
    "undrafted-async-logprobs": by(_requests("logprobs", launch="options-v1-async")),
    "undrafted-on-v2": by(_requests("logprobs", launch="options-v2-async")),
    "grammar-drafts-v2": by(_requests("structured-output", launch="options-v2-async")),
    "undrafted-thinking-budget": by(_requests("thinking-budget")),
    "undrafted-chosen-logprobs": by(
        _requests("chosen-logprobs", launch="options-v2-sync"), since="0.21.0"
    ),
    "accept-options": by(
        _requests("frequency-penalty", "min-p", launch="options-v1-async"), until="0.17.0"
    )
    + by(_requests("logit-bias"), since="0.17.0"),
    "greedy-beside-sampled": by(_requests("sampled")),
    "plain-sampler": by(_requests("seed", "logit-bias")),
    "seeds-v2": by(_requests("seed", launch="options-v2-sync")),
    "bad-words-v2": by(_requests("bad-words", launch="options-v2-sync")),
    "reasoning-end": by(
        (f"{_REASONING}a_schema_holds_from_the_end_of_the_thought", "sync", False),
        since="0.11.0",
        until="0.25.0",
    ),
    "one-token-deltas": by(
        (f"{_REASONING}a_parsed_stream_has_one_token_in_each_delta",), since="0.11.1"
    ),
    "prompt-logprobs-graphs": by((f"{_FEATURES}a_prompts_logprobs_with_graphs",)),
    "prompt-logprobs-chunks-v2": by(
        (f"{_FEATURES}a_prompts_logprobs_when_its_last_chunk_is_one_token",)
    ),
    "block-heads": by("dflash2", until="0.28.0"),
    "block-drafts": by("dflash2", until="0.28.0"),
    "block-aux-count": by("dspark", since="0.25.0"),
    "block-causality": by(("engine.test_trainers:test_speculators_block_heads", "dflash")),
    "widest-graph": by((f"{_SWITCH}with_graphs_that_are_smaller_than_a_draft",), until="0.22.0"),
    "block-slots": by("dflash2", until="0.28.0"),
    "draft-control-proposer": by((f"{_CONTROL}every_draft", "v1-sync")),
    "prompt-embeds": by((f"{_FEATURES}prompts_that_are_embeddings",), until="0.24.0"),
    "latent-graphs": by((f"{_FEATURES}a_latent_backend_with_graphs",)),
    "recurrent-graphs": by(
        (f"{_FEATURES}a_recurrent_targets_prompt_as_wide_as_a_draft", "v1"), since="0.13.0"
    ),
    "latent-prefills": by((f"{_FEATURES}a_latent_backend_that_takes_drafts_for_a_prefill", "1")),
    "recurrent-states": by((f"{_FEATURES}a_recurrent_target", "at-the-limit"), since="0.13.0"),
    "recurrent-gates": by((f"{_FEATURES}a_recurrent_target", "behind-a-short-prompt")),
    "mamba-states": by((_MAMBA, "granitemoehybrid"), until="0.32.0"),
    "recurrent-chunks": by((f"{_STEPS}a_recurrent_targets_prompt_in_chunks",), since="0.13.0"),
    "recurrent-counts": by((f"{_STEPS}a_recurrent_target_whose_rows_are_swapped",), since="0.29.0"),
    "recurrent-prefixes": by(
        (f"{_STEPS}a_recurrent_target_with_a_shared_prefix",), since="0.20.0", until="0.26.0"
    ),
    "first-draft-slots": by(
        (f"{_STEPS}prompts_that_fill_their_blocks_where_cache_groups_share_memory",),
        since="0.11.0",
        until="0.19.0",
    ),
    "unpadded-arrivals": by(
        (f"{_STEPS}a_recurrent_targets_prompt_of_one_token_beside_a_draft", "v2")
    ),
    "window-prefixes": by((f"{_STEPS}a_shared_prefix_with_a_window_and_a_narrow_head",)),
    "drafter-graph-sizes": by((f"{_STEPS}a_step_just_wider_than_the_largest_graph",)),
    "padding-slots-v2": by((f"{_STEPS}a_step_that_is_padded_for_a_graph",)),
    "drafter-graph-sizes-v2": by((f"{_STEPS}graphs_wider_than_the_most_requests",)),
    "split-blocks": by((f"{_STEPS}blocks_that_the_kernel_splits",)),
    "undrafted-logprobs": by((f"{_STEPS}logprobs_up_to_a_stop_token_in_a_draft",)),
    "adjacent-pictures": by((f"{_STEPS}two_pictures_that_do_not_fit_in_the_cache_together",)),
    "replacement-race-v2": by(
        (f"{_RACES}one_warp_runs_a_kernel", "_insert_resampled_kernel", "0.34.0"), since="0.21.0"
    ),
    "allowed-tokens-race-v2": by(
        (f"{_RACES}one_warp_runs_a_kernel", "_bias_kernel", "0.25.0"), since="0.21.0"
    ),
    "biased-top-p-v2": by((f"{_STEPS}top_p_beside_a_banned_token",), until="0.24.0"),
    "async-token-counts": by(
        (f"{_STEPS}reaching_the_limit_after_a_penalty_arrives",), since="0.23.0"
    ),
    "group-schedules": by((f"{_STEPS}flash_attention_in_several_cache_groups_with_graphs",)),
    "mamba-unmended": by((_MAMBA, "granitemoehybrid")),
    "attention-free-unmended": by((_MAMBA, "mamba2"), since="0.19.0"),
    "gated-delta-unmended": by(
        (f"{_STEPS}gated_delta_layers_on_the_first_releases_that_have_them",)
    ),
    "recurrent-pauses": by((f"{_STEPS}a_recurrent_target_that_sits_a_step_out",), since="0.13.0"),
    "rejection-draws": by((f"{_RACES}the_first_samplers_draws",)),
    "pending-lengths": by((f"{_RACES}nothing_changes_while_it_is_being_copied", "text")),
    "pending-picture-mask": by((f"{_RACES}nothing_changes_while_it_is_being_copied", "pictures")),
    "capture-inputs-v2": by((f"{_RACES}each_graph_is_captured_with_its_own_inputs",)),
    "async-grammars": by(
        (f"{_GRAMMARS}a_request_that_sits_a_step_out", "v2"), since="0.16.0", until="0.32.0"
    ),
    "undrafted-grammars": by(
        (f"{_GRAMMARS}a_rejected_draft_that_would_have_finished_the_grammar", "outlines"),
        until="0.31.0",
    )
    + by((f"{_GRAMMARS}tokens_after_the_end_token", "guidance"), since="0.31.0"),
    "window-blocks": by((f"{_FEATURES}a_window_in_a_full_cache",), since="0.11.1"),
    "connector-order": by((f"{_FEATURES}a_connector_keeps_the_heads_keys",)),
    "idle-rank": by((f"{_FEATURES}a_data_parallel_rank_without_requests",), since="0.10.1"),
    "head-sleep": by(
        (f"{_FEATURES}the_head_has_its_weights", True), since="0.10.1", until="0.23.0"
    ),
    "head-real-weights": by((f"{_FEATURES}the_head_has_its_weights", False), since="0.10.1"),
    "head-vocabulary": by((f"{_FEATURES}a_token_that_the_head_lacks",)),
    "head-full-attention": by(_head("full_attention_beside_a_windowed_target")),
    "config-wrapper": by(_head("in_vllms_own_form")),
    "async-placeholders": by(_requests(launch="lengths-v1-async")),
    "async-past-tokens": by(_requests("frequency-penalty", launch="options-v1-async")),
    "async-old-drafts": by(
        ("engine.test_requests:test_requests_that_outgrow_a_head_whose_table_cannot_be_longer",)
    ),
    "async-only-v2": by(
        ("engine.test_requests:test_the_scheduling_that_would_end_the_engine_is_refused",)
    ),
    "stop-strings": by(_requests("stop-strings")),
    "picture-at-chunk-end": by(_requests(launch="pictures-v1-sync")),
    "long-neighbour": by(_requests(launch="draft_limit-v1-sync")),
    "allowed-token-masks": by(
        (f"{_FEATURES}allowed_tokens_of_requests_that_share_their_settings",)
    ),
    "prompt-logprobs-once": by(
        ("engine.test_requests:test_a_prompts_logprobs_come_once_after_a_pre_emption",)
    ),
    "lora-logits": by(_requests(launch="lora-v1-sync"), until="0.11.1")
    + by(_requests(launch="lora-v2-sync"), since="0.17.0"),
    "lora-wrappers": by(_requests(launch="lora-v1-sync")),
    "draft-control": by((f"{_CONTROL}every_draft", "v1-sync"), until="0.34.0")
    + by((f"{_LENGTHS}each_length_has_a_full_graph", "v2", None), since="0.34.0"),
    "lookup-alone": by(
        (f"{_SWITCH}it_keeps_the_scheduling_and_graphs_that_a_head_would",),
        since="0.14.0",
        until="0.34.0",
    )
    + by((f"{_CONTROL}every_draft_without_a_head", "v2-async"), since="0.34.0"),
    "one-switch": by((f"{_SWITCH}it_keeps_the_scheduling_and_graphs_that_a_head_would",)),
    "batch-order-v2": by(
        (f"{_LENGTHS}a_request_without_a_draft_does_not_lead_its_batch",), since="0.17.0"
    ),
    "never-accepted": by((f"{_METRICS}a_head_that_is_never_accepted_gets_one_warning",)),
    "metrics": by((f"{_METRICS}a_fixed_length",)),
    "load-order": by(("engine.test_unlisted:test_a_launch_stops_if_it_cannot_be_checked",)),
    "worker-check": by(("engine.test_drafts:test_a_draft_without_weights_stops_the_worker",)),
}
