"""After each target step, the V1 proposer gathers backup tokens in a Python loop over the requests.

The loop becomes one NumPy gather. The tensor half becomes our op, unless vLLM has a kernel for it
that runs on this device. On 0.11.0 this also stops token -1 reaching the draft in chunked prefill.
"""

import functools
import inspect
import os
from types import SimpleNamespace
from typing import Any

from eagle_patch.patches.v1_proposer import PROPOSER
from eagle_patch.patching.hooks import Hook, Wrap, resolve
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

_METHOD = f"{PROPOSER}.prepare_next_token_ids_padded"


def _prepare(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    given = dict(zip(_parameters(), args, strict=False), **kwargs)
    batch = given["gpu_input_batch"]
    if getattr(batch, "req_prompt_embeds", None):  # such prompts have no token ids to gather
        return wrapped(*args, **kwargs)
    backup = _gather_backup(
        proposer.backup_next_token_ids, batch, given.get("common_attn_metadata")
    )

    sampled = given["sampled_token_ids"]
    by_mask, by_index = _ops()
    if "discard_request_indices" in given:
        discard = given["discard_request_indices"], given["num_discarded_requests"]
        return by_index(sampled, *discard, backup, batch.vocab_size)
    if not _upstream_kernel_runs():
        return by_mask(sampled, given["discard_request_mask"], backup, batch.vocab_size)
    # Told that there are no requests, upstream skips its loop and launches on our backup tokens.
    empty = SimpleNamespace(
        num_reqs=0, vocab_size=batch.vocab_size, num_tokens_no_spec=batch.num_tokens_no_spec
    )
    return wrapped(**given | {"gpu_input_batch": empty})


def _gather_backup(buffer: Any, batch: Any, common: Any) -> Any:
    """Each request's token after this step's, or from 0.19 its last. -1 if there is none."""
    count = batch.num_reqs
    known = batch.num_tokens_no_spec[:count]
    index = known - 1 if common is None else common.seq_lens_cpu.numpy()[:count]
    # Only a request in the middle of its prompt has one, and each costs a cache miss.
    (rows,) = (index < known).nonzero()
    backup = buffer.np
    backup[:count] = -1
    if len(rows):
        backup[rows] = batch.token_ids_cpu[rows, index[rows]]
    return buffer.copy_to_gpu()


@functools.cache
def _parameters() -> tuple[str, ...]:
    return tuple(inspect.signature(resolve(_METHOD)).parameters)[1:]


@functools.cache
def _ops() -> tuple[Any, Any]:
    import torch

    import eagle_patch.ops  # noqa: F401

    ops = torch.ops.eagle_patch
    return ops.next_tokens_by_mask.default, ops.next_tokens_by_index.default


@functools.cache
def _upstream_kernel_runs() -> bool:
    """Ours has been measured faster only against Triton's interpreter."""
    from vllm.platforms import current_platform
    from vllm.triton_utils import HAS_TRITON

    if os.environ.get("TRITON_INTERPRET") == "1":
        return False
    return bool(HAS_TRITON or current_platform.is_cpu())  # vLLM's CPU build has its own


PATCH = Patch(
    name="next-token",
    gives="each request's next token picked without a loop over the requests",
    hooks=(Wrap(_METHOD, _prepare, parameters=("sampled_token_ids", "gpu_input_batch")),),
    # Where it is only faster, a launch can do without.
    needed_by=lambda launch: str(Install.find().release) == "0.11.0",
    since="0.11.0",
    until="0.34.0",
    has_gap=lambda: Hook(_METHOD).other_owner() is None,
    fits=lambda: hasattr(resolve(PROPOSER), "prepare_next_token_ids_padded"),
    upstream="https://github.com/baidu/vLLM-Kunlun/pull/325",
)
