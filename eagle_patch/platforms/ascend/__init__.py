"""vllm-ascend has its own runner and drafter. Its code shows where to attach, and what it lacks."""

import ast
from collections.abc import Iterator

from eagle_patch.backends.builder_methods import BUILD, declared
from eagle_patch.core import Contains, Defines, Hook, OnInstance, Part, Provide
from eagle_patch.core.symbols import Symbols
from eagle_patch.launch import Patch
from eagle_patch.launch.methods import EAGLE1, EAGLE3
from eagle_patch.patches.attention.latent_target import give_dense_specs
from eagle_patch.patches.heads.shared_weights import remember_own
from eagle_patch.platforms.adapter import Adapter
from eagle_patch.platforms.ascend.caches import RUNNER
from eagle_patch.seams.config import CONFIGURING_ENGINE, ENGINE_CONFIGURED, without_speculation
from eagle_patch.seams.drafting import PROPOSER
from eagle_patch.seams.planned import SharedMethod, Step, around, in_argument
from eagle_patch.seams.runners import V1_NAMES, V1_RUNNER
from eagle_patch.seams.views import Proposer

from . import (
    backend_steps,
    blocks,
    caches,
    logprobs,
    orders,
    past_tokens,
    proposer,
    records,
    settings,
    speculator,
)

# Up to 0.11.0 it is a copy of the V1 runner, and not a subclass.
V1_NAMES.add(RUNNER.partition(":")[2])
_PACKAGE = "vllm_ascend.spec_decode"
_ROTARY, _YARN = (
    f"vllm_ascend.ops.rotary_embedding:Ascend{kind}RotaryEmbedding" for kind in ("", "YaRN")
)
_ALWAYS_UNIFORM = "(...).dispatch(num_tokens=..., uniform_decode=True, has_lora=...)"
_IN_FULL_GRAPHS = (
    "on vllm-ascend with full graphs, the backend is not called for the capture. Later it is "
    "called for every step before any has run, and only the lengths in its metadata are read."
)


def adapt(code: Symbols) -> Adapter | None:
    for module in (f"{_PACKAGE}.llm_base_proposer", f"{_PACKAGE}.eagle_proposer"):
        for node in getattr(code.tree(module), "body", ()):
            if isinstance(node, ast.ClassDef) and code.find(module, f"{node.name}._propose"):
                return _V1(code, module, node.name).adapter()
    return speculator.adapter() if Defines(speculator.THEIRS).is_in(code) else None


