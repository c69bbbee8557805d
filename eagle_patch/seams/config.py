"""The front end builds its configs: first the speculative one, then the engine's."""

from collections.abc import Callable
from contextlib import ExitStack

from eagle_patch.launch import manifest
from eagle_patch.launch.plan import Plan
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.seam import Event, Seam
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import SpeculativeConfig, VllmConfig


def _configure_draft(call: Call[SpeculativeConfig]) -> object:
    with ExitStack() as scopes:
        for enclosing in CONFIGURING_DRAFT.steps():
            scopes.enter_context(enclosing(call.instance))
        result = call.proceed()
    if plan := manifest.read(call.instance):
        for step in DRAFT_CONFIGURED.steps(plan.patches):
            step(plan, call.instance)
    return result


def _configure_engine(call: Call[VllmConfig]) -> object:
    if not (plan := manifest.plan_of(call.instance)):
        return call.proceed()
    for step in CONFIGURING_ENGINE.steps(plan.patches):
        step(plan, call.instance)
    result = call.proceed()
    for step in ENGINE_CONFIGURED.steps(plan.patches):
        step(plan, call.instance)
    return result


_DRAFT = Seam(Wrap("vllm.config:SpeculativeConfig.__post_init__", _configure_draft))
_ENGINE = Seam(Wrap("vllm.config:VllmConfig.__post_init__", _configure_engine))

#: Encloses vLLM's own work, for any method. There is no plan yet: the launch check makes it here.
CONFIGURING_DRAFT: Event[Callable[[SpeculativeConfig], Scope]] = Event(_DRAFT)
DRAFT_CONFIGURED: Event[Callable[[Plan, SpeculativeConfig], None]] = Event(_DRAFT)
CONFIGURING_ENGINE: Event[Callable[[Plan, VllmConfig], None]] = Event(_ENGINE)
ENGINE_CONFIGURED: Event[Callable[[Plan, VllmConfig], None]] = Event(_ENGINE)
