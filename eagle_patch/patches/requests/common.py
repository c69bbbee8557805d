"""The parts of vLLM that these patches ask about, and the signs of its fixes in them."""

from eagle_patch.core import Contains, Defines, OnInstance
from eagle_patch.seams.runners import V1_RUNNER

SAMPLER_MODULE = "vllm.v1.sample.rejection_sampler"
SAMPLER = f"{SAMPLER_MODULE}:RejectionSampler"
PROCESSORS = "vllm.v1.sample.logits_processor"
BATCH = "vllm.v1.worker.gpu_input_batch:InputBatch"

UPDATE_STATES = OnInstance(f"{V1_RUNNER}._update_states")
#: From 0.11.1 the V1 rejection sampler applies penalties, and gives logprobs.
APPLIES_OPTIONS = Defines(f"{SAMPLER}.apply_logits_processors")
#: From 0.14.0 its penalties also work with asynchronous scheduling.
KNOWS_ASYNC_DRAFTS = Contains(V1_RUNNER, "self.input_batch.update_async_spec_token_ids")
