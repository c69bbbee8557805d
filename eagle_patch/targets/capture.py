"""Makes a model return ``(hidden_states, aux_states)``, by hooks on one instance.

No ``forward`` is replaced, so a launch without speculation runs upstream's code alone. The hooks on
layers are traced into vLLM's compiled graph, which leaves each state in a slot on its layer; the
hook on the whole model runs outside that graph and empties the slots.

Aux id ``k`` is the residual stream after ``k`` layers, counted over all pipeline stages.
"""

import threading
from collections.abc import Iterable
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.targets.families import Family
from eagle_patch.targets.model_parts import layers_of, stage_range
from eagle_patch.targets.relay import relay_of
from eagle_patch.targets.streams import reader_of


class Slot:
    """Holds one state from its layer to the end of the model's call.

    With ``--enable-dbo``, threads take turns inside the model, so each has its own place. A
    compiled graph needs only one: it hands its states over as it returns, within one turn.
    """

    def __init__(self) -> None:
        self.traced: list[Any] = [None]
        self.by_thread: dict[int, Any] = {}

    def put(self, state: Any) -> None:
        import torch

        if torch.compiler.is_compiling():
            self.traced[0] = state
        else:
            self.by_thread[threading.get_ident()] = state

    def take(self) -> Any:
        state, self.traced[0] = self.by_thread.pop(threading.get_ident(), self.traced[0]), None
        if state is None:
            raise EaglePatchError(
                "An aux hidden state was not captured: the model was compiled before its aux "
                "layers were set, or it skips its layers' hooks. Try --enforce-eager.",
                code="state-not-captured",
            )
        return state


def capture(model: Any, family: Family, ids: Iterable[int]) -> None:
    """Capture these ids from now on. Call it before the model's first, compiling, call."""
    layers = layers_of(model, family)
    local = stage_range(layers)
    for handle in vars(model).pop("_aux_hooks", ()):
        handle.remove()
    handles: list[Any] = []
    slots: list[Slot] = []
    for aux_id in sorted(ids):
        number = max(aux_id - 1, 0)
        if number not in local:
            continue
        layer = layers[number]
        layer._aux_reader = reader_of(layer, family)
        slots.append(Slot())
        if aux_id == 0:
            layer._aux_input = slots[-1]
            handles.append(layer.register_forward_pre_hook(_record_input, with_kwargs=True))
        else:
            layer._aux_output = slots[-1]
            handles.append(layer.register_forward_hook(_record_output))

    def append_states(model: Any, args: Any, kwargs: Any, output: Any) -> Any:
        tokens = len(output["hidden_states"] if hasattr(output, "tensors") else output)
        states = [slot.take()[:tokens] for slot in slots]
        if len(local) == len(layers):
            return output, states
        received = next((x for x in (*args, *kwargs.values()) if hasattr(x, "tensors")), None)
        if local.stop == len(layers):
            return output, [*relay_of(model).earlier(received), *states]
        output.tensors.update(relay_of(model).outgoing(received, states))
        return output

    model._aux_hooks = [*handles, model.register_forward_hook(append_states, with_kwargs=True)]


# These two are traced, so they are plain functions. They reach their slot through the layer
# because a cached graph reaches it the same way, and a hook's id differs from run to run.


def _record_input(layer: Any, args: Any, kwargs: Any) -> None:
    layer._aux_input.put(layer._aux_reader.entering(args, kwargs))


def _record_output(layer: Any, args: Any, output: Any) -> None:
    layer._aux_output.put(layer._aux_reader.leaving(output))
