"""vLLM 0.10 gives every layer pages of one size, so a draft of another shape is kept out of sight.

It gets a cache of its own, with as many blocks, which the target's block tables index.
"""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from eagle_patch.backends import draft_layers
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.kv_cache.draft_builder import config_for_builder
from eagle_patch.patches.kv_cache.latent_target import GROUPS_BY_SHAPE, ignoring_forced_mla
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.patching.call import Call
from eagle_patch.patching.overlay import Overlay
from eagle_patch.patching.wrapping import intercept, swapped
from eagle_patch.seams.worker import WORKER_UP_TO_0_11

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
        with swapped(drafter, "validate_same_kv_cache_group", lambda config: None):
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


def _keep_the_draft_apart(plan: Plan, worker: Any) -> None:
    if hasattr(runner := worker.model_runner, "drafter"):
        cache = _SideCache(runner)
        intercept(runner, "get_kv_cache_spec", cache.hide_specs)
        intercept(worker, "determine_available_memory", cache.keep_room)
        intercept(runner, "initialize_kv_cache", cache.allocate)


PATCH = Patch(
    name="draft-side-cache",
    gives="a dense draft beside an MLA target, and drafts with other KV heads than their target's",
    hooks=(WORKER_UP_TO_0_11.started.on(_keep_the_draft_apart),),
    needed_by=lambda launch: launch.has_other_page_size,
    until="0.11.0",
    fits=WORKER_UP_TO_0_11.is_there & ~GROUPS_BY_SHAPE,
    upstream=fixed_file("0.11.0", "v1/core/kv_cache_utils.py"),
)
