"""Pipeline stages, tensor and sequence parallelism, and Ray."""

import importlib.util
import itertools
import re
from dataclasses import replace

import pytest

from eagle_patch_reference.engine import launch
from support import ray_cluster, release
from support.capabilities import assert_right, fault
from support.compiling import DYNAMO, assert_compiled_right, compiled
from support.draft_cases import IDS, qwen2_eagle, unnamed
from support.family_cases import MODELS, Model
from support.marks import every_release, needs, slow
from support.parallel_cases import (
    STAGE_IDS,
    as_v32,
    force_sequence_parallelism,
    use_nvidia_classes,
)
from support.target_cases import EDGE_IDS, attentive, keyed

DEEPSEEK = "deepseek_v3"


def split(layers):
    env = {"VLLM_PP_LAYER_PARTITION": layers}
    return {"pipeline_parallel_size": layers.count(",") + 1, "env": env}


def forbid_asking_for_drafts():
    from vllm.v1.executor.multiproc_executor import MultiprocExecutor

    take, asks = MultiprocExecutor.take_draft_token_ids, itertools.count()

    def take_early(executor):
        assert next(asks) < 2, "it may ask only until the first batch has left both stages"
        return take(executor)

    MultiprocExecutor.take_draft_token_ids = take_early


@slow
@needs("0.10.2", until="0.30.0")
def test_the_engine_does_not_wait_for_the_last_stages_drafts(workshop):
    pair = keyed(workshop, DEEPSEEK, STAGE_IDS)
    options = {"pipeline_parallel_size": 2, "env": release.STAGED_RUNNER}
    assert_right(launch(pair, patched=True, prepare=forbid_asking_for_drafts, **options), pair)


class TestStages:
    @slow
    @pytest.mark.parametrize(
        ("layers", "ids"),
        [("3,5", (1, 2, 3)), ("2,5,1", (0, 2, 7, 8)), ("3,3,2", (0, 1, 2))],
        ids=["all on the first of two", "uneven, at every edge", "all on the first of three"],
    )
    def test_deepseek(self, workshop, layers, ids):
        pair = keyed(workshop, DEEPSEEK, ids)
        assert_right(launch(pair, patched=True, **split(layers)), pair)

    @slow
    def test_compiled(self, workshop, tmp_path):
        pair = keyed(workshop, DEEPSEEK, STAGE_IDS)
        outcome = compiled(pair, tmp_path, compilation_config=DYNAMO, **split("4,2,2"))
        assert_compiled_right(outcome, pair)

    @slow
    def test_three_tokens_with_the_targets_embedding(self, workshop):
        pair = attentive(workshop, DEEPSEEK)
        assert_right(launch(pair, patched=True, **split("3,2,3")), pair)

    @slow
    def test_chunked_and_preempted(self, workshop):
        pair = attentive(workshop, "mixtral")
        tight = {"block_size": 8, "num_gpu_blocks_override": 13, "max_model_len": 80}
        outcome = launch(pair, patched=True, max_num_batched_tokens=24, **tight, **split("4,4"))
        assert outcome.error is None, outcome.log
        assert outcome.value.preemptions > 0
        assert outcome.value.completions == pair.completions
        # A request that resumes does so without its draft.
        assert sum(outcome.value.counts[1]) >= 0.75 * sum(pair.counts[1])

    @slow
    @pytest.mark.parametrize(
        "name", ["qwen2_moe", "qwen3", "qwen3-moe", "gemma3", "cohere", "internlm2"]
    )
    def test_other_families(self, workshop, name):
        model = MODELS.get(name) or Model(name)
        target = workshop.target(model.family)
        head = target.eagle3_head(eagle_aux_hidden_state_layer_ids=list(STAGE_IDS))
        pair = model.published(workshop.attentive(target, head, STAGE_IDS, steps=1))
        assert_right(launch(pair, patched=True, **split("4,4"), **model.options), pair)

    @slow
    def test_qwen2_eagle1(self, workshop):
        pair = qwen2_eagle(workshop, steps=3)
        assert_right(launch(pair, patched=True, **split("4,4")), pair)


