"""With LoRA, a head borrows the target's embedding and lm_head inside their LoRA wrappers.

Those expect the target's batch, which the draft's later steps do not have.
"""

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.requests.upstream_code import HAS_V1
from eagle_patch.patches.upstream import fixed_file, issue
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Defines
from eagle_patch.seams.drafting import DRAFTER_LOADED
from eagle_patch.seams.planned import around
from eagle_patch.seams.views import Drafter, Module

_V2 = "vllm.v1.worker.gpu.spec_decode.eagle"
_V2_SPECULATOR = f"{_V2}.speculator:EagleSpeculator"


def _unwrap(plan: Plan, drafter: Drafter, target: Module) -> None:
    head = drafter.model
    for holder, name in ((head.model, "embed_tokens"), (head, "lm_head")):
        if base := getattr(getattr(holder, name, None), "base_layer", None):
            setattr(holder, name, base)


def _load_on_v2(plan: Plan, call: Call[Drafter]) -> None:
    call.proceed()
    _unwrap(plan, call.instance, call["target_model"])


V1 = Patch(
    name="lora-v1",
    gives="a draft that goes around the target's LoRA wrappers, on the V1 runner",
    hooks=(DRAFTER_LOADED.on(_unwrap),),
    needed_by=always,
    until="0.34.0",
    fits=HAS_V1,
    upstream=issue(21068),
)
V2 = Patch(
    name="lora-v2",
    gives="the same on the V2 runner",
    hooks=(around(f"{_V2_SPECULATOR}.load_model", _load_on_v2, parameters=("target_model",)),),
    needed_by=always,
    since="0.17.0",
    until="0.24.0",
    fits=Defines(_V2_SPECULATOR) & ~Contains(f"{_V2}.utils", "target_embed.base_layer"),
    upstream=fixed_file("0.24.0", "v1/worker/gpu/spec_decode/eagle/utils.py"),
)
