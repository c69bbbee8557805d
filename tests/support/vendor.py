"""The vendor's package under test, and what its stand-in device needs."""

import os
from importlib.metadata import distributions

from packaging.version import Version

from eagle_patch_reference import engine
from eagle_patch_reference.models.targets import FAMILIES

_FOUND = [x for name in ("vllm-ascend", "vllm-kunlun") for x in distributions(name=name)]
#: Such as ``ascend``. None in an environment of plain vLLM.
NAME = _FOUND[0].name[len("vllm-") :] if _FOUND else None
VERSION = _FOUND[0].version if _FOUND else None
#: As the matrix and ``make test VENDOR=`` name it.
KEY = f"{NAME}-{VERSION}"


def is_ascend(since="0", until="99"):
    return NAME == "ascend" and Version(since) <= Version(VERSION) < Version(until)


#: It has only the V2 runner, which cannot do without Triton.
ON_V2 = is_ascend("0.34")


def yarn(factor):
    scales = {"factor": factor, "mscale": 1.0, "mscale_all_dim": 1.0}
    return {"type": "yarn", "original_max_position_embeddings": 256} | scales


def set_up():
    del os.environ["EAGLE_PATCH_REFERENCE"]
    if is_ascend("0.19"):
        unbound = {"enable_cpu_binding": False}
        engine.DEFAULTS.update(kv_cache_memory_bytes=32 << 20, additional_config=unbound)
    if is_ascend("0.19", "0.34"):  # their compiler's output cannot be saved by CUDA's newer torch
        os.environ["VLLM_USE_AOT_COMPILE"] = "0"
    if ON_V2:
        engine.DEFAULTS["kernel_config"] = {"enable_jit_warmup": False}
    else:  # without Triton, they use their torch code
        del os.environ["TRITON_INTERPRET"], os.environ["CUDA_VISIBLE_DEVICES"]
    if NAME == "kunlun":
        engine.DEFAULTS["worker_cls"] = "xpu_worker.Worker"
        # Its latent attention takes only the sizes of the published models.
        for family in ("deepseek_v2", "deepseek_v3"):
            FAMILIES[family] |= {"kv_lora_rank": 512, "qk_rope_head_dim": 64}
            FAMILIES[family]["rope_scaling"] = yarn(40.0)  # whose scale its prefill always has
        # Its router's kernel always makes the chosen experts' weights add up to 1.
        for family in ("qwen2_moe", "qwen3_moe"):
            FAMILIES[family]["norm_topk_prob"] = True
    if is_ascend(
        until="0.13.0rc2"
    ):  # whose latent attention needs YaRN, as the published models have
        for family in ("deepseek_v2", "deepseek_v3"):
            FAMILIES[family]["rope_scaling"] = yarn(1.0)
        # It ranks groups of experts as DeepSeek-V3 does only where there are 256 experts.
        FAMILIES["deepseek_v3"]["n_group"] = 1


def with_graphs(mode):
    """ACL graphs, but without the fusions and the compiler that need the real device."""
    options = {"enforce_eager": False, "compilation_config": {"cudagraph_mode": mode}}
    if NAME == "kunlun":
        options["compilation_config"]["use_inductor"] = False
    if is_ascend("0.12"):
        passes = dict.fromkeys(("fuse_norm_quant", "fuse_qknorm_rope"), False)
        if is_ascend("0.14"):
            passes |= {"fuse_muls_add": False, "enable_npugraph_ex": False}
        config = engine.DEFAULTS.get("additional_config", {})
        options["additional_config"] = config | {"ascend_compilation_config": passes}
    return options
