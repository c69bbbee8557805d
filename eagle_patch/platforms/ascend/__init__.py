"""vllm-ascend has its own runner and drafter. Here is where each version's can be attached to."""

from typing import Any

from eagle_patch.backends.builder_methods import BUILD, declared
from eagle_patch.core import Call, Hook, OnInstance, Wrap
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.attention.latent_target import give_dense_specs
from eagle_patch.patches.heads.shared_weights import remember_own
from eagle_patch.patches.proposer.backend_dispatch import capture_v2
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.ascend.caches import RUNNER
from eagle_patch.seams.config import CONFIGURING_ENGINE
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.planned import SharedMethod, Step, around, around_any_launch, in_argument
from eagle_patch.seams.runners import V1_NAMES, V1_RUNNER
from eagle_patch.seams.views import Proposer, Runner, VllmConfig
from eagle_patch.text import logger

from . import backend_steps, caches, orders, proposer, records, speculator

# Up to 0.11.0 it is a copy of the V1 runner, and not a subclass.
V1_NAMES.add(RUNNER.partition(":")[2])
_EARLY_NOISE = "enable_async_exponential"
_IN_FULL_GRAPHS = (
    "on vllm-ascend with full graphs, the backend is not called for the capture. Later it is "
    "called for every step before any has run, and only the lengths in its metadata are read."
)


class _Proposer:
    """The seams of their V1 proposer, whose class has changed its name."""

    def __init__(self, name: str) -> None:
        self.name = f"{proposer.MODULE}:{name}"
        self.drafting: SharedMethod[Proposer] = SharedMethod(f"{self.name}._propose")
        self.dummy_run: SharedMethod[Proposer] = SharedMethod(f"{self.name}.dummy_run")
        self.own_weights = self.loading(proposer.load_head)
        self.dense_runner = tuple(
            seam.planned.on(caches.show_a_dense_runner) for seam in (self.drafting, self.dummy_run)
        )
        self.orders = records.draft_control(self.drafting.innermost.on(orders.follow))
        self.dummy_round = self.dummy_run.any_launch.on(backend_steps.dummy_round)
        self.backends = records.backends(
            self.drafting.any_launch.on(backend_steps.round_prepared_ahead),
            self.dummy_round,
            OnInstance(f"{self.name}.{proposer.NEXT_STEP.name}"),
            declared(BUILD),
        )

    def loading(self, step: Step) -> Patch:
        return records.own_weights(
            around(f"{proposer.MODULE}:get_model", remember_own, find_plan=in_argument),
            around(f"{self.name}.load_model", step, parameters=("model",)),
        )


def _avoid_full_graphs(plan: Plan, config: VllmConfig) -> None:
    """0.11.0 captures them for one token a request, and replays them to test drafts too."""
    mode: Any = config.compilation_config.cudagraph_mode
    if mode is not None and mode.has_full_cudagraphs():
        logger.warning("This vllm-ascend cannot test drafts in a full graph. It uses PIECEWISE.")
        config.compilation_config.cudagraph_mode = type(mode).PIECEWISE


def _draw_noise_for_each_token(plan: Plan, config: Any) -> None:
    """They would draw it once for a step, in a shape that fits no call of the sampler."""
    if config.additional_config and config.additional_config.get(_EARLY_NOISE):
        logger.warning("%s does not work with speculation, so it is off.", _EARLY_NOISE)
        config.additional_config = config.additional_config | {_EARLY_NOISE: False}


_OWN_NOISE = records.own_noise(CONFIGURING_ENGINE.on(_draw_noise_for_each_token))


def _keep_sampled_tokens(plan: Plan, call: Call[Runner]) -> object:
    """Their runner does not tell its batch, whose requests are left with placeholders."""
    output = call.proceed()
    if hasattr(output, "async_copy_ready_event"):
        call.instance.input_batch.set_async_sampled_token_ids(
            output.sampled_token_ids_cpu, output.async_copy_ready_event
        )
    return output


