"""Tensors that a head's checkpoint and vLLM's model do not both have, or name alike."""

from collections.abc import Callable, Iterable
from typing import Any

from eagle_patch.checkpoints import layer_tensors
from eagle_patch.checkpoints.checkpoint import canonical_name
from eagle_patch.checkpoints.kinds import is_qwen2_eagle1
from eagle_patch.core import Call, Contains, Gap, Harm, Part
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.seams.config import HEAD_FILE_READ
from eagle_patch.seams.loading import HEAD_BUILT, LOAD_TENSORS, MODELS
from eagle_patch.seams.views import Module

Tensors = Iterable[tuple[str, Any]]


def _editing(edit: Callable[[Launch, Module, Tensors], Tensors]) -> tuple[Part, ...]:
    """``edit`` comes between the checkpoint and the head's own loading."""

    def step(plan: Plan, head: Module) -> None:
        def load_weights(call: Call[Module]) -> object:
            call["weights"] = edit(plan.launch, head, call["weights"])
            return call.proceed()

        LOAD_TENSORS.wrap(head, load_weights)

    return HEAD_BUILT.on(step), LOAD_TENSORS


def _without_unused_d2t(launch: Launch, head: Module, tensors: Tensors) -> Tensors:
    is_unused = getattr(head, "draft_id_to_target_id", ()) is None
    return (x for x in tensors if not (is_unused and x[0] == "d2t"))


UNUSED_D2T = Patch(
    name="head-unused-d2t",
    gives="full-vocabulary heads that ship a d2t all the same, as the EAGLE authors' do",
    without_it=Harm.CRASH,
    needed_by=lambda x: x.head.has("d2t") and x.head.draft_vocab_size == x.target.vocab_size,
    gap=Gap(">=0.30.0", Contains(f"{MODELS}.llama_eagle3", "self.draft_id_to_target_id = None")),
    hooks=_editing(_without_unused_d2t),
)


def _spare(launch: Launch) -> set[str]:
    names = layer_tensors.spare(launch.head, launch.aux)
    is_ours = is_qwen2_eagle1(launch.head, launch.aux)  # which takes what vLLM's do not
    return {name for name in names if layer_tensors.is_inert(name) or not is_ours}


def _without_spare(launch: Launch, head: Module, tensors: Tensors) -> Tensors:
    unwanted = _spare(launch) - {*map(canonical_name, head.state_dict())}
    return (x for x in tensors if canonical_name(x[0]) not in unwanted)


SPARE = Patch(
    name="head-spare-tensors",
    gives="heads with tensors that are no part of the model, such as rotary_emb.inv_freq",
    without_it=Harm.CRASH,
    needed_by=lambda launch: bool(_spare(launch)),
    hooks=_editing(_without_spare),
)

PREFIX = Patch(
    name="head-tensor-prefix",
    gives="heads whose tensors' names begin with `model.`, which vLLM would add once more",
    without_it=Harm.CRASH,
    needed_by=lambda x: x.head.has_prefix and (bool(x.aux) or layer_tensors.is_known(x.head)),
    hooks=_editing(lambda _, __, tensors: ((k.removeprefix("model."), v) for k, v in tensors)),
)


def _has_fc_bias(launch: Launch) -> bool:
    is_ours = is_qwen2_eagle1(launch.head, launch.aux)
    return launch.head.has("fc.bias") and layer_tensors.is_known(launch.head) and not is_ours


def _keep_bias_out_of_attention(plan: Plan, written: dict[str, Any]) -> None:
    """In the EAGLE authors' configs the key is about ``fc``."""
    if not plan.launch.head.has("layers.0.self_attn.o_proj.bias"):
        written.pop("bias", None)


def _add_fc_bias(plan: Plan, head: Module) -> None:
    import torch

    if (fc := getattr(head.model, "fc", None)) is not None and fc.bias is None:
        fc.bias = torch.nn.Parameter(fc.weight.new_zeros(len(fc.weight)), requires_grad=False)


FC_BIAS = Patch(
    name="head-fc-bias",
    gives="Llama heads with a bias on fc, and none on attention",
    without_it=Harm.CRASH,
    needed_by=_has_fc_bias,
    hooks=(HEAD_FILE_READ.on(_keep_bias_out_of_attention), HEAD_BUILT.on(_add_fc_bias)),
)
PATCHES = UNUSED_D2T, SPARE, PREFIX, FC_BIAS
