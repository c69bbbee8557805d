"""LoRA's layers are told which adapter each row has, and drafts change the rows."""

from collections.abc import Iterable
from typing import Any

from eagle_patch.core import Call, Contains, Defines, Gap, Harm, OnInstance, Variant, swapped
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import BATCH
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.drafting import DRAFTER_LOADED, SPECULATOR, SPECULATOR_PACKAGE, after_loading
from eagle_patch.seams.runners import HAS_V1, V1_PREPARE_INPUTS, V1_RUNNER, V2_RUNNER
from eagle_patch.seams.views import Drafter, Module, Runner
from eagle_patch.seams.worker import V1_RUNNER_BUILT, V2_RUNNER_BUILT

_V2_LORA = "vllm.v1.worker.gpu.lora_utils"
_OF_V1 = _LOAD, _MAP = (
    OnInstance(f"{V1_RUNNER}.load_lora_model"),
    OnInstance(f"{BATCH}.make_lora_inputs"),
)
_OF_V2 = _PREPARE_ON_V2, _MAP_ON_V2 = (
    OnInstance(f"{V2_RUNNER}.prepare_inputs"),
    OnInstance(f"{_V2_LORA}:LoraState.make_lora_inputs"),
)


def unwrap_borrowed_layers(plan: Plan, drafter: Drafter, target: Module) -> None:
    """The target's LoRA wrappers expect the target's batch, which the head's steps lack."""
    if not drafter.vllm_config.lora_config:
        return
    head = drafter.model
    for holder, name in ((head.model, "embed_tokens"), (head, "lm_head")):
        if base := getattr(getattr(holder, name, None), "base_layer", None):
            setattr(holder, name, base)


def _map_every_tested_token(plan: Plan, runner: Runner) -> None:
    """It names an adapter for one row of logits a request, but a draft brings more."""
    config = runner.vllm_config.scheduler_config

    def load_lora_model(call: Call[Runner]) -> object:
        rows = config.max_num_seqs * (1 + plan.launch.num_speculative_tokens)
        with swapped(config, "max_num_seqs", rows):  # which sizes the kernels' list of rows
            return call.proceed()

    def prepare_inputs(call: Call[Runner]) -> object:
        drafts, batch = call["scheduler_output"].scheduled_spec_decode_tokens, runner.input_batch

        def make_lora_inputs(inner: Call[Any]) -> object:
            adapters, *rest = inner.proceed()
            counts = (1 + len(drafts.get(name, ())) for name in batch.req_ids)
            return _for_each_row(adapters, counts), *rest

        with _MAP.wrapped(batch, make_lora_inputs):
            return call.proceed()

    if runner.vllm_config.lora_config:
        _LOAD.wrap(runner, load_lora_model)
        V1_PREPARE_INPUTS.wrap(runner, prepare_inputs)


def _map_every_tested_token_on_v2(plan: Plan, runner: Any) -> None:
    counts: list[int] = []

    def prepare_inputs(call: Call[Any]) -> object:
        batch = call.proceed()
        counts[:] = batch.cu_num_logits_np[1:] - batch.cu_num_logits_np[:-1]
        return batch

    def make_lora_inputs(call: Call[Any]) -> object:
        adapters, *rest = call.proceed()
        return _for_each_row(adapters, counts), *rest

    if runner.vllm_config.lora_config and hasattr(runner, "lora_state"):
        _PREPARE_ON_V2.wrap(runner, prepare_inputs)
        _MAP_ON_V2.wrap(runner.lora_state, make_lora_inputs)


def _for_each_row(adapters: Iterable[int], counts: Iterable[int]) -> tuple[int, ...]:
    return tuple(x for x, count in zip(adapters, counts, strict=True) for _ in range(count))


LOGITS = Patch(
    name="lora-logits",
    gives="each request's own adapter for the logits that test its draft",
    without_it=Harm.WRONG_ANSWERS,
    hooks=(
        Variant(
            Gap("<0.11.1", HAS_V1 & ~Contains(V1_RUNNER, "np.sum(num_sampled_tokens)")),
            V1_RUNNER_BUILT.on(_map_every_tested_token),
            V1_PREPARE_INPUTS,
            *_OF_V1,
        ),
        Variant(
            Gap(">=0.15.0,<0.34.0", Contains(_V2_LORA, "prompt_lora_mapping = tuple(lora_ids)")),
            V2_RUNNER_BUILT.on(_map_every_tested_token_on_v2),
            *_OF_V2,
        ),
    ),
    upstream=issue(21068),
)
_UNWRAPS_ON_V2 = Contains(f"{SPECULATOR_PACKAGE}.utils", "target_embed.base_layer")
WRAPPERS = Patch(
    name="lora-wrappers",
    gives="a head that is not given the target's LoRA wrappers",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.method.has_head,
    hooks=(
        Variant(Gap("<0.34.0", HAS_V1), DRAFTER_LOADED.on(unwrap_borrowed_layers)),
        Variant(
            Gap(">=0.17.0,<0.24.0", Defines(SPECULATOR) & ~_UNWRAPS_ON_V2),
            after_loading(SPECULATOR).on(unwrap_borrowed_layers),
        ),
    ),
    upstream=issue(21068),
)
PATCHES = LOGITS, WRAPPERS
