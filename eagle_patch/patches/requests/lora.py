"""LoRA's layers are told which adapter each row has, and drafts change the rows."""

from collections.abc import Iterable
from typing import Any

from eagle_patch.launch.facts import always
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.requests.upstream_code import HAS_V1
from eagle_patch.patches.upstream import fixed_file, issue
from eagle_patch.patching.call import Call
from eagle_patch.patching.probes import Contains, Defines
from eagle_patch.patching.wrapping import intercept, intercepted, swapped
from eagle_patch.seams.drafting import DRAFTER_LOADED
from eagle_patch.seams.planned import around
from eagle_patch.seams.runners import V1_RUNNER
from eagle_patch.seams.views import Drafter, Module, Runner
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11

_V2 = "vllm.v1.worker.gpu.spec_decode.eagle"
_V2_SPECULATOR = f"{_V2}.speculator:EagleSpeculator"


def unwrap_borrowed_layers(plan: Plan, drafter: Drafter, target: Module) -> None:
    """The target's LoRA wrappers expect the target's batch, which the draft's steps lack."""
    if not drafter.vllm_config.lora_config:
        return
    head = drafter.model
    for holder, name in ((head.model, "embed_tokens"), (head, "lm_head")):
        if base := getattr(getattr(holder, name, None), "base_layer", None):
            setattr(holder, name, base)


def _load_on_v2(plan: Plan, call: Call[Drafter]) -> None:
    call.proceed()
    unwrap_borrowed_layers(plan, call.instance, call["target_model"])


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

        with intercepted(batch, "make_lora_inputs", make_lora_inputs):
            return call.proceed()

    if runner.vllm_config.lora_config:
        intercept(runner, "load_lora_model", load_lora_model)
        intercept(runner, "_prepare_inputs", prepare_inputs)


def _map_every_tested_token_on_v2(plan: Plan, worker: Any) -> None:
    runner, counts = worker.model_runner, list[int]()

    def prepare_inputs(call: Call[Any]) -> object:
        batch = call.proceed()
        counts[:] = batch.cu_num_logits_np[1:] - batch.cu_num_logits_np[:-1]
        return batch

    def make_lora_inputs(call: Call[Any]) -> object:
        adapters, *rest = call.proceed()
        return _for_each_row(adapters, counts), *rest

    if runner.vllm_config.lora_config and hasattr(runner, "lora_state"):
        intercept(runner, "prepare_inputs", prepare_inputs)
        intercept(runner.lora_state, "make_lora_inputs", make_lora_inputs)


def _for_each_row(adapters: Iterable[int], counts: Iterable[int]) -> tuple[int, ...]:
    return tuple(x for x, count in zip(adapters, counts, strict=True) for _ in range(count))


LOGITS = Patch(
    name="lora-logits",
    gives="enable_lora, with which the first draft ends the engine",
    hooks=(WORKER_UP_TO_0_11.v1_runner.on(_map_every_tested_token),),
    needed_by=always,
    until="0.11.1",
    fits=WORKER_UP_TO_0_11.is_there & ~Contains(V1_RUNNER, "np.sum(num_sampled_tokens)"),
    upstream=issue(21068),
)
LOGITS_V2 = Patch(
    name="lora-logits-v2",
    gives="each request's own adapter for the logits that test its draft, on the V2 runner",
    hooks=(WORKER.started.on(_map_every_tested_token_on_v2),),
    needed_by=always,
    since="0.15.0",
    until="0.34.0",
    fits=Contains("vllm.v1.worker.gpu.lora_utils", "prompt_lora_mapping = tuple(lora_ids)"),
    upstream=fixed_file("0.34.0", "v1/worker/gpu/lora_utils.py"),
)
V1 = Patch(
    name="lora-v1",
    gives="a draft that is not given the target's LoRA wrappers, on the V1 runner",
    hooks=(DRAFTER_LOADED.on(unwrap_borrowed_layers),),
    needed_by=always,
    until="0.34.0",
    fits=HAS_V1,
    upstream=issue(21068),
)
V2 = Patch(
    name="lora-v2",
    gives="a draft that is not given the target's LoRA wrappers, on the V2 runner",
    hooks=(around(f"{_V2_SPECULATOR}.load_model", _load_on_v2, parameters=("target_model",)),),
    needed_by=always,
    since="0.17.0",
    until="0.24.0",
    fits=Defines(_V2_SPECULATOR) & ~Contains(f"{_V2}.utils", "target_embed.base_layer"),
    upstream=fixed_file("0.24.0", "v1/worker/gpu/spec_decode/eagle/utils.py"),
)

PATCHES = (LOGITS, LOGITS_V2, V1, V2)
