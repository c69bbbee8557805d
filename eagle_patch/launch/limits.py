"""What a release cannot be given by wrapping, and the first release that has it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from packaging.version import Version

from eagle_patch.checkpoints.blocks import Block
from eagle_patch.checkpoints.checkpoint import Head
from eagle_patch.core import Contains, Install, Says
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.methods import EAGLE3, Method
from eagle_patch.launch.problems import Problem

_CONFIG = "vllm.config.speculative"
_HAS_DFLASH2 = Contains("vllm.model_executor.models.registry", "'DFlash2DraftModel'")
_CPU_LACKS_LATENT = Says("vllm.platforms.cpu:CpuPlatform", "MLA is not supported on CPU")


@dataclass(frozen=True)
class _Limit:
    what: str
    applies: Callable[[Launch], bool]
    first_release: str
    otherwise: str


_LIMITS = (
    _Limit(
        "EAGLE-3 on the V2 model runner",
        lambda x: x.method == EAGLE3 and x.requests_v2_runner,
        "0.17.0",
        "unset VLLM_USE_V2_MODEL_RUNNER",
    ),
    _Limit(
        "On the V2 model runner, a draft whose KV cache is shaped unlike its target's",
        lambda x: x.requests_v2_runner and x.has_other_page_size,
        "0.19.0",
        "unset VLLM_USE_V2_MODEL_RUNNER",
    ),
    _Limit(
        "A quantised EAGLE-3 head",
        lambda x: x.method == EAGLE3 and x.head.is_quantised,
        "0.11.0",
        "use the unquantised head",
    ),
    _Limit(
        "A head with latent attention that is quantised, or whose target has no such attention,",
        lambda x: (
            x.method == EAGLE3
            and x.head.is_latent
            and (x.head.is_quantised or not x.target.is_latent)
        ),
        "0.18.0",
        "use another head",
    ),
)


def exceeded(launch: Launch, install: Install) -> Iterator[Problem]:
    if launch.is_on_v0_engine:
        yield Problem(
            "v0-engine",
            f"EAGLE needs the V1 engine, and {install} is using V0. Set VLLM_USE_V1=1, "
            "and vLLM will name any option that stands in the way.",
        )
    # A build between releases may have more than its number says, and is left to try.
    release = install.release if install.is_final else None
    for limit in _LIMITS:
        if release and release < Version(limit.first_release) and limit.applies(launch):
            yield _too_old(limit, install)
    if launch.is_on_cpu and launch.needs_latent_kernels and _CPU_LACKS_LATENT.is_in(install.code):
        what = "this target even without a head" if launch.target.is_latent else "this head"
        yield Problem(
            "no-kernel",
            f"The CPU build of {install} cannot run {what}, as it has no latent attention (MLA). "
            "Use a model without it, or a later release.",
        )


def has_drafter_for(method: Method, install: Install, head: Head | None = None) -> bool:
    """Whether vLLM has its own for this kind of block head."""
    is_second_kind = head is not None and Block(head).size("selector_rank")
    sign = _HAS_DFLASH2 if is_second_kind else Contains(_CONFIG, repr(method.name))
    return bool(install.root) and sign.is_in(install.code)


def without_a_checkpoint(method: Method, install: Install) -> Problem:
    """For a block head that we could not read, such as one inside its target's files."""
    what = f"A {method.name} head that is not in a folder or a Hub repository of its own"
    return _too_old(_Limit(what, bool, str(method.first_release), "name such a head"), install)


def _too_old(limit: _Limit, install: Install) -> Problem:
    return Problem(
        "release-too-old",
        f"{limit.what} needs vLLM {limit.first_release} or later, and this is {install}. "
        f"Upgrade, or {limit.otherwise}.",
    )
