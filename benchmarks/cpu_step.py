"""What a step costs for a target of Qwen2.5-1.5B's shape, with random weights, beside llama.cpp.

It has the demo's tokenizer. llama.cpp's `llama-bench` must be on the path.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import gguf
import torch
from transformers import AutoTokenizer

from examples.demo import prompts, race
from examples.demo.target import MODEL

_LAYERS, _HIDDEN, _WIDE, _HEADS, _KV_HEADS, _VOCABULARY = 28, 1536, 8960, 12, 2, 151936
_TARGET = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "vocab_size": _VOCABULARY,
    "num_hidden_layers": _LAYERS,
    "hidden_size": _HIDDEN,
    "intermediate_size": _WIDE,
    "num_attention_heads": _HEADS,
    "num_key_value_heads": _KV_HEADS,
    "max_position_embeddings": 2048,
    "tie_word_embeddings": True,
}
#: As the published heads are: one layer of the target's, and a vocabulary of 32,000.
_HEAD = _TARGET | {"num_hidden_layers": 1, "draft_vocab_size": 32000, "tie_word_embeddings": False}
#: About the length of a request, half way through its answer.
_CONTEXT = 64


def write_gguf(path: Path) -> None:
    """In float16, which takes as many bytes to read as bfloat16."""
    writer, kv = gguf.GGUFWriter(path, "llama"), _HIDDEN // _HEADS * _KV_HEADS
    writer.add_block_count(_LAYERS)
    writer.add_context_length(2048)
    writer.add_embedding_length(_HIDDEN)
    writer.add_feed_forward_length(_WIDE)
    writer.add_head_count(_HEADS)
    writer.add_head_count_kv(_KV_HEADS)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_vocab_size(_VOCABULARY)
    writer.add_tokenizer_model("none")
    shapes = {
        **dict.fromkeys(("attn_q", "attn_output"), (_HIDDEN, _HIDDEN)),
        **dict.fromkeys(("attn_k", "attn_v"), (kv, _HIDDEN)),
        **dict.fromkeys(("ffn_gate", "ffn_up"), (_WIDE, _HIDDEN)),
        "ffn_down": (_HIDDEN, _WIDE),
    }
    matrices = {f"blk.{i}.{name}": shape for i in range(_LAYERS) for name, shape in shapes.items()}
    matrices["token_embd"] = _VOCABULARY, _HIDDEN
    random = torch.randn(_VOCABULARY * _HIDDEN, dtype=torch.float16).mul_(0.01)
    for name, (rows, width) in matrices.items():
        writer.add_tensor(f"{name}.weight", random[: rows * width].view(rows, width).numpy())
    norms = [f"blk.{i}.{name}" for i in range(_LAYERS) for name in ("attn_norm", "ffn_norm")]
    for name in (*norms, "output_norm"):
        writer.add_tensor(f"{name}.weight", torch.ones(_HIDDEN).numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def llama_cpp_milliseconds(model: Path) -> list[float]:
    """For a batch of one token and one of three, with no head and only the last one's logits."""
    options = "-t", "1", "-p", "1,3", "-n", "0", "-d", str(_CONTEXT), "-r", "8", "-o", "json"
    output = subprocess.check_output(["llama-bench", "-m", model, *options])
    return [test["avg_ns"] / 1e6 for test in json.loads(output)]


def main(folder: Path) -> None:
    if not shutil.which("llama-bench"):
        sys.exit("This needs llama.cpp's llama-bench on the path, built for this processor.")
    target, head, model = folder / "target", folder / "head", folder / "model.gguf"
    AutoTokenizer.from_pretrained(MODEL).save_pretrained(target)
    head.mkdir()
    for checkpoint, config in ((target, _TARGET), (head, _HEAD)):
        (checkpoint / "config.json").write_text(json.dumps(config))
    write_gguf(model)
    launches = race.STOCK, race.MATMUL, race.with_head(head, "two draft tokens", 2)
    dummies = [replace(x, options=(*x.options, "--load-format", "dummy")) for x in launches]
    with race.running(target, dummies) as servers:
        results = race.race(servers, prompts.UNSEEN[:4], tokens=32)
    steps = {name: result.step_milliseconds for name, result in results.items()}
    steps["llama.cpp, 1 token"], steps["llama.cpp, 3 tokens"] = llama_cpp_milliseconds(model)
    print(f"Milliseconds for a step, on {race.processor()}")
    for name, milliseconds in steps.items():
        print(f"{name:24} {milliseconds:7.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
