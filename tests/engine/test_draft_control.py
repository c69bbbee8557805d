"""Draft lengths that change, and lookup beside the head, on real engines."""

import pytest

from eagle_patch.launch.drafting import LENGTH, LOOKUP
from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch, with_graphs
from eagle_patch_reference.process import in_child
from support import draft_oracle, release
from support.capabilities import assert_right
from support.checkpoints import with_target
from support.draft_oracle import assert_every_draft_right
from support.marks import every_release, needs, slow
from support.request_launches import schedulings
from support.target_cases import attentive

#: The first V2 runners have no EAGLE-3.
WAYS = {
    f"{runner}-{scheduling}": options | {"env": env}
    for runner, env in release.RUNNERS.items()
    if runner == "v1" or not release.before("0.17.0")
    for scheduling, options in schedulings(runner)
}


@pytest.mark.parametrize("way", [pytest.param(x, marks=[slow] * (x == "v2-sync")) for x in WAYS])
@every_release
def test_every_draft(workshop, way):
    assert_every_draft_right(draft_oracle.build(workshop), **WAYS[way])


@pytest.mark.parametrize("way", [pytest.param(x, marks=[slow] * (x == "v2-sync")) for x in WAYS])
@every_release
def test_every_draft_without_a_head(workshop, way):
    assert_every_draft_right(draft_oracle.build(workshop), speculative_config=None, **WAYS[way])


@needs("0.10.1")
@pytest.mark.parametrize("way", [pytest.param(x, marks=[slow] * (x != [*WAYS][-1])) for x in WAYS])
def test_with_graphs_and_without_a_head(workshop, way):
    options = WAYS[way] | with_graphs() | {"speculative_config": None}
    assert assert_every_draft_right(draft_oracle.build(workshop), **options).replayed == {"target"}


@needs("0.10.1")
@pytest.mark.parametrize("way", [pytest.param(x, marks=[slow] * (x != [*WAYS][-1])) for x in WAYS])
def test_with_graphs(workshop, way):
    options = WAYS[way] | with_graphs()
    outcome = assert_every_draft_right(draft_oracle.build(workshop), shortens=False, **options)
    assert outcome.replayed == release.REPLAYED


_HEAD_OR_NONE = pytest.mark.parametrize("head", [{}, None], ids=["head", "none"])


@slow
@_HEAD_OR_NONE
def test_on_two_ranks(workshop, head):
    options = {"tensor_parallel_size": 2, "speculative_config": head}
    assert_every_draft_right(draft_oracle.build(workshop), **options)


@slow
@_HEAD_OR_NONE
def test_in_two_stages(workshop, head):
    options = {
        "pipeline_parallel_size": 2,
        "env": release.STAGED_RUNNER,
        "speculative_config": head,
    }
    assert_every_draft_right(draft_oracle.build(workshop), **options)


@slow
def test_with_latent_attention(workshop):
    assert_every_draft_right(draft_oracle.build(workshop, "deepseek_v3"))


def generate_in_batches(arguments, pair, sizes, prepare=None):
    if prepare:
        prepare()
    llm, count = engine.start(arguments), len(pair.completions[0])
    made = [engine.complete(llm, pair.prompts[:size], count) for size in sizes]
    assert all(x.completions == pair.completions[: len(x.completions)] for x in made)
    return [x.counts for x in made], draft_oracle.ours(llm)


def run(pair, sizes, env, prepare=None, **options):
    work = engine.arguments(pair, **options), pair, sizes, prepare
    outcome = in_child(generate_in_batches, *work, env={"EAGLE_PATCH": "1"} | env)
    assert outcome.error is None, outcome.log
    return *outcome.value, outcome.log


@needs("0", until="0.17.0")
@every_release
def test_disable_by_batch_size(workshop):
    """In this process, so that a batch arrives, and without drafts also ends, all at once."""
    pair, env = attentive(workshop, "qwen2"), {"VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
    counts, metrics, _ = run(pair, (3, 4, 3), env, speculative_config={"disable_by_batch_size": 3})
    within, above, within_again = counts
    assert above == (0, [0, 0, 0]) and within == within_again and all(within[1])
    assert metrics["undrafted_requests", "batch-size"] == 4


def test_a_fixed_length_below_the_launchs(workshop):
    pair = attentive(workshop, "qwen2")
    [(_, accepted)], metrics, _ = run(pair, [4], {LENGTH: "2"})
    assert all(accepted[:2]) and accepted[2] == 0 and metrics["draft_length",] == 2


def make_drafts_dear():
    """By the policy's clock, each draft token costs as much as two plain steps."""
    from eagle_patch.draft_control.length import LengthPolicy

    observe = LengthPolicy.observe

    def observe_later(policy, results):
        policy._clock = lambda ended=policy._ended: ended + 1 + 2 * policy._length
        observe(policy, results)

    LengthPolicy.observe = observe_later


@every_release
def test_auto_stops_drafting_where_that_does_not_pay(workshop):
    pair = attentive(workshop, "qwen2")
    counts, metrics, _ = run(pair, [1] * 8, {LENGTH: "auto"}, make_drafts_dear)
    assert counts[0][0] > 5 and sum(drafts for drafts, _ in counts[5:]) < 10
    assert metrics["draft_length",] == 0 and metrics["estimated_speedup",] == 1
    assert metrics["undrafted_requests", "draft-length"] >= 3


@needs("0.24.0")
@every_release
def test_auto_leaves_the_length_to_vllms_own_table(workshop):
    table = {"num_speculative_tokens_per_batch_size": [(1, 4, 2)]}
    pair = attentive(workshop, "qwen2")
    counts, _, log = run(
        pair, [1] * 6, {LENGTH: "auto"}, make_drafts_dear, speculative_config=table
    )
    assert counts[0] == counts[-1] and counts[0][1][1] and not counts[0][1][2]
    assert "so vLLM chooses the draft length" in log


@needs("0.18.1")
@every_release
def test_lookup_refuses_probabilistic_drafting(workshop):
    name = "rejection_sample_method" if release.before("0.21.0") else "draft_sample_method"
    config = {name: "gumbel" if release.within("0.21.0", "0.22.0") else "probabilistic"}
    pair = attentive(workshop, "qwen2")
    outcome = launch(pair, patched=True, env={LOOKUP: "1"}, speculative_config=config)
    assert name in outcome.problems["unsupported"] and not outcome.began_loading


def test_auto_is_refused_where_each_rank_has_a_scheduler(workshop):
    options = {"distributed_executor_backend": "external_launcher", "env": {LENGTH: "auto"}}
    outcome = launch(attentive(workshop, "qwen2"), patched=True, **options)
    assert "external_launcher" in outcome.problems["unsupported"] and not outcome.began_loading


@slow
@needs("0.13.0")
def test_a_recurrent_target_keeps_one_draft_token(workshop):
    pair = workshop.keyed(workshop.target("qwen3_next", decisive=True, same_experts=True))
    half = with_target(pair, config={"dtype": "float16"})
    assert_right(launch(half, patched=True, dtype="float16", env={LENGTH: "0"}), pair)
