"""What ``verify`` checks. This is quick to import, so that ``--help`` can list it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Check:
    shows: str
    #: Takes the ``tiny_pairs`` module and a workshop. None for a check without an engine.
    build: Callable[[Any, Any], Any] | None
    options: dict[str, Any] = field(default_factory=dict)
    with_backend: bool = False
    is_soak: bool = False


CHECKS = {
    "eagle3-deepseek": Check(
        "EAGLE-3 for DeepSeek: latent attention under a dense draft",
        lambda pairs, workshop: pairs.keyed(workshop, "deepseek_v3"),
    ),
    "eagle3-qwen2": Check(
        "EAGLE-3 for Qwen2", lambda pairs, workshop: pairs.keyed(workshop, "qwen2")
    ),
    "eagle3-qwen2-moe": Check(
        "EAGLE-3 for Qwen2-MoE", lambda pairs, workshop: pairs.keyed(workshop, "qwen2_moe")
    ),
    "eagle3-mixtral": Check(
        "EAGLE-3 for a family that vLLM does not list",
        lambda pairs, workshop: pairs.keyed(workshop, "mixtral"),
    ),
    "eagle1-qwen2": Check(
        "EAGLE-1 for Qwen2", lambda pairs, workshop: pairs.attentive(workshop, "qwen2", "eagle")
    ),
    "edge-ids": Check(
        "the embedding and the last layer as aux states",
        lambda pairs, workshop: pairs.keyed(workshop, "qwen2", (0, 3, 8)),
    ),
    "layout-specforge": Check(
        "a head whose config names its aux layers in SpecForge's way",
        lambda pairs, workshop: pairs.specforge(workshop),
    ),
    "three-draft-tokens": Check(
        "the draft's own attention and later steps, after rejections too",
        lambda pairs, workshop: pairs.attentive(workshop, "deepseek_v3"),
    ),
    "block-head": Check(
        "a DFlash head, whose attention is not causal",
        lambda pairs, workshop: pairs.block(workshop, "qwen2"),
    ),
    "backend-metadata": Check(
        "a registered backend builds the draft's attention metadata",
        lambda pairs, workshop: pairs.attentive(workshop, "qwen2"),
        with_backend=True,
    ),
    "pipeline": Check(
        "aux states relayed between two pipeline stages",
        lambda pairs, workshop: pairs.keyed(workshop, "deepseek_v3", (0, 4, 8)),
        {"pipeline_parallel_size": 2},
    ),
    "soak": Check(
        "mixed requests that come and go get the answers that they get alone",
        lambda pairs, workshop: pairs.attentive(workshop, "qwen2"),
        is_soak=True,
    ),
    "next-token-op": Check("the next-token op on this device", None),
}
