"""The CPU's attention builders were written for one model, and for one new token a request."""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Shape, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.platforms.token_rows import one_row_a_token
from eagle_patch.seams.planned import after_building, around

_FILE = "v1/attention/backends/cpu_attn.py"
_OLD_BUILDER = "vllm.v1.attention.backends.cpu_attn:TorchSDPAMetadataBuilderV1"
_BUILDER = "vllm.v1.attention.backends.cpu_attn:CPUAttentionMetadataBuilder"
_FOR_DRAFTING = OnInstance(f"{_BUILDER}.build_for_drafting")
BUILDER_STARTED = after_building(_BUILDER)


def _attend_to_cached_tokens(plan: Plan, call: Call[Any]) -> object:
    """With chunked prefill, its kernel for prompts reads the cache, and so suits every request.

    Without, only its kernel for one token does. The runner has put the prompts first.
    """
    import torch

    builder, batch = call.instance, call["common_attn_metadata"]
    is_chunked = builder.vllm_config.scheduler_config.chunked_prefill_enabled
    most_decoded = 0 if is_chunked else 1 + plan.launch.num_speculative_tokens
    counts = batch.query_start_loc_cpu.diff()
    is_decode = (counts <= most_decoded).flip(0).cumprod(0).flip(0).bool()
    split = call["common_attn_metadata"] = one_row_a_token(batch, is_decode)
    # Its kernels do not skip the slot -1 of a draft past the length limit. Block 0 is never read.
    split.slot_mapping = split.slot_mapping.clamp(min=0)
    builder.num_prompt_req = len(counts) - int(is_decode.sum())
    builder.seq_start_loc_cpu = torch.zeros(split.num_reqs + 1, dtype=torch.int32)
    builder.seq_start_loc_np = builder.seq_start_loc_cpu.numpy()
    return call.proceed()


SEVERAL_TOKENS = Patch(
    name="cpu-several-tokens",
    gives="drafts tested by a CPU attention that decodes one token a request",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.11.1", Defines(_OLD_BUILDER)),
    hooks=(
        around(
            f"{_OLD_BUILDER}.build", _attend_to_cached_tokens, parameters=("common_attn_metadata",)
        ),
    ),
    upstream=fixed_file("0.11.2", _FILE),
)


def _always_read_the_cache(plan: Plan, builder: Any) -> None:
    """On some processors it takes several tokens for a whole prompt, and ignores the cache."""
    builder.use_sdpa_prefill = False


_PREFILLS_APART = Contains(f"{_BUILDER}.__init__", "self.use_sdpa_prefill = True")

MIXED_BATCHES = Patch(
    name="cpu-mixed-batches",
    gives="right output on POWER and the other processors whose attention treats prompts apart",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.11.1,<0.24.0", _PREFILLS_APART),
    hooks=(BUILDER_STARTED.on(_always_read_the_cache),),
)


def _plan_for_the_heads_shape(plan: Plan, builder: Any) -> None:
    """It divides the kernel's work, and sizes its memory, by the target's attention heads."""
    head, ranks = plan.launch.head, plan.launch.tensor_parallel_size

    def build(call: Call[Any]) -> object:
        with (
            swapped(builder, "num_heads", head.heads // ranks),
            swapped(builder, "num_kv_heads", max(1, head.kv_heads // ranks)),
        ):
            return call.proceed()

    _FOR_DRAFTING.wrap(builder, build)


_ASKS_THE_TARGET = Contains(
    f"{_BUILDER}.__init__", "self.num_heads = vllm_config.model_config.get_num_attention_heads(...)"
)

HEAD_SHAPE = Patch(
    name="cpu-head-shape",
    gives="a head with other numbers of attention heads than its target",
    without_it=Harm.CRASH,
    needed_by=lambda x: (x.head.heads, x.head.kv_heads) != (x.target.heads, x.target.kv_heads),
    gap=Gap(">=0.11.1,<0.28.0", Shape(Defines(_BUILDER)) & _ASKS_THE_TARGET),
    hooks=(BUILDER_STARTED.on(_plan_for_the_heads_shape), _FOR_DRAFTING),
    upstream=fixed_file("0.28.0", _FILE),
)
