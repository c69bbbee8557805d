"""Pairs and options for vLLM's own attention backends, as its CUDA platform chooses them."""

from eagle_patch_reference.platform.gpu import VARIABLE
from support import release

#: Real backends take only the head sizes of published models.
DENSE = {"head_dim": 64}
LATENT = {"kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128}


def on(gpu, backend=None, **env):
    """The options for a launch as on this generation of GPU, with ``backend`` if one is forced."""
    options = {"env": {VARIABLE: gpu, **env}}
    if backend and release.before("0.13.0"):
        options["env"]["VLLM_ATTENTION_BACKEND"] = backend
    elif backend:
        options["attention_config"] = {"backend": backend}
        if "MLA" not in backend and not release.before("0.21.0"):  # which no draft inherits
            options["speculative_config"] = {"attention_backend": backend}
    return options


def latent_pair(workshop):
    """Its dense draft differs from the target in every size that a builder reads."""
    target = workshop.target("deepseek_v3", **LATENT)
    return workshop.attentive(target, target.eagle3_head(num_attention_heads=2))


def dense_pair(workshop, **head):
    """Unless ``head`` changes it, the two have one cache shape, and so by default one builder."""
    target = workshop.target("llama", **DENSE)
    return workshop.attentive(target, target.eagle3_head(**DENSE, **head))
