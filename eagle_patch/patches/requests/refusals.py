"""With a draft, vLLM refuses some options. Those requests run without drafts, so they may pass."""

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.requests.upstream_code import APPLIES_OPTIONS
from eagle_patch.patches.upstream import issue
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Hook
from eagle_patch.patching.overlay import Overlay
from eagle_patch.patching.probes import Contains, Defines, Sign
from eagle_patch.seams.planned import around, in_speculative_argument
from eagle_patch.seams.views import Configured


def _check_as_without_a_draft(plan: Plan, call: Call[Configured]) -> object:
    # A stand-in for `self`, and no swap, as requests are checked on several threads.
    config = Overlay(call.instance.vllm_config, speculative_config=None)
    function = call.function.__func__  # type: ignore[attr-defined]
    return function(Overlay(call.instance, vllm_config=config), *call.args, **call.kwargs)


def _patch(since: str, until: str, hook: Hook, fits: Sign) -> Patch:
    return Patch(
        name=f"accept-options-{since.rpartition('.')[0]}",
        gives="no refusal of the options that work without drafts",
        hooks=(hook,),
        needed_by=always,
        since=since,
        until=until,
        fits=fits,
        upstream=issue(42744),
    )


def _in_the_processor(cls: str, since: str, until: str) -> Patch:
    method = f"vllm.v1.engine.{cls}._validate_supported_sampling_params"
    refuses = APPLIES_OPTIONS & Contains(method, "self.vllm_config.speculative_config")
    return _patch(since, until, around(method, _check_as_without_a_draft), refuses)


_IN_THE_PARAMS = "vllm.sampling_params:SamplingParams._validate_spec_decode"

PATCHES = (
    _in_the_processor("processor:Processor", "0.11.1", "0.12.0"),
    _in_the_processor("input_processor:InputProcessor", "0.12.0", "0.17.0"),
    _patch(
        "0.17.0",
        "0.35.0",
        around(
            _IN_THE_PARAMS,
            lambda plan, call: None,
            parameters=("speculative_config",),
            find_plan=in_speculative_argument,
        ),
        Defines(_IN_THE_PARAMS),
    ),
)
