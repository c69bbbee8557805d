"""The proposer makes one pass, which stores the context. The block follows in the same call."""

import functools
from collections.abc import Callable
from typing import Any

from eagle_patch.backends.builder_methods import FOR_DRAFTING, called_by_proposer
from eagle_patch.core import Call, Gap, Harm, Hook, OnInstance, Overlay, Variant, resolve, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import has_our_block_drafter
from eagle_patch.patches.attention.own_builder import config_for_builder
from eagle_patch.patches.blocks.batch import BlockBatch
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.drafting import DRAFTING, LENGTH, PROPOSER, builder_of, newest_on_v1
from eagle_patch.seams.runners import HAS_V1
from eagle_patch.seams.views import Tensor
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_BUILDERS = "_eagle_patch_block_builders"
_DUMMY_RUN = OnInstance(f"{PROPOSER}.dummy_run")
_CONTEXT = "vllm.forward_context:get_forward_context"
#: By their metadata: the backend that obeys ``causal=False``, and those that need no host lengths.
_OBEYS, _ON_DEVICE = "FlashAttentionMetadata", ("FlashAttentionMetadata", "TritonAttentionMetadata")
#: Makes a layer's metadata. It is given the proposer, the layer, and ``BlockBatch.described``.
Build = Callable[[Any, Any, Callable[..., Any]], object]


def _build(proposer: Any, layer: Any, describe: Callable[..., Any]) -> object:
    builders = vars(proposer).setdefault(_BUILDERS, {})
    if layer not in builders:
        builders[layer] = _builder_with_room(proposer, layer)
    method, batch = called_by_proposer(builders[layer]).name, describe()
    step = {"common_prefix_len": 0} if method == "build" else {"draft_index": 0}
    return getattr(builders[layer], method)(common_attn_metadata=batch, **step)


def _builder_with_room(proposer: Any, layer: Any) -> Any:
    """The runner's has a row for each request, and buffers that the first pass and graphs read."""
    usual: Any = builder_of(proposer)
    config = proposer.vllm_config
    layers = {layer.layer_name: layer}
    fitted = config_for_builder(layer, layers, config)
    rows = config.scheduler_config.max_num_seqs * proposer.model.width
    graphs = getattr(config.compilation_config, "cudagraph_mode", None)
    no_graphs = {"full_cuda_graph": False, "cudagraph_mode": graphs and type(graphs).NONE}
    roomy = Overlay(
        fitted,
        scheduler_config=Overlay(config.scheduler_config, max_num_seqs=rows),
        compilation_config=Overlay(fitted.compilation_config, **no_graphs),
    )
    names = [[*layers]] if hasattr(usual, FOR_DRAFTING.name) else []  # both came with 0.10.1
    builder = type(usual)(usual.kv_cache_spec, *names, roomy, layer.kv_cache[0].device)
    if hasattr(usual, "_get_workspace_buffer"):  # FlashInfer's is hundreds of megabytes
        builder._workspace_buffer = usual._get_workspace_buffer()
    return builder


def draft_block(plan: Plan, call: Call[Any], build: Build = _build) -> Tensor:
    proposer, head = call.instance, call.instance.model
    length = call.kwargs.get(LENGTH, getattr(proposer, LENGTH))
    (anchors, starts), context = newest_on_v1(call), call["common_attn_metadata"]
    drafts = [anchors.new_zeros(len(anchors), 0).long()]

    def after_the_context(*_: object) -> None:
        page, limit = builder_of(proposer).kv_cache_spec.block_size, plan.launch.max_model_len
        batch, forward = BlockBatch(context, starts, head.width, page, limit), resolve(_CONTEXT)()
        metadata = _metadata(proposer, batch, forward.attn_metadata, build)
        slots = dict.fromkeys(metadata, batch.slots)
        with swapped(forward, "attn_metadata", metadata), swapped(forward, "slot_mapping", slots):
            drafts.append(head.draft(anchors, batch.positions, length))

    if LENGTH in call.kwargs:
        call[LENGTH] = 1
    hook = head.register_forward_hook(after_the_context if length else lambda *_: None)
    with hook, swapped(proposer, LENGTH, 1):
        call.proceed()
    return drafts[-1]


def _metadata(proposer: Any, batch: BlockBatch, firsts: Any, build: Build) -> dict[str, object]:
    """By layer. Layers that attend alike share theirs."""
    block, by_kind, by_name = proposer.model.block, dict[object, object](), {}
    for own, *kind in zip(proposer.model.model.layers, block.is_causal, block.windows, strict=True):
        layer, (is_causal, window) = own.self_attn.attn, kind
        if (is_causal, window) not in by_kind:
            backend = type(
                firsts[layer.layer_name] if isinstance(firsts, dict) else firsts
            ).__name__
            describe = functools.partial(
                batch.described,
                is_causal=is_causal,
                in_rows=not is_causal and bool(window or backend != _OBEYS),
                is_exact=backend not in _ON_DEVICE,
            )
            by_kind[is_causal, window] = build(proposer, layer, describe)
        by_name[layer.layer_name] = by_kind[is_causal, window]
    return by_name


def _idle_with_one_pass(plan: Plan, runner: Any) -> None:
    """Data-parallel ranks wait for each other's passes."""

    def dummy_run(call: Call[Any]) -> object:
        with swapped(call.instance, LENGTH, 1):
            return call.proceed()

    if plan.launch.data_parallel_size > 1 and getattr(runner, "drafter", None):
        _DUMMY_RUN.wrap(runner.drafter, dummy_run)


PATCH = Patch(
    name="block-drafts",
    gives="a block drafted in one pass that is not causal, on any attention backend",
    without_it=Harm.CRASH,
    needed_by=has_our_block_drafter,
    gap=Gap("<0.34.0", HAS_V1),
    hooks=(
        Hook(DRAFTING.where, parameters=("next_token_ids", "common_attn_metadata")),
        DRAFTING.innermost.on(draft_block),
        Hook(_CONTEXT),
        Variant(Gap(), V1_RUNNER_BUILT.on(_idle_with_one_pass), _DUMMY_RUN),
    ),
    is_feature=True,
    upstream=fixed_file("0.20.2", "v1/spec_decode/dflash.py"),
)
