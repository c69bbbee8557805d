"""With ``--enable-dbo``, the V1 runner joins its microbatches' outputs as if each were a tensor.

An EAGLE-3 target returns its aux states too. They are joined as further columns, and split again.
"""

from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patching.hooks import Wrap, argument
from eagle_patch.patching.patch import Patch

_WRAPPER = "vllm.v1.worker.gpu_ubatch_wrapper:UBatchWrapper"


def _run_as_one_tensor(wrapped: Any, wrapper: Any, args: Any, kwargs: Any) -> Any:
    launch = manifest.launch_of(wrapper.vllm_config)
    if not (launch and launch.aux_ids):
        return wrapped(*args, **kwargs)
    import torch

    model = argument("model", wrapped, args, kwargs)

    def side_by_side(**inputs: Any) -> Any:
        hidden_states, aux_states = model(**inputs)
        return torch.cat([hidden_states, *aux_states], dim=-1)

    joined = wrapped(argument("ubatch_metadata", wrapped, args, kwargs), side_by_side)
    hidden_states, *aux_states = joined.chunk(1 + len(launch.aux_ids), dim=-1)
    for graph in wrapper.cudagraphs.values():
        if graph.outputs is joined:  # which is what its replays return
            graph.outputs = hidden_states, aux_states
    return hidden_states, aux_states


PATCH = Patch(
    name="microbatch-states",
    gives="EAGLE-3 with --enable-dbo on the V1 runner",
    hooks=tuple(
        Wrap(f"{_WRAPPER}.{method}", _run_as_one_tensor, parameters=("ubatch_metadata", "model"))
        for method in ("_run_ubatches", "_capture_ubatches")
    ),
    needed_by=lambda launch: launch.has_microbatches and bool(launch.aux_ids),
    since="0.11.0",
    until="0.34.0",
)
