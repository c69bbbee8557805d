"""The vendor's own platform, worker, runner, drafter and attention, over a stand-in device."""

import json
import re
from dataclasses import replace

import pytest

from eagle_patch import matrix
from eagle_patch.platforms.catalogue import installed_adapter
from eagle_patch_reference import engine
from eagle_patch_reference.engine import launch
from eagle_patch_reference.process import in_child
from support import lifecycle, plugins, vendor
from support.capabilities import assert_right, fault
from support.cases import CAPABILITIES
from support.checkpoints import with_draft, with_target
from support.draft_cases import latent_head, neutral_yarn, qwen2_eagle
from support.head_cases import yarn_with_mscale
from support.interpreter import cli
from support.lifecycle import launch_without
from support.marks import slow
from support.target_cases import attentive, keyed

PATCHES = {patch.name for patch in installed_adapter().patches}
#: For each patch of an adapter: a pair that needs it, and what a listed version does without it.
NEEDED_BY = {
    "ascend-dense-draft": (lambda x: keyed(x, "deepseek_v3"), "AssertionError"),
    "ascend-rejected-tokens": (lambda x: attentive(x, "llama"), "wrong drafts"),
    "ascend-own-weights": (lambda x: qwen2_eagle(x, own_lm_head=True), "wrong drafts"),
    "ascend-no-aux-states": (CAPABILITIES["layout-modelopt-no-aux"].build, "wrong drafts"),
    "ascend-cache-slots": (CAPABILITIES["own-kv-heads"].build, "wrong tokens"),
    "ascend-yarn-head": (yarn_with_mscale, "use_mtp"),
    "kunlun-dense-attention": (lambda x: attentive(x, "llama"), "wrong tokens"),
    "kunlun-latent-target": (lambda x: attentive(x, "deepseek_v3"), "wrong tokens"),
}
FOR_FULL_GRAPHS = {"ascend-piecewise-graphs", "ascend-draft-graphs"}


@pytest.mark.parametrize("family", ["llama", "deepseek_v3"])
def test_the_target_alone_gives_transformers_tokens(workshop, family):
    pair = keyed(workshop, family)
    outcome = launch(pair, patched=False, speculative_config=None)
    assert_right(outcome, replace(pair, counts=(0, [])))
    assert outcome.runner is None and f"vllm_{vendor.NAME}" in outcome.log


def test_every_patch_is_shown_to_be_needed():
    with_own_tests = "ascend-backends", "ascend-limits", "ascend-past-tokens"
    with_own_tests += "ascend-draft-control", "ascend-rotary-table", "ascend-own-noise"
    with_own_tests += "ascend-windows", "ascend-whole-states", "ascend-block-drafts"
    with_own_tests += "ascend-graph-sizes", "ascend-logprobs", "kunlun-next-token"
    assert PATCHES.issubset({*NEEDED_BY, *with_own_tests, *FOR_FULL_GRAPHS})


@pytest.mark.parametrize("patch", sorted(PATCHES & NEEDED_BY.keys()))
def test_a_pair_fails_without_its_patch(workshop, patch):
    build, expected = NEEDED_BY[patch]
    pair = build(workshop)
    outcome = launch(pair, patched=True)
    assert_right(outcome, pair)
    [active] = re.findall("is active for this launch: (.*)", outcome.log)
    assert patch in active and active.endswith(f"is vllm-{vendor.NAME} {vendor.VERSION}.")
    assert "needs the patch" not in outcome.log
    found = fault(launch_without(patch, pair), pair)
    assert expected in found if vendor.KEY in matrix.load_vendors() else found


def test_a_target_with_experts_is_probed(workshop):
    """Ascend routes a dummy run's tokens at random."""
    pair = keyed(workshop, "mixtral")
    outcome = launch(pair, patched=True)
    assert_right(outcome, pair)
    assert "Probed MixtralForCausalLM" in outcome.log


def _further(name, **options):
    return pytest.param(options, marks=slow, id=name)


OPTIONS = [pytest.param({}, id="default")]
if vendor.NAME == "ascend":
    OPTIONS += [_further("two-ranks", tensor_parallel_size=2)]
if vendor.is_ascend("0.13"):
    OPTIONS += [_further("async", async_scheduling=True), _further("sync", async_scheduling=False)]
if not (vendor.is_ascend(until="0.13") or vendor.ON_V2):
    unpadded = {"disable_padded_drafter_batch": True}
    OPTIONS += [_further("unpadded", speculative_config=unpadded, async_scheduling=False)]


@pytest.mark.parametrize("options", OPTIONS)
def test_deepseek_with_three_draft_tokens(workshop, options):
    pair = attentive(workshop, "deepseek_v3")
    assert_right(launch(pair, patched=True, **options), pair)


