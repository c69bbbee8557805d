"""A gated delta or Mamba-2 layer keeps a state for each token that it has tested.

The next step must start from that of the last accepted token.
"""

from contextvars import ContextVar
from typing import Any

from eagle_patch.core import (
    Call,
    Contains,
    Defines,
    Gap,
    Harm,
    OnInstance,
    Passes,
    Shape,
    Variant,
    Wrap,
    swapped,
)
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.planned import around, in_argument
from eagle_patch.seams.runners import V1_EXECUTE, V1_RUNNER, V2_EXECUTE
from eagle_patch.seams.views import Tensor
from eagle_patch.seams.worker import V1_RUNNER_BUILT, V2_RUNNER_BUILT

_BUILDER = "vllm.v1.attention.backends.gdn_attn:GDNAttentionMetadataBuilder"
BUILD_GATED = f"{_BUILDER}.build"
BUILD_ALL = OnInstance(f"{V1_RUNNER}._build_attention_metadata", parameters=("use_spec_decode",))
_DRAFTS, _LAYERS = "num_decode_draft_tokens_cpu", "_eagle_patch_layers"


def _treat_every_decode_as_drafted(plan: Plan, call: Call[Any]) -> object:
    """For a request without a draft it would take the first state. It never reads the counts."""
    if (drafts := call[_DRAFTS]) is not None:
        batch = call["common_attn_metadata"]
        lengths = getattr(batch, "seq_lens_cpu_upper_bound", None)
        is_first = ((batch.seq_lens_cpu if lengths is None else lengths) == 1)[: len(drafts)]
        decodes = (batch.query_start_loc_cpu.diff() == 1)[: len(drafts)]
        call[_DRAFTS] = drafts.masked_fill(decodes, 1)
        for row in (decodes & is_first).nonzero().flatten().tolist():
            _clear_state(call.instance, batch.block_table_tensor[row, :1].long())
    return call.proceed()


def _clear_state(builder: Any, block: Tensor) -> None:
    """For a request's very first token, since only a prefill knows to start from nothing."""
    from torch.utils._pytree import tree_leaves

    layers = builder.vllm_config.compilation_config.static_forward_context
    for state in tree_leaves([layers[name].kv_cache for name in vars(builder)[_LAYERS]]):
        state.index_fill_(0, block, 0)


def _note_layers(plan: Plan, call: Call[Any]) -> None:
    call.proceed()
    vars(call.instance)[_LAYERS] = call["layer_names"]


def _tell_of_accepted_tokens(call: Call[Any]) -> object:
    """The runner tells the builders only in a step in which some request has a draft."""
    runner, is_dummy = call.instance, call["logits_indices"] is None
    if is_dummy or call["use_spec_decode"]:
        return call.proceed()
    runner.num_decode_draft_tokens.np.fill(-1)
    call["use_spec_decode"] = True
    result = call.proceed()
    runner.input_batch.num_accepted_tokens_cpu[:] = 1  # which old ones leave after such a step
    return result


def _always_tell(plan: Plan, runner: Any) -> None:
    runner.num_accepted_tokens.gpu.fill_(1)  # a warm-up's 0 would point before the first state
    runner.num_accepted_tokens.np.fill(1)
    BUILD_ALL.wrap(runner, _tell_of_accepted_tokens)


STATES = Patch(
    name="recurrent-states",
    gives="right output from a recurrent target when a request has no draft, as at max_model_len",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.has_gated_delta_layers,
    gap=Gap(">=0.11.1,<0.34.0", Defines(BUILD_ALL.where)),
    hooks=(
        around(
            f"{_BUILDER}.__init__", _note_layers, parameters=("layer_names",), find_plan=in_argument
        ),
        around(BUILD_GATED, _treat_every_decode_as_drafted, parameters=(_DRAFTS,)),
        V1_RUNNER_BUILT.on(_always_tell),
        BUILD_ALL,
    ),
    upstream=fixed_file("0.32.0", "v1/worker/gpu/model_states/mamba_hybrid.py"),
)

