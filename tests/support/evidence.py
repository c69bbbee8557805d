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
    return Evidence(tests, **releases)


_PROTOCOL = ("lifecycle.test_patches:test_models_satisfy_the_releases_protocol",)
_STAGES = "graphs-pipeline-deepseek"
_GRAPH_MODES = (
    "engine.test_graphs:test_stages_agree_when_the_drafts_builder_supports_fewer_graphs",
)
_BACKEND = "engine.test_backends:test_the_example_backend_needs_its_swap"
_REACH = ("engine.test_reach:test_a_drafter_with_its_own_loop_is_warned_of_once",)
_ATTENTION = "engine.test_attention:test_"

EVIDENCE = {
    "launch-check": by("aux-layers-override"),
    "allow-list": by("eagle3-mixtral"),
    "eagle3-deepseek": by(_PROTOCOL),
    "eagle3-qwen2": by(_PROTOCOL),
    "eagle3-qwen2-moe": by(_PROTOCOL),
    "eagle3-families": by("eagle3-mixtral", "eagle3-internlm2"),
    "edge-states": by("edge-ids-qwen2", "edge-ids-deepseek-v3", since="0.10.2"),
    "deepseek-float16": by("deepseek-float16", since="0.18.0"),
    "deepseek-v32-sum": by("deepseek-v32-cuda-classes", since="0.29.0"),
    "aux-ids": by("layout-angelslim", until="0.11.1"),
    "no-aux-states": by("layout-modelopt-no-aux"),
    "no-aux-states-v2": by(("engine.test_drafts:test_a_head_without_aux_states_on_v2",)),
    "microbatch-states": by(("engine.test_loading:test_microbatch_threads_keep_their_own_states",)),
    "pipeline-scheduling": by(
        ("engine.test_parallel:test_the_scheduling_that_would_hang_is_refused",), since="0.11.1"
    ),
    "pipeline-draft": by(_STAGES, since="0.11.1", until="0.30.0"),
    "pipeline-relay-0.30": by(_STAGES),
    "pipeline-relay-0.35": by(_STAGES),
    "pipeline-v1-config": by(_STAGES),
    "pipeline-v1-runner": by(_STAGES),
    "pipeline-v1-scheduler": by(_STAGES),
    "pipeline-batch-order": by(("engine.test_parallel:test_stages_order_a_mixed_batch_alike",)),
    "pipeline-graphs-v1": by(_GRAPH_MODES),
    "pipeline-graphs-v2": by(_GRAPH_MODES),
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
    "own-weights": by("own-embedding-and-head"),
    "own-weights-v2": by(("engine.test_drafts:test_a_heads_own_weights_on_v2",)),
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
    "backends-v1": by((_BACKEND, "v1")),
    **{f"backends-v2-0.{minor}": by((_BACKEND, "v2")) for minor in (12, 17, 21, 23)},
    "load-order": by(("engine.test_unlisted:test_a_launch_stops_if_it_cannot_be_checked",)),
    "reach-check-0.10": by(_REACH),
    "reach-check": by(("engine.test_reach:test_a_plugins_loader_gets_the_patches", False)),
    "worker-check": by(("engine.test_drafts:test_a_draft_without_weights_stops_the_worker",)),
}
