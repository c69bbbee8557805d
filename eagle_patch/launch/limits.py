"""What a release cannot be given by wrapping, and the first release that has it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from packaging.version import Version

from eagle_patch.core import Contains, Install, Says
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.methods import EAGLE3, Method
from eagle_patch.launch.problems import Problem

_CONFIG = "vllm.config.speculative"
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
    yield from lacking_proposer(launch.method, install)
    if launch.is_on_cpu and launch.needs_latent_kernels and _CPU_LACKS_LATENT.is_in(install.code):
        what = "this target even without a head" if launch.target.is_latent else "this head"
        yield Problem(
            "no-kernel",
            f"The CPU build of {install} cannot run {what}, as it has no latent attention (MLA). "
            "Use a model without it, or a later release.",
        )


def lacking_proposer(method: Method, install: Install) -> Iterator[Problem]:
    is_listed = Contains(_CONFIG, repr(method.name)).is_in
    if method.has_head and method.first_release and install.root and not is_listed(install.code):
        limit = _Limit(f"A {method.name} head", bool, method.first_release, "use an EAGLE head")
        yield _too_old(limit, install)


def _too_old(limit: _Limit, install: Install) -> Problem:
    return Problem(
        "release-too-old",
        f"{limit.what} needs vLLM {limit.first_release} or later, and this is {install}. "
        f"Upgrade, or {limit.otherwise}.",
    )
