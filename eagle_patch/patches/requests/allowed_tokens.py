"""When the V1 runner moves a request to another row, its mask of allowed tokens may stay behind.

It is so without a head too, but drafts change when rows move, and so which requests it hits.
"""

from collections.abc import Sequence

from eagle_patch.core import Call, Contains, Gap, Harm, OnInstance
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import BATCH
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_REORDER = OnInstance(f"{V1_RUNNER}._may_reorder_batch")


def _keep_masks_with_their_requests(plan: Plan, runner: Runner) -> None:
    #: By row: the request that its mask was last written for.
    written: Sequence[object] = ()

    def reorder(call: Call[Runner]) -> object:
        nonlocal written
        result, batch = call.proceed(), runner.input_batch
        if (masks := batch.allowed_token_ids_mask_cpu_tensor) is not None:
            now = [runner.requests[name] for name in batch.req_ids]
            moved = {row for move in batch.batch_update_builder.moved for row in move[:2]}
            for row, request in enumerate(now):
                if row in moved or row >= len(written) or written[row] is not request:
                    allowed = request.sampling_params.allowed_token_ids
                    masks[row] = bool(allowed)  # True bans a token
                    masks[row, allowed or []] = False
            written = now
        return result

    _REORDER.wrap(runner, reorder)


PATCH = Patch(
    name="allowed-token-masks",
    gives="allowed_token_ids that stay with their request as the batch changes",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.31.0", Contains(BATCH, "self.allowed_token_ids_mask_cpu_tensor[i1]")),
    hooks=(V1_RUNNER_BUILT.on(_keep_masks_with_their_requests), _REORDER),
    upstream=fixed_file("0.31.0", "v1/worker/gpu_input_batch.py"),
)
