"""Where vLLM captures by itself, it gets the first and the last aux state wrong.

Id 0 adds None to the embedding, or keeps a tensor that is then overwritten; id N is dropped. The
ids between are left to vLLM.
"""

from typing import Any

from eagle_patch.patches.capture import MODELS, SETTER
from eagle_patch.patching.hooks import Wrap, argument, mentions, resolve
from eagle_patch.patching.patch import Patch
from eagle_patch.targets.capture import capture, layers_of, protect_embedding
from eagle_patch.targets.families import DEEPSEEK, QWEN2, Family
from eagle_patch.targets.interface import MEMBERS


def _edges(module: str, stem: str, family: Family, **record: Any) -> Patch:
    model = f"{MODELS}.{module}:{stem}ForCausalLM"
    forward = f"{MODELS}.{module}:{stem}Model.forward"

    def set_layers(wrapped: Any, instance: Any, args: Any, kwargs: Any) -> Any:
        ids = argument("layers", wrapped, args, kwargs)
        edges = {0}
        if not mentions(forward, "self.end_layer in self.aux"):
            edges.add(len(layers_of(instance)))
        capture(instance, edges.intersection(ids))
        return wrapped(tuple(i for i in ids if i not in edges))

    def has_gap() -> bool:
        is_upstreams = getattr(resolve(model), SETTER, MEMBERS[SETTER]) is not MEMBERS[SETTER]
        return is_upstreams and mentions(forward, "idx in self.aux_hidden_state_layers")

    return Patch(
        hooks=(Wrap(f"{model}.{SETTER}", set_layers, parameters=("layers",)),),
        needed_by=lambda launch: (
            launch.captures(family) and bool({0, launch.target.num_layers} & set(launch.aux_ids))
        ),
        has_gap=has_gap,
        **record,
    )


DEEPSEEK_EDGES = _edges(
    "deepseek_v2",
    "DeepseekV2",
    DEEPSEEK,
    name="edge-states-deepseek",
    gives="aux ids 0 and N for DeepSeek",
    since="0.18.0",
)
QWEN2_EDGES = _edges(
    "qwen2",
    "Qwen2",
    QWEN2,
    name="edge-states-qwen2",
    gives="aux ids 0 and N for Qwen2",
    since="0.10.2",
    until="0.18.0",
)


def _set_layers_and_copy(wrapped: Any, model: Any, args: Any, kwargs: Any) -> Any:
    if 0 in argument("layers", wrapped, args, kwargs):
        protect_embedding(model)
    return wrapped(*args, **kwargs)


def _mixin_aliases() -> bool:
    method = getattr(resolve(f"{MODELS}.qwen2:Qwen2Model"), "_maybe_add_hidden_state", None)
    return method is not None and "clone" not in method.__code__.co_names


QWEN2_EMBEDDING = Patch(
    name="embedding-state-qwen2",
    gives="aux id 0 for Qwen2, copied before a fused norm overwrites it",
    hooks=(
        Wrap(
            f"{MODELS}.qwen2:Qwen2ForCausalLM.{SETTER}",
            _set_layers_and_copy,
            parameters=("layers",),
        ),
    ),
    needed_by=lambda launch: launch.captures(QWEN2) and 0 in launch.aux_ids,
    since="0.18.0",
    until="0.35.0",
    has_gap=_mixin_aliases,
)