def _on_0_11() -> Adapter:
    theirs = _Proposer("EagleProposer")
    whole_round: SharedMethod[Proposer] = SharedMethod(f"{theirs.name}.generate_token_ids")
    return Adapter(
        versions="==0.11.0",
        patches=(
            records.limits(takes_layers=False),
            theirs.loading(proposer.load_head_for_the_decoder),
            records.no_aux_states(around(f"{RUNNER}.load_model", proposer.feed_final_state)),
            records.piecewise_graphs(CONFIGURING_ENGINE.on(_avoid_full_graphs)),
            records.cache_slots(caches.SLOTS),
            records.dense_head(
                around(f"{RUNNER}.get_kv_cache_spec", give_dense_specs),
                *caches.OWN_LAYOUT_IN_0_11,
                caches.SHORT_PROMPTS,
                caches.TARGETS_ORDER,
                whole_round.planned.on(caches.show_a_dense_runner),
            ),
            records.backends(
                theirs.drafting.any_launch.on(backend_steps.round_edited_in_place),
                theirs.dummy_round,
                declared(BUILD),
            ),
            records.draft_control(theirs.drafting.innermost.on(orders.follow_in_0_11)),
        ),
        bypasses=(PROPOSER, V1_RUNNER),
    )


def _on_0_13() -> Adapter:
    theirs = _Proposer("EagleProposer")
    next_step = around(
        f"{theirs.name}.{proposer.NEXT_STEP.name}",
        proposer.correct_the_metadata,
        parameters=("draft_step", "used_update_positions"),
    )
    return Adapter(
        versions="==0.13.0",
        patches=(
            records.limits(takes_layers=False),
            records.ROTARY_TABLE,
            _OWN_NOISE,
            theirs.own_weights,
            records.dense_head(
                *caches.OWN_LAYOUT,
                caches.SHORT_PROMPTS,
                caches.TARGETS_GRAPHS,
                *theirs.dense_runner,
                around(f"{theirs.name}._update_full_graph_params", caches.update_graphs_as_dense),
            ),
            records.rejected_tokens(next_step),
            records.past_tokens(around(f"{RUNNER}.sample_tokens", _keep_sampled_tokens)),
            theirs.backends,
            theirs.orders,
        ),
        bypasses=(PROPOSER,),
        backend_limits=(_IN_FULL_GRAPHS,),
    )


def _from_0_17(versions: str, *, is_before_0_18: bool) -> Adapter:
    theirs = _Proposer("SpecDecodeBaseProposer")
    dense_head = records.dense_head(*caches.OWN_LAYOUT, caches.SHORT_PROMPTS, *theirs.dense_runner)
    head_graphs = records.head_graphs(
        theirs.drafting.planned.on(proposer.replay_only_uniform_batches), proposer.CHOOSE_GRAPH
    )
    return Adapter(
        versions=versions,
        patches=(
            records.limits(takes_layers=True),
            records.ROTARY_TABLE,
            _OWN_NOISE,
            theirs.own_weights,
            *((dense_head, head_graphs) if is_before_0_18 else ()),
            records.rejected_tokens(
                Hook(theirs.drafting.where, parameters=("num_rejected_tokens_gpu",)),
                theirs.drafting.planned.on(proposer.correct_the_batch),
                proposer.NEXT_STEP,
            ),
            theirs.backends,
            theirs.orders,
        ),
        bypasses=(PROPOSER,),
        backend_limits=(_IN_FULL_GRAPHS,),
    )


def _on_0_35() -> Adapter:
    module, theirs = speculator.MODULE, speculator.THEIRS
    later_steps = around(
        f"{theirs}._run_multi_step_decode",
        speculator.leave_out_rejected,
        parameters=("input_batch", "num_rejected", "num_reqs"),
    )
    return Adapter(
        versions="==0.35.0rc1",
        patches=(
            records.ROTARY_TABLE,
            records.rejected_tokens(speculator.HOST_LENGTHS, later_steps),
            records.backends(
                *(
                    Wrap(f"{holder}:build_attn_metadata_wrapper", speculator.keep_our_swap_on_top)
                    for holder in (module, "vllm_ascend.worker.v2.attn_utils")
                ),
                around_any_launch(f"{theirs}._build_attn_metadata", speculator.give_the_last_word),
                around_any_launch(f"{theirs}.capture", capture_v2),
            ),
        ),
        backend_limits=(
            "on vllm-ascend with full graphs, the replayed decode steps take their lengths from "
            "the batch, and not from the backend's metadata.",
        ),
    )


ADAPTERS = (
    _on_0_11(),
    _on_0_13(),
    _from_0_17("==0.17.0rc1", is_before_0_18=True),
    _from_0_17("==0.18.0", is_before_0_18=False),
    _on_0_35(),
)
