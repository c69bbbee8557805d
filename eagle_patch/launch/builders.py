"""The two sources of a ``Launch``. Nothing else reads the environment or what was registered."""

import os
import sys
from dataclasses import replace
from typing import Any

import _eagle_patch_boot
from eagle_patch.backends import selection
from eagle_patch.checkpoints import aux_layers, readings
from eagle_patch.checkpoints.blocks import Block
from eagle_patch.checkpoints.checkpoint import Decoder, Head, Unchecked, not_a_head
from eagle_patch.core import Contains, Install
from eagle_patch.launch import drafting, limits
from eagle_patch.launch.facts import Launch
from eagle_patch.launch.methods import Method
from eagle_patch.targets.families import DESCRIPTION, Family, family_of

_KNOWN = "vllm.", "eagle_patch_reference."
_HAS_V0 = Contains("vllm.envs", "'VLLM_USE_V1'")


def from_checkpoints(method: Method, target: Decoder, head: Head, install: Install) -> Launch:
    """With vLLM's defaults, and three speculative tokens."""
    override = os.environ.get(aux_layers.OVERRIDE)
    context = target.config.get("max_position_embeddings")
    longest = Block(head).longest if method.drafts_block else None
    if method.drafts_block and not limits.has_drafter_for(method, install, head):
        method = method.as_ours()
    # No default can stand in for a block head's ids, since its drafter reads them too.
    find_aux = aux_layers.resolve if method.drafts_block else aux_layers.resolve_or_default
    return Launch(
        method=method,
        target=target,
        head=head,
        aux=find_aux(head.config, target.num_layers, override) if method.takes_aux_states else None,
        family=family_for(target) if method.has_head else None,
        release=install.release,
        is_on_cpu=install.is_for_cpu,
        num_speculative_tokens=min(3, longest or 3),
        max_model_len=context if isinstance(context, int) else 0,
        is_quantised=target.is_quantised or head.is_quantised,
        is_multimodal=target.is_multimodal,
        is_on_v0_engine=is_on_v0_engine(install),
        requests_v2_runner=os.environ.get("VLLM_USE_V2_MODEL_RUNNER") == "1",
        disables_latent_kernels=os.environ.get("VLLM_MLA_DISABLE", "0") != "0",
        chosen_readings=readings.chosen_in(os.environ),
        drafting=drafting.chosen_in(os.environ),
        backend=selection.registered(),
        has_backend=selection.registered() is not None or selection.has_entry_points(),
    )


def switch() -> drafting.Switch | None:
    is_auto, lookup = _eagle_patch_boot.is_auto(), os.environ.get(drafting.LOOKUP, "")
    # A fault in another variable must not stop a launch that does not speculate.
    variables = os.environ if is_auto else {drafting.LOOKUP: lookup}
    chosen = drafting.Switch(is_auto, drafting.chosen_in(variables).uses_lookup)
    return chosen if chosen.is_auto or chosen.demands_lookup else None


def is_on_v0_engine(install: Install) -> bool:
    """vLLM sets the variable itself when it falls back to V0."""
    return os.environ.get("VLLM_USE_V1") == "0" and _HAS_V0.is_in(install.code)


def is_on_unknown_platform(install: Install) -> bool:
    return not (install.plugin or type(_platform()).__module__.startswith(_KNOWN))


def _platform() -> Any:
    return sys.modules["vllm.platforms"].current_platform


def family_for(target: Decoder) -> Family | None:
    text_type = target.model_type if target.is_multimodal else None
    return family_of(target.architectures, text_type, os.environ.get(DESCRIPTION))


def from_config(config: Any, method: Method, head: Head | None, install: Install) -> Launch:
    """``config`` is vLLM's ``SpeculativeConfig``."""
    model, parallel = config.target_model_config, config.target_parallel_config
    described = model.model, _target_config(model)
    if head is None:
        method, head = method.without_head(), Unchecked(method.name, {})
    elif head.shapes is not None and head.method is None and head.num_layers > 2:
        raise not_a_head(head)
    elif config.quantization and not head.is_quantised:
        head = replace(head, config={**head.config, "quantization_config": config.quantization})
    target = Decoder(*described) if method.has_head else Unchecked(*described)
    launch = from_checkpoints(method, target, head, install)
    return replace(
        launch,
        num_speculative_tokens=config.num_speculative_tokens or 1,
        max_model_len=model.max_model_len,
        tensor_parallel_size=parallel.tensor_parallel_size,
        pipeline_parallel_size=parallel.pipeline_parallel_size,
        data_parallel_size=parallel.data_parallel_size,
        dtype=str(model.dtype).removeprefix("torch."),
        is_on_cpu=launch.is_on_cpu and _platform().is_cpu(),
        is_on_plugin=bool(install.plugin) or is_on_unknown_platform(install),
        is_on_unknown_platform=is_on_unknown_platform(install),
        is_quantised=launch.is_quantised or bool(model.quantization),
        is_multimodal=launch.is_multimodal or bool(model.is_multimodal_model),
        has_microbatches=any(getattr(parallel, x, False) for x in ("enable_dbo", "use_ubatching")),
        is_recurrent=bool(getattr(model, "is_hybrid", False) or model.is_attention_free),
        is_attention_free=bool(model.is_attention_free),
        schedules_on_each_rank=parallel.distributed_executor_backend == "external_launcher",
        drafting=_with_vllms_options(launch.drafting, config),
    )


def _with_vllms_options(chosen: drafting.Drafting, config: Any) -> drafting.Drafting:
    tuning = "num_speculative_tokens_per_batch_size", "enable_adaptive_verification"
    methods = "draft_sample_method", "rejection_sample_method"
    probabilistic = (x for x in methods if getattr(config, x, "") in ("probabilistic", "gumbel"))
    return replace(
        chosen,
        most_requests=getattr(config, "disable_by_batch_size", None),
        vllms_tuning=next((x for x in tuning if getattr(config, x, None)), None),
        probabilistic_by=next(probabilistic, None),
        is_parallel=bool(getattr(config, "parallel_drafting", False)),
    )


def _target_config(model: Any) -> dict[str, Any]:
    text = model.hf_text_config
    # As attributes, since some configs store them under other names.
    keys = ("hidden_size", "num_hidden_layers", "num_attention_heads", "vocab_size")
    config = text.to_dict() | {key: getattr(text, key, 0) or 0 for key in keys}
    nested = {} if text is model.hf_config else {"text_config": config}
    return dict(config, **nested, architectures=model.hf_config.architectures)
