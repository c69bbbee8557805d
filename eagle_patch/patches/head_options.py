"""Options of newer EAGLE-3 heads that a release's Llama draft class does not know.

Each is added to the instance after upstream has built it, and before its weights load.
"""

from collections.abc import Callable
from typing import Any

from eagle_patch.drafts.settings import eagle3_settings
from eagle_patch.patches.launch import Launch
from eagle_patch.patching.hooks import Wrap, argument, mentions
from eagle_patch.patching.patch import Patch

_MODULE = "vllm.model_executor.models.llama_eagle3"


def _option(
    extend: Callable[[Any], None], wanted: Callable[[Any], bool], probe: str, **record: Any
) -> Patch:
    """``wanted`` is given the head's settings; ``probe`` is in the module once upstream has it."""

    def init(wrapped: Any, head: Any, args: Any, kwargs: Any) -> None:
        wrapped(*args, **kwargs)
        if wanted(vars(head.config)):
            extend(head)

    def needed_by(launch: Launch) -> bool:
        return bool(launch.aux and wanted(eagle3_settings(launch.target, launch.draft, launch.aux)))

    return Patch(
        hooks=(Wrap(f"{_MODULE}:Eagle3LlamaForCausalLM.__init__", init),),
        needed_by=needed_by,
        has_gap=lambda: not mentions(_MODULE, probe),
        **record,
    )


def _build_input(head: Any) -> None:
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

        def norm_each_state(fc: Any, args: Any) -> Any:
            states = zip(model.fc_norm, args[0].chunk(count, dim=-1), strict=True)
            return torch.cat([norm(state.contiguous()) for norm, state in states], dim=-1)

        model.fc.register_forward_pre_hook(norm_each_state)


def _has_unusual_input(settings: Any) -> bool:
    count = settings.get("num_aux_hidden_states")
    return bool(count and (count != 3 or settings.get("norm_before_fc") or settings.get("fc_norm")))


INPUT = _option(
    _build_input,
    _has_unusual_input,
    probe="fc_norm",
    name="head-input",
    gives="heads with other than three aux layers, norm_before_fc or fc_norm",
    until="0.22.0",
    upstream="https://github.com/vllm-project/vllm/issues/54526",
)


def _feed_back_normed_state(head: Any) -> None:
    head.register_forward_hook(lambda module, args, output: (output[0], output[0]))


NORM_OUTPUT = _option(
    _feed_back_normed_state,
    lambda settings: bool(settings.get("norm_output")),
    probe="norm_output",
    name="head-norm-output",
    gives="heads with norm_output",
    until="0.22.0",
)


def _add_qkv_bias(head: Any) -> None:
    for layer in head.model.layers:
        old = layer.self_attn.qkv_proj
        sizes = old.hidden_size, old.head_size, old.total_num_heads, old.total_num_kv_heads
        quant_config = getattr(head.model, "quant_config", None)
        layer.self_attn.qkv_proj = type(old)(
            *sizes, bias=True, quant_config=quant_config, prefix=getattr(old, "prefix", "")
        )


ATTENTION_BIAS = _option(
    _add_qkv_bias,
    lambda settings: bool(settings.get("attention_bias")),
    probe="attention_bias",
    name="head-attention-bias",
    gives="heads with attention_bias",
    until="0.16.0",
)


def _skip_unused_d2t(wrapped: Any, head: Any, args: Any, kwargs: Any) -> Any:
    weights = argument("weights", wrapped, args, kwargs)
    if head.draft_id_to_target_id is None:
        weights = ((name, tensor) for name, tensor in weights if name != "d2t")
    return wrapped(weights)


UNUSED_D2T = Patch(
    name="head-unused-d2t",
    gives="full-vocabulary heads that ship a d2t all the same, as the EAGLE authors' do",
    hooks=(
        Wrap(
            f"{_MODULE}:Eagle3LlamaForCausalLM.load_weights",
            _skip_unused_d2t,
            parameters=("weights",),
        ),
    ),
    needed_by=lambda x: x.draft.has("d2t") and x.draft.draft_vocab_size == x.target.vocab_size,
    since="0.30.0",
    has_gap=lambda: mentions(_MODULE, "self.draft_id_to_target_id = None"),
)
