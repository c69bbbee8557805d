"""A head must rotate its queries and keys as it did in training, at any position of the launch."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eagle_patch.checkpoints.rotary import Rotary
from eagle_patch.core import Contains, Defines, Gap, Harm, Hook, OnInstance, Variant, swapped
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import fixed_file, issue
from eagle_patch.seams.config import HEAD_CONFIGURED, HEAD_FILE_READ, layer_settings
from eagle_patch.seams.loading import HEAD_BUILT, MODELS
from eagle_patch.seams.planned import around, in_engine_config
from eagle_patch.seams.views import Module, SpeculativeConfig

_CONFIG = "vllm.config:SpeculativeConfig"
_YARN = "vllm.model_executor.layers.rotary_embedding:YaRNScalingRotaryEmbedding"
_FREQUENCIES = OnInstance(f"{_YARN}._compute_inv_freq")


def _is_misread(launch: Launch) -> bool:
    """Transformers 4 knows only the older keys."""
    older = {k: v for k, v in launch.head.config.items() if k != "rope_parameters"}
    scaling = older.get("rope_scaling") or {}
    is_incomplete = launch.readings.rotary.scaling.keys() - scaling.keys() - {"rope_type"}
    has_moved_base = scaling.get("rope_theta", older.get("rope_theta")) != older.get("rope_theta")
    return Rotary.read(older) != launch.readings.rotary or bool(is_incomplete) or has_moved_base


SETTINGS = Patch(
    name="rotary-settings",
    gives="the rotary base and scaling that the head was trained with, in whichever keys",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda x: _is_misread(x) or x.readings.rotary != Rotary.read(x.head.config),
    hooks=(
        HEAD_FILE_READ.on(lambda plan, x: plan.launch.readings.rotary.write(layer_settings(x))),
    ),
    upstream="It depends on the trainer and on the version of Transformers, and not on vLLM.",
)


def _rescaled(written: dict[str, Any], **scaling: object) -> None:
    rotary = Rotary.read(layer := layer_settings(written))
    replace(rotary, scaling={**rotary.scaling, **scaling}).write(layer)


def _correct_yarn(plan: Plan, written: dict[str, Any]) -> None:
    _rescaled(written, attn_factor=plan.launch.readings.rotary.yarn_correction)


def _ignored_keys(launch: Launch) -> Iterator[str]:
    if launch.readings.rotary.scaling.get("truncate") is False:
        yield "This vLLM ignores the head's YaRN setting truncate, so fewer drafts may be accepted."


YARN_SCALE = Patch(
    name="yarn-scale",
    gives="YaRN's mscale, mscale_all_dim and attention_factor, as DeepSeek's dense heads have",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda x: not x.head.is_latent and x.readings.rotary.yarn_correction != 1,
    gap=Gap("<0.30.0", Contains(_YARN, "attn_factor"), fix=Contains(_YARN, "mscale_all_dim")),
    hooks=(HEAD_FILE_READ.on(_correct_yarn),),
    upstream=fixed_file("0.30.0", "model_executor/layers/rotary_embedding/yarn_scaling_rope.py"),
)
YARN_TRUNCATE = Patch(
    name="yarn-truncate",
    gives="a warning that YaRN's truncate: false is not honoured",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: any(_ignored_keys(launch)),
    gap=Gap("<0.12.0", Defines(_YARN), fix=Contains(_YARN, "self.truncate")),
    hooks=(Hook(_YARN),),
    warnings=_ignored_keys,
    upstream=fixed_file("0.12.0", "model_executor/layers/rotary_embedding/yarn_scaling_rope.py"),
)


def _give_neutral_yarn(plan: Plan, written: dict[str, Any]) -> None:
    """It takes any rotary settings for YaRN's, and without settings it forgets the base."""
    launch = plan.launch
    neutral = {"factor": 1.0, "original_max_position_embeddings": max(launch.max_model_len, 2)}
    _rescaled(written, rope_type="yarn", rope_theta=launch.readings.rotary.base, **neutral)


