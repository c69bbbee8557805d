"""The rows that pad a step to a graph's size keep the cache slots of an earlier, wider step.

They then overwrite what that step stored. Drafts of changing length pad most steps.
"""

from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Shape
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.runners import V2_RUNNER
from eagle_patch.seams.worker import V2_RUNNER_BUILT

_PREPARE = OnInstance(f"{V2_RUNNER}.prepare_attn", parameters=("input_batch",))
_NO_SLOT = -1


def _prepare_and_clear(call: Call[Any]) -> object:
    tables, slots = call.proceed()
    slots[:, call["input_batch"].num_tokens :] = _NO_SLOT
    return tables, slots


def _clear_the_padding(plan: Plan, runner: Any) -> None:
    _PREPARE.wrap(runner, _prepare_and_clear)


PATCH = Patch(
    name="padding-slots-v2",
    gives="a KV cache that a graph's padding does not overwrite, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(
        ">=0.17.0,<0.18.0",
        Shape(Defines(_PREPARE.where)) & Contains(_PREPARE.where, "input_batch.positions"),
        fix=Contains(_PREPARE.where, "input_batch.num_tokens_after_padding"),
    ),
    hooks=(V2_RUNNER_BUILT.on(_clear_the_padding), _PREPARE),
    upstream=fixed_file("0.18.0", "v1/worker/gpu/block_table.py"),
)
