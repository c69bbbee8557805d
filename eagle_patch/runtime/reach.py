"""Whether a worker's own runner and drafter pass through the patches that are attached.

A plugin may bring classes of its own, override a method and not call up, or never call it.
"""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from eagle_patch.launch.plan import Patch
from eagle_patch.launch.problems import LaunchError, Problem
from eagle_patch.patching.calls import mentioned_by, reachable
from eagle_patch.patching.hooks import Wrap, resolve
from eagle_patch.patching.seam import Subscription
from eagle_patch.platforms.plugins import active_plugin

logger = logging.getLogger("vllm.eagle_patch")

_RUNNERS, _DRAFTERS = ("Runner",), ("Proposer", "Speculator")


def confirm(patches: Sequence[Patch], worker: Any) -> None:
    """Stop, or warn, for what this worker bypasses. Then log what is in effect."""
    from vllm.distributed import parallel_state

    is_set_up = parallel_state.model_parallel_is_initialized()
    drafts_here = not is_set_up or parallel_state.get_pp_group().is_last_rank
    runner = getattr(worker, "model_runner", None)
    reached = _reached(worker, runner)
    in_effect: list[Patch] = []
    lost: list[Patch] = []
    for patch in patches:
        methods = list(_methods(patch))
        # The other runner's patches, and the drafter's on an earlier stage, have no work here.
        if any(_is_of_v2(cls) != _is_of_v2(type(runner)) for cls, _ in methods):
            continue
        due = {m for m in methods if drafts_here or m[0].__name__.endswith(_RUNNERS)}
        (in_effect if due <= reached else lost).append(patch)

    plugin = active_plugin()
    owner = plugin or type(runner or worker).__module__.partition(".")[0]
    if vital := [patch for patch in lost if patch.guards_output]:
        text = (
            f"{owner} has a model runner or a drafter of its own, which bypasses "
            f"{_described(vital)}. The output could be wrong. Launch without the option that "
            "needs this, or set EAGLE_PATCH=0 to run vLLM as it is."
        )
        raise LaunchError.of([Problem("patch-not-reached", text)])
    if drafts_here and not (is_set_up and parallel_state.get_tensor_model_parallel_rank()):
        if lost:
            logger.warning(
                "%s has a model runner or a drafter of its own, which bypasses %s. "
                "The output is not affected.",
                *(owner, _described(lost)),
            )
        names = ", ".join(patch.name for patch in in_effect)
        where = f" The platform is {plugin}." if plugin else ""
        logger.info("eagle-patch is active for this launch: %s.%s", names, where)


def _reached(worker: Any, runner: Any) -> set[tuple[type, str]]:
    if runner is None:
        return set()
    of_runner = reachable(runner, {"__init__", *mentioned_by(type(worker))})
    drafter = getattr(runner, "speculator", None) or getattr(runner, "drafter", None)
    if drafter is None:
        return of_runner.methods
    entries = of_runner.names
    # A runner may mention `propose` for its other drafters, and call a loop of this one's own.
    if any(_drafts_by_itself(drafter, name) for name in entries):
        entries = entries - {"propose"}
    return of_runner.methods | reachable(drafter, entries).methods


def _drafts_by_itself(drafter: object, name: str) -> bool:
    owners = [cls for cls in type(drafter).__mro__ if name in vars(cls)]
    if not owners or any(cls.__module__.startswith("vllm.") for cls in owners):
        return False
    names = reachable(drafter, [name]).names
    return "compute_logits" in names and "propose" not in names


def _methods(patch: Patch) -> Iterator[tuple[type, str]]:
    """Those of a runner or a drafter that the patch wraps."""
    for hook in patch.hooks:
        owner, _, name = hook.where.rpartition(".")
        if isinstance(hook, (Wrap, Subscription)) and owner.endswith(_RUNNERS + _DRAFTERS):
            yield resolve(owner), name


def _is_of_v2(cls: type) -> bool:
    return any(base.__module__.startswith("vllm.v1.worker.gpu.") for base in cls.__mro__)


def _described(patches: Sequence[Patch]) -> str:
    return " and ".join(f"the patch {patch.name!r} ({patch.gives})" for patch in patches)
