"""``EAGLE_PATCH=auto``, and lookup without a head: speculation for a launch that names none.

Whatever stands in its way, the launch then runs as it would have without it.
"""

import copy
from collections.abc import Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import importlib_metadata
from packaging.version import Version

from eagle_patch import EaglePatchError
from eagle_patch.checkpoints import files, mtp
from eagle_patch.core import Call, Harm, Install, Says, Wrap
from eagle_patch.launch import Patch, builders, manifest
from eagle_patch.launch.drafting import Switch
from eagle_patch.launch.methods import LOOKUP_CONFIG, MTP
from eagle_patch.patches.upstream import OUR_OWN
from eagle_patch.text import logger, printable

_CREATE = "vllm.engine.arg_utils:EngineArgs.create_engine_config"
#: Before we have chosen, when it still sees a launch without speculation.
_REFUSES_ASYNC = Says(_CREATE, "speculative decoding is not supported with async scheduling")


@dataclass
class _Attempt:
    switch: Switch
    #: What the launch will speculate with, or else why it cannot.
    choice: str = ""
    obstacle: str = ""


_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


def _create_engine_config(call: Call[Any]) -> object:
    arguments = call.instance
    if arguments.speculative_config or not (switch := builders.switch()):
        return call.proceed()
    given = vars(arguments) | {"compilation_config": copy.deepcopy(arguments.compilation_config)}
    token = _attempt.set(attempt := _Attempt(switch))
    try:
        config = call.proceed()
    except Exception as error:  # vLLM refuses combinations with errors of every kind
        if not attempt.choice:
            raise
        config, attempt.obstacle = None, _in_one_line(error)
    finally:
        _attempt.reset(token)
    if config is None:
        vars(arguments).update(given)
        config = call.proceed()
    if attempt.obstacle:
        logger.warning("%s: this launch runs without speculation: %s", switch, attempt.obstacle)
    elif attempt.choice and (plan := manifest.plan_of(config)):
        longest = plan.launch.num_speculative_tokens
        logger.info("%s: drafting up to %d tokens with %s.", switch, longest, attempt.choice)
    return config


def chosen_config(call: Call[Any], install: Install) -> object:
    """In place of the None that ``create_speculative_config`` has returned."""
    if not (attempt := _attempt.get()):
        return None
    arguments, model = call.instance, call["target_model_config"]
    if obstacle := next(_obstacles(arguments, model, install), None):
        attempt.obstacle = obstacle
        return None
    for choice, settings in _choices(attempt.switch, arguments, model, install):
        arguments.speculative_config = dict(settings)
        try:
            config = call.proceed()
        except (EaglePatchError, ValueError, NotImplementedError) as error:
            attempt.obstacle = _in_one_line(error)
        else:
            attempt.choice, attempt.obstacle = choice, ""
            return config
        finally:
            arguments.speculative_config = None
    attempt.obstacle = (
        attempt.obstacle or "it has no MTP layer, and lookup is off or would not pay."
    )
    return None


def _choices(
    switch: Switch, arguments: Any, model: Any, install: Install
) -> Iterator[tuple[str, dict[str, str]]]:
    # vLLM runs MTP on neither of these, and before that release only with one token.
    is_mtp_usable = arguments.pipeline_parallel_size == 1 and not install.is_for_cpu
    is_mtp_usable &= not install.release or install.release >= Version(str(MTP.first_release))
    if switch.is_auto and is_mtp_usable and _has_mtp_layer(arguments, model):
        yield "the model's MTP layer" + " and lookup" * switch.allows_lookup, {"method": MTP.name}
    # A recurrent layer needs a state for each draft token, which lookup alone seldom repays.
    if switch.demands_lookup or (switch.allows_lookup and not getattr(model, "is_hybrid", False)):
        yield "lookup", LOOKUP_CONFIG


def _has_mtp_layer(arguments: Any, model: Any) -> bool:
    config = model.hf_config.to_dict() | model.hf_text_config.to_dict()
    with suppress(EaglePatchError):
        return bool(mtp.declared_layers(config)) and mtp.has_weights(
            files.locate(model.model, model.revision, arguments.download_dir), config
        )
    return False


def _obstacles(arguments: Any, model: Any, install: Install) -> Iterator[str]:
    """Those for which vLLM would raise no error here."""
    if model.runner_type != "generate":
        yield "the model does not generate text."
    if model.is_encoder_decoder or model.is_attention_free or getattr(model, "is_diffusion", False):
        yield "the model is not a decoder with attention."
    if builders.is_on_unknown_platform(install):
        yield "eagle-patch has no adapter for this platform."
    if builders.is_on_v0_engine(install):
        yield "it uses vLLM's V0 engine."
    if arguments.async_scheduling and _REFUSES_ASYNC.is_in(install.code):
        yield "this vLLM cannot speculate with async scheduling."
    if arguments.kv_transfer_config:
        yield "the KV connector's peers would have to speculate alike."
    if getattr(arguments, "logits_processors", None) or importlib_metadata.entry_points(
        group="vllm.logits_processors"
    ):
        yield "vLLM cannot use custom logits processors with it."
    if any(getattr(arguments, f"{x}_context_parallel_size", 1) > 1 for x in ("decode", "prefill")):
        yield "few attention backends can test drafts with context parallelism."


def _in_one_line(error: Exception) -> str:
    return printable(" ".join(str(error).split())[:400])


PATCH = Patch(
    name="one-switch",
    gives="speculation with no settings and no download, for a launch that can have it",
    without_it=Harm.SLOWER,
    needed_by=lambda launch: False,  # it acts before there is a plan
    hooks=(Wrap(_CREATE, _create_engine_config),),
    upstream=OUR_OWN,
)
