"""Old drafters guess from shapes and the method whether a head has its own embedding and lm_head.

A trained one is thrown away, or a missing one is left uninitialised. The checkpoint knows.
"""

from typing import Any

from eagle_patch.patches import manifest, v1_proposer
from eagle_patch.patches.launch import Launch, always, on_v2_by_request
from eagle_patch.patching.hooks import Wrap, argument, mentions, resolve
from eagle_patch.patching.patch import Patch


def _places(model: Any) -> dict[str, Any]:
    """By attribute, the module that holds it."""
    return {"embed_tokens": model.model, "lm_head": model}


def _remember_own(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
    head = wrapped(*args, **kwargs)
    if manifest.launch_of(argument("vllm_config", wrapped, args, kwargs)):
        head._as_loaded = {
            name: getattr(owner, name, None) for name, owner in _places(head).items()
        }
    return head


def _settle(wrapped: Any, drafter: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    launch, head = manifest.launch_of(drafter.vllm_config), drafter.model
    target = argument("target_model", wrapped, args, kwargs)
    if hasattr(target, "get_language_model"):
        target = target.get_language_model()
    for name, own in vars(head).pop("_as_loaded", {}).items():
        has_own = launch and _has_own(launch, head, name)
        targets = getattr(_places(target)[name], name, None)
        if has_own is None or not hasattr(targets, "weight"):
            continue
        if has_own and own is not None and not _equal(own, targets):
            setattr(_places(head)[name], name, own)
        else:
            setattr(_places(head)[name], name, targets)
    return result


def _has_own(launch: Launch, head: Any, name: str) -> bool | None:
    if launch.draft.shapes is None:
        return getattr(head, f"has_own_{name}", None)
    return any(tensor.startswith(f"{name}.") for tensor in launch.draft.shapes)


def _equal(own: Any, targets: Any) -> bool:
    # On the host: comparing on the device would take memory that the KV cache is sized from.
    return hasattr(own, "weight") and bool(own.weight.cpu().equal(targets.weight.cpu()))


def _patch(module: str, drafter: str, old_guess: str, **record: Any) -> Patch:
    load_model = f"{module}:{drafter}.load_model"
    return Patch(
        hooks=(
            Wrap(f"{module}:get_model", _remember_own),
            Wrap(load_model, _settle, parameters=("target_model",)),
        ),
        has_gap=lambda: mentions(load_model, old_guess),
        fits=lambda: hasattr(resolve(module), drafter),
        upstream="https://github.com/vllm-project/vllm/pull/28549",
        **record,
    )


V1 = _patch(
    v1_proposer.MODULE,
    "EagleProposer",
    old_guess="embed_tokens.weight.shape",
    name="own-weights",
    gives="a head's own embedding and lm_head kept, and missing ones taken from the target",
    needed_by=always,
    until="0.11.1",
)
V2 = _patch(
    "vllm.v1.worker.gpu.spec_decode.eagle",
    "EagleSpeculator",
    old_guess="share_lm_head = True",
    name="own-weights-v2",
    gives="the same on the V2 runner",
    needed_by=on_v2_by_request,
    since="0.12.0",
    until="0.17.0",
)
