"""The parts of vLLM that these patches ask about, and the kinds of request that they act on."""

from eagle_patch.core import Contains, Defines, OnInstance
from eagle_patch.seams.planned import after_building
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import SamplingParams

SAMPLER_MODULE = "vllm.v1.sample.rejection_sampler"
SAMPLER = f"{SAMPLER_MODULE}:RejectionSampler"
PROCESSORS = "vllm.v1.sample.logits_processor"
BATCH = "vllm.v1.worker.gpu_input_batch:InputBatch"

SAMPLE = OnInstance("vllm.v1.sample.sampler:Sampler.forward")
TEST_DRAFTS = OnInstance(f"{SAMPLER}.forward")
ASYNC_FRONT_END_BUILT = after_building("vllm.v1.engine.async_llm:AsyncLLM")
#: From 0.11.1 the V1 rejection sampler applies penalties, and gives logprobs.
APPLIES_OPTIONS = Defines(f"{SAMPLER}.apply_logits_processors")
#: From 0.14.0 its penalties also work with asynchronous scheduling.
KNOWS_ASYNC_DRAFTS = Contains(V1_RUNNER, "self.input_batch.update_async_spec_token_ids")


def reads_past_tokens(params: SamplingParams) -> bool:
    has_penalty = params.presence_penalty or params.frequency_penalty
    return bool(has_penalty or params.repetition_penalty != 1 or params.bad_words)


def is_seeded(params: SamplingParams) -> bool:
    return params.seed is not None and params.temperature > 0


def needs_plain_sampler(params: SamplingParams) -> bool:
    """The V1 rejection sampler is trusted with the temperature, top-k and top-p, and no more."""
    changes_logits = params.logit_bias or params.min_p or params.allowed_token_ids
    wants_logprobs = params.logprobs is not None or getattr(params, "logprob_token_ids", None)
    has_state = reads_past_tokens(params) or is_seeded(params) or params.min_tokens
    has_budget = getattr(params, "thinking_token_budget", None) is not None
    return bool(changes_logits or wants_logprobs or has_state or has_budget)
