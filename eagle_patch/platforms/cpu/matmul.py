"""With torch's matmul, testing n tokens takes most CPUs nearly n times as long as one."""

from eagle_patch.core import Harm
from eagle_patch.launch import Patch
from eagle_patch.seams.loading import HEAD_BUILT, TARGET_BUILT
from eagle_patch.seams.views import Module, Tensor

_UNQUANTISED = ("UnquantizedLinearMethod", "UnquantizedEmbeddingMethod")


def read_weights_once(model: Module) -> None:
    """Before the weights load, since vLLM then packs them for oneDNN and drops the originals."""
    import torch

    from eagle_patch_ops import linear

    has_onednn = hasattr(torch.ops._C, "create_onednn_mm_handler")
    for layer in model.modules():
        method = vars(layer).get("quant_method")
        if type(method).__name__ not in _UNQUANTISED or layer.weight.ndim != 2:
            continue
        if linear.suits(layer.weight.dtype, beside_onednn=has_onednn):
            vars(method).update(apply=_apply, process_weights_after_loading=lambda layer: None)


def _apply(layer: Module, x: Tensor, bias: Tensor | None = None) -> Tensor:
    import torch

    return torch.ops.eagle_patch.linear.default(x, layer.weight, bias)


PATCH = Patch(
    name="cpu-matmul",
    gives="linear layers that test a few tokens in about the time of one",
    without_it=Harm.SLOWER,
    hooks=(
        TARGET_BUILT.on(lambda plan, model, config: read_weights_once(model)),
        HEAD_BUILT.on(lambda plan, model: read_weights_once(model)),
    ),
)
