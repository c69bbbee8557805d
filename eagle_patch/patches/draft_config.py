"""Draft configs that vLLM cannot read, or reads so that the head fails."""

import json
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import Launch
from eagle_patch.patches.preflight import CONFIGURE
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.install import Install
from eagle_patch.patching.patch import Patch

_configuring: ContextVar[bool] = ContextVar("configuring", default=False)


def _configure(wrapped: Any, config: Any, args: Any, kwargs: Any) -> Any:
    token = _configuring.set(True)
    try:
        return wrapped(*args, **kwargs)
    finally:
        _configuring.reset(token)


def _read_json(wrapped: Any, cls: Any, args: Any, kwargs: Any) -> Any:
    try:
        return wrapped(*args, **kwargs)
    except ValueError:
        if not _configuring.get():
            raise
        return json.loads(Path(*args).read_bytes())


ENCODING = Patch(
    name="config-encoding",
    gives="a draft's config.json saved with a byte-order mark",
    hooks=(
        Wrap(CONFIGURE, _configure),
        Wrap("transformers.configuration_utils:PretrainedConfig._dict_from_json_file", _read_json),
    ),
    # Without it such a file is refused loudly, so a failure to apply need not stop other launches.
    needed_by=lambda launch: False,
)


def _has_short_table(launch: Launch) -> bool:
    config = launch.draft.config
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    kind = rope.get("rope_type", rope.get("type", "default")) if isinstance(rope, dict) else None
    # For the other kinds the length also sets the frequencies, or does not size the table.
    only_a_size = kind in ("default", "linear", "llama3")
    return only_a_size and (config.get("max_position_embeddings") or 0) < launch.max_model_len


def _lengthen_table(wrapped: Any, config: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if (launch := manifest.read(config)) and _has_short_table(launch):
        config.draft_model_config.hf_config.max_position_embeddings = launch.max_model_len
        # Past this, the runner stops drafting for the whole batch.
        config.draft_model_config.max_model_len = config.max_model_len or launch.max_model_len
    return result


ROTARY_TABLE = Patch(
    name="rotary-table",
    gives="drafts for prompts longer than the head's max_position_embeddings",
    hooks=(Wrap(CONFIGURE, _lengthen_table),),
    needed_by=_has_short_table,
    until="0.27.0",
    has_gap=lambda: (
        "max_position_embeddings" not in Install.find().source("vllm.config.speculative")
    ),
    upstream="https://github.com/vllm-project/vllm/issues/48894",
)


def _offset_layer_types(wrapped: Any, config: Any, args: Any, kwargs: Any) -> Any:
    result = wrapped(*args, **kwargs)
    if launch := manifest.read(config):
        draft = config.draft_model_config.hf_config
        if own := getattr(draft, "layer_types", None):
            draft.layer_types = ["full_attention"] * launch.target.num_layers + list(own)
    return result


def _indexes_by_global_number() -> bool:
    llama = Install.find().source("vllm.model_executor.models.llama")
    return "layer_types[layer_idx]" in llama


LAYER_TYPES = Patch(
    name="layer-types",
    gives="heads whose config has layer_types, as every Qwen config does",
    hooks=(Wrap(CONFIGURE, _offset_layer_types),),
    needed_by=lambda launch: (
        launch.draft.model_type == "qwen2" or "layer_types" in launch.draft.config
    ),
    since="0.10.1",
    until="0.10.2",
    has_gap=_indexes_by_global_number,
)
