"""Takes aux states from the pipeline stage that captured them to the last one, where the head is.

They travel as extra entries of the ``IntermediateTensors`` that stages send each other.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from eagle_patch import EaglePatchError
from eagle_patch.targets.families import Family
from eagle_patch.targets.model_parts import is_here, part


class Relay(Protocol):
    def outgoing(self, received: Any, own: list[Any]) -> dict[str, Any]:
        """What the model must add to its output, on any stage but the last."""

    def earlier(self, received: Any) -> list[Any]:
        """What the model must put before its own states, on the last stage."""


def attach(model: Any, relay: Relay) -> None:
    model._aux_relay = relay


def attached(model: Any) -> Relay | None:
    return getattr(model, "_aux_relay", None)


def relay_of(model: Any) -> Relay:
    if (relay := attached(model)) is None:
        raise EaglePatchError(
            "eagle-patch cannot pass hidden states between pipeline stages on this model runner. "
            "Use one stage, or vLLM's own runner.",
            code="no-relay",
        )
    return relay


class WholeRelay:
    """For a runner that knows nothing of aux states on its earlier stages."""

    def __init__(self, model: Any, ids: Sequence[int], local: range) -> None:
        self._keys = [f"aux_hidden_states_{slot}" for slot in range(len(ids))]
        self._received = self._keys[: sum(i <= local.start for i in ids) if local.start else 0]
        make_empty = model.make_empty_intermediate_tensors

        def make_empty_with_slots(*args: Any, **kwargs: Any) -> Any:
            empty = make_empty(*args, **kwargs)
            empty.tensors.update({key: empty["hidden_states"].clone() for key in self._received})
            return empty

        model.make_empty_intermediate_tensors = make_empty_with_slots

    def outgoing(self, received: Any, own: list[Any]) -> dict[str, Any]:
        return dict(zip(self._keys, [*self.earlier(received), *own], strict=False))

    def earlier(self, received: Any) -> list[Any]:
        return [received[key] for key in self._received]


def provide_embedding(model: Any, family: Family, vllm_config: Any) -> None:
    """Have the target load its embedding on this stage too. Call it before its weights load."""
    import torch
    from vllm.model_executor.layers.vocab_parallel_embedding import VocabParallelEmbedding

    placeholder = part(model, family.embedding)
    if placeholder is None or is_here(placeholder):
        return
    config = vllm_config.model_config.hf_text_config
    path = next(name for name, module in model.named_modules() if module is placeholder)
    # Not where the other weights are: until they load, online quantisation keeps them on `meta`.
    with torch.device(vllm_config.load_config.device or vllm_config.device_config.device):
        embedding = VocabParallelEmbedding(
            config.vocab_size,
            config.hidden_size,
            quant_config=vllm_config.quant_config,
            prefix=path,
        )
    model.set_submodule(path, embedding)
