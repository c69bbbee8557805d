"""Capabilities that take more than one worker."""

import copy

from support.capabilities import capability
from support.checkpoints import with_target
from support.target_cases import keyed

#: With two even stages: the embedding, the boundary and the end.
STAGE_IDS = (0, 4, 8)

capability("pipeline-deepseek", pipeline_parallel_size=2)(
    lambda workshop: keyed(workshop, "deepseek_v3", STAGE_IDS)
)


def use_nvidia_classes():
    """vLLM's V3.2 model, layer and MLP for CUDA, around V3's attention, which a CPU can run."""
    from vllm import ModelRegistry
    from vllm.model_executor.models.deepseek_v2 import DeepseekV2MLAAttention
    from vllm.models.deepseek_v32.nvidia import model

    class Attention(DeepseekV2MLAAttention):
        def __init__(self, vllm_config, config, prefix, **sparse):
            dense = copy.copy(config)
            del dense.index_topk
            sizes = ("qk_nope_head_dim", "qk_rope_head_dim", "v_head_dim", "q_lora_rank")
            super().__init__(
                vllm_config,
                dense,
                config.hidden_size,
                config.num_attention_heads,
                *(getattr(config, size) for size in (*sizes, "kv_lora_rank")),
                cache_config=vllm_config.cache_config,
                prefix=prefix,
                reduce_results=False,
            )

        def forward(self, positions, hidden_states):
            return super().forward(positions, hidden_states, None)

    model.DeepseekV32Attention = Attention
    ModelRegistry.register_model("DeepseekV3ForCausalLM", model.DeepseekV32ForCausalLM)


V32 = {"since": "0.29.0", "prepare": use_nvidia_classes}


def as_v32(pair):
    return with_target(pair, config={"index_topk": 128})


capability("deepseek-v32-cuda-classes", tensor_parallel_size=2, **V32)(
    lambda workshop: as_v32(keyed(workshop, "deepseek_v3"))
)
capability(
    "deepseek-v32-sparse-attention",
    since="0.11.0",
    not_run="Its indexer and sparse attention, and ROCm's classes, need a GPU.",
)(None)


def force_sequence_parallelism():
    """vLLM shards tokens only with data and expert parallelism too, which takes four workers."""
    from vllm.config import ParallelConfig

    ParallelConfig.use_sequence_parallel_moe = True


def weaken_the_drafts_graph_support():
    """As FlashInfer's builder without TensorRT-LLM's kernels, beside Hopper's MLA builder."""
    from eagle_patch_reference.platform.attention import DenseBuilder, LatentBuilder

    full = LatentBuilder._cudagraph_support = DenseBuilder._cudagraph_support
    DenseBuilder._cudagraph_support = type(full).UNIFORM_SINGLE_TOKEN_DECODE
