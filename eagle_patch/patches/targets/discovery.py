"""A target that nothing describes is probed once it has loaded, before anything is compiled."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from eagle_patch.core import Call, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import has_stages
from eagle_patch.seams import compile_cache
from eagle_patch.seams.views import Module, Runner
from eagle_patch.seams.worker import WORKER, WORKER_STARTED
from eagle_patch.targets.families import Family, unknown_target
from eagle_patch.targets.interface import GETTERS, equip, is_equipped
from eagle_patch.targets.model_parts import is_here, layers_of
from eagle_patch.targets.stream_probe import NoRule, distance, find_stream
from eagle_patch.targets.trial import Trial, run_trials
from eagle_patch.text import logger

#: How far vLLM's own states may be from the probe's. Two runs differ by rounding at most.
_SAME = 0.05
_LOAD = OnInstance(f"{WORKER}.load_model")


def _probe_after_loading(plan: Plan, worker: Any) -> None:
    def load_and_probe(call: Call[Any]) -> object:
        result = call.proceed()
        _probe(plan, worker.model_runner)
        return result

    if hasattr(getattr(worker, "model_runner", None), "get_model"):  # else its models are its own
        _LOAD.wrap(worker, load_and_probe)


def _probe(plan: Plan, runner: Any) -> None:
    launch, model = plan.launch, runner.get_model()
    family, can_run = launch.family_in(model), hasattr(runner, "_dummy_run")
    # Ranks that join an elastic group later would wait for the others to run with them.
    is_elastic = getattr(runner.vllm_config.parallel_config, "enable_elastic_ep", False)
    if not is_equipped(model) and (has_stages(launch) or is_elastic or not (family and can_run)):
        return
    if not (family and can_run):
        raise unknown_target(launch.target.architectures, "this model runner has no dummy run")
    run_trials(runner, launch.target.vocab_size, partial(_choose_capture, plan, runner, family))


def _choose_capture(plan: Plan, runner: Runner, family: Family, trial: Trial) -> None:
    launch, model, started = plan.launch, runner.get_model(), time.monotonic()
    declares = not is_equipped(model)
    ids = next(getattr(model, name) for name in GETTERS if hasattr(model, name))()
    own = _own_states(model, trial) if declares else []
    layers = list(filter(is_here, layers_of(model, family)))
    try:
        found = find_stream(trial, layers, launch.target.hidden_size)
    except NoRule as why:
        if own == []:
            raise unknown_target(launch.target.architectures, str(why)) from None
        uses_own, rule = True, f"no rule was found, since {why}"
    else:
        family = replace(family, stream=found.stream)
        uses_own = declares and _are_same(own, [found.states[i] for i in sorted(ids)])
        rule = f"their stream is {found.stream!r}"
    if not uses_own:
        equip(model, family)
    model.set_aux_hidden_state_layers(ids)
    whose = "vLLM" if uses_own else "eagle-patch"
    compile_cache.add_to_key(
        model, runner.vllm_config, f"{family.layers}; {family.stream}; {whose}"
    )
    if _reports_here():
        logger.info(
            "Probed %s in %.2f s: its layers are %s, %s, and %s captures the states.",
            *(type(model).__name__, time.monotonic() - started, family.layers, rule, whose),
        )


def _own_states(model: Module, trial: Trial) -> list[Any] | None:
    """Some classes declare the interface and capture nothing. None if it raises."""
    try:
        output = trial()
        return [x.clone() for x in output[1]] if isinstance(output, tuple) else []
    except Exception:  # as some do for id 0
        return None
    finally:
        model.set_aux_hidden_state_layers(())


def _are_same(own: list[Any] | None, probed: list[Any]) -> bool:
    return len(own or ()) == len(probed) and max(map(distance, own or (), probed)) < _SAME


def _reports_here() -> bool:
    from vllm.distributed import get_pp_group, get_tp_group

    return bool(get_pp_group().is_last_rank and get_tp_group().is_first_rank)


PATCH = Patch(
    name="target-probe",
    gives="EAGLE-3 for any decoder, by finding its residual stream at start-up",
    without_it=Harm.CRASH,
    needed_by=lambda launch: bool(launch.aux_ids) and launch.family is None,
    hooks=(WORKER_STARTED.on(_probe_after_loading), _LOAD),
    upstream="vLLM adds the interface one model at a time, so there is no one change.",
)
