"""Sizes of graphs and of cache blocks that do not suit a draft."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.core import Call, Contains, Gap, Harm, Variant, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import drafts_several
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.config import ENGINE_CONFIGURED
from eagle_patch.seams.drafting import DRAFTING
from eagle_patch.seams.planned import Scope, after_building
from eagle_patch.seams.runners import V1_CHOOSING_GRAPHS, V2_PACKAGE

_FILE = "v1/spec_decode/eagle.py"


@contextmanager
def _follow_the_rounded_sizes(plan: Plan, call: Call[Any]) -> Iterator[None]:
    yield
    runner = call.instance
    if getattr(drafter := getattr(runner, "drafter", None), "cudagraph_batch_sizes", None):
        vars(drafter)["cudagraph_batch_sizes"] = sorted(runner.cudagraph_batch_sizes)


GRAPH_SIZES = Patch(
    name="drafter-graph-sizes",
    gives="a step that is just wider than the largest graph, once that is rounded for drafts",
    without_it=Harm.CRASH,
    gap=Gap(
        ">=0.11.1,<0.12.0",
        Contains(DRAFTING.where, "self.cudagraph_batch_sizes")
        & Contains(V1_CHOOSING_GRAPHS.where, "(...).adjust_cudagraph_sizes_for_spec_decode"),
    ),
    hooks=(V1_CHOOSING_GRAPHS.planned.on(_follow_the_rounded_sizes),),
    upstream=fixed_file("0.12.0", _FILE),
)


def _with_the_kernels_size(plan: Plan, call: Call[Any]) -> Scope:
    proposer = call.instance
    builder = proposer.attn_metadata_builder or proposer._get_attention_metadata_builder()
    return swapped(proposer, "block_size", builder.kv_cache_spec.block_size)


def _with_the_kernels_spec(plan: Plan, call: Call[Any]) -> Scope:
    group = call.instance.draft_attn_groups[0]
    return swapped(group, "kv_cache_spec", group.get_metadata_builder().kv_cache_spec)


SPLIT_BLOCKS = Patch(
    name="split-blocks",
    gives="later draft tokens written to their own slots where the kernel takes smaller blocks",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=drafts_several,
    hooks=(
        Variant(
            Gap(
                ">=0.11.1,<0.14.0",
                Contains(DRAFTING.where, "clamped_positions // self.block_size")
                & Contains("vllm.v1.worker.utils:AttentionGroup", "kernel_block_size"),
            ),
            DRAFTING.planned.on(_with_the_kernels_size),
        ),
        Variant(
            Gap(
                ">=0.17.0,<0.18.0",
                Contains(DRAFTING.where, "self.draft_attn_groups[0].kv_cache_spec.block_size"),
            ),
            DRAFTING.planned.on(_with_the_kernels_spec),
        ),
    ),
    upstream=fixed_file("0.18.1", _FILE),
)


def _make_room_for_a_draft(plan: Plan, config: Any) -> None:
    graphs, width = config.compilation_config, plan.launch.num_speculative_tokens + 1
    if not graphs.cudagraph_capture_sizes or graphs.max_cudagraph_capture_size >= width:
        return
    if width > config.scheduler_config.max_num_batched_tokens:
        raise EaglePatchError(
            f"A step with a draft has {width} tokens, which is more than max_num_batched_tokens. "
            "Raise that, or give a lower num_speculative_tokens.",
            code="unsupported",
        )
    graphs.cudagraph_capture_sizes = [*graphs.cudagraph_capture_sizes, width]
    graphs.max_cudagraph_capture_size = width
    if hasattr(graphs, "compute_bs_to_padded_graph_size"):
        graphs.compute_bs_to_padded_graph_size()


_ROUND = "vllm.config.compilation:CompilationConfig.adjust_cudagraph_sizes_for_spec_decode"
WIDEST_GRAPH = Patch(
    name="widest-graph",
    gives="a launch whose largest graph is smaller than the longest draft that was chosen for it",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.drafting.has_defaults,
    gap=Gap(">=0.11.1,<0.34.0", Contains(_ROUND, "raise ValueError(...)")),
    hooks=(ENGINE_CONFIGURED.on(_make_room_for_a_draft),),
)


def _keep_within_the_requests(plan: Plan, manager: Any) -> None:
    """The head's later passes have one token for each request, and so have its buffers."""
    sizes, most = manager.cudagraph_sizes.items(), manager.max_num_reqs
    manager.cudagraph_sizes = {tokens: size for tokens, size in sizes if size <= most}


_V2_GRAPHS = f"{V2_PACKAGE}spec_decode.eagle_cudagraph:EagleCudaGraphManager"
V2_GRAPH_SIZES = Patch(
    name="drafter-graph-sizes-v2",
    gives="no graph for the head that is wider than max_num_seqs, on the V2 runner",
    without_it=Harm.CRASH,
    needed_by=drafts_several,
    gap=Gap(">=0.12.0,<0.17.0", Contains(_V2_GRAPHS, "CUDAGraphMode.FULL_DECODE_ONLY")),
    hooks=(after_building(_V2_GRAPHS).on(_keep_within_the_requests),),
    upstream=fixed_file("0.17.1", "v1/worker/gpu/spec_decode/eagle/cudagraph.py"),
)
PATCHES = GRAPH_SIZES, V2_GRAPH_SIZES, SPLIT_BLOCKS, WIDEST_GRAPH
