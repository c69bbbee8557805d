"""What pipeline stages need on both runners."""

from eagle_patch import EaglePatchError
from eagle_patch.core import Defines, Gap, Harm, Install, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.facts import has_stages
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.config import CONFIGURING_ENGINE, ENGINE_CONFIGURED
from eagle_patch.seams.loading import LOADING_HEAD, MODELS, TARGET_BUILT
from eagle_patch.seams.planned import Scope
from eagle_patch.seams.runners import HAS_V1, V1_RUNNER, is_on_v2
from eagle_patch.seams.views import Loader, Module, VllmConfig
from eagle_patch.targets import relay
from eagle_patch.targets.model_parts import runs_on_transformers

MIXIN = f"{MODELS}.interfaces:EagleModelMixin"
#: The V2 runner sends drafts to the earlier stages from this release, which this change made.
V2_RELAYS_FROM, V2_RELAY_CHANGE = "0.30.0", pull(50514)
V2_RELAYS = Defines(f"{MIXIN}.pack_local_aux_hidden_states")
V1_SAMPLES_APART = Defines(f"{V1_RUNNER}.sample_tokens")
V1_TAKES_STAGES = Gap(f"<{V2_RELAYS_FROM}", HAS_V1 & ~V2_RELAYS)
_COUNT_LAYERS = OnInstance("vllm.config:ModelConfig.get_num_layers")


def _needs_v2() -> bool:
    return V2_RELAYS.is_in(Install.find().code)


def _refusal(plan: Plan, way_out: str) -> EaglePatchError:
    return EaglePatchError(
        f"On {plan.vllm}, speculation with pipeline stages needs {way_out}, or use one stage.",
        code="pipeline-scheduling",
    )


def _keep_v1_synchronous(plan: Plan, config: VllmConfig) -> None:
    if not _needs_v2():
        if config.scheduler_config.async_scheduling:
            raise _refusal(plan, "asynchronous scheduling off. Pass --no-async-scheduling")
        config.scheduler_config.async_scheduling = False  # None would leave the choice to vLLM


def _refuse_what_would_hang(plan: Plan, config: VllmConfig) -> None:
    needs_v2 = _needs_v2()
    if is_on_v2(plan, config) != needs_v2:
        runner, value = ("V2", 1) if needs_v2 else ("V1", 0)
        raise _refusal(plan, f"the {runner} model runner. Set VLLM_USE_V2_MODEL_RUNNER={value}")
    if needs_v2 and not config.scheduler_config.async_scheduling:
        raise _refusal(plan, "asynchronous scheduling on. Pass --async-scheduling")


SCHEDULING = Patch(
    name="pipeline-scheduling",
    gives="a clear error for pipeline stages on a runner or scheduler that would hang",
    without_it=Harm.CRASH,
    needed_by=has_stages,
    hooks=(
        CONFIGURING_ENGINE.on(_keep_v1_synchronous),
        ENGINE_CONFIGURED.on(_refuse_what_would_hang),
    ),
    upstream="It states which combination eagle-patch's pipeline support works with.",
)


def _embed_on_last_stage(plan: Plan, model: Module, config: VllmConfig) -> None:
    from vllm.distributed import get_pp_group

    launch = plan.launch
    wanted = get_pp_group().is_last_rank and not launch.head.has("embed_tokens.weight")
    if wanted and (family := launch.family_in(model)) and not runs_on_transformers(model):
        relay.provide_embedding(model, family, config)


def _number_after_all_stages(plan: Plan, loader: Loader, config: VllmConfig) -> Scope:
    """Older heads number their layers on from this stage's count, into the target's numbers."""
    total = plan.launch.target.num_layers
    return _COUNT_LAYERS.wrapped(config.model_config, lambda call: total)


HEAD = Patch(
    name="pipeline-draft",
    gives="an embedding, and layer numbers of its own, for the head on the last stage",
    without_it=Harm.CRASH,
    needed_by=lambda launch: has_stages(launch) and launch.method.has_head,
    hooks=(
        TARGET_BUILT.on(_embed_on_last_stage),
        LOADING_HEAD.on(_number_after_all_stages),
        _COUNT_LAYERS,
    ),
    upstream=V2_RELAY_CHANGE,
)
