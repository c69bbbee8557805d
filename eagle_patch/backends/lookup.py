"""Finds layers, attention groups and builders by what they are, never by position or number.

``owner`` is a model runner, a V1 proposer or a V2 speculator.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

_LAYERS = "_eagle_patch_layers"


@dataclass(frozen=True)
class _Group:
    """Stands for an ``AttentionGroup`` on the releases that have only a list of builders."""

    layer_names: list[str]
    metadata_builder: Any


def draft_layers(owner: Any) -> tuple[str, ...]:
    """The names of the head's attention layers."""
    drafter = drafter_of(owner) if hasattr(owner, "execute_model") else owner
    if (model := getattr(drafter, "model", None)) is None:
        raise LookupError(f"{type(owner).__name__} has no head, or has not loaded it yet.")
    if not vars(drafter).get(_LAYERS):  # each round of drafting asks, and the search is slow
        own = {id(module) for module in model.modules()}
        layers = _attention_layers(owner).items()
        vars(drafter)[_LAYERS] = tuple(name for name, layer in layers if id(layer) in own)
    names: tuple[str, ...] = vars(drafter)[_LAYERS]
    return names


def is_latent(owner: Any, layer: str) -> bool:
    """Whether the layer uses multi-head latent attention (MLA) and not dense attention."""
    layers = _attention_layers(owner)
    if layer not in layers:
        raise _miss("attention layer named", layer, layers)
    return bool(getattr(layers[layer], "use_mla", hasattr(layers[layer], "kv_lora_rank")))


def attention_group(owner: Any, layer: str) -> Any:
    """The layer's group, with its ``layer_names``. A drafter's groups come before its runner's."""
    groups = list(_groups(owner))
    for group in groups:
        if layer in group.layer_names:
            return group
    raise _miss("attention group with", layer, (n for group in groups for n in group.layer_names))


def metadata_builder(owner: Any, layer: str) -> Any:
    group = attention_group(owner, layer)
    getter = getattr(group, "get_metadata_builder", None)
    return getter() if getter else group.metadata_builder


def drafter_of(runner: Any) -> Any:
    """V1's proposer or V2's speculator. Only the last pipeline stage has one."""
    return getattr(runner, "drafter", None) or getattr(runner, "speculator", None)


def _attention_layers(owner: Any) -> dict[str, Any]:
    # MoE layers are in there too.
    layers = owner.vllm_config.compilation_config.static_forward_context
    return {name: layer for name, layer in layers.items() if hasattr(layer, "kv_cache")}


def _groups(owner: Any) -> Iterator[Any]:
    yield from getattr(owner, "draft_attn_groups", ())
    for holder in (owner, getattr(owner, "runner", None)):
        for attribute in ("attn_groups", "target_attn_groups"):
            for groups in getattr(holder, attribute, ()):
                yield from groups
        if holder and (builders := getattr(holder, "attn_metadata_builders", None)):
            for cache, builder in zip(
                holder.kv_cache_config.kv_cache_groups, builders, strict=True
            ):
                yield _Group(cache.layer_names, builder)


def _miss(what: str, layer: str, present: Iterable[str]) -> LookupError:
    names = ", ".join(dict.fromkeys(present)) or "none yet: the KV cache is not set up"
    return LookupError(f"There is no {what} {layer!r}. The layers are: {names}.")
