"""Capabilities of targets and of the drafting loop."""

from dataclasses import replace

from eagle_patch_reference.pairs import DEFAULT_IDS
from support.capabilities import capability
from support.checkpoints import as_kimi

EDGE_IDS = (0, 3, 8)
FAMILIES = {
    "deepseek-v2": "deepseek_v2",
    "deepseek-v3": "deepseek_v3",
    "qwen2": "qwen2",
    "qwen2-moe": "qwen2_moe",
}


def keyed(workshop, family, ids=DEFAULT_IDS, **config):
    """A keyed pair that names its ids in the key that vLLM itself reads."""
    if ids != DEFAULT_IDS:
        config = {"eagle_aux_hidden_state_layer_ids": list(ids)} | config
    return workshop.keyed(workshop.target(family), ids, **config)


def attentive(workshop, family, ids=DEFAULT_IDS, steps=3, **config):
    if ids != DEFAULT_IDS:
        config = {"eagle_aux_hidden_state_layer_ids": list(ids)} | config
    target = workshop.target(family)
    return workshop.attentive(target, target.eagle3_head(**config), ids, steps)


def windowed(workshop, window):
    """All layers of both models have that window."""
    target = workshop.target("mistral", sliding_window=window)
    head = target.eagle3_head(sliding_window=window, layer_types=["sliding_attention"])
    return workshop.attentive(target, head)


def recurrent(workshop):
    """Few layers are recurrent, as their kernels are interpreted. Those refuse float32."""
    layers = ["linear_attention", *["full_attention"] * 3] * 2
    target = workshop.target("qwen3_next", decisive=True, same_experts=True, layer_types=layers)
    return workshop.attentive(target, target.eagle3_head())


for name, family in FAMILIES.items():
    capability(f"eagle3-{name}")(lambda workshop, family=family: keyed(workshop, family))
    if name != "deepseek-v2":
        capability(f"edge-ids-{name}")(
            lambda workshop, family=family: keyed(workshop, family, EDGE_IDS)
        )


@capability("eagle3-kimi-k2", trust_remote_code=True)
def _(workshop):
    pair = keyed(workshop, "deepseek_v3")
    return replace(pair, target=as_kimi(pair.target))


# Llama is a target in every release, so stock vLLM gets as far as the defect.
@capability("three-draft-tokens")
def _(workshop):
    return attentive(workshop, "llama")


@capability("in-process-engine", env={"VLLM_ENABLE_V1_MULTIPROCESSING": "0"})
def _(workshop):
    return keyed(workshop, "llama")
