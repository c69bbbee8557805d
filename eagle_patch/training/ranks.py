"""The training processes: one, or those that ``torchrun`` or Accelerate has started."""

import gc
import os
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
from torch import distributed

#: The others wait while the first has the prompts answered.
_PATIENCE = timedelta(days=14)
_OF_THE_LAUNCHER = ("RANK", "WORLD_SIZE", "MASTER_", "LOCAL_RANK", "LOCAL_WORLD_", "TORCHELASTIC_")


@dataclass(frozen=True)
class Ranks:
    rank: int = 0
    count: int = 1
    on_this_node: int = 0

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def device(self) -> torch.device:
        if not (module := _accelerator()):
            return torch.device("cpu")
        module.set_device(self.on_this_node)
        return torch.device(module.__name__.rpartition(".")[2], self.on_this_node)

    def from_first(self, value: Any = None) -> Any:
        shared = [value]
        if self.count > 1:
            distributed.broadcast_object_list(shared, device=torch.device("cpu"))
        return shared[0]

    def leave(self) -> None:
        """All at once, so that none holds its device while the first measures the head."""
        if distributed.is_available() and distributed.is_initialized():
            distributed.destroy_process_group()
        gc.collect()
        if module := _accelerator():
            module.empty_cache()


def _accelerator() -> Any:
    """Such as ``torch.cuda``. Kunlun's torch is too old for ``torch.accelerator``."""
    module = torch.get_device_module()
    return module if module is not torch.cpu and module.is_available() else None


def join() -> Ranks:
    """They meet on the host, so that the devices stay free for vLLM."""
    if "LOCAL_RANK" not in os.environ:
        return Ranks()
    distributed.init_process_group("gloo", timeout=_PATIENCE)
    on_this_node = int(os.environ["LOCAL_RANK"])
    # vLLM's workers would take these for their own group's.
    for name in [x for x in os.environ if x.startswith(_OF_THE_LAUNCHER)]:
        del os.environ[name]
    return Ranks(distributed.get_rank(), distributed.get_world_size(), on_this_node)