@every_release
def test_stages_order_a_mixed_batch_alike(workshop):
    """The draft's builder would put fewer requests at the front than the target's."""
    pair = attentive(workshop, DEEPSEEK)
    pair = replace(pair, prompts=pair.prompts[::-1], completions=pair.completions[::-1])
    outcome = launch(pair, patched=True, long_prefill_token_threshold=6, **split("4,4"))
    assert outcome.error is None, outcome.log
    assert outcome.value.completions == pair.completions
    assert outcome.value.counts[1] == pair.counts[1]


@every_release
@needs("0.11.1")
def test_the_scheduling_that_would_hang_is_refused(workshop):
    options = split("4,4") | {"async_scheduling": release.before("0.30.0")}
    outcome = launch(unnamed(workshop), patched=True, **options)
    assert "speculation with pipeline stages needs asynchronous scheduling" in str(outcome.error)
    assert not outcome.began_loading


@needs("0.12.0", until="0.34.0")
def test_the_runner_that_would_hang_is_refused(workshop):
    options = split("4,4")
    options["env"] |= release.RUNNERS["v2" if release.before("0.30.0") else "v1"]
    outcome = launch(qwen2_eagle(workshop), patched=True, **options)
    assert re.search("speculation with pipeline stages needs the V. model runner", outcome.error)
    assert not outcome.began_loading


def test_deepseek_on_two_ranks(workshop):
    pair = keyed(workshop, DEEPSEEK, EDGE_IDS)
    assert_right(launch(pair, patched=True, tensor_parallel_size=2), pair)


def leave_the_shards_apart():
    from eagle_patch.targets import streams

    force_sequence_parallelism()
    streams._gathered = lambda shard: shard


@slow
@needs("0.25.1")
def test_states_sharded_by_sequence_parallelism(workshop):
    # Without expert parallelism, each rank has half of every routed expert and other tokens.
    target = workshop.target(DEEPSEEK, silence="mlp.experts")
    pair = workshop.keyed(target, EDGE_IDS, eagle_aux_hidden_state_layer_ids=list(EDGE_IDS))
    options = {"patched": True, "tensor_parallel_size": 2}
    assert_right(launch(pair, prepare=force_sequence_parallelism, **options), pair)
    ungathered = launch(pair, prepare=leave_the_shards_apart, **options)
    assert ungathered.began_loading
    assert fault(ungathered, pair)


@slow
@needs("0.29.0")
@pytest.mark.parametrize(
    "layout", [{}, {"tensor_parallel_size": 2}, {"pipeline_parallel_size": 2}], ids=str
)
def test_v32s_cuda_classes_at_the_edges(workshop, layout):
    pair = as_v32(keyed(workshop, DEEPSEEK, STAGE_IDS))
    assert_right(launch(pair, patched=True, prepare=use_nvidia_classes, **layout), pair)


@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="this release installs no Ray")
@pytest.mark.skipif(release.before("0.13.0"), reason="one release of each Ray executor is enough")
class TestRay:
    def launch(self, workshop, tmp_path, on_start="", **options):
        """The ids are named only in the driver's environment, which the cluster does not have."""
        pair = workshop.keyed(workshop.target(DEEPSEEK), IDS)
        with ray_cluster.running(tmp_path, on_start) as env:
            env |= {"EAGLE_PATCH_AUX_LAYERS": ",".join(map(str, IDS))}
            options |= {"distributed_executor_backend": "ray", "env": env}
            return pair, launch(pair, patched=True, **options)

    @slow
    @pytest.mark.parametrize("ranks", [1, 2])
    def test_workers_are_patched_with_the_drivers_settings(self, workshop, tmp_path, ranks):
        pair, outcome = self.launch(workshop, tmp_path, tensor_parallel_size=ranks)
        assert_right(outcome, pair)

    @slow
    @pytest.mark.parametrize(
        ("on_start", "message"),
        [
            ("import sys; sys.modules['eagle_patch'] = None", "does not have eagle-patch"),
            ("import eagle_patch; eagle_patch.__version__ = '99'", "has eagle-patch 99"),
        ],
        ids=["lacks the package", "another version"],
    )
    def test_a_worker_that_differs_stops_the_launch(self, workshop, tmp_path, on_start, message):
        _, outcome = self.launch(workshop, tmp_path, on_start)
        assert outcome.error
        assert f"This worker {message}" in outcome.log
        assert not outcome.began_loading
