"""A shorter draft does less work, with graphs too."""

import re
import traceback

import pytest

from eagle_patch.launch.drafting import LENGTH
from eagle_patch_reference import engine
from eagle_patch_reference.engine import with_graphs
from eagle_patch_reference.process import in_child
from support import release
from support.attention_cases import dense_pair, on
from support.marks import every_release, needs, slow
from support.target_cases import attentive


def note_replays():
    from vllm import forward_context

    from eagle_patch_reference.platform.graphs import Graph

    replay = Graph.replay

    def noted(graph):
        frames = [frame for frame, _ in traceback.walk_stack(None)]
        if any(".spec_decode." in x.f_globals.get("__name__", "") for x in frames):
            print(f"the head replays {len(graph.operations)} operations", flush=True)
        elif batch := next((x.f_locals["desc"] for x in frames if "desc" in x.f_locals), None):
            print(f"a full graph of width {batch.uniform_token_count}", flush=True)
        elif (context := forward_context._forward_context).cudagraph_runtime_mode.name == "FULL":
            batch = context.batch_descriptor
            print(f"a full graph of width {batch.num_tokens // batch.num_reqs}", flush=True)
        replay(graph)

    Graph.replay = noted


def generate(arguments, pair, sizes):
    note_replays()
    llm, count = engine.start(arguments), len(pair.completions[0])
    print("It has started", flush=True)
    made = [engine.complete(llm, pair.prompts[:size], count) for size in sizes]
    assert all(x.completions == pair.completions[: len(x.completions)] for x in made)
    return [x.counts for x in made]


def run(pair, sizes, length, runner, env=None, **options):
    env = {"EAGLE_PATCH": "1", LENGTH: str(length)} | release.RUNNERS[runner] | (env or {})
    outcome = in_child(generate, engine.arguments(pair, **options), pair, sizes, env=env)
    assert outcome.error is None, outcome.log
    return outcome.value, outcome.log.partition("It has started")[2]


_V1, _V2 = needs("0.12.0", "0.34.0"), needs("0.18.0")


@pytest.mark.parametrize(
    ("runner", "gpu"),
    [
        pytest.param("v1", None, marks=[_V1, slow]),
        pytest.param("v1", "hopper", marks=_V1),
        pytest.param("v1", "blackwell", marks=[_V1, slow]),
        pytest.param("v2", None, marks=_V2),
    ],
)
@every_release
def test_each_length_has_a_full_graph(workshop, runner, gpu):
    """Three requests get the graph for four. Without graphs, the same drafts are accepted."""
    pair = dense_pair(workshop) if gpu else attentive(workshop, "qwen2")
    options = on(gpu) if gpu else {}
    counts, log = run(pair, [1, 3], 1, runner, **options, **with_graphs())
    assert log.count("a full graph of width 2") > 10
    assert counts == run(pair, [1, 3], 1, runner, **options)[0]


@pytest.mark.parametrize("runner", [pytest.param("v1", marks=_V1), pytest.param("v2", marks=_V2)])
@every_release
def test_without_a_head_a_plain_step_has_its_full_graph(workshop, runner):
    options = with_graphs() | {"speculative_config": None, "env": {"EAGLE_PATCH": "auto"}}
    _, log = run(attentive(workshop, "qwen2"), [1, 3], 0, runner, **options)
    assert log.count("a full graph of width 1") > 20


@needs("0.17.0")
@every_release
def test_a_shorter_draft_replays_fewer_of_the_heads_passes(workshop):
    def operations_and_counts(length):
        options = (
            with_graphs() | on("hopper") | {"speculative_config": {"num_speculative_tokens": 6}}
        )
        [(drafts, accepted)], log = run(pair, [1], length, "v2", **options)
        return sum(map(int, re.findall(r"the head replays (\d+)", log))) / drafts, accepted

    pair = dense_pair(workshop)
    (short, accepted), (long, _) = map(operations_and_counts, (2, 6))
    assert 0 < short < long / 2
    assert accepted[:2] == run(pair, [1], 2, "v2", **on("hopper"))[0][0][1][:2]


def widths_beside_a_request_without_drafts(arguments, pair):
    from vllm.v1.worker.gpu.model_runner import GPUModelRunner

    from eagle_patch.draft_control.scheduler import DraftControl

    prepare, shorten, seen = GPUModelRunner.prepare_inputs, DraftControl.before_schedule, []

    def noted(*args, **kwargs):
        seen.append((batch := prepare(*args, **kwargs)).num_scheduled_tokens.tolist())
        return batch

    def hold_the_last(control):
        shorten(control)
        for request in control._scheduler.running[3:]:
            request.spec_token_ids = []

    GPUModelRunner.prepare_inputs, DraftControl.before_schedule = noted, hold_the_last
    made = engine.complete(engine.start(arguments), pair.prompts, len(pair.completions[0]))
    assert made.completions == pair.completions
    return seen


@needs("0.17.0")
@every_release
def test_a_request_without_a_draft_does_not_lead_its_batch(workshop):
    pair = attentive(workshop, "qwen2")
    env = {"EAGLE_PATCH": "1", LENGTH: "3", "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}
    work = widths_beside_a_request_without_drafts, engine.arguments(pair), pair
    outcome = in_child(*work, env=env | release.RUNNERS["v2"])
    assert outcome.error is None, outcome.log
    assert [4, 4, 4, 1] in outcome.value and [1, 4, 4, 4] not in outcome.value
