"""The table of model families: where the layers are, and how they carry the residual stream."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from eagle_patch import EaglePatchError

#: The stream after a layer: the sum of the pair that it returns, or its first (or only) result.
Stream = Literal["hidden_states + residual", "hidden_states"]


class Correction(enum.Enum):
    """What a family's layers may do to the stream that capture has to undo."""

    #: In float16 they divide it by ``routed_scaling_factor``.
    FLOAT16_SCALE = "float16 scale"
    #: They leave the sum over the tensor-parallel ranks to the next layer.
    DEFERRED_SUM = "deferred sum"
    #: They leave each tensor-parallel rank with only some of the tokens.
    TOKEN_SHARDS = "token shards"


@dataclass(frozen=True)
class Family:
    #: vLLM's registry names, under which a vendor may have put classes of its own.
    architectures: tuple[str, ...]
    #: By these it is known as a multimodal model's language model.
    model_types: tuple[str, ...] = ()
    stream: Stream = "hidden_states + residual"
    #: These three are paths from the language model.
    layers: str = "model.layers"
    embedding: str = "model.embed_tokens"
    lm_head: str = "lm_head"
    corrections: tuple[Correction, ...] = ()


DEEPSEEK = Family(
    (
        "DeepseekV2ForCausalLM",
        "DeepseekV3ForCausalLM",
        "DeepseekV32ForCausalLM",
        "GlmMoeDsaForCausalLM",
    ),
    ("deepseek_v2", "deepseek_v3"),
    corrections=tuple(Correction),
)
QWEN2 = Family(("Qwen2ForCausalLM",), ("qwen2",))
QWEN2_MOE = Family(("Qwen2MoeForCausalLM",), ("qwen2_moe",))

FAMILIES = (
    DEEPSEEK,
    QWEN2,
    QWEN2_MOE,
    Family(("Qwen3ForCausalLM",), ("qwen3",)),
    Family(("Qwen3MoeForCausalLM",), ("qwen3_moe",)),
    Family(("LlamaForCausalLM",), ("llama",)),
    Family(("MistralForCausalLM",), ("mistral",)),
    Family(("MixtralForCausalLM",), ("mixtral",)),
    Family(("Phi3ForCausalLM",), ("phi3",)),
    Family(("Glm4MoeForCausalLM",), ("glm4_moe",)),
    Family(("Gemma2ForCausalLM",), ("gemma2",), lm_head="model.embed_tokens"),
    Family(("Gemma3ForCausalLM",), ("gemma3_text",), lm_head="model.embed_tokens"),
    # Its layers return a residual too, but have added it already.
    Family(
        ("CohereForCausalLM", "Cohere2ForCausalLM"),
        ("cohere", "cohere2"),
        stream="hidden_states",
        lm_head="model.embed_tokens",
    ),
    Family(
        ("InternLM2ForCausalLM",),
        ("internlm2",),
        embedding="model.tok_embeddings",
        lm_head="output",
    ),
)

_registered: dict[str, Family] = {}


def register_target(
    architecture: str,
    *,
    stream: Stream,
    layers: str = Family.layers,
    embedding: str = Family.embedding,
    lm_head: str = Family.lm_head,
) -> None:
    """Make ``architecture`` an EAGLE-3 target, for engines created from now on and their workers.

    ``stream`` says how the residual stream is formed from what a layer returns. It has no default,
    because a wrong one gives no error, only drafts that are never accepted.
    """
    if stream not in get_args(Stream):
        choices = " or ".join(map(repr, get_args(Stream)))
        raise EaglePatchError(f"stream must be {choices}, not {stream!r}.")
    for name in (architecture, layers, embedding, lm_head):
        if not isinstance(name, str) or not all(map(str.isidentifier, name.split("."))):
            raise EaglePatchError(
                f"{name!r} is not a name. Give the architecture as config.json has it, "
                "and the rest as paths such as 'model.layers'."
            )
    _registered[architecture] = Family((architecture,), (), stream, layers, embedding, lm_head)


def family_of(architectures: Iterable[str], language_model_type: str | None) -> Family | None:
    """``language_model_type`` is given only for a multimodal model."""
    wanted = set(architectures)
    known, registered = (
        next(
            (
                x
                for x in rows
                if wanted & {*x.architectures} or language_model_type in x.model_types
            ),
            None,
        )
        for rows in (FAMILIES, _registered.values())
    )
    if known and registered:  # which says where the parts are, and not what the layers do
        return replace(registered, model_types=known.model_types, corrections=known.corrections)
    return registered or known


def how_to_register(architectures: Iterable[str]) -> str:
    name = next(iter(architectures), "this model")
    return (
        f"eagle-patch does not know how {name} carries its hidden states, and will not guess. "
        f"Describe it with eagle_patch.targets.register_target({name!r}, stream=...) "
        "before you create the engine."
    )


def unknown_target(architectures: Iterable[str]) -> EaglePatchError:
    return EaglePatchError(how_to_register(architectures), code="unknown-target")