#: Earlier builders, once they are told, take a short prompt for a draft.
KNOWS_SHORT_PROMPTS = Passes(
    "vllm.v1.attention.backends.mamba_attn",
    "split_decodes_and_prefills",
    "treat_short_extends_as_decodes",
)
MAMBA_STATES = Patch(
    name="mamba-states",
    gives="right output from a Mamba-2 target after a step in which no request has a draft",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent and not launch.has_gated_delta_layers,
    gap=Gap(">=0.19.0,<0.34.0", Defines(BUILD_ALL.where) & KNOWS_SHORT_PROMPTS),
    hooks=(V1_RUNNER_BUILT.on(_always_tell), BUILD_ALL),
    upstream=fixed_file("0.32.0", "v1/worker/gpu_model_runner.py"),
)


def _update_with_own_gates(call: Call[None]) -> object:
    """It is given the drafted requests' tokens, but the whole batch's gates."""
    given = call.kwargs
    if given.get("num_accepted_tokens") is not None and len(given["a"]) != given["q"].shape[1]:
        from vllm.forward_context import get_forward_context

        layers = get_forward_context().attn_metadata.values()
        rows = next(x.spec_token_indx for x in layers if hasattr(x, "spec_token_indx"))
        call.kwargs = given | {name: given[name].index_select(0, rows) for name in "ab"}
    return call.proceed()


def _in(releases: str, module: str) -> Variant:
    update = "fused_sigmoid_gating_delta_rule_update"
    module = f"vllm.model_executor.{module}"
    has_fault = Shape(Contains(module, update)) & ~Contains(
        module, "a.index_select(0, spec_token_indx)"
    )
    return Variant(Gap(releases, has_fault), Wrap(f"{module}:{update}", _update_with_own_gates))


GATES = Patch(
    name="recurrent-gates",
    gives="right output from a recurrent target when a draft is tested behind a short prompt",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.has_gated_delta_layers,
    hooks=(
        _in(">=0.18.0,<0.19.0", "models.qwen3_next"),
        _in(">=0.19.0,<0.22.0", "layers.mamba.gdn_linear_attn"),
        _in(">=0.22.0,<0.28.0", "layers.mamba.gdn.qwen_gdn_linear_attn"),
    ),
    upstream=fixed_file("0.28.0", "model_executor/layers/mamba/gdn/qwen_gdn_linear_attn.py"),
)


_UNIFORM_ON_V2 = "vllm.v1.worker.gpu.model_runner:get_uniform_token_count"
_has_undrafted: ContextVar[bool] = ContextVar("has_undrafted", default=False)


def _lacks_a_draft(call: Call[Any]) -> bool:
    scheduled = call.args[0]
    is_even = len(scheduled.scheduled_spec_decode_tokens) == len(scheduled.num_scheduled_tokens)
    return not (is_even or call.kwargs.get("dummy_run"))


def _execute_on_v1(call: Call[Any]) -> object:
    """A chunk of a prompt may be as wide as a draft, and would get the graph that tests one."""
    if not _lacks_a_draft(call):
        return call.proceed()
    with swapped(call.instance, "uniform_decode_query_len", -1):
        return call.proceed()


def _execute_on_v2(call: Call[Any]) -> object:
    _has_undrafted.set(_lacks_a_draft(call))
    try:
        return call.proceed()
    finally:
        _has_undrafted.set(False)


GRAPHS = Patch(
    name="recurrent-graphs",
    gives="right output from a recurrent target for a prompt that is as wide as a draft",
    without_it=Harm.WRONG_ANSWERS,
    needed_by=lambda launch: launch.is_recurrent,
    hooks=(
        Variant(
            Gap(">=0.10.1,<0.34.0", Contains(V1_RUNNER, "self.uniform_decode_query_len")),
            V1_RUNNER_BUILT.on(lambda plan, runner: V1_EXECUTE.wrap(runner, _execute_on_v1)),
            V1_EXECUTE,
        ),
        Variant(
            Gap(">=0.18.0,<0.28.0", Contains(V2_EXECUTE.where, "get_uniform_token_count")),
            V2_RUNNER_BUILT.on(lambda plan, runner: V2_EXECUTE.wrap(runner, _execute_on_v2)),
            Wrap(_UNIFORM_ON_V2, lambda call: None if _has_undrafted.get() else call.proceed()),
            V2_EXECUTE,
        ),
    ),
    upstream=fixed_file("0.28.0", "v1/worker/gpu/model_runner.py"),
)
PATCHES = STATES, MAMBA_STATES, GATES, GRAPHS
