"""What an EAGLE launch consists of. Each patch says from this whether it is needed."""

import os
from dataclasses import dataclass, field

from eagle_patch.backends import DraftBackend
from eagle_patch.drafts import aux_layers
from eagle_patch.drafts.aux_layers import AuxLayers
from eagle_patch.drafts.checkpoint import Decoder, Draft
from eagle_patch.targets.families import Family, family_of

METHODS = ("eagle", "eagle3")


@dataclass(frozen=True)
class Launch:
    method: str
    target: Decoder
    draft: Draft
    #: None for EAGLE-1.
    aux: AuxLayers | None
    num_speculative_tokens: int
    max_model_len: int
    tensor_parallel_size: int = 1
    pipeline_parallel_size: int = 1
    dtype: str = "auto"
    #: Whether a batch may be split over threads (``--enable-dbo``).
    has_microbatches: bool = False
    #: What ``register_backend`` was given in the front end.
    backend: DraftBackend | None = None
    #: Looked up once, in the front end, which alone knows what ``register_target`` was given.
    family: Family | None = field(init=False)

    def __post_init__(self) -> None:
        inner = self.target.model_type if self.target.is_multimodal else None
        object.__setattr__(self, "family", family_of(self.target.architectures, inner))

    @property
    def aux_ids(self) -> tuple[int, ...]:
        return self.aux.ids if self.aux else ()

    @property
    def mixes_attention(self) -> bool:
        """Whether a latent-attention (MLA) target has a dense draft."""
        return self.target.is_latent and not self.draft.is_latent

    @property
    def has_other_cache_shape(self) -> bool:
        """Whether a token takes another shape in the draft's KV cache than in the target's."""
        shapes = {(model.kv_heads, model.head_size) for model in (self.target, self.draft)}
        return self.mixes_attention or (len(shapes) > 1 and not self.draft.is_latent)

    def captures(self, family: Family) -> bool:
        return self.family == family and bool(self.aux_ids)


def resolve_aux(method: str, target: Decoder, draft: Draft) -> AuxLayers | None:
    if method != "eagle3":
        return None
    return aux_layers.resolve(draft.config, target.num_layers, os.environ.get(aux_layers.OVERRIDE))


def always(launch: Launch) -> bool:
    return True


def drafts_several(launch: Launch) -> bool:
    return launch.num_speculative_tokens > 1


def has_stages(launch: Launch) -> bool:
    return launch.pipeline_parallel_size > 1


def on_v2_by_request(launch: Launch) -> bool:
    return os.environ.get("VLLM_USE_V2_MODEL_RUNNER") == "1"
