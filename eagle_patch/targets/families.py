"""The model families that can be EAGLE-3 targets."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """Decoders at ``model.layers`` whose layers return ``(hidden_states, residual)``.

    The residual stream is the sum of the two.
    """

    #: vLLM's registry names, under which a vendor may have put classes of its own.
    architectures: tuple[str, ...]


DEEPSEEK = Family(("DeepseekV2ForCausalLM", "DeepseekV3ForCausalLM"))
QWEN2 = Family(("Qwen2ForCausalLM",))
QWEN2_MOE = Family(("Qwen2MoeForCausalLM",))

FAMILIES = (DEEPSEEK, QWEN2, QWEN2_MOE)


def family_of(architectures: Iterable[str]) -> Family | None:
    wanted = set(architectures)
    return next((family for family in FAMILIES if wanted & set(family.architectures)), None)
