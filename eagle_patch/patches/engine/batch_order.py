"""Some backends decode only the first requests of a batch, as far as they are all equally wide.

V2 puts the narrowest first, so one request without a draft sends the rest to the prefill kernel.
"""

import sys
from collections import Counter
from typing import Any

from eagle_patch.core import Call, Contains, Gap, Harm, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.runners import V2_EXECUTE, V2_RUNNER
from eagle_patch.seams.worker import V2_RUNNER_BUILT


def _put_the_usual_width_first(plan: Plan, runner: Any) -> None:
    module, widest = (
        sys.modules[V2_RUNNER.partition(":")[0]],
        plan.launch.num_speculative_tokens + 1,
    )

    def execute(call: Call[Any]) -> object:
        scheduled = call.args[0] if call.args else call["scheduler_output"]
        widths = scheduled.num_scheduled_tokens
        if (
            not scheduled.scheduled_spec_decode_tokens
            or len(counts := Counter(widths.values())) < 2
        ):
            return call.proceed()
        usual = max((x for x in counts if x <= widest), key=counts.__getitem__, default=1)

        def in_order(items: Any, **options: Any) -> list[Any]:
            ordered = sorted(items, **options)
            return sorted(ordered, key=lambda x: widths[x] != usual) if items is widths else ordered

        with swapped(module, "sorted", in_order):  # the runner has no function of its own for it
            return call.proceed()

    V2_EXECUTE.wrap(runner, execute)


PATCH = Patch(
    name="batch-order-v2",
    gives="the decode kernel for most of a batch whose drafts differ in length",
    without_it=Harm.SLOWER,
    needed_by=lambda launch: not launch.is_recurrent,  # whose builders rely on vLLM's order
    gap=Gap(
        ">=0.16.0,<0.26.0",
        Contains(f"{V2_RUNNER}.prepare_inputs", "sorted(num_tokens_per_req, key=...)"),
    ),
    hooks=(V2_RUNNER_BUILT.on(_put_the_usual_width_first), V2_EXECUTE),
    upstream=fixed_file("0.26.0", "v1/worker/gpu/model_runner.py"),
)