class _V1:
    """Their V1 runner, and the class that has its drafting loop."""

    def __init__(self, code: Symbols, module: str, name: str) -> None:
        self._code, self._module, self._name = code, module, f"{module}:{name}"
        self._drafting, self._dummy_run = map(self._seam, ("_propose", "dummy_run"))
        self._next_step = f"{self._name}.{proposer.NEXT_STEP.name}"
        self._has_own_runner = not self._has(RUNNER, "GPUModelRunner")
        self._edits_in_place = not self._has(self._next_step)
        self._has_own_groups = self._has(self._name, "self.draft_attn_groups")
        self._can_mix = not self._has_own_runner or self._has(f"{RUNNER}.{caches.LATENT_IN_0_11}")

    def adapter(self) -> Adapter:
        if self._edits_in_place:
            shape = f"its own proposer{' and runner' * self._has_own_runner}"
        else:
            shape = f"vLLM's proposer{' with its groups' * self._has_own_groups}"
        return Adapter(
            shape=shape,
            patches=(*self._for_launches(), *self._for_heads(), *self._for_drafting()),
            bypasses=(PROPOSER, *[V1_RUNNER] * self._has_own_runner),
            backend_limits=() if self._edits_in_place else (_IN_FULL_GRAPHS,),
        )

    def _has(self, where: str, snippet: str | None = None) -> bool:
        return (Contains(where, snippet) if snippet else Defines(where)).is_in(self._code)

    def _seam(self, method: str) -> SharedMethod[Proposer]:
        return SharedMethod(f"{self._name}.{method}")

    def _for_launches(self) -> Iterator[Patch]:
        latent = {EAGLE1: not self._edits_in_place}
        latent[EAGLE3] = self._has(self._module, "Eagle3DeepseekV2ForCausalLM")
        takes_latent = [method for method, is_taken in latent.items() if is_taken]
        yield records.limits(self._has_own_groups, self._can_mix, takes_latent)
        if self._has("vllm_ascend.ops.rotary_embedding:_cos_mla"):
            yield records.ROTARY_TABLE
        attention = "vllm_ascend.attention.attention_v1"
        if not self._has(attention, "4 if self.sliding_window is not None else 3"):
            what = "a target with a sliding window on this vllm-ascend"
            way_out = "To get it, set max_model_len to at most the window, or use 0.20.2rc1."
            yield records.windows(without_speculation(what, way_out))
        if self._has("vllm_ascend.ascend_config", f"self.{settings.EARLY_NOISE}"):
            yield records.own_noise(CONFIGURING_ENGINE.on(settings.draw_noise_for_each_token))
        if self._has("vllm_ascend.utils:update_aclgraph_sizes", "enlarged_sizes"):
            yield records.graph_sizes(ENGINE_CONFIGURED.on(settings.keep_graphs_within_a_step))
        if self._edits_in_place:
            yield records.piecewise_graphs(CONFIGURING_ENGINE.on(settings.avoid_full_graphs))
            yield records.whole_states(CONFIGURING_ENGINE.on(settings.keep_states_whole))
        if logprobs.ARE_MISTAKEN.is_in(self._code):
            yield records.logprobs(logprobs.HOOK)
        if not (self._has_own_runner or self._has(RUNNER, "(...).set_async_sampled_token_ids")):
            steps = {"sample_tokens": past_tokens.keep, "_sample": past_tokens.fill_in}
            present = (x for x in steps if self._has(f"{RUNNER}.{x}"))
            yield records.past_tokens(*(around(f"{RUNNER}.{x}", steps[x]) for x in present))

    def _for_heads(self) -> Iterator[Patch]:
        load = proposer.load_head_for_the_decoder if self._edits_in_place else proposer.load_head
        yield records.own_weights(
            around(f"{self._module}:get_model", remember_own, find_plan=in_argument),
            around(f"{self._name}.load_model", load, parameters=("model",)),
        )
        if self._has(_ROTARY, "self.use_mtp") and not self._has(_YARN, "self.use_mtp"):
            # It borrows the plain class's method, which reads this for a head.
            yield records.yarn_head(Provide(f"{_YARN}.use_mtp", value=False))
        if self._edits_in_place:
            yield records.no_aux_states(around(f"{RUNNER}.load_model", proposer.feed_final_state))
            yield records.cache_slots(caches.SLOTS)
        if self._can_mix and not self._has(RUNNER, "self._get_layer_kv_cache_specs"):
            yield records.dense_head(caches.SHORT_PROMPTS, *self._for_a_dense_head())

    def _for_a_dense_head(self) -> Iterator[Part]:
        if self._has_own_runner:
            yield around(f"{RUNNER}.get_kv_cache_spec", give_dense_specs)
            yield from (caches.OWN_LAYOUT_IN_0_11, caches.TARGETS_ORDER)
        else:
            yield from caches.OWN_LAYOUT
        rounds = [self._drafting, self._dummy_run]
        if self._edits_in_place:
            rounds = [self._seam("generate_token_ids")]
        yield from (seam.planned.on(caches.show_a_dense_runner) for seam in rounds)
        if not (self._edits_in_place or self._has_own_groups):
            yield around(f"{self._name}._update_full_graph_params", caches.update_graphs_as_dense)
            if self._has(caches.DUMMY_METADATA):
                yield caches.TARGETS_GRAPHS

    def _for_drafting(self) -> Iterator[Patch]:
        drafting, next_step = self._drafting, OnInstance(self._next_step)
        if self._has_own_groups:
            yield records.rejected_tokens(
                Hook(drafting.where, parameters=("num_rejected_tokens_gpu",)),
                drafting.planned.on(proposer.correct_the_batch),
                next_step,
            )
            if self._has(drafting.where, _ALWAYS_UNIFORM):
                uniform = drafting.planned.on(proposer.replay_only_uniform_batches)
                yield records.head_graphs(uniform, proposer.CHOOSE_GRAPH)
        elif not self._edits_in_place:
            parameters = "draft_step", "used_update_positions"
            yield records.rejected_tokens(
                around(self._next_step, proposer.correct_the_metadata, parameters=parameters)
            )
        elif not self._has(drafting.where, "attn_metadata.query_start_loc_list = ..."):
            yield records.rejected_tokens(drafting.planned.on(proposer.correct_in_place))
        steps = backend_steps
        each_round = (
            steps.round_edited_in_place if self._edits_in_place else steps.round_prepared_ahead
        )
        yield records.backends(
            drafting.any_launch.on(each_round),
            self._dummy_run.any_launch.on(steps.dummy_round),
            declared(BUILD),
            *[next_step] * (not self._edits_in_place),
        )
        yield records.block_drafts(
            drafting.innermost.on(blocks.draft), can=not self._edits_in_place
        )
        follow: Step = (
            orders.follow_in_0_11 if self._has(drafting.where, "cu_num_tokens") else orders.follow
        )
        serves_mtp = not self._code.has_module(f"{_PACKAGE}.mtp_proposer")
        hooks = drafting.innermost.on(follow), orders.without_a_head(OnInstance(drafting.where))
        yield records.draft_control(*hooks, serves_mtp=serves_mtp)
