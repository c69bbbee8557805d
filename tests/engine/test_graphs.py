"""CUDA graphs, emulated: that a replay is like a real one, and that stages agree on them."""

import pytest
import torch

from eagle_patch_reference.engine import launch, with_graphs
from eagle_patch_reference.process import in_child
from support import release
from support.capabilities import assert_right, fault
from support.compiling import assert_compiled_right
from support.marks import every_release, needs, slow
from support.parallel_cases import weaken_the_drafts_graph_support
from support.target_cases import attentive, keyed

pytestmark = needs("0.10.1")


def replay_by_hand():
    from eagle_patch_reference.platform import graphs

    graphs.install()
    buffer, scale, calls = torch.ones(2), [2.0], []
    first, second = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(first):
        calls.append("ran")
        dropped = torch.ops._C.weak_ref_tensor(buffer * scale[0])
    with torch.cuda.graph(second):
        kept = buffer + 100

    scale[0] = 3.0
    buffer.fill_(5)
    first.replay()
    assert (dropped.tolist(), calls) == ([10, 10], ["ran"]), "buffers are read, scalars are frozen"
    second.replay()
    assert dropped.tolist() == kept.tolist() == [105, 105], "a block that nobody owns is reused"
    with pytest.raises(RuntimeError, match="cannot wait"), torch.cuda.graph(first):
        buffer.sum().item()
    return True


def test_a_replay_runs_no_python_and_graphs_share_their_memory():
    outcome = in_child(replay_by_hand, env={})
    assert outcome.value, outcome.log


def embed_outside_the_graph():
    """Deliberately unsafe: the draft's graph is given a new tensor at each call."""
    from vllm.model_executor.models.llama_eagle3 import Eagle3LlamaForCausalLM as Head

    forward = Head.forward

    def forward_copies(head, input_ids, positions, hidden_states, **rest):
        return forward(head, input_ids, positions, hidden_states.clone(), **rest)

    Head.forward = forward_copies


@needs("0.11.1")
def test_an_unsafe_capture_is_caught(workshop):
    pair = keyed(workshop, "deepseek_v3")
    eager = launch(pair, patched=True, prepare=embed_outside_the_graph)
    assert fault(eager, pair) is None
    # Inside a full graph, the copy would be replayed too.
    options = with_graphs(cudagraph_mode="PIECEWISE")
    replayed = launch(pair, patched=True, prepare=embed_outside_the_graph, **options)
    assert replayed.replayed == release.REPLAYED
    assert fault(replayed, pair) == "wrong drafts, silently"


@needs("0.11.1")
@every_release
def test_stages_agree_when_the_drafts_builder_supports_fewer_graphs(workshop):
    pair = attentive(workshop, "deepseek_v3", steps=2)
    # Only with full graphs are these rounded up to whole requests.
    options = with_graphs(cudagraph_capture_sizes=[4, 16]) | {"pipeline_parallel_size": 2}
    outcome = launch(pair, patched=True, prepare=weaken_the_drafts_graph_support, **options)
    assert_compiled_right(outcome, pair)


@slow
@needs("0.11.0")
def test_two_ranks(workshop):
    pair = attentive(workshop, "deepseek_v3")
    assert_compiled_right(launch(pair, patched=True, tensor_parallel_size=2, **with_graphs()), pair)


def without_static_graphs():
    """What vLLM's base ``Platform`` says, and so any plugin that does not override it."""
    from vllm.platforms import current_platform

    type(current_platform).support_static_graph_mode = classmethod(lambda cls: False)


@every_release
@needs("0.11.0")
def test_a_platform_without_graphs(workshop):
    pair, sizes = attentive(workshop, "llama"), {"cudagraph_capture_sizes": []}
    outcome = launch(pair, patched=True, prepare=without_static_graphs, compilation_config=sizes)
    assert_right(outcome, pair)
