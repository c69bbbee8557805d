"""When the V1 runner moves a request to another row, its mask of allowed tokens may stay behind.

It is so without a draft too, but drafts change when rows move, and so which requests it hits.
"""

from collections.abc import Sequence

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Sign
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11, WorkerStart

_BATCH = "vllm.v1.worker.gpu_input_batch:InputBatch"
_LOSES_MASKS: Sign = Contains(_BATCH, "self.allowed_token_ids_mask_cpu_tensor[i1]")


def _keep_masks_with_their_requests(plan: Plan, runner: Runner) -> None:
    #: By row: the settings that its mask was last written from.
    written: Sequence[object] = ()

    def reorder(call: Call[Runner]) -> object:
        nonlocal written
        result, batch = call.proceed(), runner.input_batch
        if (masks := batch.allowed_token_ids_mask_cpu_tensor) is not None:
            now = [runner.requests[name].sampling_params for name in batch.req_ids]
            for row, params in enumerate(now):
                if row >= len(written) or written[row] is not params:
                    masks[row] = bool(params.allowed_token_ids)  # True bans a token
                    masks[row, params.allowed_token_ids or []] = False
            written = now
        return result

    intercept(runner, "_may_reorder_batch", reorder)


def _patch(name: str, start: WorkerStart, since: str | None, until: str) -> Patch:
    return Patch(
        name=name,
        gives="allowed_token_ids that stay with their request as the batch changes",
        hooks=(start.v1_runner.on(_keep_masks_with_their_requests),),
        needed_by=always,
        since=since,
        until=until,
        fits=start.is_there & _LOSES_MASKS,
        upstream=fixed_file("0.31.0", "v1/worker/gpu_input_batch.py"),
    )


PATCHES = (
    _patch("allowed-token-masks-0.10", WORKER_UP_TO_0_11, None, "0.11.1"),
    _patch("allowed-token-masks", WORKER, "0.11.1", "0.31.0"),
)
