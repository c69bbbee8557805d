"""Draft configs that vLLM cannot read, or reads so that the head fails."""

import json
from pathlib import Path
from typing import Any

from eagle_patch.launch.facts import Launch, never
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import UNREPORTED, fixed_file, pull
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.seams.config import DRAFT_CONFIGURED, DRAFT_FILE_READ, FILE_UNREADABLE
from eagle_patch.seams.loading import MODELS
from eagle_patch.seams.views import SpeculativeConfig

ENCODING = Patch(
    name="config-encoding",
    gives="a config.json saved with a byte-order mark",
    hooks=(FILE_UNREADABLE.on(lambda path: json.loads(Path(path).read_bytes())),),
    # It acts before there is a plan. Without it vLLM refuses such a file with an error.
    needed_by=never,
    upstream="It is Transformers that reads the file, and not vLLM.",
)

LLAMA_HEAD_NAME = "Eagle3LlamaForCausalLM"


def _is_named_as_a_target(launch: Launch) -> bool:
    names = launch.draft.architectures
    is_a_heads = any("eagle" in name.lower() or name == "LlamaForCausalLM" for name in names)
    return launch.method == "eagle3" and not (is_a_heads or launch.draft.is_latent)


def _name_it_by_its_tensors(plan: Plan, written: dict[str, Any]) -> None:
    from vllm import ModelRegistry

    draft = plan.launch.draft
    is_known = any(f"Eagle3{x}" in ModelRegistry.get_supported_archs() for x in draft.architectures)
    if not is_known or (draft.model_type == "qwen3" and draft.shapes and not draft.has_qk_norms):
        written["architectures"] = [LLAMA_HEAD_NAME]


TARGETS_NAME = Patch(
    name="head-named-as-target",
    gives="EAGLE-3 heads whose config keeps the target's architecture, such as Qwen2ForCausalLM",
    hooks=(DRAFT_FILE_READ.on(_name_it_by_its_tensors),),
    needed_by=_is_named_as_a_target,
    upstream=UNREPORTED,
)


def _flatten(plan: Plan, written: dict[str, Any]) -> None:
    written.update(written.pop("transformer_layer_config"), architectures=[LLAMA_HEAD_NAME])
    written.pop("auto_map", None)


_CONFIGS = "vllm.transformers_utils.configs"

SPECULATORS = Patch(
    name="speculators-config",
    gives="heads in speculators' format",
    hooks=(DRAFT_FILE_READ.on(_flatten),),
    needed_by=lambda launch: "transformer_layer_config" in launch.draft.config,
    until="0.10.1",
    probe=Probe(problem=Defines(_CONFIGS), fix=Defines(f"{_CONFIGS}.speculators")),
    upstream=fixed_file("0.10.1", "transformers_utils/configs/speculators/base.py"),
)


def _offset_layer_types(plan: Plan, config: SpeculativeConfig) -> None:
    draft = config.draft_model_config.hf_config
    if own := getattr(draft, "layer_types", None):
        draft.layer_types = ["full_attention"] * plan.launch.target.num_layers + list(own)


_ATTENTION = f"{MODELS}.llama:LlamaAttention.__init__"

LAYER_TYPES = Patch(
    name="layer-types",
    gives="heads whose config has layer_types, as every Qwen config does",
    hooks=(DRAFT_CONFIGURED.on(_offset_layer_types),),
    needed_by=lambda x: x.draft.model_type.startswith("qwen") or "layer_types" in x.draft.config,
    since="0.10.1",
    until="0.10.2",
    probe=Probe(
        problem=Contains(_ATTENTION, "layer_types[layer_idx]"),
        fix=Contains(_ATTENTION, "layer_types[effective_layer_idx]"),
    ),
    fits=Contains(_ATTENTION, "layer_types[...]"),
    upstream=pull(24392),
)


def _list_the_windows(plan: Plan, config: SpeculativeConfig) -> None:
    draft = plan.launch.draft
    own = [draft.config["sliding_window"] if is_sliding else None for is_sliding in draft.windows]
    windows = [None] * plan.launch.target.num_layers + own
    config.draft_model_config.hf_config.interleaved_sliding_window = windows


WINDOWS = Patch(
    name="head-windows",
    gives="heads with sliding-window layers, as speculators makes by default",
    hooks=(DRAFT_CONFIGURED.on(_list_the_windows),),
    needed_by=lambda launch: any(launch.draft.windows),
    until="0.10.1",
    probe=Probe(
        problem=Contains(_ATTENTION, "config.interleaved_sliding_window"),
        fix=Contains(_ATTENTION, "layer_types[...]"),
    ),
    upstream=fixed_file("0.10.1", "model_executor/models/llama.py"),
)
