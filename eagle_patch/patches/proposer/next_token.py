"""After each target step, the V1 proposer gathers backup tokens in a Python loop over the requests.

The loop becomes one NumPy gather. The tensor half becomes our op, unless vLLM has a kernel for it
that runs on this device. On 0.11.0 this also stops token -1 reaching the head in chunked prefill.
"""

import functools
import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

from eagle_patch.core import Call, Defines, Gap, Harm, Wrap, resolve
from eagle_patch.launch import Patch
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.views import AttentionBatch, Buffer, InputBatch, Proposer, Tensor
from eagle_patch.text import logger

_METHOD = f"{PROPOSER}.prepare_next_token_ids_padded"


class _Ops(NamedTuple):
    by_mask: Callable[..., object]
    by_index: Callable[..., object]
    vllms_kernel_runs: bool


def _prepare(call: Call[Proposer]) -> object:
    given = dict(zip(_parameters(), call.args, strict=False), **call.kwargs)
    batch, ops = given["gpu_input_batch"], _ops()
    # A batch of another class, or with prompts that are embeddings, has no token ids to gather.
    has_ids = hasattr(batch, "token_ids_cpu") and not getattr(batch, "req_prompt_embeds", None)
    if ops is None or not has_ids:
        return call.proceed()
    buffer = call.instance.backup_next_token_ids
    backup = _gather_backup(buffer, batch, given.get("common_attn_metadata"))

    sampled = given["sampled_token_ids"]
    if "discard_request_indices" in given:
        discard = given["discard_request_indices"], given["num_discarded_requests"]
        return ops.by_index(sampled, *discard, backup, batch.vocab_size)
    if not ops.vllms_kernel_runs:
        return ops.by_mask(sampled, given["discard_request_mask"], backup, batch.vocab_size)
    # Told that there are no requests, upstream skips its loop and launches on our backup tokens.
    empty = SimpleNamespace(
        num_reqs=0, vocab_size=batch.vocab_size, num_tokens_no_spec=batch.num_tokens_no_spec
    )
    return call.function(**given | {"gpu_input_batch": empty})


def _gather_backup(buffer: Buffer, batch: InputBatch, common: AttentionBatch | None) -> Tensor:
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
def _ops() -> _Ops | None:
    import torch

    try:
        from eagle_patch_ops.selection import vllms_kernel_runs
    except Exception as error:  # which must not stop an MTP launch, that ran without us
        logger.warning("The next-token op is not used: %r.", error)
        return None
    ops = torch.ops.eagle_patch
    return _Ops(
        ops.next_tokens_by_mask.default, ops.next_tokens_by_index.default, vllms_kernel_runs()
    )


PATCH = Patch(
    name="next-token",
    gives="each request's next token picked without a loop over the requests",
    without_it=Harm.CRASH,
    # On any other release it is only faster.
    needed_by=lambda launch: str(launch.release) == "0.11.0",
    gap=Gap(">=0.11.0,<0.34.0", Defines(_METHOD)),
    # It needs no plan, and so serves every method that has this proposer, MTP too.
    hooks=(
        Wrap(
            _METHOD,
            _prepare,
            parameters=("sampled_token_ids", "gpu_input_batch"),
            answers_alone=True,
        ),
    ),
    upstream="https://github.com/baidu/vLLM-Kunlun/pull/325",
)
