"""Fetches from a model the parts that its family names."""

import inspect
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.targets.families import Family


def language_model(model: Any) -> Any:
    """The model itself, or the language model inside a multimodal one."""
    if hasattr(model, "language_model"):
        return model.language_model
    return model.get_language_model() if hasattr(model, "get_language_model") else model


def part(model: Any, path: str) -> Any:
    """None if there is none."""
    found = language_model(model)
    for name in filter(None, path.split(".")):
        found = getattr(found, name, None)
    return found


def decoder_of(model: Any, family: Family) -> Any:
    """The module that runs the layers."""
    return part(model, family.layers.rpartition(".")[0])


def is_here(module: Any) -> bool:
    """False for the placeholder of a module on another pipeline stage."""
    return module is not None and type(module).__name__ != "PPMissingLayer"


def runs_on_transformers(model: Any) -> bool:
    """vLLM's Transformers backend has other layers than the family's, and its own capture."""
    backend = "vllm.model_executor.models.transformers"
    return any(cls.__module__.startswith(backend) for cls in type(language_model(model)).__mro__)


def parameters_of(layer: Any) -> list[str]:
    """From its class, since weight offloading puts a ``(*args, **kwargs)`` on the instance."""
    return list(inspect.signature(type(layer).forward).parameters)[1:]


def layers_of(model: Any, family: Family) -> Any:
    """The decoder layers, if they are of the kind that a description says."""
    layers = part(model, family.layers)
    needed = family.stream.split(" + ") if family.stream and not family.is_found else []
    local = [layer for layer in layers if is_here(layer)] if hasattr(layers, "__iter__") else []
    fits = all({*needed} <= {*parameters_of(layer)} for layer in local)
    if not (local and fits) or runs_on_transformers(model):
        cls = type(model)
        raise EaglePatchError(
            f"eagle-patch cannot capture hidden states from {cls.__module__}.{cls.__name__}: "
            f"it has no vLLM layers at {family.layers} that take {' and '.join(needed)}. Use "
            "vLLM's own class for this model, or describe this one with "
            "eagle_patch.targets.register_target().",
            code="unknown-layers",
        )
    return layers


def stage_range(layers: Any) -> range:
    """The numbers of the layers on this pipeline stage."""
    local = [number for number, layer in enumerate(layers) if is_here(layer)]
    return range(local[0], local[-1] + 1)


def alias_shared_weights(model: Any, family: Family) -> None:
    """Drafters look for the decoder, the embedding and the head under Llama's names."""
    for usual, own in (
        ("model", family.layers.rpartition(".")[0]),
        (Family.embedding, family.embedding),
        (Family.lm_head, family.lm_head),
    ):
        owner, _, name = usual.rpartition(".")
        holder, weights = part(model, owner), part(model, own)
        if holder is not None and weights is not None and not hasattr(holder, name):
            # Not as a submodule, which the loader would expect to fill.
            vars(holder)[name] = weights


def alias_transformers_embedding(model: Any) -> None:
    """vLLM's Transformers backend keeps each model's own name for it, such as GPT-J's ``wte``."""
    decoder = part(model, "model")
    if hasattr(decoder, "get_input_embeddings") and not hasattr(decoder, "embed_tokens"):
        vars(decoder)["embed_tokens"] = decoder.get_input_embeddings()
