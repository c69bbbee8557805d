"""Makes a model return ``(hidden_states, aux_states)``, by hooks on one instance.

No ``forward`` is replaced, so a launch without speculation runs upstream's code alone. The hooks on
layers are traced into vLLM's compiled graph, which leaves each state in a slot on its layer; the
hook on the whole model runs outside that graph and empties the slots.

Aux id ``k`` is the residual stream after ``k`` layers.
"""

import inspect
from collections.abc import Iterable
from typing import Any

from eagle_patch import EaglePatchError


def capture(model: Any, ids: Iterable[int]) -> None:
    """Capture these ids from now on. Call it before the model's first, compiling, call.

    If the model captures by itself too, pass only 0 and N: they go either side of its own states.
    """
    layers = layers_of(model)
    for handle in vars(model).pop("_aux_hooks", ()):
        handle.remove()
    handles, leading, trailing = [], [], []
    for aux_id in sorted(ids):
        slot: list[Any] = [None]
        if aux_id == 0:
            layers[0]._aux_input = slot
            handles.append(layers[0].register_forward_pre_hook(_record_input, with_kwargs=True))
            leading.append(slot)
        else:
            layers[aux_id - 1]._aux_output = slot
            handles.append(layers[aux_id - 1].register_forward_hook(_record_output))
            trailing.append(slot)

    def append_states(module: Any, args: Any, output: Any) -> Any:
        hidden_states, native = output if isinstance(output, tuple) else (output, [])
        return hidden_states, [*map(_take, leading), *native, *map(_take, trailing)]

    if handles:
        model._aux_hooks = [*handles, model.register_forward_hook(append_states)]


def protect_embedding(model: Any) -> None:
    """Give layer 0 a copy of its input, for a model that keeps the original as aux state 0."""
    layers_of(model)[0].register_forward_pre_hook(_copy_input)


def layers_of(model: Any) -> Any:
    """The model's decoder layers, if they are of the kind that this module understands."""
    layers = getattr(getattr(model, "model", None), "layers", ())
    if not any("residual" in inspect.signature(layer.forward).parameters for layer in layers):
        cls = type(model)
        raise EaglePatchError(
            f"eagle-patch cannot capture hidden states from {cls.__module__}.{cls.__name__}: "
            "it has no model.layers that take (positions, hidden_states, residual). Use vLLM's own "
            "class for this model, or give this one a set_aux_hidden_state_layers method."
        )
    return layers


# These three are traced, so they are plain functions. They reach their slot through the layer
# because a cached graph reaches it the same way, and a hook's id differs from run to run.


def _record_input(layer: Any, args: Any, kwargs: Any) -> None:
    hidden_states = kwargs["hidden_states"] if "hidden_states" in kwargs else args[1]
    # This tensor becomes the residual, which a fused norm overwrites.
    layer._aux_input[0] = hidden_states.clone()


def _record_output(layer: Any, args: Any, output: Any) -> None:
    layer._aux_output[0] = output[0] + output[1]


def _copy_input(layer: Any, args: Any) -> Any:
    return args[0], args[1].clone(), *args[2:]


def _take(slot: list[Any]) -> Any:
    state, slot[0] = slot[0], None
    if state is None:
        raise EaglePatchError(
            "An aux hidden state was not captured: the model was compiled before its aux layers "
            "were set, or it skips its layers' hooks. Try --enforce-eager."
        )
    return state
