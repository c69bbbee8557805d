"""With speculation, vLLM refuses some options. The other patches make them work."""

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Overlay, Variant
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import APPLIES_OPTIONS
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.planned import around, in_speculative_argument
from eagle_patch.seams.views import Configured


def _check_as_without_a_head(plan: Plan, call: Call[Configured]) -> object:
    # A stand-in for `self`, and no swap, as requests are checked on several threads.
    config = Overlay(call.instance.vllm_config, speculative_config=None)
    function = call.function.__func__  # type: ignore[attr-defined]
    return function(Overlay(call.instance, vllm_config=config), *call.args, **call.kwargs)


def _in_the_processor(releases: str, cls: str) -> Variant:
    method = f"vllm.v1.engine.{cls}._validate_supported_sampling_params"
    refuses = APPLIES_OPTIONS & Contains(method, "self.vllm_config.speculative_config")
    return Variant(Gap(releases, refuses), around(method, _check_as_without_a_head))


_IN_THE_PARAMS = "vllm.sampling_params:SamplingParams._validate_spec_decode"

PATCH = Patch(
    name="accept-options",
    gives="no refusal of the options that work without speculation",
    without_it=Harm.CRASH,
    # A runner that is not vLLM's would accept the options, and might then ignore them.
    needed_by=lambda launch: not launch.is_on_unknown_platform,
    hooks=(
        _in_the_processor(">=0.11.1,<0.12.0", "processor:Processor"),
        _in_the_processor(">=0.12.0,<0.17.0", "input_processor:InputProcessor"),
        Variant(
            Gap(">=0.17.0,<0.35.0", Defines(_IN_THE_PARAMS)),
            around(
                _IN_THE_PARAMS,
                lambda plan, call: None,
                parameters=("speculative_config",),
                find_plan=in_speculative_argument,
            ),
        ),
    ),
    upstream=issue(42744),
)
