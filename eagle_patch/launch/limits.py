"""What a release cannot be given by wrapping, and the first release that has it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from packaging.version import Version

from eagle_patch.drafts.checkpoint import Decoder
from eagle_patch.drafts.kinds import KINDS
from eagle_patch.launch.facts import Launch, always, has_stages
from eagle_patch.launch.problems import Problem
from eagle_patch.patching.install import Install
from eagle_patch.patching.probes import Contains, Says, strings
from eagle_patch.targets.families import how_to_register

VALIDATOR = "vllm.config:SpeculativeConfig._verify_args"
#: vLLM refuses EAGLE-3 unless the target's ``model_type`` is on a list in this validator.
HAS_ALLOW_LIST = Says(VALIDATOR, "is only supported for")
_HAS_V0 = Contains("vllm.envs", "'VLLM_USE_V1'")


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
        lambda x: x.method == "eagle3" and x.requests_v2_runner,
        "0.17.0",
        "unset VLLM_USE_V2_MODEL_RUNNER",
    ),
    _Limit(
        "On the V2 model runner, a draft whose KV cache is shaped unlike its target's",
        lambda x: x.requests_v2_runner and (x.mixes_attention or _has_own_page(x)),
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
)


def exceeded(launch: Launch, install: Install) -> Iterator[Problem]:
    if launch.requests_v0_engine and _HAS_V0.is_in(install.code):
        yield Problem(
            "v0-engine",
            f"EAGLE needs the V1 engine, and {install} is using V0. Set VLLM_USE_V1=1, "
            "and vLLM will name any option that stands in the way.",
        )
    # A build between releases may have more than its number says, and is left to try.
    release = install.release if install.is_final else None
    for limit in (*_LIMITS, *_limits_of_head(launch)):
        if release and release < Version(limit.first_release) and limit.applies(launch):
            yield Problem(
                "release-too-old",
                f"{limit.what} needs vLLM {limit.first_release} or later, and this is {install}. "
                f"Upgrade, or {limit.otherwise}.",
            )
    if launch.method == "eagle3" and not launch.family and _vllm_refuses_target(launch, install):
        yield Problem("unknown-target", how_to_register(launch.target.architectures))


def _limits_of_head(launch: Launch) -> Iterator[_Limit]:
    for kind in KINDS:
        if kind.first_release and not kind.model and kind.describes(launch.method, launch.draft):
            yield _Limit(
                kind.description, always, kind.first_release, "use a head with a Llama layer"
            )


def _vllm_refuses_target(launch: Launch, install: Install) -> bool:
    """It looks for each word on its list in the type. So any word in the validator may be one."""
    words = filter(str.isidentifier, strings(install.code.tree(VALIDATOR)))
    is_listed = any(word in launch.target.model_type for word in words)
    return HAS_ALLOW_LIST.is_in(install.code) and not is_listed
