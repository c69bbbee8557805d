"""Finds layers, attention groups and builders by what they are, never by their position."""

from typing import Any


def draft_layers(drafter: Any) -> tuple[str, ...]:
    return tuple(sorted(drafter.attn_layer_names))


def metadata_builder(drafter: Any, layer: str) -> Any:
    group = next(g for groups in drafter.runner.attn_groups for g in groups if layer in g.layer_names)
    return group.get_metadata_builder() if hasattr(group, "get_metadata_builder") else group.metadata_builder
