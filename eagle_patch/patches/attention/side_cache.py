"""vLLM 0.10 gives every layer pages of one size, so a head of another shape is kept out of sight.

It gets a cache of its own, with as many blocks, which the target's block tables index.
"""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from eagle_patch.backends import draft_layers
from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, Gap, Harm, OnInstance, Overlay, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.attention.latent_target import (
    CHOOSE_BACKEND,
    GROUPS_BY_SHAPE,
    ignoring_forced_mla,
)
from eagle_patch.patches.attention.own_builder import config_for_builder
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.runners import V1_RUNNER, kind_of
from eagle_patch.seams.worker import WORKER, WORKER_STARTED

_WRAPPED = _SPECS, _ALLOCATE, _MEMORY, _VALIDATE = (
    OnInstance(f"{V1_RUNNER}.get_kv_cache_spec"),
    OnInstance(f"{V1_RUNNER}.initialize_kv_cache"),
    OnInstance(f"{WORKER}.determine_available_memory"),
    OnInstance(f"{PROPOSER}.validate_same_kv_cache_group"),
)
#: The runner's lists that setting up a cache fills. Each release has some of them.
_LISTS = ("attn_groups", "attn_backends", "attn_metadata_builders", "kv_caches")


class _SideCache:
    def __init__(self, runner: Any) -> None:
        self._runner = runner
        self._specs: dict[str, Any] = {}
        self._targets_share = 1.0

    def hide_specs(self, call: Call[Any]) -> object:
        from vllm.v1.kv_cache_interface import FullAttentionSpec

        for layer in self._layers().values():
            layer.sliding_window = None  # it decides only what is cached, and the kernel has it
        specs = call.proceed()
        whole = sum(spec.page_size_bytes for spec in specs.values())
        for name in self._layers():
            old = specs.pop(name)
            sizes = old.block_size, old.num_kv_heads, old.head_size
            self._specs[name] = FullAttentionSpec(*sizes, old.dtype, use_mla=False)
            whole += self._specs[name].page_size_bytes - old.page_size_bytes
        self._targets_share = sum(spec.page_size_bytes for spec in specs.values()) / whole
        return specs

    def keep_room(self, call: Call[Any]) -> int:
        return int(call.proceed() * self._targets_share)

    def allocate(self, call: Call[Any]) -> None:
        runner, drafter = self._runner, self._runner.drafter
        with _VALIDATE.wrapped(drafter, lambda call: None):
            call.proceed()
        own = self._config_like(runner.kv_cache_config)
        layers, threshold = self._layers(), getattr(runner, "reorder_batch_threshold", None)
        fitted = config_for_builder(next(iter(layers.values())), layers, runner.vllm_config)
        apart: dict[str, Any] = {name: [] for name in _LISTS if hasattr(runner, name)}
        apart |= {"kv_cache_config": own, "vllm_config": fitted, "shared_kv_cache_layers": {}}
        runner.reorder_batch_threshold = None
        # 0.10.0 chooses the backend once more here.
        with ExitStack() as swaps, ignoring_forced_mla():
            for name, value in apart.items():
                swaps.enter_context(swapped(runner, name, value))
            runner.initialize_attn_backend(own)
            runner.initialize_kv_cache_tensors(own)
        drafter.runner = Overlay(runner, **apart)
        # A batch that is ordered for the lowest suits every builder.
        thresholds = filter(None, (threshold, runner.reorder_batch_threshold))
        runner.reorder_batch_threshold = min(thresholds, default=None)

    def _layers(self) -> dict[str, Any]:
        known = self._runner.vllm_config.compilation_config.static_forward_context
        return {name: known[name] for name in draft_layers(self._runner)}

    def _config_like(self, targets: Any) -> Any:
        from vllm.v1.kv_cache_interface import KVCacheGroupSpec, KVCacheTensor

        spec = next(iter(self._specs.values()))
        size = targets.num_blocks * spec.page_size_bytes
        return replace(
            targets,
            kv_cache_tensors=[KVCacheTensor(size, [name]) for name in self._specs],
            kv_cache_groups=[KVCacheGroupSpec(list(self._specs), spec)],
        )


def _keep_the_head_apart(plan: Plan, worker: Any) -> None:
    if kind_of(runner := getattr(worker, "model_runner", None)) == "v1" and drafter_of(runner):
        cache = _SideCache(runner)
        _SPECS.wrap(runner, cache.hide_specs)
        _MEMORY.wrap(worker, cache.keep_room)
        _ALLOCATE.wrap(runner, cache.allocate)


PATCH = Patch(
    name="draft-side-cache",
    gives="a dense head beside an MLA target, and heads with other KV heads than their target's",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.has_other_page_size,
    gap=Gap("<0.11.0", ~GROUPS_BY_SHAPE),
    hooks=(WORKER_STARTED.on(_keep_the_head_apart), *_WRAPPED, CHOOSE_BACKEND),
    upstream=fixed_file("0.11.0", "v1/core/kv_cache_utils.py"),
)
