"""How each patch's targets stand in a copy of vLLM."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from eagle_patch.drift.sources import Sources
from eagle_patch.drift.symbols import Symbols
from eagle_patch.patching.hooks import Hook, TargetError
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

State = Literal["intact", "drifted", "absent", "native", "not needed"]


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    reason: str


def examine(patches: Iterable[Patch], sources: Sources, build: Install) -> list[Finding]:
    symbols = Symbols(sources)
    return [Finding(patch.name, *_verdict(patch, symbols, build)) for patch in patches]


def _verdict(patch: Patch, symbols: Symbols, build: Install) -> tuple[State, str]:
    if build.release and (out_of_range := patch.out_of_range(build.release)):
        return out_of_range
    faults = dict.fromkeys(filter(None, (_fault(hook, symbols) for hook in patch.hooks)))
    if not faults:
        return "intact", ""
    # Without a version, a patch for some releases only may just be for others.
    is_expected = build.release or not (patch.since or patch.until)
    return "drifted" if is_expected else "absent", "; ".join(faults)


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
    except TargetError as error:
        return str(error)
    return None
