"""Old drafters guess from shapes and the method whether a head has its own embedding and lm_head.

A trained one is thrown away, or a missing one is left uninitialised. The checkpoint knows.
"""

from eagle_patch.launch.facts import Launch, always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.seams.drafting import DRAFTER_LOADED, PROPOSER, PROPOSER_MODULE
from eagle_patch.seams.planned import around, in_argument
from eagle_patch.seams.views import Drafter, Module


def _holders(model: Module) -> dict[str, Module]:
    """By attribute, the module that holds it."""
    return {"embed_tokens": model.model, "lm_head": model}


def remember_own(plan: Plan, call: Call[None]) -> object:
    head = call.proceed()
    head._as_loaded = {name: getattr(owner, name, None) for name, owner in _holders(head).items()}
    return head


def share_only_what_is_missing(plan: Plan, drafter: Drafter, target: Module) -> None:
    head = drafter.model
    if hasattr(target, "get_language_model"):
        target = target.get_language_model()
    for name, own in vars(head).pop("_as_loaded", {}).items():
        has_own = _has_own(plan.launch, head, name)
        targets = getattr(_holders(target)[name], name, None)
        if has_own is None or targets is None or not hasattr(targets, "weight"):
            continue
        keeps_own = has_own and own is not None and not _equal(own, targets)
        setattr(_holders(head)[name], name, own if keeps_own else targets)


def _has_own(launch: Launch, head: Module, name: str) -> bool | None:
    if launch.draft.shapes is None:
        return getattr(head, f"has_own_{name}", None)
    return any(tensor.startswith(f"{name}.") for tensor in launch.draft.shapes)


def _equal(own: Module, targets: Module) -> bool:
    # On the host: comparing on the device would take memory that the KV cache is sized from.
    return hasattr(own, "weight") and bool(own.weight.cpu().equal(targets.weight.cpu()))


def _load_on_v2(plan: Plan, call: Call[Drafter]) -> None:
    call.proceed()
    share_only_what_is_missing(plan, call.instance, call["target_model"])


V1 = Patch(
    name="own-weights",
    gives="a head's own embedding and lm_head kept, and missing ones taken from the target",
    hooks=(
        around(f"{PROPOSER_MODULE}:get_model", remember_own, find_plan=in_argument),
        DRAFTER_LOADED.on(share_only_what_is_missing),
    ),
    needed_by=always,
    until="0.11.1",
    probe=Probe(
        problem=Contains(f"{PROPOSER}.load_model", "self.model.model.embed_tokens.weight.shape"),
        fix=Contains(f"{PROPOSER}.load_model", "self.model.has_own_lm_head")
        | Defines(f"{PROPOSER}._maybe_share_lm_head"),
    ),
    upstream=pull(28549),
)

_V2_MODULE = "vllm.v1.worker.gpu.spec_decode.eagle"
_V2_LOAD = f"{_V2_MODULE}:EagleSpeculator.load_model"

V2 = Patch(
    name="own-weights-v2",
    gives="a head's own embedding and lm_head kept, on the V2 runner",
    hooks=(
        around(f"{_V2_MODULE}:get_model", remember_own, find_plan=in_argument),
        around(_V2_LOAD, _load_on_v2, parameters=("target_model",)),
    ),
    needed_by=lambda launch: launch.requests_v2_runner,
    since="0.12.0",
    until="0.17.0",
    probe=Probe(
        problem=Contains(_V2_LOAD, "share_lm_head = True"),
        fix=Contains(_V2_LOAD, "'has_own_lm_head'"),
    ),
    fits=Defines(_V2_LOAD),
    upstream=fixed_file("0.17.1", "v1/worker/gpu/spec_decode/eagle/utils.py"),
)
