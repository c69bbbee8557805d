"""vLLM's attention-metadata builders take the draft's layers for the target's.

They read head counts, the head size and the cache dtype from the engine's config, and one builder
may serve both models. The draft's layers get a builder of their own, with a config that fits them.
"""

from types import SimpleNamespace
from typing import Any

from eagle_patch.backends import attention_group
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch, always
from eagle_patch.patches.loading import LOAD_MODEL
from eagle_patch.patches.overlay import Overlay
from eagle_patch.patches.v1_proposer import PROPOSER, RUNNER
from eagle_patch.patching.hooks import Wrap, argument, mentions, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch


def _has_other_heads(launch: Launch) -> bool:
    return launch.has_other_cache_shape or launch.target.heads != launch.draft.heads


def _needs_own_builder(launch: Launch) -> bool:
    return not launch.draft.is_latent and _has_other_heads(launch)


def _load_model(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    model = wrapped(*args, **kwargs)
    vllm_config = argument("vllm_config", wrapped, args, kwargs)
    launch = manifest.launch_of(vllm_config)
    is_target = argument("model_config", wrapped, args, kwargs) is vllm_config.model_config
    if launch and not is_target and _needs_own_builder(launch):
        layers = {x.layer_name: x for x in model.modules() if hasattr(x, "attn_backend")}
        for layer in layers.values():
            if layer.attn_backend.__module__.startswith("vllm."):  # a vendor's has its own ways
                layer.attn_backend = _backend_for(layer, layers)
    return model


def _backend_for(layer: Any, layers: dict[str, Any]) -> Any:
    """vLLM groups layers by their backend's full name, and makes one builder for each group."""
    backend = layer.attn_backend
    builder = backend.get_builder_cls()

    def fitted(config: Any) -> Overlay:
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

    def init(
        self: Any, kv_cache_spec: Any, layer_names: Any, vllm_config: Any, *args: Any, **kwargs: Any
    ) -> None:
        builder.__init__(self, kv_cache_spec, layer_names, fitted(vllm_config), *args, **kwargs)

    def get_cudagraph_support(vllm_config: Any, kv_cache_spec: Any) -> Any:
        return builder.get_cudagraph_support(fitted(vllm_config), kv_cache_spec)

    own = _subclass(builder, __init__=init)
    if hasattr(builder, "get_cudagraph_support"):
        own.get_cudagraph_support = staticmethod(get_cudagraph_support)
    return _subclass(backend, get_builder_cls=staticmethod(lambda: own))


def _subclass(base: type, **members: Any) -> Any:
    return type(base.__name__, (base,), members | {"__module__": __name__})


OWN_BUILDER = Patch(
    name="draft-builder",
    gives="attention metadata built for the draft's own heads and cache dtype",
    hooks=(Wrap(LOAD_MODEL, _load_model, parameters=("vllm_config", "model_config")),),
    needed_by=_needs_own_builder,
    since="0.10.1",
    fits=lambda: "class AttentionGroup" in Install.find().source("vllm.v1.worker.utils"),
)


def _propose_with_own_group(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    if not manifest.launch_of(proposer.vllm_config):
        return wrapped(*args, **kwargs)
    runner = proposer.runner
    group = attention_group(runner, proposer.attn_layer_names[0])
    proposer.runner = Overlay(runner, attn_groups=[[group]])
    try:
        return wrapped(*args, **kwargs)
    finally:
        proposer.runner = runner


OWN_GROUP = Patch(
    name="draft-attention-group",
    gives="a proposer that uses the draft's builder, and not the runner's first",
    hooks=(Wrap(f"{PROPOSER}.propose", _propose_with_own_group),),
    needed_by=always,
    since="0.10.1",
    until="0.11.1",
    has_gap=lambda: mentions(f"{PROPOSER}.propose", "runner.attn_groups[0][0]"),
)


def _ask_layer_by_layer(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> Any:
    """FlashInfer's builder fails on the spec of a group whose layers differ in shape."""
    launch = manifest.launch_of(runner.vllm_config)
    if not (launch and launch.has_other_cache_shape):
        return wrapped(*args, **kwargs)
    layers = runner.compilation_config.static_forward_context
    backends, groups = [], []
    for group in argument("kv_cache_groups", wrapped, args, kwargs):
        specs = getattr(group.kv_cache_spec, "kv_cache_specs", {})
        for name in group.layer_names:
            backends.append({layers[name].get_attn_backend()})
            groups.append(SimpleNamespace(kv_cache_spec=specs.get(name, group.kv_cache_spec)))
    return wrapped(backends, groups)


_CHOOSE_GRAPHS = f"{RUNNER}._check_and_update_cudagraph_mode"

GRAPH_SUPPORT = Patch(
    name="mixed-cache-graphs",
    gives="FlashInfer with a draft whose KV cache is shaped unlike its target's",
    hooks=(
        Wrap(
            _CHOOSE_GRAPHS,
            _ask_layer_by_layer,
            parameters=("attention_backends", "kv_cache_groups"),
        ),
    ),
    needed_by=lambda launch: launch.has_other_cache_shape,
    since="0.11.1",
    until="0.16.0",
    has_gap=lambda: (
        "UniformTypeKVCacheSpecs"
        not in Install.find().source("vllm.v1.attention.backends.flashinfer")
    ),
    fits=lambda: hasattr(resolve(RUNNER), _CHOOSE_GRAPHS.rpartition(".")[2]),
)


def _count_tokens_towards_the_limit(wrapped: Any, runner: Any, args: Any, kwargs: Any) -> None:
    """FlashInfer's builder holds requests against the largest graph, and then pads their tokens."""
    wrapped(*args, **kwargs)
    if launch := manifest.launch_of(runner.vllm_config):
        limit = runner.compilation_config.max_capture_size // (1 + launch.num_speculative_tokens)
        for builder in (x for gs in runner.attn_groups for g in gs for x in g.metadata_builders):
            if hasattr(builder, "_decode_cudagraph_max_bs") and builder.reorder_batch_threshold > 1:
                builder._decode_cudagraph_max_bs = min(builder._decode_cudagraph_max_bs, limit)


GRAPH_LIMIT = Patch(
    name="flashinfer-graph-limit",
    gives="FlashInfer on Blackwell with more draft tokens in a batch than the largest graph holds",
    hooks=(Wrap(f"{RUNNER}.initialize_attn_backend", _count_tokens_towards_the_limit),),
    needed_by=always,
    since="0.11.0",
    until="0.11.1",
    has_gap=lambda: all(
        text in Install.find().source("vllm.v1.attention.backends.flashinfer")
        for text in ("num_decodes <= self._decode_cudagraph_max_bs", "supports_spec_as_decode")
    ),
)