_LATENT_LAYER = f"{MODELS}.deepseek_eagle3:DeepseekV2Eagle3DecoderLayer"
_FORCES_YARN = Contains(_LATENT_LAYER, "rope_params['rope_type'] = 'deepseek_yarn'")

LATENT_PLAIN = Patch(
    name="latent-head-rotary",
    gives="heads with latent attention and no YaRN",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda x: bool(x.aux) and x.head.is_latent and not x.readings.rotary.scaling,
    gap=Gap(">=0.18.0,<0.28.0", _FORCES_YARN),
    hooks=(HEAD_FILE_READ.on(_give_neutral_yarn),),
    upstream=issue(51092),
)


def _has_short_table(launch: Launch) -> bool:
    # For the other kinds the length also sets the frequencies, or does not size the table.
    only_a_size = launch.readings.rotary.kind in ("default", "linear", "llama3")
    length = launch.head.config.get("max_position_embeddings") or 0
    return only_a_size and length < launch.max_model_len


def _draft_to_the_end(plan: Plan, config: SpeculativeConfig) -> None:
    """Past this length, the runner stops drafting for the whole batch."""
    config.draft_model_config.max_model_len = config.max_model_len or plan.launch.max_model_len


def _lengthen_table(plan: Plan, config: SpeculativeConfig) -> None:
    config.draft_model_config.hf_config.max_position_embeddings = plan.launch.max_model_len
    _draft_to_the_end(plan, config)


TABLE = Patch(
    name="rotary-table",
    gives="drafts for prompts longer than the head's max_position_embeddings",
    without_it=Harm.CRASH,
    needed_by=_has_short_table,
    gap=Gap(
        "<0.27.0",
        Defines(f"{_CONFIG}._maybe_override_draft_max_model_len"),
        fix=Contains(_CONFIG, "(...).max_position_embeddings = ..."),
    ),
    hooks=(HEAD_CONFIGURED.on(_lengthen_table),),
    upstream=issue(48894),
)


def _continue_yarn_tables(plan: Plan, head: Module) -> None:
    """vLLM computes a longer one, but from the frequencies of the length that was trained."""
    length = plan.launch.max_model_len
    for rotary in head.modules():
        if hasattr(rotary, "beta_fast") and len(old := rotary.cos_sin_cache) < length:
            with old.device:
                frequencies = rotary._compute_inv_freq(rotary.scaling_factor)
                with (
                    _FREQUENCIES.wrapped(rotary, lambda call, x=frequencies: x),  # type: ignore[misc]
                    swapped(
                        rotary, "max_position_embeddings", math.ceil(length / rotary.scaling_factor)
                    ),
                ):
                    rotary.cos_sin_cache = rotary._compute_cos_sin_cache().to(old)


def _has_short_yarn(launch: Launch) -> bool:
    rotary = launch.readings.rotary
    positions = launch.head.config.get("max_position_embeddings") or math.inf
    return rotary.kind == "yarn" and min(rotary.yarn_length, positions) < launch.max_model_len


_LOWERS_THE_LIMIT = "vllm.config:VllmConfig._limit_max_model_len_to_draft"

YARN_TABLE = Patch(
    name="yarn-table",
    gives="drafts for prompts longer than a YaRN head's length, and max_model_len as it was given",
    without_it=Harm.CRASH,
    needed_by=_has_short_yarn,
    hooks=(
        HEAD_CONFIGURED.on(_draft_to_the_end),
        HEAD_BUILT.on(_continue_yarn_tables),
        _FREQUENCIES,
        Variant(
            Gap(">=0.33.0", Defines(_LOWERS_THE_LIMIT)),
            around(_LOWERS_THE_LIMIT, lambda plan, call: None, find_plan=in_engine_config),
        ),
    ),
    upstream=issue(58080),
)
