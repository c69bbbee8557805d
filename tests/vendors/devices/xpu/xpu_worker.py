"""Kunlun uses vLLM's own worker, which insists on a CUDA device."""

import torch
from vllm.attention.ops import triton_merge_attn_states
from vllm.v1.worker import gpu_worker

from eagle_patch_reference.platform import graphs


def _merge(output, first, first_lse, second, second_lse, output_lse):
    share = (first_lse - second_lse).sigmoid().T[..., None]
    output.copy_(share * first + (1 - share) * second)
    output_lse.copy_(first_lse.logaddexp(second_lse))


class Worker(gpu_worker.Worker):
    def init_device(self):
        self.device = torch.device("cpu")
        triton_merge_attn_states.merge_attn_states = _merge
        gpu_worker.init_worker_distributed_environment(
            self.vllm_config, self.rank, self.distributed_init_method, self.local_rank, "gloo"
        )
        self.model_runner = gpu_worker.GPUModelRunner(self.vllm_config, self.device)

    def determine_available_memory(self):
        self.model_runner._dummy_run(self.model_runner.max_num_tokens)  # which compiles
        return 64 << 20

    def compile_or_warm_up_model(self):
        if not self.model_config.enforce_eager:
            graphs.install()
            torch.ops._kunlun.weak_ref_tensor = graphs.weak_ref_tensor
            self.model_runner.capture_model()
            graphs.report_replays()
