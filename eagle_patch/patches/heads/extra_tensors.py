"""Tensors in a head's checkpoint that vLLM's model has no parameter for."""

from typing import Any

from eagle_patch.drafts import layer_tensors
from eagle_patch.drafts.checkpoint import canonical_name
from eagle_patch.drafts.kinds import is_qwen2_eagle1
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import UNREPORTED
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.probes import Contains
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.config import DRAFT_FILE_READ
from eagle_patch.seams.loading import DRAFT_BUILT, LLAMA_HEAD, MODELS
from eagle_patch.seams.views import Module


def _skip_unused_d2t(call: Call[Module]) -> object:
    if call.instance.draft_id_to_target_id is None:
        call["weights"] = ((name, tensor) for name, tensor in call["weights"] if name != "d2t")
    return call.proceed()


UNUSED_D2T = Patch(
    name="head-unused-d2t",
    gives="full-vocabulary heads that ship a d2t all the same, as the EAGLE authors' do",
    hooks=(Wrap(f"{LLAMA_HEAD}.load_weights", _skip_unused_d2t, parameters=("weights",)),),
    needed_by=lambda x: x.draft.has("d2t") and x.draft.draft_vocab_size == x.target.vocab_size,
    since="0.30.0",
    fits=Contains(f"{MODELS}.llama_eagle3", "self.draft_id_to_target_id = None"),
    upstream=UNREPORTED,
)


def _spare(launch: Launch) -> set[str]:
    names = layer_tensors.spare(launch.draft, launch.aux)
    is_ours = is_qwen2_eagle1(launch.draft, launch.method)  # which takes what vLLM's do not
    return {name for name in names if layer_tensors.is_inert(name) or not is_ours}


def _leave_out_spare(plan: Plan, head: Module) -> None:
    unwanted = _spare(plan.launch) - {*map(canonical_name, head.state_dict())}

    def load_weights(call: Call[Module]) -> object:
        call["weights"] = (x for x in call["weights"] if canonical_name(x[0]) not in unwanted)
        return call.proceed()

    intercept(head, "load_weights", load_weights)


SPARE = Patch(
    name="head-spare-tensors",
    gives="heads with tensors that are no part of the model, such as rotary_emb.inv_freq",
    hooks=(DRAFT_BUILT.on(_leave_out_spare),),
    needed_by=lambda launch: bool(_spare(launch)),
    upstream=UNREPORTED,
)


def _has_fc_bias(launch: Launch) -> bool:
    is_ours = is_qwen2_eagle1(launch.draft, launch.method)
    return launch.draft.has("fc.bias") and layer_tensors.is_known(launch.draft) and not is_ours


def _keep_bias_out_of_attention(plan: Plan, written: dict[str, Any]) -> None:
    """In the EAGLE authors' configs the key is about ``fc``."""
    if not plan.launch.draft.has("layers.0.self_attn.o_proj.bias"):
        written.pop("bias", None)


def _add_fc_bias(plan: Plan, head: Module) -> None:
    import torch

    if (fc := getattr(head.model, "fc", None)) is not None and fc.bias is None:
        fc.bias = torch.nn.Parameter(fc.weight.new_zeros(len(fc.weight)), requires_grad=False)


FC_BIAS = (
    Patch(
        name=f"head-fc-bias-{where}",
        gives=f"Llama heads with a bias on fc: {gives}",
        hooks=(hook,),
        needed_by=_has_fc_bias,
        upstream=UNREPORTED,
    )
    for where, gives, hook in (
        ("config", "none on attention", DRAFT_FILE_READ.on(_keep_bias_out_of_attention)),
        ("model", "the bias itself", DRAFT_BUILT.on(_add_fc_bias)),
    )
)

PATCHES = (UNUSED_D2T, SPARE, *FC_BIAS)
