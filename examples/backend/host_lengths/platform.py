"""The platform class."""

from typing import Any

from eagle_patch_reference.platform.platform import ReferencePlatform


class HostPlatform(ReferencePlatform):
    @classmethod
    def check_and_update_config(cls, vllm_config: Any) -> None:
        vllm_config.parallel_config.worker_cls = "host_lengths.worker.HostWorker"
        super().check_and_update_config(vllm_config)

    @classmethod
    def get_attn_backend_cls(cls, *args: Any, **kwargs: Any) -> str:
        return "host_lengths.attention.HostAttention"
