"""The V1 runner has a KV connector save a step's blocks before the head has written to them."""

from typing import Any

from eagle_patch.core import Call, Defines, Gap, Harm, OnInstance, Variant
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.runners import HAS_V1, V1_EXECUTE, V1_SAMPLE_TOKENS
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_CONNECTOR = "vllm.distributed.kv_transfer.kv_connector.v1.base:KVConnectorBase_V1"
_SAVE = OnInstance(f"{_CONNECTOR}.wait_for_save")
_CLEAR = OnInstance(f"{_CONNECTOR}.clear_connector_metadata")


def _save_at_the_end_of_the_step(plan: Plan, runner: Any) -> None:
    due: list[Call[Any]] = []

    def run(call: Call[Any]) -> object:
        from vllm.distributed.kv_transfer import get_kv_transfer_group

        connector = get_kv_transfer_group()
        with _SAVE.wrapped(connector, due.append), _CLEAR.wrapped(connector, due.append):
            result = call.proceed()
        while due and getattr(runner, "execute_model_state", None) is None:
            due.pop(0).proceed()
        return result

    transfer = runner.vllm_config.kv_transfer_config
    if transfer and transfer.is_kv_transfer_instance:
        for half in (V1_EXECUTE, V1_SAMPLE_TOKENS):
            if hasattr(runner, half.name):
                half.wrap(runner, run)


_FIXED = "vllm.v1.worker.kv_connector_model_runner_mixin:KVConnectorModelRunnerMixin"
PATCH = Patch(
    name="connector-order",
    gives="a KV connector that saves the head's keys with the target's",
    without_it=Harm.FEWER_DRAFTS,
    gap=Gap("<0.18.0", HAS_V1, fix=Defines(f"{_FIXED}.finalize_kv_connector")),
    hooks=(
        V1_RUNNER_BUILT.on(_save_at_the_end_of_the_step),
        *(V1_EXECUTE, _SAVE, _CLEAR),
        Variant(Gap(">=0.11.1", Defines(V1_SAMPLE_TOKENS.where)), V1_SAMPLE_TOKENS),
    ),
    upstream=issue(35158),
)
