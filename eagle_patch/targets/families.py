"""Where a target's layers are and how they carry the residual stream, if that is known ahead."""

import enum
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from eagle_patch import EaglePatchError
from eagle_patch.text import printable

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
    #: None until the probe has found it.
    stream: Stream | None = "hidden_states + residual"
    #: These three are paths from the language model.
    layers: str = "model.layers"
    embedding: str = "model.embed_tokens"
    lm_head: str = "lm_head"
    corrections: tuple[Correction, ...] = ()
    #: Whether it comes from the model itself, and not from a description.
    is_found: bool = False


DEEPSEEK = Family(
    (
        "DeepseekV2ForCausalLM",
        "DeepseekV3ForCausalLM",
        "DeepseekV32ForCausalLM",
        "GlmMoeDsaForCausalLM",
    ),
    ("deepseek_v2", "deepseek_v3", "kimi_k2"),
    corrections=tuple(Correction),
)
QWEN2 = Family(("Qwen2ForCausalLM",), ("qwen2",))
QWEN2_MOE = Family(("Qwen2MoeForCausalLM",), ("qwen2_moe",))

#: A probe cannot see DeepSeek's corrections. All three get the interface on their classes.
FAMILIES = (DEEPSEEK, QWEN2, QWEN2_MOE)
#: ``register_target``'s keywords as JSON, for whatever target is launched.
DESCRIPTION = "EAGLE_PATCH_TARGET"

_registered: dict[str, Family] = {}


def register_target(
    architecture: str,
    *,
    stream: Stream,
    layers: str = Family.layers,
    embedding: str = Family.embedding,
    lm_head: str = Family.lm_head,
) -> None:
    """Describe an EAGLE-3 target, for engines created from now on and their workers.

    It takes the place of the probe at start-up. ``stream`` says how the residual stream is formed
    from what a layer returns. It has no default, because a wrong one gives no error, only drafts
    that are never accepted.
    """
    family = Family((architecture,), (), stream, layers, embedding, lm_head)
    _registered[architecture] = _checked(family)


def _checked(family: Family) -> Family:
    if family.stream not in get_args(Stream):
        choices = " or ".join(map(repr, get_args(Stream)))
        raise EaglePatchError(f"stream must be {choices}, not {family.stream!r}.")
    for name in (*family.architectures, family.layers, family.embedding, family.lm_head):
        if not isinstance(name, str) or not all(map(str.isidentifier, name.split("."))):
            raise EaglePatchError(
                f"{name!r} is not a name. Give the architecture as config.json has it, "
                "and the rest as paths such as 'model.layers'."
            )
    return family


def _from_description(text: str) -> Family:
    try:
        given = json.loads(text)
        if not given.keys() <= {"stream", "layers", "embedding", "lm_head"}:
            raise ValueError("Its keys can be stream, layers, embedding and lm_head.")
        return _checked(Family((), **{"stream": None} | given))
    except (AttributeError, EaglePatchError, RecursionError, ValueError) as error:
        raise EaglePatchError(
            f"""{DESCRIPTION} must be a JSON object such as {{"stream": "hidden_states"}}. """
            f"{printable(str(error))}",
            code="target-description",
        ) from None


def family_of(
    architectures: Iterable[str], language_model_type: str | None, description: str | None = None
) -> Family | None:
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
    registered = _from_description(description) if description else registered
    if known and registered:  # which says where the parts are, and not what the layers do
        return replace(registered, model_types=known.model_types, corrections=known.corrections)
    return registered or known


def unknown_target(architectures: Iterable[str], why: str) -> EaglePatchError:
    name = next(iter(architectures), "this model")
    return EaglePatchError(
        f"eagle-patch does not know how {name} carries its hidden states, and will not guess: "
        f"{why}. Describe it with eagle_patch.targets.register_target({name!r}, stream=...) "
        f"before you create the engine, or in the variable {DESCRIPTION}.",
        code="unknown-target",
    )


def no_layers(architectures: Iterable[str], count: int) -> EaglePatchError:
    return unknown_target(architectures, f"it has no list of {count} of vLLM's own layers")
