"""The worker, which marks where each of the target's steps begins."""

from typing import Any

from eagle_patch_reference.platform.worker import ReferenceWorker
from host_lengths.attention import HostBuilder


class HostWorker(ReferenceWorker):
    def execute_model(self, *args: Any, **kwargs: Any) -> Any:
        HostBuilder.on_host = None
        return super().execute_model(*args, **kwargs)
