"""Old drafters guess from shapes and the method whether a head has its own embedding and lm_head.

A trained one is thrown away, or a missing one is left uninitialised. The checkpoint knows.
"""

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, Shape, Variant
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import pull
from eagle_patch.seams.drafting import (
    DRAFTER_LOADED,
    EARLY_SPECULATOR,
    PROPOSER,
    PROPOSER_MODULE,
    SPECULATOR_PACKAGE,
    after_loading,
)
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
    if launch.head.shapes is None:
        return getattr(head, f"has_own_{name}", None)
    return any(tensor.startswith(f"{name}.") for tensor in launch.head.shapes)


def _equal(own: Module, targets: Module) -> bool:
    # On the host: comparing on the device would take memory that the KV cache is sized from.
    return hasattr(own, "weight") and bool(own.weight.cpu().equal(targets.weight.cpu()))


_V1_LOAD, _V2_LOAD = f"{PROPOSER}.load_model", f"{EARLY_SPECULATOR}.load_model"
_ON_V1 = Gap(
    "<0.11.1",
    Contains(_V1_LOAD, "self.model.model.embed_tokens.weight.shape"),
    fix=Contains(_V1_LOAD, "self.model.has_own_lm_head")
    | Defines(f"{PROPOSER}._maybe_share_lm_head"),
)
_ON_V2 = Gap(
    ">=0.12.0,<0.17.0",
    Shape(Defines(_V2_LOAD)) & Contains(_V2_LOAD, "share_lm_head = True"),
    fix=Contains(_V2_LOAD, "'has_own_lm_head'"),
)

PATCH = Patch(
    name="own-weights",
    gives="a head's own embedding and lm_head kept, and missing ones taken from the target",
    without_it=Harm.FEWER_DRAFTS,
    hooks=(
        Variant(
            _ON_V1,
            around(f"{PROPOSER_MODULE}:get_model", remember_own, find_plan=in_argument),
            DRAFTER_LOADED.on(share_only_what_is_missing),
        ),
        Variant(
            _ON_V2,
            around(f"{SPECULATOR_PACKAGE}:get_model", remember_own, find_plan=in_argument),
            after_loading(EARLY_SPECULATOR).on(share_only_what_is_missing),
        ),
    ),
    upstream=pull(28549),
)
