"""Options of newer EAGLE-3 heads that a release's Llama head does not know.

Each is added to the instance after upstream has built it, and before its weights load.
"""

from collections.abc import Mapping

from eagle_patch.checkpoints.settings import eagle3_settings
from eagle_patch.core import Contains, Defines, Gap, Harm
from eagle_patch.launch import Launch, Patch, Plan
from eagle_patch.patches.upstream import fixed_file, pull
from eagle_patch.seams.loading import HEAD_LOADED, LLAMA_HEAD_BUILT, MODELS
from eagle_patch.seams.views import Module, Tensor

_MODULE = f"{MODELS}.llama_eagle3"
_DECODER = f"{_MODULE}:LlamaModel"


def _settings(launch: Launch) -> Mapping[str, object]:
    aux = launch.aux
    return eagle3_settings(launch.target, launch.head, aux, launch.readings) if aux else {}


def _build_input(plan: Plan, head: Module) -> None:
    import torch
    from vllm.model_executor.layers.layernorm import RMSNorm
    from vllm.model_executor.layers.linear import ReplicatedLinear

    model, config = head.model, head.config
    count, width = config.num_aux_hidden_states, config.target_hidden_size
    model.fc = ReplicatedLinear(
        count * width,
        config.hidden_size,
        bias=False,
        quant_config=getattr(model, "quant_config", None),
        prefix="model.fc",
        return_bias=False,
    )
    if config.norm_before_fc:
        model.input_norm = RMSNorm(count * width, eps=config.rms_norm_eps)
        if not hasattr(model, "norm_before_fc"):  # else upstream applies it
            model.fc.register_forward_pre_hook(lambda fc, args: model.input_norm(*args))
    if config.fc_norm:
        model.fc_norm = torch.nn.ModuleList(
            RMSNorm(width, config.rms_norm_eps) for _ in range(count)
        )

        def norm_each_state(fc: Module, args: tuple[Tensor]) -> Tensor:
            states = zip(model.fc_norm, args[0].chunk(count, dim=-1), strict=True)
            return torch.cat([norm(state.contiguous()) for norm, state in states], dim=-1)

        model.fc.register_forward_pre_hook(norm_each_state)


def _has_unusual_input(launch: Launch) -> bool:
    count, settings = len(launch.aux_ids), _settings(launch)
    return bool(count and (count != 3 or settings["norm_before_fc"] or settings["fc_norm"]))


INPUT = Patch(
    name="head-input",
    gives="heads with other than three aux layers, norm_before_fc or fc_norm",
    without_it=Harm.CRASH,
    needed_by=_has_unusual_input,
    gap=Gap(
        "<0.22.0", Contains(_DECODER, "self.fc = ..."), fix=Contains(_DECODER, "self.fc_norm = ...")
    ),
    hooks=(LLAMA_HEAD_BUILT.on(_build_input),),
    upstream=pull(42764),
)


def _feed_back_normed_state(plan: Plan, head: Module) -> None:
    head.register_forward_hook(lambda module, args, output: (output[0], output[0]))


NORM_OUTPUT = Patch(
    name="head-norm-output",
    gives="heads with norm_output",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: bool(_settings(launch).get("norm_output")),
    gap=Gap(
        "<0.22.0",
        Contains(f"{_DECODER}.forward", "return hidden_states, hidden_prenorm"),
        fix=Contains(f"{_DECODER}.forward", "self.norm_output"),
    ),
    hooks=(LLAMA_HEAD_BUILT.on(_feed_back_normed_state),),
    upstream=pull(42764),
)


def _add_qkv_bias(plan: Plan, head: Module) -> None:
    for layer in head.model.layers:
        old = layer.self_attn.qkv_proj
        sizes = old.hidden_size, old.head_size, old.total_num_heads, old.total_num_kv_heads
        quant_config = getattr(head.model, "quant_config", None)
        layer.self_attn.qkv_proj = type(old)(
            *sizes, bias=True, quant_config=quant_config, prefix=getattr(old, "prefix", "")
        )


_LAYER = f"{_MODULE}:LlamaDecoderLayer.__init__"

ATTENTION_BIAS = Patch(
    name="head-attention-bias",
    gives="heads with attention_bias",
    without_it=Harm.CRASH,
    needed_by=lambda launch: bool(_settings(launch).get("attention_bias")),
    gap=Gap(
        "<0.16.0",
        Contains(_LAYER, "self.self_attn.qkv_proj = ..."),
        fix=Contains(_LAYER, "'attention_bias'"),
    ),
    hooks=(LLAMA_HEAD_BUILT.on(_add_qkv_bias),),
    upstream=fixed_file("0.16.0", "model_executor/models/llama_eagle3.py"),
)


def _norm_the_residual(plan: Plan, head: Module) -> None:
    import torch

    layer = head.model.layers[0]
    layer.residual_norm, layer.hidden_norm = layer.hidden_norm, torch.nn.Identity()
    layer.register_forward_pre_hook(lambda own, x: (*x[:2], own.residual_norm(x[2]), *x[3:]))


NORM_BEFORE_RESIDUAL = Patch(
    name="head-norm-before-residual",
    gives="heads with norm_before_residual",
    without_it=Harm.FEWER_DRAFTS,
    needed_by=lambda launch: bool(_settings(launch).get("norm_before_residual")),
    gap=Gap("<0.10.1", Defines(_LAYER), fix=Contains(_LAYER, "'norm_before_residual'")),
    hooks=(HEAD_LOADED.on(_norm_the_residual),),
    upstream=fixed_file("0.10.1", "model_executor/models/llama_eagle3.py"),
)
PATCHES = INPUT, NORM_OUTPUT, ATTENTION_BIAS, NORM_BEFORE_RESIDUAL
