"""Heads' configs that vLLM cannot read, or reads so that the head fails."""

import json
from pathlib import Path
from typing import Any

from eagle_patch.checkpoints.checkpoint import unwrapped
from eagle_patch.checkpoints.value_types import tidied
from eagle_patch.core import Contains, Defines, Gap, Harm, Shape
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import fixed_file, issue, pull
from eagle_patch.seams.config import (
    FILE_UNREADABLE,
    HEAD_CONFIGURED,
    HEAD_FILE_READ,
    layer_settings,
)
from eagle_patch.seams.loading import MODELS
from eagle_patch.seams.views import SpeculativeConfig

ENCODING = Patch(
    name="config-encoding",
    gives="a config.json saved with a byte-order mark",
    without_it=Harm.CRASH,
    needed_by=lambda launch: False,  # it acts before there is a plan
    hooks=(FILE_UNREADABLE.on(lambda path: json.loads(Path(path).read_bytes())),),
    upstream="It is Transformers that reads the file, and not vLLM.",
)


def _unwrap(plan: Plan, written: dict[str, Any]) -> None:
    written.update(unwrapped(written))
    del written["model"]


WRAPPER = Patch(
    name="config-wrapper",
    gives="the other patches for a config in vLLM's own form, with the decoder's under `model`",
    without_it=Harm.CRASH,
    needed_by=lambda launch: isinstance(launch.head.config.get("model"), dict),
    hooks=(HEAD_FILE_READ.on(_unwrap),),
    upstream=issue(11126),
)


def _tidy(plan: Plan, written: dict[str, Any]) -> None:
    for settings in (written, layer_settings(written)):
        tidy = tidied(settings)
        settings.clear()
        settings.update(tidy)


VALUES = Patch(
    name="config-values",
    gives="a config.json with 256.0 for 256, or with a meaningless value for an optional setting",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.head.untidy_config is not None,
    hooks=(HEAD_FILE_READ.on(_tidy),),
    upstream="It depends on the version of Transformers, and not on vLLM.",
)

LLAMA_HEAD_NAME = "Eagle3LlamaForCausalLM"


def _is_named_as_a_target(launch: Launch) -> bool:
    names = launch.head.architectures
    is_a_heads = any("eagle" in name.lower() or name == "LlamaForCausalLM" for name in names)
    return launch.method.takes_aux_states and not (is_a_heads or launch.head.is_latent)


def _name_it_by_its_tensors(plan: Plan, written: dict[str, Any]) -> None:
    from vllm import ModelRegistry

    head = plan.launch.head
    is_known = any(f"Eagle3{x}" in ModelRegistry.get_supported_archs() for x in head.architectures)
    if not is_known or (head.model_type == "qwen3" and head.shapes and not head.has_qk_norms):
        written["architectures"] = [LLAMA_HEAD_NAME]


TARGETS_NAME = Patch(
    name="head-named-as-target",
    gives="EAGLE-3 heads whose config keeps the target's architecture, such as Qwen2ForCausalLM",
    without_it=Harm.CRASH,
    needed_by=_is_named_as_a_target,
    hooks=(HEAD_FILE_READ.on(_name_it_by_its_tensors),),
)


def _flatten(plan: Plan, written: dict[str, Any]) -> None:
    written.update(written.pop("transformer_layer_config"), architectures=[LLAMA_HEAD_NAME])
    written.pop("auto_map", None)


_CONFIGS = "vllm.transformers_utils.configs"

SPECULATORS = Patch(
    name="speculators-config",
    gives="heads in speculators' format",
    without_it=Harm.CRASH,
    needed_by=lambda launch: "transformer_layer_config" in launch.head.config,
    gap=Gap("<0.10.1", Defines(_CONFIGS), fix=Defines(f"{_CONFIGS}.speculators")),
    hooks=(HEAD_FILE_READ.on(_flatten),),
    upstream=fixed_file("0.10.1", "transformers_utils/configs/speculators/base.py"),
)


def _offset_layer_types(plan: Plan, config: SpeculativeConfig) -> None:
    head = config.draft_model_config.hf_config
    if own := getattr(head, "layer_types", None):
        head.layer_types = ["full_attention"] * plan.launch.target.num_layers + list(own)


_ATTENTION = f"{MODELS}.llama:LlamaAttention.__init__"

LAYER_TYPES = Patch(
    name="layer-types",
    gives="heads whose config has layer_types, as every Qwen config does",
    without_it=Harm.CRASH,
    needed_by=lambda x: x.head.model_type.startswith("qwen") or "layer_types" in x.head.config,
    gap=Gap(
        ">=0.10.1,<0.10.2",
        Shape(Contains(_ATTENTION, "layer_types[...]"))
        & Contains(_ATTENTION, "layer_types[layer_idx]"),
        fix=Contains(_ATTENTION, "layer_types[effective_layer_idx]"),
    ),
    hooks=(HEAD_CONFIGURED.on(_offset_layer_types),),
    upstream=pull(24392),
)


def _list_the_windows(plan: Plan, config: SpeculativeConfig) -> None:
    head = plan.launch.head
    own = [head.config["sliding_window"] if is_sliding else None for is_sliding in head.windows]
    windows = [None] * plan.launch.target.num_layers + own
    config.draft_model_config.hf_config.interleaved_sliding_window = windows


WINDOWS = Patch(
    name="head-windows",
    gives="heads with sliding-window layers, as speculators makes by default",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: any(launch.head.windows),
    gap=Gap(
        "<0.10.1",
        Contains(_ATTENTION, "config.interleaved_sliding_window"),
        fix=Contains(_ATTENTION, "layer_types[...]"),
    ),
    hooks=(HEAD_CONFIGURED.on(_list_the_windows),),
    upstream=fixed_file("0.10.1", "model_executor/models/llama.py"),
)
PATCHES = ENCODING, WRAPPER, VALUES, SPECULATORS, TARGETS_NAME, LAYER_TYPES, WINDOWS
