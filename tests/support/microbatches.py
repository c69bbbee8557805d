"""vLLM's own microbatch threads on a loaded target. A whole launch of them needs DeepEP."""

import threading
from unittest import mock

import torch

from eagle_patch_reference import engine


def _two_microbatches(runner, barrier, tokens):
    from vllm.forward_context import get_forward_context, set_forward_context
    from vllm.v1.worker.gpu_ubatch_wrapper import UbatchMetadata
    from vllm.v1.worker.ubatching import make_ubatch_contexts

    contexts = []
    for _ in range(2):
        with set_forward_context(None, runner.vllm_config):
            contexts.append(get_forward_context())
    stream = torch.cuda.Stream()
    turns = make_ubatch_contexts(2, stream, stream, contexts, barrier)
    return [
        UbatchMetadata(turn, half, half * 0, None, None, len(half))
        for turn, half in zip(turns, tokens.chunk(2), strict=True)
    ]


def _plan_for_microbatches():
    """The option is on only while we plan, since vLLM would refuse it here."""
    from eagle_patch.core import swapped
    from eagle_patch.launch import builders

    from_config = builders.from_config

    def with_the_option(config, *args):
        with swapped(config.target_parallel_config, "enable_dbo", True):
            return from_config(config, *args)

    builders.from_config = with_the_option


@torch.inference_mode()
def differences(options):
    """How far the threads' states are from one whole batch's: when run, and when captured."""
    from vllm.forward_context import set_forward_context
    from vllm.v1.worker.gpu_ubatch_wrapper import UBatchWrapper
    from vllm.v1.worker.ubatching import dbo_yield

    from eagle_patch_reference.platform import graphs

    _plan_for_microbatches()
    runner = engine.start(options).collective_rpc(lambda worker: worker.model_runner)[0]
    model, tokens = runner.get_model(), torch.arange(8)
    with set_forward_context(None, runner.vllm_config):
        hidden_states, aux_states = model(input_ids=tokens, positions=tokens * 0)
    whole = torch.stack([hidden_states, *aux_states])

    for layer in model.model.layers:  # as the exchange between experts does, in every layer
        layer.self_attn.register_forward_hook(lambda *_: dbo_yield())
    wrapper = object.__new__(UBatchWrapper)
    vars(wrapper).update(
        vllm_config=runner.vllm_config,
        runnable=model,
        device=runner.device,
        ready_barrier=threading.Barrier(3),
        cudagraphs={},
        cudagraph_wrapper=None,
        graph_pool=None,
    )
    graphs.install()
    torch.cuda.set_device = torch.accelerator.set_device_index = mock.Mock()
    torch.cuda.current_blas_handle = mock.Mock()
    run = wrapper._run_ubatches(_two_microbatches(runner, wrapper.ready_barrier, tokens), model)
    wrapper._capture_ubatches(_two_microbatches(runner, wrapper.ready_barrier, tokens), model)
    (graph,) = wrapper.cudagraphs.values()
    return [float((torch.stack([x, *aux]) - whole).abs().max()) for x, aux in (run, graph.outputs)]
