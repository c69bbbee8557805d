"""Heads that a release has no class for are built as its Llama head, and then given the rest."""

from typing import Any

from eagle_patch.core import Contains, Defines, Gap, Harm
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.heads.config import LLAMA_HEAD_NAME
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.config import HEAD_FILE_READ
from eagle_patch.seams.loading import HEAD_BUILT, LLAMA_HEAD, LLAMA_HEAD_BUILT, LOAD_TENSORS, MODELS
from eagle_patch.seams.views import Module

_DECODER = f"{MODELS}.llama_eagle3:LlamaModel"


def _add_layers(plan: Plan, head: Module) -> None:
    from eagle_patch.patches.heads.models.additions import add_later_layers

    add_later_layers(head, plan.launch.target.num_layers)


LAYERS = Patch(
    name="head-layers",
    gives="EAGLE-3 heads of several layers",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.method.takes_aux_states and launch.head.num_layers > 1,
    gap=Gap(
        "<0.11.1",
        Contains(_DECODER, "self.layers[0]"),
        fix=Contains(_DECODER, "range(self.config.num_hidden_layers)"),
    ),
    hooks=(LLAMA_HEAD_BUILT.on(_add_layers),),
    upstream=fixed_file("0.11.2", "model_executor/models/llama_eagle3.py"),
)


def _name_as_llama(plan: Plan, written: dict[str, Any]) -> None:
    if "transformer_layer_config" not in written:  # else vLLM names it so
        written["architectures"] = [LLAMA_HEAD_NAME]
    if plan.launch.head.is_latent:
        written["model_type"] = "llama"  # Transformers may not know its own
        written.pop("auto_map", None)


def _add_qk_norms(plan: Plan, head: Module) -> None:
    from eagle_patch.patches.heads.models.additions import add_qk_norms

    add_qk_norms(head)


def _use_latent_attention(plan: Plan, head: Module) -> None:
    from eagle_patch.patches.heads.models.latent import use_latent_attention

    use_latent_attention(head)


def _is_latent(launch: Launch) -> bool:
    return launch.method.takes_aux_states and launch.head.is_latent


def _has_plain_query(launch: Launch) -> bool:
    head = launch.head
    return _is_latent(launch) and not (head.config.get("q_lora_rank") or head.is_quantised)


def _load_plain_query(plan: Plan, head: Module) -> None:
    from eagle_patch.patches.heads.models.latent_weights import load_attention_apart

    LOAD_TENSORS.wrap(head, load_attention_apart)


PLAIN_QUERY = Patch(
    name="latent-head-query",
    gives="EAGLE-3 heads with latent attention and no q_lora_rank, as DeepSeek-V2-Lite has",
    without_it=Harm.CRASH,
    needed_by=_has_plain_query,
    gap=Gap(">=0.18.0", Defines(f"{MODELS}.deepseek_eagle3")),
    hooks=(HEAD_BUILT.on(_load_plain_query), LOAD_TENSORS),
)

QWEN3 = Patch(
    name="qwen3-head",
    gives="EAGLE-3 heads with a Qwen3 layer",
    without_it=Harm.CRASH,
    needed_by=lambda launch: launch.method.takes_aux_states and launch.head.has_qk_norms,
    gap=Gap("<0.24.0", Defines(LLAMA_HEAD), fix=Defines(f"{MODELS}.qwen3_eagle3")),
    hooks=(HEAD_FILE_READ.on(_name_as_llama), LLAMA_HEAD_BUILT.on(_add_qk_norms)),
    upstream=fixed_file("0.24.0", "model_executor/models/qwen3_eagle3.py"),
)
LATENT = Patch(
    name="latent-head",
    gives="EAGLE-3 heads with latent attention",
    without_it=Harm.CRASH,
    needed_by=_is_latent,
    gap=Gap("<0.18.0", Defines(LLAMA_HEAD), fix=Defines(f"{MODELS}.deepseek_eagle3")),
    hooks=(
        HEAD_FILE_READ.on(_name_as_llama),
        LLAMA_HEAD_BUILT.on(_use_latent_attention),
        LOAD_TENSORS,
    ),
    upstream=fixed_file("0.18.0", "model_executor/models/deepseek_eagle3.py"),
)
PATCHES = LAYERS, QWEN3, LATENT, PLAIN_QUERY  # the layers first, so that the others see them all
