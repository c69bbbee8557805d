"""vLLM's attention-metadata builders take the head's layers for the target's.

They read head counts, the head size and the cache dtype from the engine's config, and one builder
may serve both models. The head's layers get a builder of their own, with a config that fits them.
"""

import functools
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from eagle_patch.backends import attention_group
from eagle_patch.core import Call, Contains, Gap, Harm, Overlay, Shape, swapped
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.attention.latent_target import GROUPS_BY_SHAPE
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.seams.drafting import DRAFTING
from eagle_patch.seams.loading import HEAD_LOADED
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import Module, Proposer, VllmConfig


def _has_other_heads(launch: Launch) -> bool:
    differs = launch.has_other_cache_shape or launch.target.heads != launch.head.heads
    return differs and not launch.head.is_latent


def _give_own_backend(plan: Plan, head: Module) -> None:
    layers = {x.layer_name: x for x in head.modules() if hasattr(x, "attn_backend")}
    for layer in layers.values():
        if layer.attn_backend.__module__.startswith("vllm."):  # a vendor's has its own ways
            layer.attn_backend = _backend_for(layer, layers)


def config_for_builder(layer: Module, layers: Mapping[str, Module], config: VllmConfig) -> Overlay:
    """``layers`` are the head's, by name, and ``layer`` is one of them."""
    return Overlay(
        config,
        model_config=Overlay(
            config.model_config,
            get_num_attention_heads=lambda parallel_config: layer.num_heads,
            get_num_kv_heads=lambda parallel_config: layer.num_kv_heads,
            get_head_size=lambda: layer.head_size,
        ),
        cache_config=Overlay(config.cache_config, cache_dtype=layer.kv_cache_dtype),
        compilation_config=Overlay(config.compilation_config, static_forward_context=layers),
    )


def _backend_for(layer: Module, layers: Mapping[str, Module]) -> object:
    """vLLM groups layers by their backend's full name, and makes one builder for each group."""
    backend = layer.attn_backend
    builder = backend.get_builder_cls()

    fitted = functools.partial(config_for_builder, layer, layers)

    def init(
        self: object,
        kv_cache_spec: object,
        layer_names: list[str],
        vllm_config: VllmConfig,
        *args: object,
        **kwargs: object,
    ) -> None:
        builder.__init__(self, kv_cache_spec, layer_names, fitted(vllm_config), *args, **kwargs)

    def get_cudagraph_support(vllm_config: VllmConfig, kv_cache_spec: object) -> object:
        return builder.get_cudagraph_support(fitted(vllm_config), kv_cache_spec)

    own = _subclass(builder, __init__=init)
    if hasattr(builder, "get_cudagraph_support"):
        own.get_cudagraph_support = staticmethod(get_cudagraph_support)
    return _subclass(backend, get_builder_cls=staticmethod(lambda: own))


def _subclass(base: type, **members: object) -> Any:
    return type(base.__name__, (base,), members | {"__module__": __name__})


# Upstream has since fixed the head counts, but FlashAttention's builder still takes the dtype.
OWN_BUILDER = Patch(
    name="draft-builder",
    gives="attention metadata built for the head's own attention heads and cache dtype",
    without_it=Harm.CRASH,
    needed_by=_has_other_heads,
    gap=Gap(">=0.11.0", GROUPS_BY_SHAPE),
    hooks=(HEAD_LOADED.on(_give_own_backend),),
    upstream=pull(42650),
)


def show_only_own_group(plan: Plan, call: Call[Proposer]) -> Scope:
    proposer = call.instance
    if sum(map(len, proposer.runner.attn_groups)) <= 1:
        return nullcontext()
    group = attention_group(proposer.runner, proposer.attn_layer_names[0])
    return swapped(proposer, "runner", Overlay(proposer.runner, attn_groups=[[group]]))


OWN_GROUP = Patch(
    name="draft-attention-group",
    gives="a proposer that uses the head's builder, and not the runner's first",
    without_it=Harm.CRASH,
    gap=Gap(
        ">=0.11.0,<0.11.1",
        Shape(GROUPS_BY_SHAPE) & Contains(DRAFTING.where, "self.runner.attn_groups[0][0]"),
        fix=Contains(DRAFTING.where, "self._get_attention_metadata_builder")
        | Contains(DRAFTING.where, "self.draft_attn_groups")
        | Contains(DRAFTING.where, "self.build_per_group_and_layer_attn_metadata"),
    ),
    hooks=(DRAFTING.planned.on(show_only_own_group),),
    upstream=fixed_file("0.11.2", "v1/spec_decode/eagle.py"),
)
