"""On a few releases no wrapper can keep a recurrent target's state right, so it gets no drafts."""

from collections.abc import Callable

from eagle_patch.core import Contains, Defines, Gap, Harm
from eagle_patch.launch import Launch, Patch
from eagle_patch.patches.engine.recurrent import BUILD_ALL, BUILD_GATED, KNOWS_SHORT_PROMPTS
from eagle_patch.seams.config import without_speculation
from eagle_patch.seams.runners import HAS_V1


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


PATCHES = (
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
