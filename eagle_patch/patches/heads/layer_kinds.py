"""Heads that a release has no class for are built as its Llama head, and then given the rest."""

from typing import Any

from eagle_patch.launch.facts import Launch
from eagle_patch.launch.plan import Patch, Plan
from eagle_patch.patches.heads.draft_config import LLAMA_HEAD_NAME
from eagle_patch.patches.upstream import UNREPORTED, fixed_file
from eagle_patch.patching.probes import Contains, Defines, Probe
from eagle_patch.patching.wrapping import intercept
from eagle_patch.seams.config import DRAFT_FILE_READ
from eagle_patch.seams.loading import DRAFT_BUILT, LLAMA_HEAD, LLAMA_HEAD_BUILT, MODELS
from eagle_patch.seams.views import Module

_DECODER = f"{MODELS}.llama_eagle3:LlamaModel"


def _add_layers(plan: Plan, head: Module) -> None:
    from eagle_patch.heads.additions import add_later_layers

    add_later_layers(head, plan.launch.target.num_layers)


LAYERS = Patch(
    name="head-layers",
    gives="EAGLE-3 heads of several layers",
    hooks=(LLAMA_HEAD_BUILT.on(_add_layers),),
    needed_by=lambda launch: launch.method == "eagle3" and launch.draft.num_layers > 1,
    until="0.11.1",
    probe=Probe(
        problem=Contains(_DECODER, "self.layers[0]"),
        fix=Contains(_DECODER, "range(self.config.num_hidden_layers)"),
    ),
    upstream=fixed_file("0.11.2", "model_executor/models/llama_eagle3.py"),
)


def _name_as_llama(plan: Plan, written: dict[str, Any]) -> None:
    if "transformer_layer_config" not in written:  # else vLLM names it so
        written["architectures"] = [LLAMA_HEAD_NAME]
    if plan.launch.draft.is_latent:
        written["model_type"] = "llama"  # Transformers may not know its own
        written.pop("auto_map", None)


def _add_qk_norms(plan: Plan, head: Module) -> None:
    from eagle_patch.heads.additions import add_qk_norms

    add_qk_norms(head)


def _use_latent_attention(plan: Plan, head: Module) -> None:
    from eagle_patch.heads.latent import use_latent_attention

    use_latent_attention(head)


def _until_it_has(kind: str, gives: str, module: str, until: str, **options: Any) -> list[Patch]:
    """Each kind of process gets its own record, since a patch waits for all its modules."""
    hooks = {
        "config": DRAFT_FILE_READ.on(_name_as_llama),
        "model": LLAMA_HEAD_BUILT.on(options.pop("step")),
    }
    return [
        Patch(
            name=f"{kind}-head-{where}",
            gives=f"EAGLE-3 heads with {gives}: the {where}",
            hooks=(hook,),
            until=until,
            probe=Probe(problem=Defines(LLAMA_HEAD), fix=Defines(f"{MODELS}.{module}")),
            upstream=fixed_file(until, f"model_executor/models/{module}.py"),
            **options,
        )
        for where, hook in hooks.items()
    ]


def _is_qwen3(launch: Launch) -> bool:
    return launch.method == "eagle3" and launch.draft.has_qk_norms


def _is_latent(launch: Launch) -> bool:
    return launch.method == "eagle3" and launch.draft.is_latent


def _has_plain_query(launch: Launch) -> bool:
    draft = launch.draft
    return _is_latent(launch) and not (draft.config.get("q_lora_rank") or draft.is_quantised)


def _load_plain_query(plan: Plan, head: Module) -> None:
    from eagle_patch.heads.latent_weights import load_attention_apart

    intercept(head, "load_weights", load_attention_apart)


PLAIN_QUERY = Patch(
    name="latent-head-query",
    gives="EAGLE-3 heads with latent attention and no q_lora_rank, as DeepSeek-V2-Lite has",
    hooks=(DRAFT_BUILT.on(_load_plain_query),),
    needed_by=_has_plain_query,
    since="0.18.0",
    fits=Defines(f"{MODELS}.deepseek_eagle3"),
    upstream=UNREPORTED,
)

PATCHES = (
    LAYERS,  # first, so that the others see every layer
    *_until_it_has(
        "qwen3", "a Qwen3 layer", "qwen3_eagle3", "0.24.0", step=_add_qk_norms, needed_by=_is_qwen3
    ),
    *_until_it_has(
        "latent",
        "latent attention",
        "deepseek_eagle3",
        "0.18.0",
        step=_use_latent_attention,
        needed_by=_is_latent,
    ),
    PLAIN_QUERY,
)
