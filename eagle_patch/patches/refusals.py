"""What a release cannot be given by wrapping, and the first release that has it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from packaging.version import Version

from eagle_patch.drafts.checkpoint import Decoder
from eagle_patch.patches.launch import Launch, has_stages, on_v2_by_request
from eagle_patch.patching.install import Install
from eagle_patch.targets.families import how_to_register


@dataclass(frozen=True)
class _Limit:
    what: str
    applies: Callable[[Launch], bool]
    first_release: str
    otherwise: str


def _has_own_page(launch: Launch) -> bool:
    def page(model: Decoder) -> int:
        return max(1, model.kv_heads // launch.tensor_parallel_size) * model.head_size

    return not launch.target.is_latent and page(launch.target) != page(launch.draft)


_ANOTHER_HEAD = "use another head"
_LIMITS = (
    _Limit(
        "A latent-attention (MLA) target with a dense draft",
        lambda x: x.mixes_attention,
        "0.11.0",
        'use the model\'s own MTP layer ("method": "deepseek_mtp")',
    ),
    _Limit(
        "A draft whose KV heads differ in number or size from its target's",
        _has_own_page,
        "0.11.0",
        "use a head with the target's KV shape: this release's allocator has one page size",
    ),
    _Limit(
        "EAGLE with pipeline stages",
        has_stages,
        "0.11.1",
        "use one stage. Without eagle-patch, it first works on vLLM 0.30.0",
    ),
    _Limit(
        "EAGLE-3 on the V2 model runner",
        lambda x: x.method == "eagle3" and on_v2_by_request(x),
        "0.17.0",
        "unset VLLM_USE_V2_MODEL_RUNNER",
    ),
    _Limit(
        "On the V2 model runner, a draft whose KV cache is shaped unlike its target's",
        lambda x: on_v2_by_request(x) and (x.mixes_attention or _has_own_page(x)),
        "0.19.0",
        "unset VLLM_USE_V2_MODEL_RUNNER",
    ),
    _Limit(
        "A quantised EAGLE-3 head",
        lambda x: x.method == "eagle3" and x.draft.is_quantised,
        "0.11.0",
        "use the unquantised head",
    ),
    _Limit(
        "An EAGLE-3 head in speculators' format, or with norm_before_residual,",
        lambda x: x.draft.layout == "speculators" or x.draft.option("norm_before_residual"),
        "0.10.1",
        _ANOTHER_HEAD,
    ),
    _Limit(
        "An EAGLE-3 head of more than one layer",
        lambda x: x.method == "eagle3" and x.draft.num_layers > 1,
        "0.11.1",
        _ANOTHER_HEAD,
    ),
    _Limit(
        "An EAGLE-3 head with latent attention (Eagle3DeepseekV2ForCausalLM)",
        lambda x: x.method == "eagle3" and x.draft.is_latent,
        "0.18.0",
        "use a head with a Llama layer",
    ),
    _Limit(
        "An EAGLE-3 head with a Qwen3 layer (q_norm and k_norm)",
        lambda x: x.method == "eagle3" and x.draft.has("layers.0.self_attn.q_norm.weight"),
        "0.24.0",
        "use a head with a Llama layer",
    ),
)


def refusals(launch: Launch, install: Install) -> list[str]:
    # A build between releases may have more than its number says, and is left to try.
    release = install.release if install.is_final else None
    return _on_v0(install) + [
        f"{limit.what} needs vLLM {limit.first_release} or later, and this is {install}. "
        f"Upgrade, or {limit.otherwise}."
        for limit in _LIMITS
        if release and release < Version(limit.first_release) and limit.applies(launch)
    ]


def _on_v0(install: Install) -> list[str]:
    # vLLM sets the variable itself when it falls back to V0.
    if os.environ.get("VLLM_USE_V1") != "0" or "VLLM_USE_V1" not in install.source("vllm.envs"):
        return []
    return [
        f"EAGLE needs the V1 engine, and {install} is using V0. Set VLLM_USE_V1=1, "
        "and vLLM will name any option that stands in the way."
    ]


def unsupported_target(launch: Launch, install: Install) -> list[str]:
    """Foresees vLLM's own refusal of a target that the patches do not cover either."""
    if launch.method != "eagle3" or launch.family:
        return []
    source = "".join(map(install.source, ("vllm.config", "vllm.config.speculative")))
    listed = re.search(r"(?:eagle3_target|aux_hidden_states)_supported = \[(.*?)\]", source, re.S)
    if not listed or any(
        name in launch.target.model_type for name in re.findall(r'"(\w+)"', listed[1])
    ):
        return []
    return [how_to_register(launch.target.architectures)]
