"""Draft configs that vLLM cannot read, or reads so that the head fails."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from eagle_patch.launch.facts import Launch, never
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.upstream import issue, pull
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.seams.config import CONFIGURING_DRAFT, DRAFT_CONFIGURED
from eagle_patch.seams.loading import MODELS
from eagle_patch.seams.views import SpeculativeConfig

_configuring: ContextVar[bool] = ContextVar("configuring", default=False)


@contextmanager
def _mark_as_configuring(config: SpeculativeConfig) -> Iterator[None]:
    token = _configuring.set(True)
    try:
        yield
    finally:
        _configuring.reset(token)


def _read_json(call: Call[type]) -> object:
    try:
        return call.proceed()
    except ValueError:
        if not _configuring.get():
            raise
        return json.loads(Path(*call.args).read_bytes())


ENCODING = Patch(
    name="config-encoding",
    gives="a draft's config.json saved with a byte-order mark",
    hooks=(
        CONFIGURING_DRAFT.on(_mark_as_configuring),
        Wrap("transformers.configuration_utils:PretrainedConfig._dict_from_json_file", _read_json),
    ),
    # It acts before there is a plan. Without it such a file is refused loudly.
    needed_by=never,
    upstream="It is Transformers that reads the file, and not vLLM.",
)


def _has_short_table(launch: Launch) -> bool:
    config = launch.draft.config
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    kind = rope.get("rope_type", rope.get("type", "default")) if isinstance(rope, dict) else None
    # For the other kinds the length also sets the frequencies, or does not size the table.
    only_a_size = kind in ("default", "linear", "llama3")
    return only_a_size and (config.get("max_position_embeddings") or 0) < launch.max_model_len


def _lengthen_table(plan: Plan, config: SpeculativeConfig) -> None:
    config.draft_model_config.hf_config.max_position_embeddings = plan.launch.max_model_len
    # Past this, the runner stops drafting for the whole batch.
    config.draft_model_config.max_model_len = config.max_model_len or plan.launch.max_model_len


_CONFIG = "vllm.config:SpeculativeConfig"

ROTARY_TABLE = Patch(
    name="rotary-table",
    gives="drafts for prompts longer than the head's max_position_embeddings",
    hooks=(DRAFT_CONFIGURED.on(_lengthen_table),),
    needed_by=_has_short_table,
    until="0.27.0",
    probe=Probe(
        gap=Defines(f"{_CONFIG}._maybe_override_draft_max_model_len"),
        fix=Contains(_CONFIG, "(...).max_position_embeddings = ..."),
    ),
    upstream=issue(48894),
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
        gap=Contains(_ATTENTION, "layer_types[layer_idx]"),
        fix=Contains(_ATTENTION, "layer_types[effective_layer_idx]"),
    ),
    fits=Contains(_ATTENTION, "layer_types[...]"),
    upstream=pull(24392),
)
