"""vLLM's CPU build under test, and the launches that its row of the matrix has."""

import multiprocessing
import os

from eagle_patch import matrix
from eagle_patch_reference import engine
from support import release
from support.capabilities import Capability
from support.cases import CAPABILITIES
from support.draft_cases import qwen2_eagle
from support.target_cases import attentive

ROW = matrix.load_cpu_builds().get(release.row_name())
IS_REAL = bool(ROW) and ROW.install["kernels"] == "real"
#: Without a Triton for the CPU, the build uses V1 for as long as there is one.
RUNNER = next(iter(release.RUNNERS))
#: The build spawns its engine and its workers, each of which then imports vLLM anew.
SPAWNED = {"env": {"VLLM_ENABLE_V1_MULTIPROCESSING": "1"}, "distributed_executor_backend": "mp"}
#: The default launch, which Inductor compiles.
COMPILED = {"enforce_eager": False}


def _unbound():
    """Two engines share the cores. Each release has its own word for that, and 0.20's fails."""
    if release.within("0.20.0", "0.21.0"):
        return "|".join([",".join(map(str, os.sched_getaffinity(0)))] * 2)
    return "all|all" if release.before("0.11.1") else "nobind"


def set_up():
    del os.environ["EAGLE_PATCH_REFERENCE"]
    if release.before("0.20.0"):  # after which the stand-in interprets Triton
        del os.environ["TRITON_INTERPRET"], os.environ["CUDA_VISIBLE_DEVICES"]
    if not IS_REAL:  # so that norms and the like are vLLM's PyTorch code
        engine.DEFAULTS["compilation_config"] = {"custom_ops": ["none"]}
    os.environ.update(VLLM_CPU_KVCACHE_SPACE="1", VLLM_ENABLE_V1_MULTIPROCESSING="0")
    os.environ["VLLM_CPU_OMP_THREADS_BIND"] = _unbound()
    engine.DEFAULTS["distributed_executor_backend"] = "uni"
    os.environ.update(release.RUNNERS[RUNNER])


def _fork_the_workers():
    """Which saves each a quarter of a minute."""
    fork = multiprocessing.get_context("fork")
    multiprocessing.get_context = lambda method=None: fork


def _qwen2(workshop):
    return attentive(workshop, "qwen2")


_FORKED = {"prepare": _fork_the_workers, "distributed_executor_backend": "mp"}
_AS_ELSEWHERE = (
    *("eagle3-deepseek-v3", "eagle3-qwen2", "eagle3-qwen2-moe", "eagle3-phi3"),
    *("layout-specforge", "own-kv-heads", "three-draft-tokens"),
)
_OWN = (
    Capability("eagle1-three-tokens", lambda workshop: qwen2_eagle(workshop, steps=3)),
    Capability("compiled", _qwen2, COMPILED),
    Capability("two-ranks", _qwen2, _FORKED | {"tensor_parallel_size": 2}),
)
CASES = {case.name: case for case in (*map(CAPABILITIES.get, _AS_ELSEWHERE), *_OWN)}
