"""Every fact about a launch that a patch or a limit depends on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from packaging.version import Version

from eagle_patch.backends import DraftBackend
from eagle_patch.checkpoints.aux_layers import AuxLayers
from eagle_patch.checkpoints.checkpoint import Decoder, Head
from eagle_patch.checkpoints.readings import Readings, readings_of
from eagle_patch.launch.drafting import Drafting
from eagle_patch.launch.methods import Method
from eagle_patch.targets.families import Correction, Family
from eagle_patch.targets.structure import find_parts


@dataclass(frozen=True, kw_only=True)
class Launch:
    method: Method
    target: Decoder
    #: Empty, unless the method has one.
    head: Head
    #: None for EAGLE-1.
    aux: AuxLayers | None
    #: None for a target that neither the table nor the user describes. It is probed.
    family: Family | None
    #: None for a build without a usable version.
    release: Version | None
    num_speculative_tokens: int
    max_model_len: int
    tensor_parallel_size: int = 1
    pipeline_parallel_size: int = 1
    data_parallel_size: int = 1
    dtype: str = "auto"
    #: Whether the platform is vLLM's own for the CPU.
    is_on_cpu: bool = False
    is_on_plugin: bool = False
    #: Whether that plugin has no adapter, so that its runner may be of any kind.
    is_on_unknown_platform: bool = False
    #: These two are also true where only an option, or vLLM's own knowledge, makes them so.
    is_quantised: bool = False
    is_multimodal: bool = False
    #: Whether a batch may be split over threads (``--enable-dbo``).
    has_microbatches: bool = False
    #: Whether the target has layers that carry a state from token to token, as Mamba's do.
    is_recurrent: bool = False
    #: Whether it has no others.
    is_attention_free: bool = False
    #: Whether every rank runs a scheduler of its own (``external_launcher``).
    schedules_on_each_rank: bool = False
    drafting: Drafting = field(default_factory=Drafting)
    is_on_v0_engine: bool = False
    requests_v2_runner: bool = False
    #: ``VLLM_MLA_DISABLE``, with which latent attention runs on the dense kernels.
    disables_latent_kernels: bool = False
    #: What ``register_backend`` was given in the front end.
    backend: DraftBackend | None = None
    #: Whether there is that one, or an entry point that may offer one.
    has_backend: bool = False
    #: The variables that say how to read the head, where the user has set them.
    chosen_readings: Mapping[str, str] = field(default_factory=dict)

    @property
    def readings(self) -> Readings:
        return readings_of(self.head, self.max_model_len, self.chosen_readings)

    @property
    def aux_ids(self) -> tuple[int, ...]:
        return self.aux.ids if self.aux else ()

    @property
    def makes_every_pass(self) -> bool:
        """Data-parallel ranks have a scheduler each, and would wait for each other's passes."""
        is_one_pass = self.drafting.is_parallel or has_vllms_block_drafter(self)
        return self.data_parallel_size > 1 or is_one_pass

    @property
    def has_gated_delta_layers(self) -> bool:
        return self.is_recurrent and "linear_conv_kernel_dim" in self.target.config

    @property
    def has_window(self) -> bool:
        """Whether a request can outgrow a sliding window of the target's."""
        config = self.target.config
        window = config.get("sliding_window") if config.get("use_sliding_window", True) else None
        return isinstance(window, int) and window < self.max_model_len

    @property
    def mixes_attention(self) -> bool:
        """Whether a latent-attention (MLA) target has a dense head."""
        return self.target.is_latent and not self.head.is_latent

    @property
    def needs_latent_kernels(self) -> bool:
        return (self.target.is_latent or self.head.is_latent) and not self.disables_latent_kernels

    @property
    def has_other_cache_shape(self) -> bool:
        """Whether a token takes another shape in the head's KV cache than in the target's."""
        shapes = {(model.kv_heads, model.head_size) for model in (self.target, self.head)}
        return self.mixes_attention or (len(shapes) > 1 and not self.head.is_latent)

    @property
    def has_other_page_size(self) -> bool:
        """The same, for what one tensor-parallel rank holds."""
        differs = self.cached_on_a_rank(self.target) != self.cached_on_a_rank(self.head)
        return self.mixes_attention or (differs and not self.target.is_latent)

    def cached_on_a_rank(self, model: Decoder) -> int:
        """The values in a token's key, in one dense layer."""
        return max(1, model.kv_heads // self.tensor_parallel_size) * model.head_size

    def family_in(self, model: object) -> Family | None:
        """For a worker, which can find the parts in the model that it has built."""
        return self.family or find_parts(model, self.target.num_layers, self.target.vocab_size)

    def captures_with(self, correction: Correction) -> bool:
        return bool(self.aux_ids and self.family and correction in self.family.corrections)


def on_cpu(launch: Launch) -> bool:
    return launch.is_on_cpu


def drafts_several(launch: Launch) -> bool:
    """In a pass for each token."""
    method = launch.method
    return launch.num_speculative_tokens > 1 and method.has_drafter and not method.drafts_block


def has_our_block_drafter(launch: Launch) -> bool:
    return launch.method.is_ours


def has_vllms_block_drafter(launch: Launch) -> bool:
    return launch.method.drafts_block and not launch.method.is_ours


def has_stages(launch: Launch) -> bool:
    return launch.pipeline_parallel_size > 1
