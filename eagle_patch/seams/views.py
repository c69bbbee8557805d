"""What the patches read and change of vLLM's objects. A member may be in some releases only."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

#: torch's, which is not imported until a step runs.
Tensor = Any


class Module(Protocol):
    """A model or a part of one. It may have any other attribute."""

    def modules(self) -> Iterator["Module"]: ...
    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: str, value: object) -> None: ...


class HfConfig(Protocol):
    model_type: str
    max_position_embeddings: int
    layer_types: list[str]
    interleaved_sliding_window: list[int | None]

    def to_dict(self) -> dict[str, Any]: ...


class ModelConfig(Protocol):
    hf_config: HfConfig
    hf_text_config: HfConfig
    max_model_len: int


class ParallelConfig(Protocol):
    pipeline_parallel_size: int


class SpeculativeConfig(Protocol):
    method: str | None
    model: str | None
    revision: str | None
    max_model_len: int | None
    num_speculative_tokens: int
    target_model_config: ModelConfig
    draft_model_config: ModelConfig
    draft_parallel_config: ParallelConfig


class CacheConfig(Protocol):
    cache_dtype: str


class SchedulerConfig(Protocol):
    async_scheduling: bool | None
    max_num_seqs: int
    disable_hybrid_kv_cache_manager: bool


class CompilationConfig(Protocol):
    cudagraph_mode: object
    max_capture_size: int | None
    #: The attention and MoE layers of both models, by name.
    static_forward_context: Mapping[str, Module]


class LoadConfig(Protocol):
    load_format: str


class VllmConfig(Protocol):
    model_config: ModelConfig
    cache_config: CacheConfig
    scheduler_config: SchedulerConfig
    compilation_config: CompilationConfig
    speculative_config: SpeculativeConfig
    lora_config: object
    quant_config: object

    def get_quantization_config(self, model: ModelConfig, load: LoadConfig) -> object: ...


class Loader(Protocol):
    load_config: LoadConfig


class Configured(Protocol):
    vllm_config: VllmConfig


class AttentionBatch(Protocol):
    """``CommonAttentionMetadata``."""

    num_reqs: int
    max_seq_len: int
    query_start_loc: Tensor
    query_start_loc_cpu: Tensor
    seq_lens: Tensor
    seq_lens_cpu: Tensor
    num_computed_tokens_cpu: Tensor
    block_table_tensor: Tensor
    slot_mapping: Tensor


class CacheSpec(Protocol):
    block_size: int


class Builder(Protocol):
    kv_cache_spec: CacheSpec
    reorder_batch_threshold: int | None


class AttentionGroup(Protocol):
    metadata_builders: Sequence[Builder]

    def get_metadata_builder(self) -> Builder: ...


class InputBatch(Protocol):
    num_reqs: int
    vocab_size: int
    req_id_to_index: Mapping[str, int]
    #: These two are NumPy arrays.
    num_tokens_no_spec: Any
    token_ids_cpu: Any
    spec_token_ids: Sequence[list[int]]
    req_ids: Sequence[str]
    logitsprocs: object
    generators: dict[int, object]
    batch_update_builder: Any
    #: Before 0.12.0: by request, those whose prompt is still to be scored.
    num_prompt_logprobs: dict[str, int]
    allowed_token_ids_mask_cpu_tensor: Tensor | None
    sampled_token_ids_cpu: Tensor | None

    def set_async_sampled_token_ids(self, tokens: Tensor, copied: object) -> None: ...
    def update_async_output_token_ids(self) -> None: ...


class Feature(Protocol):
    """A picture, or another input that is not text."""

    identifier: str


class RequestState(Protocol):
    num_tokens: int
    num_prompt_tokens: int
    num_computed_tokens: int
    generator: object
    output_token_ids: list[int]
    sampling_params: "SamplingParams"
    mm_features: Sequence[Feature]


class Buffer(Protocol):
    """``CpuGpuBuffer``."""

    np: Any

    def copy_to_gpu(self) -> Tensor: ...


class Drafter(Configured, Protocol):
    """The V1 runner's proposer, or the V2 runner's speculator."""

    model: Module


class Proposer(Drafter, Protocol):
    runner: "Runner"
    attn_layer_names: Sequence[str]
    max_model_len: int
    is_multimodal_model: bool
    backup_next_token_ids: Buffer


class DraftTokenIds(Protocol):
    req_ids: list[str]
    draft_token_ids: list[list[int]]


@dataclass
class SamplingMetadata(Protocol):
    generators: dict[int, object]
    logitsprocs: Any
    output_token_ids: list[list[int]]
    spec_token_ids: list[list[int]]
    thinking_budget_state_holder: Any


class Runner(Configured, Protocol):
    dtype: object
    device: object
    sampler: Module
    encoder_cache: Mapping[str, object]
    cache_config: CacheConfig
    compilation_config: CompilationConfig
    speculative_config: SpeculativeConfig | None
    drafter: Proposer
    speculator: Drafter
    attn_groups: Sequence[Sequence[AttentionGroup]]
    reorder_batch_threshold: int | None
    use_aux_hidden_state_outputs: bool
    input_batch: InputBatch
    requests: Mapping[str, RequestState]
    take_draft_token_ids: Callable[[], DraftTokenIds | None]

    def get_model(self) -> Module: ...


class SamplingParams(Protocol):
    ignore_eos: bool
    temperature: float
    top_p: float
    top_k: int
    seed: int | None
    presence_penalty: float
    frequency_penalty: float
    repetition_penalty: float
    min_p: float
    min_tokens: int
    logprobs: int | None
    thinking_token_budget: int | None
    bad_words: list[str] | None
    allowed_token_ids: list[int] | None
    logprob_token_ids: list[int] | None
    logit_bias: dict[int, float] | None


class Request(Protocol):
    request_id: str
    sampling_params: SamplingParams
    use_structured_output: bool
    structured_output_request: Any
    max_tokens: int
    num_prompt_tokens: int
    num_tokens: int
    num_computed_tokens: int
    all_token_ids: Sequence[int]
    _all_token_ids: Sequence[int]
    spec_token_ids: list[int]

    def is_finished(self) -> bool: ...


class Scheduled(Protocol):
    """``SchedulerOutput``."""

    num_scheduled_tokens: Mapping[str, int]
    total_num_scheduled_tokens: int
    scheduled_new_reqs: Sequence[Any]
    scheduled_spec_decode_tokens: Mapping[str, Sequence[int]]
    finished_req_ids: set[str]


class RunnerOutput(Protocol):
    req_ids: Sequence[str]
    sampled_token_ids: Sequence[Sequence[int]]


class Scheduler(Configured, Protocol):
    scheduler_config: SchedulerConfig
    running: Sequence[Request]
    requests: Mapping[str, Request]

    def update_draft_token_ids(self, drafts: DraftTokenIds) -> None: ...


class EngineCore(Configured, Protocol):
    scheduler: Scheduler

    def post_step(self, model_executed: bool) -> None: ...


class EngineClient(Protocol):
    engine_core: EngineCore


class MicrobatchGraph(Protocol):
    outputs: object


class MicrobatchWrapper(Configured, Protocol):
    cudagraphs: Mapping[int, MicrobatchGraph]
