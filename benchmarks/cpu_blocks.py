"""The time to draft seven tokens on vLLM's CPU build: as a block, and in an EAGLE-3 head's passes.

Each head has five layers of Qwen3-0.6B's shape and random weights, and the first two share the
target's ``lm_head``. The target has only eight layers, since it is not timed.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from eagle_patch_reference import engine
from eagle_patch_reference.process import in_child

_LENGTH, _CONTEXT, _TOKENS = 7, 256, 40
_TARGET = {
    "architectures": ["Qwen3ForCausalLM"],
    "model_type": "qwen3",
    "vocab_size": 151936,
    "num_hidden_layers": 8,
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "max_position_embeddings": 2048,
    "rms_norm_eps": 1e-6,
}
_HEAD = _TARGET | {"num_hidden_layers": 5}
_EAGLE3 = _HEAD | {"architectures": ["Eagle3LlamaForCausalLM"], "model_type": "llama"}
_BLOCK = _HEAD | {"architectures": ["DFlashDraftModel"], "block_size": _LENGTH + 1}
_BLOCK["dflash_config"] = {"mask_token_id": 0, "target_layer_ids": [1, 3, 4]}
_HEADS = {
    "a DFlash block": _BLOCK,
    "EAGLE-3": _EAGLE3,
    "EAGLE-3 with 32,000 outputs": _EAGLE3 | {"draft_vocab_size": 32000},
}
_ENV = {
    "EAGLE_PATCH": "1",
    "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
    "OMP_NUM_THREADS": "1",
    "VLLM_CPU_OMP_THREADS_BIND": "nobind",
    "VLLM_CPU_KVCACHE_SPACE": "1",
}


def _milliseconds(target: Path, head: Path) -> float:
    if "draft_vocab_size" in json.loads((head / "config.json").read_text()):
        from vllm.model_executor.models.llama_eagle3 import Eagle3LlamaForCausalLM

        # Loading real weights sets this. Without it, the head gets the target's whole lm_head.
        Eagle3LlamaForCausalLM.has_own_lm_head = True
    speculative = {"model": str(head), "num_speculative_tokens": _LENGTH}
    options = {"model": str(target), "speculative_config": speculative, "load_format": "dummy"}
    limits = dict.fromkeys(("max_model_len", "max_num_batched_tokens"), 2 * _CONTEXT)
    as_served = {"dtype": "bfloat16", "enforce_eager": False, "distributed_executor_backend": "uni"}
    llm, seconds = engine.start(engine.DEFAULTS | options | limits | as_served), []

    def time_the_drafter(worker: Any) -> None:
        draft = worker.model_runner.propose_draft_token_ids

        def timed(*args: Any) -> object:
            started, drafts = time.perf_counter(), draft(*args)
            seconds.append(time.perf_counter() - started)
            return drafts

        worker.model_runner.propose_draft_token_ids = timed

    llm.collective_rpc(time_the_drafter)
    engine.complete(llm, [list(range(_CONTEXT))], _TOKENS)
    return 1000 * statistics.median(seconds[2:])


def main(folder: Path) -> None:
    for name, config in {"target": _TARGET, **_HEADS}.items():
        (folder / name).mkdir()
        (folder / name / "config.json").write_text(json.dumps(config))
    times: list[float] = []
    for name in _HEADS:
        outcome = in_child(_milliseconds, folder / "target", folder / name, env=_ENV, warm=False)
        if outcome.error:
            raise SystemExit(outcome.log)
        times.append(outcome.value)
        print(f"{name:28} {times[-1]:7.1f} ms; the block takes {times[0] / times[-1]:.2f} of that")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
