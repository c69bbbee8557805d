"""Steps that enclose a whole call of one of vLLM's functions, and are given the launch's plan."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from typing import Any, Generic, TypeVar

from eagle_patch.core import Call, Event, Part, Seam, Wrap
from eagle_patch.launch import Launch, Plan, manifest

_Instance = TypeVar("_Instance")
Scope = AbstractContextManager[object]
Step = Callable[[Plan, Call[Any]], object]
PlanFinder = Callable[[Call[Any]], Plan | None]


def launch_of(vllm_config: Any) -> Launch:
    """For a model that only a planned launch builds."""
    plan = manifest.plan_of(vllm_config)
    assert plan
    return plan.launch


def in_instance(call: Call[Any]) -> Plan | None:
    return manifest.plan_of(getattr(call.instance, "vllm_config", None))


def in_engine_config(call: Call[Any]) -> Plan | None:
    return manifest.plan_of(call.instance)


def in_argument(call: Call[Any]) -> Plan | None:
    return manifest.plan_of(call["vllm_config"])


def in_speculative_config(call: Call[Any]) -> Plan | None:
    """For a pydantic validator, whose one argument is the config."""
    return manifest.read(*call.args)


def in_speculative_argument(call: Call[Any]) -> Plan | None:
    return manifest.read(call["speculative_config"])


def in_engine_core(call: Call[Any]) -> Plan | None:
    return manifest.plan_of(call.instance.engine_core.vllm_config)


def around(
    where: str,
    step: Step,
    *,
    parameters: tuple[str, ...] = (),
    find_plan: PlanFinder = in_instance,
) -> Part:
    """For a function that one patch needs. ``step`` is called in its place if the plan says so."""

    def dispatch(call: Call[Any]) -> object:
        plan = find_plan(call)
        return step(plan, call) if plan and event.steps(plan.patches) else call.proceed()

    event: Event[object] = Event(Seam(Wrap(where, dispatch, parameters=parameters)))
    return event.on(step)


def after_building(cls: str) -> Event[Callable[[Plan, Any], None]]:
    """Its steps get each new instance of a class that is given the engine's config."""

    def build(call: Call[Any]) -> None:
        call.proceed()
        if plan := in_argument(call):
            for step in event.steps(plan.patches):
                step(plan, call.instance)

    event: Event[Callable[[Plan, Any], None]] = Event(
        Seam(Wrap(f"{cls}.__init__", build, parameters=("vllm_config",)))
    )
    return event


def around_any_launch(
    where: str, step: Callable[[Plan | None, Call[Any]], object], parameters: tuple[str, ...] = ()
) -> Wrap:
    """For a draft backend, which a worker may choose after the plan is made, or with MTP."""
    return Wrap(where, lambda call: step(in_instance(call), call), parameters=parameters)


class SharedMethod(Generic[_Instance]):
    """For a method that several patches need. Each step is a context manager around the call.

    Those for any launch are the outermost. Within each kind, the catalogue's first is.
    """

    def __init__(self, where: str) -> None:
        self.where = where
        seam = Seam(Wrap(where, self._dispatch))
        self.any_launch: Event[Callable[[Plan | None, Call[_Instance]], Scope]] = Event(seam)
        self.planned: Event[Callable[[Plan, Call[_Instance]], Scope]] = Event(seam)
        #: Such a step makes the call itself, inside all the others. The later one is the outer.
        self.innermost: Event[Step] = Event(seam)

    def _dispatch(self, call: Call[_Instance]) -> object:
        plan = in_instance(call)
        with ExitStack() as scopes:
            for step in self.any_launch.steps():
                scopes.enter_context(step(plan, call))
            if plan:
                for planned_step in self.planned.steps(plan.patches):
                    scopes.enter_context(planned_step(plan, call))
                for calling_step in self.innermost.steps(plan.patches):
                    call = replace(call, function=_through(calling_step, plan, call))
            return call.proceed()


def _through(step: Step, plan: Plan, call: Call[Any]) -> Callable[..., object]:
    def function(*args: Any, **kwargs: Any) -> object:
        return step(plan, replace(call, args=args, kwargs=kwargs))

    vars(function)["__wrapped__"] = call.function  # so that a further step can name the arguments
    return function
