"""With asynchronous scheduling, their runner leaves placeholders among a request's tokens."""

from typing import Any

from eagle_patch.core import Call
from eagle_patch.launch import Plan


def keep(plan: Plan, call: Call[Any]) -> object:
    output = call.proceed()
    if hasattr(output, "async_copy_ready_event"):
        call.instance.input_batch.set_async_sampled_token_ids(
            output.sampled_token_ids_cpu, output.async_copy_ready_event
        )
    return output


def fill_in(plan: Plan, call: Call[Any]) -> object:
    call.instance.input_batch.update_async_output_token_ids()
    return call.proceed()
