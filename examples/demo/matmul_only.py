"""A worker with eagle-patch's matmul and no head, to tell the matmul's gain from speculation's."""

from vllm.v1.worker.cpu_worker import CPUWorker

from eagle_patch.platforms.cpu.matmul import read_weights_once


class Worker(CPUWorker):
    def load_model(self) -> None:
        super().load_model()
        read_weights_once(self.get_model())
