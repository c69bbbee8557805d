"""vLLM's options that move weights about, or threads, under a target with our capture."""

import gc
from unittest import mock

import torch

from eagle_patch.core.overlay import Overlay
from eagle_patch_reference import engine
from eagle_patch_reference.engine import arguments, launch
from eagle_patch_reference.process import in_child
from support import microbatches, release
from support.capabilities import assert_right
from support.draft_cases import qwen2_eagle
from support.marks import every_release, needs
from support.target_cases import EDGE_IDS, keyed

IN_PROCESS = {"EAGLE_PATCH": "1", "VLLM_ENABLE_V1_MULTIPROCESSING": "0"}


def unused_matrices(options):
    runner = engine.start(options).collective_rpc(lambda worker: worker.model_runner)[0]
    models = runner.get_model(), (getattr(runner, "drafter", None) or runner.speculator).model
    used = {parameter.data_ptr() for model in models for parameter in model.parameters()}
    gc.unfreeze()
    gc.collect()
    alive = (
        x for x in gc.get_objects() if issubclass(type(x), torch.nn.Parameter) and not x.is_meta
    )
    return [tuple(x.shape) for x in alive if x.ndim == 2 and x.data_ptr() not in used]


@every_release
def test_the_qwen2_head_frees_what_it_takes_from_the_target(workshop):
    outcome = in_child(unused_matrices, arguments(qwen2_eagle(workshop)), env=IN_PROCESS)
    assert outcome.value == [], outcome.log


def stop_before_the_weights():
    """FP8's matrix product needs a GPU, so the launch goes no further than building the model."""
    from vllm.distributed import get_pp_group
    from vllm.model_executor.layers.quantization import fp8
    from vllm.model_executor.model_loader.default_loader import DefaultModelLoader

    from eagle_patch_reference.platform import upstream

    def report(loader, model, *args):
        if get_pp_group().is_last_rank:
            others = {parameter.device.type for parameter in model.model.layers.parameters()}
            print(f"Embedding: {model.model.embed_tokens.weight.device}; meta: {'meta' in others}")
        get_pp_group().barrier()
        raise RuntimeError("stopped")

    online = "vllm.model_executor.layers.quantization.online.fp8"
    for module in (fp8.__name__, online):
        if upstream.has_module(module):
            mock.patch(f"{module}.init_fp8_linear_kernel", create=True).start()
    DefaultModelLoader.load_weights = report


@needs("0.16.0")
@every_release
def test_the_last_stages_embedding_is_on_the_device_under_online_quantisation(workshop):
    pair = workshop.keyed(workshop.target("deepseek_v2", first_k_dense_replace=8))
    options = {"pipeline_parallel_size": 2, "quantization": "fp8", "dtype": "bfloat16"}
    options["env"] = {"PYTHONUNBUFFERED": "1"} | release.STAGED_RUNNER
    outcome = launch(pair, patched=True, prepare=stop_before_the_weights, **options)
    assert "Embedding: cpu; meta: True" in outcome.log, outcome.log


def let_the_offloader_take_the_cpu_for_a_device():
    from vllm.model_executor.offloader import prefetch

    prefetch.torch = Overlay(torch, device=lambda name: torch.device("meta"))


@needs("0.17.0")
@every_release
def test_prefetch_offloading(workshop):
    pair = keyed(workshop, "mixtral", EDGE_IDS)
    options = {"offload_group_size": 4, "offload_num_in_group": 1}
    outcome = launch(
        pair, patched=True, prepare=let_the_offloader_take_the_cpu_for_a_device, **options
    )
    assert_right(outcome, pair)
    assert "PrefetchOffloader" in outcome.log


@needs("0.11.0", until="0.34.0")
def test_microbatch_threads_keep_their_own_states(workshop):
    pair = keyed(workshop, "mixtral", EDGE_IDS)
    env = IN_PROCESS | release.RUNNERS["v1"]
    outcome = in_child(microbatches.differences, arguments(pair), env=env, timeout=120)
    assert outcome.error is None, outcome.log
    assert max(outcome.value) < 1e-4
