"""Each gives a pair, batches of requests by name, and the launch options that those need.

Where there is a batch named ``plain``, every other has its requests too, to show that they keep
their drafts.
"""

from dataclasses import replace

import numpy
import torch
from PIL import Image

from eagle_patch_reference.models.heads import save_checkpoint
from eagle_patch_reference.process import in_child
from support import lora_kernels, release
from support.checkpoints import inside_llava, rewritten
from support.differential import Request, known_fields, option_batches
from support.draft_cases import qwen2_eagle
from support.target_cases import attentive


def _pair(workshop, runner):
    """At first, the V2 runner has only EAGLE-1."""
    is_early_v2 = runner == "v2" and release.before("0.17.0")
    return qwen2_eagle(workshop, steps=3) if is_early_v2 else attentive(workshop, "qwen2")


def fields(workshop):
    def ask():
        return in_child(known_fields, env={}).value

    return workshop.once(ask, (), {}, key=None)


def options(workshop, runner):
    pair = _pair(workshop, runner)
    batches = option_batches(pair, fields(workshop))
    marks = {"reasoning_start_str": "<think>", "reasoning_end_str": "</think>"}
    mixes = [name for name in batches if name.startswith("mix-")]
    for name in mixes:
        batches[name] += batches["plain"]
    # Where vLLM refuses one of these for a whole launch, the request is sent without it.
    needs = {"traced-tokens": {"enable_trace_replay": runner == "v2"}}
    if runner == "v1" or not release.within("0.22.0", "0.23.0"):
        needs["thinking-budget"] = {"reasoning_config": marks}
    return pair, batches, {k: v for name in batches for k, v in needs.get(name, {}).items()}


def crowded(workshop, runner):
    """Prompts are cut into chunks, and requests are pre-empted."""
    pair = _pair(workshop, runner)
    batches = option_batches(pair, fields(workshop))
    mixes = [request for name in ("mix-0", "mix-1") for request in batches[name]]
    mixes = [x for x in mixes if release.CAN_CHUNK_WITH_A_SEED or "seed" not in x.settings]
    mixes.append(Request(pair.prompts[0], {"max_tokens": 24}))  # which outlives the others
    room = {"max_num_batched_tokens": 16, "block_size": 16, "num_gpu_blocks_override": 9}
    if release.INSTALL.is_for_cpu and not release.before("0.24.0"):
        room |= {"block_size": 32, "num_gpu_blocks_override": 5}
    if release.INSTALL.is_for_cpu and release.before("0.10.2"):
        # In the caller's process, its statistics fail on a step that gives no token.
        room["max_num_batched_tokens"] = 64
    return pair, {"crowded": mixes}, room | {"max_model_len": 64, "enable_prefix_caching": True}


def lengths(workshop, runner):
    pair, limit = _pair(workshop, runner), 64
    plain = [Request(prompt, {"max_tokens": 24}) for prompt in pair.prompts[:2]]

    def to_the_limit(*room):
        return [Request((pair.prompts[3] * 2)[: limit - n], {"max_tokens": None}) for n in room]

    batches = {
        "plain": plain,
        "length-limit": [*to_the_limit(23), *plain, *to_the_limit(8, 13)],
        # The plain prompts fit in the first step: from 0.19, one that is split drafts less well.
        "prompt-at-length-limit": [*to_the_limit(2), *plain, *to_the_limit(1, 3, 4, 5)],
    }
    return pair, batches, {"max_model_len": limit}


def draft_limit(workshop, runner):
    """The speculative config has a limit of its own, which the long requests are beyond."""
    pair = _pair(workshop, runner)
    plain = [Request(prompt) for prompt in pair.prompts[:2]]
    batches = {"plain": plain, "beyond-the-drafts-limit": [*plain, Request(pair.prompts[3])]}
    return pair, batches, {"speculative_config": {"max_model_len": 32}}


def short_head(workshop, runner):
    """Its rotary table ends before the long requests do, and cannot simply be made longer."""
    pair, batches, options = lengths(workshop, runner)
    scaling = {"rope_type": "yarn", "factor": 1.0, "original_max_position_embeddings": 48}
    config = {"max_position_embeddings": 48, "rope_scaling": scaling}
    draft = workshop.once(rewritten, (pair.draft, config), {}, key=pair.draft)
    return replace(pair, draft=draft), batches, options


def pictures(workshop, runner):
    """The engine takes 16 tokens a step, and a picture takes four."""
    pair = attentive(workshop, "llama")
    target = workshop.once(inside_llava, (pair.target,), {}, key=pair.target)
    random = numpy.random.default_rng(0)

    def request(*runs):
        text = " <image> ".join(" ".join(str(10 + i) for i in range(n)) for n in runs)
        pixels = random.integers(0, 255, (len(runs) - 1, 16, 16, 3), dtype="uint8")
        return Request(
            {"prompt": text, "multi_modal_data": {"image": [*map(Image.fromarray, pixels)]}}
        )

    # Each alone, so that it is known where a chunk ends. The last has a prompt to draft well from.
    layouts = (16, 3), (15, 3), (14, 3), (0, 0, 0, 0, 0, 3), (4, 4, 0, 3)
    batches = {
        f"picture-{i}": [request(*runs), Request(pair.prompts[2])] for i, runs in enumerate(layouts)
    }
    room = {"max_num_batched_tokens": 16, "limit_mm_per_prompt": {"image": 5}}
    return replace(pair, target=target), batches, room | {"tokenizer": str(target)}


def lora(workshop, runner):
    pair = attentive(workshop, "llama")
    adapter = workshop.once(_save_adapter, (workshop.folder("adapter"),), {}, key=None)
    plain = [Request(prompt) for prompt in pair.prompts[:2]]
    adapted = [Request(prompt, adapter=adapter) for prompt in pair.prompts[2:]]
    batches = {"plain": plain, "lora": [adapted[0], *plain, adapted[1]]}
    return pair, batches, {"enable_lora": True, "max_lora_rank": 8, "prepare": lora_kernels.install}


def _save_adapter(folder):
    import json

    torch.manual_seed(0)
    stems = [f"base_model.model.model.layers.{i}.self_attn.o_proj" for i in range(8)]
    shapes = {"lora_A": (8, 128), "lora_B": (128, 8)}
    tensors = {f"{x}.{k}.weight": 0.02 * torch.randn(v) for x in stems for k, v in shapes.items()}
    save_checkpoint(folder, {}, tensors)
    (folder / "model.safetensors").rename(folder / "adapter_model.safetensors")
    config = {"r": 8, "lora_alpha": 8, "target_modules": ["o_proj"], "peft_type": "LORA"}
    (folder / "adapter_config.json").write_text(json.dumps(config))
    return str(folder)


def for_runner(runner):
    found = [options, crowded, lengths]
    if runner == "v1" and not release.before("0.11.0"):
        found += [draft_limit, short_head]
    return found if runner == "v2" and release.before("0.17.0") else [*found, pictures, lora]
