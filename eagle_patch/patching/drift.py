"""How each patch stands in a copy of vLLM, which is read and never imported."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from eagle_patch.patching import gate
from eagle_patch.patching.hooks import Hook, HookError
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch
from eagle_patch.patching.symbols import Symbols

State = Literal["intact", "drifted", "absent", "native", "not needed"]


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    reason: str


def examine(patches: Iterable[Patch[Any]], build: Install) -> list[Finding]:
    return [Finding(patch.name, *_verdict(patch, build)) for patch in patches]


def broken_hooks(patch: Patch[Any], build: Install) -> str | None:
    faults = dict.fromkeys(filter(None, (_fault(hook, build.code) for hook in patch.hooks)))
    return "; ".join(faults) or None


def _verdict(patch: Patch[Any], build: Install) -> tuple[State, str]:
    verdict = patch.out_of_range(build.release) or gate.by_code(patch, build, build.code)
    if verdict and verdict.state != "failed":
        return "native" if verdict.state == "native" else "not needed", verdict.reason
    if not (fault := broken_hooks(patch, build) or (verdict and verdict.reason)):
        return "intact", ""
    # Without a version, a patch for some releases only may just be for others.
    is_expected = build.release or not (patch.since or patch.until)
    return "drifted" if is_expected else "absent", fault


def _fault(hook: Hook, symbols: Symbols) -> str | None:
    module, _, path = hook.required.partition(":")
    if module.partition(".")[0] != "vllm":
        return None
    if symbols.module(module) is None:
        return f"there is no {module}"
    if (found := symbols.find(module, path)) is None:
        return f"{hook.required} is missing"
    try:
        if found.parameters is not None:
            hook.check_parameters(found.parameters)
    except HookError as error:
        return str(error)
    return None
