"""Capabilities that hardware backends rely on."""

from support import release, vendors
from support.capabilities import capability
from support.target_cases import attentive

LATENT = "deepseek_v3"

capability("backend-metadata", prepare=vendors.example_backend)(
    lambda workshop: attentive(workshop, "llama")
)

if release.before("0.13.0"):
    FORCED = {"env": {"VLLM_ATTENTION_BACKEND": "TRITON_MLA"}}
else:
    FORCED = {"attention_config": {"backend": "TRITON_MLA"}}
capability("mla-forced-backend", **FORCED)(lambda workshop: attentive(workshop, LATENT))

capability("mla-packed-cache", since="0.11.1", broken_in="0.25.1", kv_cache_dtype="fp8_ds_mla")(
    lambda workshop: attentive(workshop, LATENT)
)


@capability("mla-sliding-window-draft")
def _(workshop):
    return attentive(workshop, LATENT, sliding_window=8, layer_types=["sliding_attention"])
