"""Loads a head's checkpoint into a vLLM model, accounting for every tensor."""

from collections.abc import Iterable
from typing import Any

from vllm.model_executor.model_loader.weight_utils import default_weight_loader

from eagle_patch.checkpoints.checkpoint import canonical_name
from eagle_patch.checkpoints.files import CheckpointError

#: vLLM's fused layers: each part's name in a checkpoint, and its shard id.
FUSED: dict[str, dict[str, Any]] = {
    "qkv_proj": {"q_proj": "q", "k_proj": "k", "v_proj": "v"},
    "gate_up_proj": {"gate_proj": 0, "up_proj": 1},
}


class Weights:
    """Keeps optional parameters out of the model until their tensors arrive.

    vLLM lists a model's parameters before loading, and insists on every one. This knows them only
    by name, so that an embedding which vLLM replaces with the target's is freed.
    """

    def __init__(self, model: Any, location: str, optional: tuple[str, ...]) -> None:
        self._location = location
        #: By tensor name: the parameter's name, and its shard id if it is fused.
        self._destinations: dict[str, tuple[str, tuple[Any, ...]]] = {}
        self._optional: set[str] = set()
        for name, parameter in dict(model.named_parameters()).items():
            path, _, leaf = name.rpartition(".")
            layer = path.rpartition(".")[2]
            for part, shard in FUSED.get(layer, {layer: None}).items():
                tensor = canonical_name(f"{path.removesuffix(layer)}{part}.{leaf}")
                self._destinations[tensor] = name, () if shard is None else (shard,)
            if name.endswith(optional):
                self._optional.add(name)
                owner = model.get_submodule(path)
                delattr(owner, leaf)
                vars(owner)[f"_unloaded_{leaf}"] = parameter
                # vLLM looks at an embedding's shape even when it is about to replace it.
                vars(owner)[leaf] = None if leaf == "bias" else parameter
                if leaf == "bias":
                    parameter.data.zero_()  # a vendor's layer may have taken its own reference

    def load(self, model: Any, weights: Iterable[tuple[str, Any]], quantised: bool) -> set[str]:
        """Returns the names of the parameters that were loaded."""
        seen: set[str] = set()
        unused = []
        whole = {canonical_name(x): (x, ()) for x, shard in self._destinations.values() if shard}
        for written, tensor in weights:
            if found := self._destinations.get(key := canonical_name(written)) or whole.get(key):
                name, shard = found
                path, _, leaf = name.rpartition(".")
                owner = model.get_submodule(path)
                if f"_unloaded_{leaf}" in vars(owner):
                    setattr(owner, leaf, vars(owner).pop(f"_unloaded_{leaf}"))
                parameter = getattr(owner, leaf)
                getattr(parameter, "weight_loader", default_weight_loader)(
                    parameter, tensor, *shard
                )
                parts = (k for k, (x, _) in self._destinations.items() if x == name)
                seen.update([key] if shard else parts)
            elif not key.endswith("rotary_emb.inv_freq"):  # old Transformers saved this constant
                unused.append(written)

        loaded = {self._destinations[key][0] for key in seen}
        layers = {key.rpartition(".")[0] for key in seen}
        missing = [
            key
            for key, (name, _) in self._destinations.items()
            if key not in seen
            and (name in loaded or name not in self._optional)
            # A quantisation method adds parameters that checkpoints need not have.
            and not (quantised and (key.rpartition(".")[0] in layers or ".attn." in key))
        ]
        for fault, names in (("lacks", missing), ("has no use for", unused)):
            if names:
                raise CheckpointError(
                    f"{self._location}: this head {fault} {', '.join(sorted(names))}. "
                    "Check its config.json and the method, or export it again."
                )
        return loaded
