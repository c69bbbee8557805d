"""On a few releases no wrapper can keep a recurrent target's state right, so it gets no drafts."""

from collections.abc import Callable

from eagle_patch.core import Contains, Defines, Gap, Harm, moved
from eagle_patch.launch import Launch, Patch
from eagle_patch.patches.engine.recurrent import BUILD_ALL, BUILD_GATED, KNOWS_SHORT_PROMPTS
from eagle_patch.seams.config import without_speculation
from eagle_patch.seams.runners import HAS_V1, V1_RUNNER, V2_PACKAGE, is_on_v2


def _patch(name: str, layers: str, has_them: Callable[[Launch], bool], gap: Gap, to: str) -> Patch:
    what = f"a target with {layers} on this vLLM"
    return Patch(
        name=name,
        gives=f"right output from a target with {layers}, by switching speculation off",
        without_it=Harm.WRONG_ANSWERS,
        needed_by=lambda launch: has_them(launch) and not launch.is_on_plugin,
        gap=gap,
        hooks=(without_speculation(what, f"To get it, use vLLM {to} or later."),),
    )


_PURE = (
    "a target with no attention layers on this vLLM",
    "To get it, use vLLM 0.28.0 or later with VLLM_USE_V2_MODEL_RUNNER=1.",
)
# The runner counts accepted tokens only if the target has attention too. Plugins inherit that.
_ATTENTION_FREE = Patch(
    name="attention-free-unmended",
    gives="right output from a target with only Mamba layers, by switching speculation off",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_attention_free,
    gap=Gap(
        ">=0.17.0,<0.34.0",
        Contains(f"{V1_RUNNER}._update_states_after_model_execute", "self.model_config.is_hybrid")
        & Contains("vllm.v1.attention.backends.mamba_attn", "num_accepted_tokens"),
    ),
    hooks=(
        moved(
            "0.28.0",
            Contains(f"{V2_PACKAGE}model_states", "(...).is_attention_free"),
            without_speculation(*_PURE),
            without_speculation(*_PURE, unless=is_on_v2),
        ),
    ),
)

PATCHES = (
    _ATTENTION_FREE,
    _patch(
        "gated-delta-unmended",
        "gated delta layers",
        lambda launch: launch.has_gated_delta_layers,
        Gap(">=0.10.2,<0.11.1", HAS_V1 & Defines(BUILD_GATED) & ~Defines(BUILD_ALL.where)),
        "0.11.1",
    ),
    _patch(
        "mamba-unmended",
        "Mamba layers",
        lambda launch: launch.is_recurrent and not launch.has_gated_delta_layers,
        Gap(
            ">=0.17.0,<0.19.0",
            Contains("vllm.v1.attention.backends.mamba_attn", "num_accepted_tokens")
            & ~KNOWS_SHORT_PROMPTS,
        ),
        "0.19.0",
    ),
)
