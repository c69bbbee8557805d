"""Multimodal targets around a tiny text model. On text, each computes what that model does."""

import json
import re
import tempfile
from pathlib import Path

import torch
import transformers as hf

from eagle_patch_reference.models.heads import save_checkpoint
from eagle_patch_reference.models.tokenizer import word_tokenizer
from support.checkpoints import read

PICTURE = "<|vision_start|> <|image_pad|> <|vision_end|>"
MROPE = {"type": "mrope", "mrope_section": [4, 6, 6]}
_MARKS = dict(enumerate(("<|endoftext|>", "<|video_pad|>", *PICTURE.split()), start=500))
_IDS = {
    "video_token_id": 501,
    "vision_start_token_id": 502,
    "image_token_id": 503,
    "vision_end_token_id": 504,
}
_TOWER = {
    "depth": 1,
    "num_heads": 2,
    "patch_size": 4,
    "hidden_size": 64,
    "intermediate_size": 64,
    "out_hidden_size": 128,
}
_KIMI_PROCESSOR = """\
from transformers.image_processing_utils import BaseImageProcessor

class NoPictures(BaseImageProcessor):
    num_frames_per_chunk = 4

    def media_tokens_calculator(self, media):
        return 1
"""


def inside_qwen2_5_vl(folder):
    text, tensors = _read_text(folder)
    config = (
        text
        | _IDS
        | {
            "architectures": ["Qwen2_5_VLForConditionalGeneration"],
            "model_type": "qwen2_5_vl",
            "rope_scaling": MROPE,
            "vision_config": _TOWER | {"window_size": 16, "fullatt_block_indexes": [0]},
        }
    )
    copied = hf.Qwen2_5_VLConfig.from_dict(json.loads(json.dumps(config)))
    tensors |= hf.Qwen2_5_VLModel(copied).visual.state_dict(prefix="visual.")
    processor = _processor(hf.Qwen2_5_VLProcessor, hf.Qwen2VLVideoProcessor)
    return _saved(folder, config, tensors, processor)


def inside_qwen3_vl_moe(folder):
    text, tensors = _read_text(folder)
    rotary = {"rope_type": "default", "mrope_section": [6, 5, 5], "mrope_interleaved": True}
    config = hf.Qwen3VLMoeConfig(
        text_config=text | {"rope_scaling": rotary},
        vision_config=_TOWER | {"deepstack_visual_indexes": [0], "num_position_embeddings": 16},
        architectures=["Qwen3VLMoeForConditionalGeneration"],
        **_IDS,
    )
    for layer in range(text["num_hidden_layers"]):
        _stack_experts(tensors, f"model.layers.{layer}.mlp.experts")
    tensors = {re.sub(r"^model\.", "model.language_model.", k): v for k, v in tensors.items()}
    tensors |= hf.Qwen3VLMoeModel(config).visual.state_dict(prefix="model.visual.")
    processor = _processor(hf.Qwen3VLProcessor, hf.Qwen3VLVideoProcessor)
    return _saved(folder, json.loads(config.to_json_string(use_diff=False)), tensors, processor)


def inside_kimi_k25(folder):
    """With no vision tower. Its repository's picture processor is stood in for."""
    text, tensors = read(folder)
    config = {
        "architectures": ["KimiK25ForConditionalGeneration"],
        "model_type": "kimi_k25",
        "media_placeholder_token_id": 511,
        "text_config": text | {"model_type": "kimi_k2"},
        "vision_config": {"num_hidden_layers": 1},
    }
    tensors = {f"language_model.{name}": tensor for name, tensor in tensors.items()}
    copy = _saved(folder, config, tensors, word_tokenizer())
    (copy / "processing.py").write_text(_KIMI_PROCESSOR)
    classes = {"auto_map": {"AutoImageProcessor": "processing.NoPictures"}}
    (copy / "preprocessor_config.json").write_text(json.dumps(classes))
    return copy


def _read_text(folder):
    torch.manual_seed(0)  # for the tower
    config, tensors = read(folder)
    own = "model_type", "architectures", "rope_parameters"
    return {k: v for k, v in config.items() if k not in own} | {"rope_theta": 10000.0}, tensors


def _stack_experts(tensors, stem):
    def stacked(part):
        names = sorted(x for x in tensors if re.fullmatch(rf"{stem}\.\d\.{part}_proj.weight", x))
        return torch.stack([tensors.pop(name).T for name in names])

    tensors[f"{stem}.gate_up_proj"] = torch.cat([stacked("gate"), stacked("up")], -1)
    tensors[f"{stem}.down_proj"] = stacked("down")


def _processor(kind, videos):
    words = word_tokenizer(_MARKS)
    if hf.__version__.startswith("4."):  # whose processors take only their own class
        marks = dict.fromkeys(("unk_token", "eos_token", "pad_token"), _MARKS[500])
        words = hf.Qwen2TokenizerFast(tokenizer_object=words.backend_tokenizer, **marks)
    sizes = {"patch_size": 4, "merge_size": 2, "temporal_patch_size": 2}
    pictures = hf.Qwen2VLImageProcessor(min_pixels=64, max_pixels=1024, **sizes)
    return kind(pictures, words, video_processor=videos(**sizes))


def _saved(beside, config, tensors, processor):
    folder = Path(tempfile.mkdtemp(prefix="vision-", dir=beside.parent))
    processor.save_pretrained(folder)
    save_checkpoint(folder, config, tensors)
    return folder
