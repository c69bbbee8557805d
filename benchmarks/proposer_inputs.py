"""A random batch for the V1 proposer's next-token step, held in vLLM's own classes."""

import inspect
import random
import types
from collections.abc import Callable
from typing import Any

import torch
from vllm import SamplingParams
from vllm.v1.spec_decode.eagle import EagleProposer
from vllm.v1.utils import CpuGpuBuffer
from vllm.v1.worker.gpu_input_batch import CachedRequestState, InputBatch

VOCAB_SIZE = 1000
_MAX_LENGTH = 256
_CPU = {"device": torch.device("cpu"), "pin_memory": False}


class ProposerStep:
    def __init__(self, size: int, columns: int, seed: int, prefilling: float = 0.3) -> None:
        """``prefilling`` is the share of requests that are in the middle of their prompt."""
        rng = random.Random(seed)
        self.batch = _construct(
            InputBatch,
            max_num_reqs=size + 3,
            max_model_len=_MAX_LENGTH,
            max_num_batched_tokens=2048,
            vocab_size=VOCAB_SIZE,
            block_sizes=[16],
            kernel_block_sizes=[16],
            max_num_blocks_per_req=[16],
            **_CPU,
        )
        self.requests: dict[str, Any] = {}
        self.discard_mask = torch.zeros(size + 3, dtype=torch.bool)
        lengths = []
        for i in range(size):
            discarded = self.discard_mask[i] = rng.random() < prefilling
            known = self._add_request(str(i), rng)
            lengths.append(rng.randrange(1, known) if discarded else known + columns - 1)
        self.seq_lens = torch.tensor(lengths, dtype=torch.int32)
        indices = self.discard_mask.nonzero()[:, 0]
        self.num_discarded = len(indices)
        self.discard_indices = torch.cat([indices, torch.zeros(3, dtype=torch.int64)])

        # Mostly a run of accepted tokens, but also holes and ids past the vocabulary.
        def token(column: int, accepted: int) -> int:
            usual = rng.randrange(VOCAB_SIZE) if column < accepted else -1
            return rng.choice([-1, VOCAB_SIZE, 7]) if columns > 1 and rng.random() < 0.1 else usual

        runs = [rng.randint(1, columns) for _ in range(size)]
        rows = [[token(column, run) for column in range(columns)] for run in runs]
        self.sampled = torch.tensor(rows, dtype=torch.int32).view(size, columns)
        self.backup = CpuGpuBuffer(size + 3, dtype=torch.int32, **_CPU)
        self.backup.gpu = self.backup.cpu.clone()  # as on a device

    def bind(self, method: Any) -> Callable[[], Any]:
        """A call of ``prepare_next_token_ids_padded`` on this batch, in the release's own form."""
        proposer = object.__new__(EagleProposer)
        proposer.backup_next_token_ids = self.backup
        available = {
            "common_attn_metadata": types.SimpleNamespace(seq_lens_cpu=self.seq_lens),
            "sampled_token_ids": self.sampled,
            "requests": self.requests,
            "gpu_input_batch": self.batch,
            "discard_request_indices": self.discard_indices,
            "num_discarded_requests": self.num_discarded,
            "discard_request_mask": self.discard_mask,
        }
        bound = method.__get__(proposer, EagleProposer)
        arguments = [available[name] for name in inspect.signature(bound).parameters]
        return lambda: bound(*arguments)

    def _add_request(self, name: str, rng: random.Random) -> int:
        prompt, output = (rng.choices(range(VOCAB_SIZE), k=rng.randint(n, 100)) for n in (2, 0))
        self.requests[name] = _construct(
            CachedRequestState,
            req_id=name,
            prompt_token_ids=prompt,
            output_token_ids=output,
            mm_features=[],
            sampling_params=SamplingParams(temperature=0),
            pooling_params=None,
            generator=None,
            block_ids=([],),
            num_computed_tokens=0,
        )
        self.batch.add_request(self.requests[name])
        return len(prompt) + len(output)


def _construct(cls: Any, **known: Any) -> Any:
    """With those of the arguments that this release's class takes."""
    taken = inspect.signature(cls).parameters
    return cls(**{name: value for name, value in known.items() if name in taken})
