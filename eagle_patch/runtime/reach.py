"""Whether a worker's own runner and drafter pass through a patch's hooks.

A plugin may bring classes of its own, override a method and not call up, or never call it.
"""

from collections.abc import Sequence
from typing import Any

from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Hook, OnInstance, Wrap, resolve
from eagle_patch.core.hooks import is_loaded
from eagle_patch.core.reachable import mentioned_by, reachable
from eagle_patch.core.seam import Subscription
from eagle_patch.core.wrapping import definer_of
from eagle_patch.platforms.plugins import active_plugin
from eagle_patch.seams.runners import V2_PACKAGE, kind_of

_DRAFTERS = "Proposer", "Speculator"


class Reach:
    """The gate's ``Runner``, for one worker."""

    def __init__(self, worker: Any, *, drafts_here: bool) -> None:
        self._runner = runner = getattr(worker, "model_runner", None)
        self._drafter, self._kind = drafter_of(runner), kind_of(runner)
        self._roles = ("Runner", *_DRAFTERS) if drafts_here else ("Runner",)
        self._reached = _reached(worker, runner, self._drafter)
        self.owner = str(active_plugin() or type(runner or worker).__module__.partition(".")[0])

    def has_work_for(self, hooks: Sequence[Hook]) -> bool:
        kinds = set(map(_kind_for, _attached_to(hooks, ("Runner", *_DRAFTERS))))
        return not kinds or self._kind in (*kinds, "own")

    def bypassing(self, hooks: Sequence[Hook]) -> str | None:
        due = [x for x in _attached_to(hooks, self._roles) if self._kind in (_kind_for(x), "own")]
        # A platform's own runner stands for either of vLLM's, and may use either's drafter.
        by_kind = [[x for x in due if _kind_for(x) == kind] for kind in ("v1", "v2")]
        is_reached = not due or any(own and all(map(self._reaches, own)) for own in by_kind)
        return None if is_reached else self.owner

    def _reaches(self, hook: Hook) -> bool:
        instance = self._drafter if _class_of(hook).endswith(_DRAFTERS) else self._runner
        if isinstance(hook, OnInstance):
            found = {(cls, hook.name) for cls in type(instance).__mro__} & self._reached
            return bool(found) and self._kind != "own"
        if not (is_loaded(hook.module) and isinstance(instance, cls := resolve(_class_of(hook)))):
            return False
        return (definer_of(cls, hook.name), hook.name) in self._reached


def _reached(worker: Any, runner: Any, drafter: Any) -> set[tuple[type, str]]:
    if runner is None:
        return set()
    of_runner = reachable(runner, {"__init__", *mentioned_by(type(worker))})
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


def _attached_to(hooks: Sequence[Hook], roles: tuple[str, ...]) -> list[Hook]:
    wrappers = (hook for hook in hooks if isinstance(hook, Wrap | Subscription | OnInstance))
    return [hook for hook in wrappers if _class_of(hook).endswith(roles)]


def _class_of(hook: Hook) -> str:
    return hook.where.rpartition(".")[0]


def _kind_for(hook: Hook) -> str:
    bases = resolve(_class_of(hook)).__mro__ if is_loaded(hook.module) else ()
    modules = f"{hook.module}.", *(base.__module__ for base in bases)
    return "v2" if any(module.startswith(V2_PACKAGE) for module in modules) else "v1"
