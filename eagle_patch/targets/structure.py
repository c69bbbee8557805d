"""Finds a target's layers, embedding and head by their structure, before its weights load."""

from typing import Any

from eagle_patch.targets.families import Correction, Family
from eagle_patch.targets.model_parts import is_here, language_model, runs_on_transformers


def find_parts(model: Any, num_layers: int, vocab_size: int) -> Family | None:
    """Its stream is left open. None if the model has no list of that many layers."""
    # Shallowest first, since a layer may hold as many experts, or an embedding of its own.
    modules = sorted(
        language_model(model).named_modules(remove_duplicate=False), key=lambda x: x[0].count(".")
    )
    layers = next((x for x, m in modules if _is(m, "ModuleList") and len(m) == num_layers), None)
    if layers is None or runs_on_transformers(model):
        return None
    heads = [path for path, module in modules if _is(module, "ParallelLMHead")]
    tables = [
        path
        for path, module in modules
        if _vocabulary(module) >= vocab_size and path not in (*heads, Family.lm_head)
    ]
    # On the last pipeline stage, the embedding is all that the decoder lacks.
    decoder = layers.rpartition(".")[0]
    absent = [x for x, m in modules if not is_here(m) and x.rpartition(".")[0] == decoder]
    embedding = next(iter(tables + absent), Family.embedding)
    return Family(
        (type(model).__name__,),
        stream=None,
        layers=layers,
        embedding=embedding,
        lm_head=next(iter(heads), embedding),
        # A norm hides it from the probe. It applies only to layers whose code has it.
        corrections=(Correction.FLOAT16_SCALE,),
        is_found=True,
    )


def _is(module: Any, name: str) -> bool:
    return any(cls.__name__ == name for cls in type(module).__mro__)


def _vocabulary(module: Any) -> int:
    is_table = _is(module, "VocabParallelEmbedding") or _is(module, "Embedding")
    return int(module.num_embeddings) if is_table else 0
