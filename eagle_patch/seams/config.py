"""The front end builds its configs: first the speculative one, then the engine's."""

from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from typing import Any

from eagle_patch.core import Call, Event, Part, Seam, Wrap
from eagle_patch.launch import Plan, manifest
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.views import SpeculativeConfig, VllmConfig
from eagle_patch.text import logger


def _configure_head(call: Call[SpeculativeConfig]) -> object:
    with ExitStack() as scopes:
        for enclosing in CONFIGURING_HEAD.steps():
            scopes.enter_context(enclosing(call.instance))
        result = call.proceed()
    if plan := manifest.read(call.instance):
        for step in HEAD_CONFIGURED.steps(plan.patches):
            step(plan, call.instance)
    return result


#: While the head is configured: the plan, if what has been read is the head's ``config.json``.
plan_for_file: ContextVar[Callable[[dict[str, Any]], Plan | None]] = ContextVar(
    "plan_for_file", default=lambda written: None
)


def _read_file(call: Call[type]) -> object:
    try:
        written = call.proceed()
    except ValueError:
        if not (fallbacks := FILE_UNREADABLE.steps()):
            raise
        written = fallbacks[0](*call.args)
    if plan := plan_for_file.get()(written):
        for step in HEAD_FILE_READ.steps(plan.patches):
            step(plan, written)
    return written


def _configure_engine(call: Call[VllmConfig]) -> object:
    if not (plan := manifest.plan_of(call.instance)):
        return call.proceed()
    for step in CONFIGURING_ENGINE.steps(plan.patches):
        step(plan, call.instance)
        if not manifest.plan_of(call.instance):  # it has switched speculation off
            return call.proceed()
    result = call.proceed()
    for step in ENGINE_CONFIGURED.steps(plan.patches):
        step(plan, call.instance)
    return result


_HEAD = Seam(Wrap("vllm.config:SpeculativeConfig.__post_init__", _configure_head))
_FILE = Seam(
    Wrap("transformers.configuration_utils:PretrainedConfig._dict_from_json_file", _read_file)
)
_ENGINE = Seam(Wrap("vllm.config:VllmConfig.__post_init__", _configure_engine))

#: Encloses vLLM's own work, for any method. There is no plan yet: the launch check makes it here.
CONFIGURING_HEAD: Event[Callable[[SpeculativeConfig], Scope]] = Event(_HEAD)
#: Transformers cannot decode a ``config.json``. The step is given its path, and returns its values.
FILE_UNREADABLE: Event[Callable[[str], dict[str, Any]]] = Event(_FILE)
#: A step changes the values in place, before Transformers and vLLM make anything of them.
HEAD_FILE_READ: Event[Callable[[Plan, dict[str, Any]], None]] = Event(_FILE)
HEAD_CONFIGURED: Event[Callable[[Plan, SpeculativeConfig], None]] = Event(_HEAD)
CONFIGURING_ENGINE: Event[Callable[[Plan, VllmConfig], None]] = Event(_ENGINE)
ENGINE_CONFIGURED: Event[Callable[[Plan, VllmConfig], None]] = Event(_ENGINE)


def without_speculation(
    what: str, way_out: str, unless: Callable[[Plan, Any], bool] | None = None
) -> Part:
    """For a launch that is right only without it. No later step of the launch's patches runs."""

    def go_without(plan: Plan, config: Any) -> None:
        if unless and unless(plan, config):
            return
        logger.warning(
            "Speculation is switched off, as it changes the answers of %s. %s", what, way_out
        )
        config.speculative_config = None

    return CONFIGURING_ENGINE.on(go_without)


def layer_settings(written: dict[str, Any]) -> dict[str, Any]:
    """The part of a head's ``config.json`` that describes its decoder."""
    return written.get("transformer_layer_config") or written
