"""With ``--enable-dbo``, the V1 runner joins its microbatches' outputs as if each were a tensor.

An EAGLE-3 target returns its aux states too. They are joined as further columns, and split again.
"""

from eagle_patch.core import Call, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.seams.planned import around
from eagle_patch.seams.views import MicrobatchWrapper

_WRAPPER = "vllm.v1.worker.gpu_ubatch_wrapper:UBatchWrapper"


def _run_as_one_tensor(plan: Plan, call: Call[MicrobatchWrapper]) -> object:
    import torch

    model = call["model"]

    def side_by_side(**inputs: object) -> object:
        hidden_states, aux_states = model(**inputs)
        return torch.cat([hidden_states, *aux_states], dim=-1)

    call["model"] = side_by_side
    joined = call.proceed()
    hidden_states, *aux_states = joined.chunk(1 + len(plan.launch.aux_ids), dim=-1)
    for graph in call.instance.cudagraphs.values():
        if graph.outputs is joined:  # which is what its replays return
            graph.outputs = hidden_states, aux_states
    return hidden_states, aux_states


PATCH = Patch(
    name="microbatch-states",
    gives="EAGLE-3 with --enable-dbo on the V1 runner",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.has_microbatches and bool(launch.aux_ids),
    gap=Gap(">=0.11.0,<0.34.0"),
    hooks=tuple(
        around(f"{_WRAPPER}.{method}", _run_as_one_tensor, parameters=("model",))
        for method in ("_run_ubatches", "_capture_ubatches")
    ),
    upstream="vLLM's change 40789 joins tuples, but not the list of states in one.",
)