@slow
def test_deepseek_in_a_new_interpreter(workshop):
    """The other launches are forked, with vLLM's runner imported before the vendor's."""
    pair = attentive(workshop, "deepseek_v3")
    work = engine.arguments(pair), pair.prompts, len(pair.completions[0])
    assert_right(in_child(engine.generate, *work, env={"EAGLE_PATCH": "1"}, warm=False), pair)


def test_deepseek_with_only_a_prompt_that_is_shorter_than_a_draft(workshop):
    pair = keyed(workshop, "deepseek_v3")
    prompt, completion = min(
        zip(pair.prompts, pair.completions, strict=True), key=lambda x: len(x[0])
    )
    pair = replace(pair, prompts=[prompt], completions=[completion], steps=len(prompt))
    outcome = launch(pair, patched=True)
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions
    drafts, accepted = outcome.value.counts
    assert accepted[0] == drafts > 0


@slow
def test_chunked_prefill(workshop):
    pair = keyed(workshop, "deepseek_v3")
    outcome = launch(pair, patched=True, max_num_batched_tokens=16)
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts[1] == pair.counts[1]  # drafts after a chunk are counted too


@slow
def test_status_names_the_package_and_lists_only_what_it_reaches():
    report = json.loads(cli("status", "--json").stdout)
    package = {"name": f"vllm-{vendor.NAME}", "version": vendor.VERSION, "has_adapter": True}
    assert report["plugin"] == package
    states = {patch["name"]: patch["state"] for patch in report["patches"]}
    assert {states[name] for name in PATCHES} == {"applied"}
    assert states["next-token"] != "applied" and "failed" not in states.values()
    assert states["mrope-positions"] == "applied" or vendor.NAME == "ascend"


def use_an_older_kernel():
    import kunlun_ops

    newer = kunlun_ops.speculative_attention
    kunlun_ops.speculative_attention = lambda **arguments: newer(**arguments)


if vendor.NAME == "kunlun":

    def test_with_a_kernel_that_takes_no_window(workshop):
        pair = attentive(workshop, "deepseek_v3")
        assert_right(launch(pair, patched=True, prepare=use_an_older_kernel), pair)


for patch in PATCHES & FOR_FULL_GRAPHS:

    @slow
    def test_full_graphs_fail_without_their_patch(workshop, patch=patch):
        pair, options = qwen2_eagle(workshop, steps=3), vendor.with_graphs("FULL_DECODE_ONLY")
        assert fault(launch_without(patch, pair, **options), pair)


if vendor.is_ascend("0.13", "0.34"):

    def test_stages_are_refused_in_the_front_end_and_else_in_the_worker(workshop):
        pair = keyed(workshop, "llama")
        refused = launch(pair, patched=True, pipeline_parallel_size=2)
        assert "Use one stage" in refused.problems["unsupported"]
        stopped = launch_without("ascend-limits", pair, pipeline_parallel_size=2)
        assert "needs the patch 'pipeline-v1'" in stopped.log
        assert stopped.error and not stopped.began_loading

    def test_without_an_adapter_the_worker_finds_what_is_lost(workshop):
        pair = attentive(workshop, "llama")
        work = engine.arguments(pair), pair.prompts, 2, 1, plugins.register_a_backend
        env = {"EAGLE_PATCH": "1"}
        outcome = in_child(lifecycle.run_without_adapter, engine.generate, work, env=env)
        [warning] = re.findall("needs the patch (.*) vllm-ascend .* of its own", outcome.log)
        [active] = re.findall("is active for this launch: (.*)", outcome.log)
        assert "'backends'" in warning and "backends" not in active


if vendor.ON_V2:  # the others refuse every EAGLE-3 head with latent attention

    def test_a_head_may_not_replace_the_targets_rotary_table(workshop):
        pair = CAPABILITIES["layout-torchspec-mla"].build(workshop)
        refused = launch(pair, patched=True)
        assert "rotary settings" in refused.problems["unsupported"] and not refused.began_loading
        assert "wrong tokens" in fault(launch_without("ascend-rotary-table", pair), pair)

    def test_a_head_with_the_targets_rotary_settings_runs(workshop):
        yarn = neutral_yarn(64, 4.0, mscale=0.0, mscale_all_dim=0.0) | {"rope_theta": 1e4}
        pair = with_target(with_draft(latent_head(workshop), config=yarn), config=yarn)
        outcome = launch(pair, patched=True)
        assert outcome.error is None, outcome.log


# Between these, their loader does not take the arguments that their vLLM gives it.
if vendor.is_ascend("0.13", "0.14") or vendor.ON_V2:

    @slow
    def test_netloader_gets_the_patches(workshop):
        """With no peer to fetch from, it hands over to vLLM's loader. Its server is on loopback."""
        pair = keyed(workshop, "mixtral")
        outcome = launch(pair, patched=True, load_format="netloader", model_loader_extra_config={})
        assert_right(outcome, pair)
