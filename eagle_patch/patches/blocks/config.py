"""vLLM is shown an EAGLE-3 head, so that it captures the states and tests the drafts as usual."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eagle_patch.checkpoints.blocks import Block
from eagle_patch.core import Call, Defines, Gap, Harm, Variant
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.launch.facts import has_our_block_drafter
from eagle_patch.patches.heads.classes import register
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.config import ENGINE_CONFIGURED, HEAD_CONFIGURED, HEAD_FILE_READ
from eagle_patch.seams.planned import around, in_engine_config
from eagle_patch.seams.runners import HAS_V1

ARCHITECTURE = "Eagle3BlockHead"
_KEPT = (
    *("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers", "rms_norm_eps"),
    *("num_attention_heads", "max_position_embeddings", "torch_dtype", "dtype"),
)
_NOT_ON_V2 = "vllm.config.vllm:VllmConfig._get_v2_model_runner_unsupported_features"


def _describe_only_the_layers(plan: Plan, written: dict[str, Any]) -> None:
    head, rotary = plan.launch.head, plan.launch.readings.rotary
    written.clear()
    written.update({key: head.config[key] for key in _KEPT if key in head.config})
    written.update(architectures=[ARCHITECTURE], model_type="qwen3", head_dim=head.head_size)
    written["num_key_value_heads"] = head.kv_heads
    written["attention_bias"] = head.option("attention_bias", "layers.0.self_attn.o_proj.bias")
    # It is given one position for each token, which for text is what M-RoPE's three come to.
    scaling = {k: v for k, v in rotary.scaling.items() if not k.startswith("mrope")}
    replace(rotary, scaling={} if rotary.kind in ("default", "mrope") else scaling).write(written)


def _run_the_head_eagerly(plan: Plan, config: Any) -> None:
    config.enforce_eager = True


def _keep_one_cache_group(plan: Plan, config: Any) -> None:
    """Among a target's full and sliding layers, the head's would be dealt to several groups."""
    launch = plan.launch
    if launch.has_window and not (launch.is_recurrent or config.cache_config.sliding_window):
        config.scheduler_config.disable_hybrid_kv_cache_manager = True


def _stay_on_v1(plan: Plan, call: Call[Any]) -> object:
    return [*call.proceed(), "a block head that this release has no drafter for"]


def _refusals(launch: Launch) -> Iterator[str]:
    later = "use a vLLM that has its own drafter for the head"
    for feature in Block(launch.head).not_built():
        yield f"eagle-patch's block drafter does not have {feature}. Use another head, or {later}."
    if launch.is_recurrent and launch.cached_on_a_rank(launch.target) % launch.cached_on_a_rank(
        launch.head
    ):
        yield f"The head's keys do not fit this recurrent target's pages. Use another, or {later}."
    if launch.requests_v2_runner:
        yield f"This head needs the V1 model runner. Unset VLLM_USE_V2_MODEL_RUNNER, or {later}."
    if (
        option := launch.drafting.probabilistic_by
        or "parallel_drafting" * launch.drafting.is_parallel
    ):
        yield f"This head cannot be used with this {option}. Remove that option, or {later}."


PATCH = Patch(
    name="block-heads",
    gives="DFlash, DSpark and DFlash2 heads, as their authors and speculators publish them",
    without_it=Harm.CRASH,
    needed_by=has_our_block_drafter,
    gap=Gap("<0.34.0", HAS_V1),
    hooks=(
        *register("eagle_patch.patches.heads.models.block:BlockHead", ARCHITECTURE),
        HEAD_FILE_READ.on(_describe_only_the_layers),
        HEAD_CONFIGURED.on(_run_the_head_eagerly),
        ENGINE_CONFIGURED.on(_keep_one_cache_group),
        Variant(
            Gap(">=0.22.0", Defines(_NOT_ON_V2)),
            around(_NOT_ON_V2, _stay_on_v1, find_plan=in_engine_config),
        ),
    ),
    refusals=_refusals,
    upstream=fixed_file("0.28.0", "model_executor/models/qwen3_dflash2.py"),
)
