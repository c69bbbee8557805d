"""Tiny random targets, and what Transformers computes for them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModelForCausalLM

PROMPT_LENGTHS = (2, 5, 19, 41)
NEW_TOKENS = 24
#: Tokens traced past the end, which the last drafts of a request are checked against.
LOOKAHEAD = 4
_LEAD, _MAX_WIDENING_STEPS = 3.0, 2000

_COMMON = {
    "vocab_size": 512,
    "hidden_size": 128,
    "intermediate_size": 128,
    "num_hidden_layers": 8,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 256,
    "tie_word_embeddings": False,
    "bos_token_id": None,
    "eos_token_id": None,
    "pad_token_id": None,
    # Large enough for every layer to change the stream, so that no two states look alike.
    "initializer_range": 0.1,
}
_DEEPSEEK = {
    "num_key_value_heads": 4,
    "kv_lora_rank": 32,
    "qk_nope_head_dim": 16,
    "qk_rope_head_dim": 16,
    "v_head_dim": 16,
    "first_k_dense_replace": 1,
    "moe_layer_freq": 1,
    "moe_intermediate_size": 32,
    "n_routed_experts": 4,
    "n_shared_experts": 1,
    "num_experts_per_tok": 2,
}
_EXPERTS = {"moe_intermediate_size": 32, "num_experts_per_tok": 2}
_GEMMA = {
    "head_dim": 32,
    "query_pre_attn_scalar": 32,
    "sliding_window": 16,
    "tie_word_embeddings": True,
}
FAMILIES: dict[str, dict[str, Any]] = {
    "llama": {},
    "qwen2": {},
    "qwen2_moe": _EXPERTS | {"num_experts": 4, "shared_expert_intermediate_size": 32},
    "qwen3": {"head_dim": 32},
    "qwen3_moe": _EXPERTS | {"num_experts": 4},
    "qwen3_next": _EXPERTS
    | {"num_experts": 4, "shared_expert_intermediate_size": 32, "head_dim": 32}
    | {"linear_key_head_dim": 32, "linear_num_key_heads": 2}
    | {"linear_value_head_dim": 32, "linear_num_value_heads": 4},
    "granitemoehybrid": {"layer_types": ["mamba", "attention"], "num_hidden_layers": 2}
    | {"mamba_n_heads": 4, "mamba_d_head": 64, "mamba_d_state": 16, "mamba_chunk_size": 16}
    | {"num_local_experts": 2, "shared_intermediate_size": 32},
    "mamba2": {"num_hidden_layers": 2, "num_heads": 4, "head_dim": 64, "state_size": 16}
    | {"n_groups": 1, "chunk_size": 16, "intermediate_size": 256},
    "mistral": {"sliding_window": None},
    "mixtral": {"intermediate_size": 32, "num_local_experts": 4},
    "phi3": {"original_max_position_embeddings": 256},
    "glm4_moe": _EXPERTS | {"n_routed_experts": 4, "head_dim": 32},
    "gemma2": _GEMMA | {"attn_logit_softcapping": None, "hidden_act": "gelu_pytorch_tanh"},
    "gemma3_text": _GEMMA,
    "cohere": {"tie_word_embeddings": True},
    "granite": {"residual_multiplier": 0.5, "attention_multiplier": 0.2},
    "olmo2": {},
    "gpt2": {"num_key_value_heads": 4},
    "gpt_neox": {"num_key_value_heads": 4},
    "exaone4": {"sliding_window": None, "layer_types": ["full_attention"] * 8},
    "stablelm": {},
    "starcoder2": {"sliding_window": None},
    "deepseek_v2": _DEEPSEEK
    | {"q_lora_rank": None, "topk_method": "greedy", "n_group": 1, "topk_group": 1}
    | {"scoring_func": "softmax", "norm_topk_prob": False},
    "deepseek_v3": _DEEPSEEK
    | {"q_lora_rank": 32, "topk_method": "noaux_tc", "n_group": 2, "topk_group": 1}
    | {"scoring_func": "sigmoid", "norm_topk_prob": True, "routed_scaling_factor": 2.5}
    | {"n_routed_experts": 8},
}


@dataclass
class Trace:
    """A target's greedy continuation of some prompts. Rows are padded on the right."""

    prompt_lengths: list[int]
    #: ``[prompts, tokens]``
    tokens: Tensor
    #: ``[layers + 1, prompts, tokens, hidden]``: the residual stream after that many layers
    states: Tensor
    #: ``[prompts, tokens, hidden]``: what the target's head reads
    final: Tensor
    embedding: Tensor
    lm_head: Tensor
    #: How many tokens an engine is asked for.
    new_tokens: int

    @property
    def prompts(self) -> list[list[int]]:
        return [row[:n].tolist() for row, n in zip(self.tokens, self.prompt_lengths, strict=True)]

    @property
    def completions(self) -> list[list[int]]:
        rows = zip(self.tokens, self.prompt_lengths, strict=True)
        return [row[n : n + self.new_tokens].tolist() for row, n in rows]

    def aux(self, ids: tuple[int, ...]) -> Tensor:
        return torch.cat([self.states[i] for i in ids], dim=-1)

    def drafting_positions(self) -> Tensor:
        """A mask of the positions that an engine may draft from."""
        offset = torch.arange(self.tokens.shape[1]) - torch.tensor(self.prompt_lengths)[:, None]
        return (offset >= -1) & (offset < self.new_tokens - 1)


def save_target(
    family: str,
    folder: Path,
    *,
    new_tokens: int = NEW_TOKENS,
    decisive: bool = False,
    same_experts: bool = False,
    silence: str | None = None,
    **overrides: Any,
) -> Trace:
    """Write a seeded random model of a family in ``FAMILIES`` to ``folder``, and trace it.

    A ``decisive`` one picks the same tokens in half precision. With ``same_experts`` it does not
    matter which way rounding tips the router. Tensors with ``silence`` in their names are zero.
    """
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **(_COMMON | FAMILIES[family] | overrides))
    model = AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    for name, tensor in model.state_dict().items():
        # Transformers starts these at 0 or 1, where leaving one out would not show.
        if name.endswith(("bias", "norm.weight")):
            tensor.add_(torch.randn_like(tensor), alpha=0.1)
        if silence and silence in name:
            tensor.zero_()
    if same_experts:
        _copy_first_expert(model.state_dict())
    # A larger embedding keeps the model from repeating one token, which any draft would guess.
    embedding = model.get_input_embeddings()
    embedding.weight.mul_(2 if family.startswith("gemma") else 20)  # Gemma scales it up itself
    if config.tie_word_embeddings:  # or each token would predict itself
        model.model.norm.weight.normal_(std=3)
    trace = _trace(model, new_tokens)
    if decisive:
        _widen_leads(trace)
    model.save_pretrained(folder)
    return trace


def _copy_first_expert(tensors: dict[str, Tensor]) -> None:
    for name, tensor in tensors.items():
        if ".experts." in name:
            first = tensors[re.sub(r"experts\.\d+", "experts.0", name)]
            tensor.copy_(
                first[0].clone() if first.ndim == 3 else first
            )  # Transformers 5 stacks them


def _widen_leads(trace: Trace) -> None:
    """Change the head, in place, until each greedy token is far ahead of the runner-up."""
    mask = replace(trace, new_tokens=trace.new_tokens + LOOKAHEAD).drafting_positions()
    states, chosen = trace.final[mask], trace.tokens.roll(-1, dims=1)[mask]
    is_chosen = torch.nn.functional.one_hot(chosen, len(trace.lm_head)).bool()
    optimiser = torch.optim.Adam([trace.lm_head], lr=1e-2)
    for _ in range(_MAX_WIDENING_STEPS):
        logits = states @ trace.lm_head.T
        if (logits[is_chosen] - logits.masked_fill(is_chosen, -torch.inf).amax(-1)).min() > _LEAD:
            return
        trace.lm_head.grad = (logits.softmax(-1) - is_chosen.float()).T @ states
        optimiser.step()
    raise RuntimeError("the target's leads could not be widened")


def _trace(model: Any, new_tokens: int) -> Trace:
    lengths = torch.tensor(PROMPT_LENGTHS)
    rows = torch.arange(len(lengths))
    steps = new_tokens + LOOKAHEAD
    tokens = torch.randint(model.config.vocab_size, (len(rows), max(PROMPT_LENGTHS) + steps))
    for step in range(steps):
        logits = model(tokens, use_cache=False).logits
        tokens[rows, lengths + step] = logits[rows, lengths + step - 1].argmax(-1)

    # Transformers reports the last state only after the final norm.
    last: list[Tensor] = []
    decoder = getattr(model, "model", model.base_model)
    *_, norm = (x for x in decoder.children() if "Norm" in type(x).__name__)
    norm.register_forward_pre_hook(lambda _, args: last.append(args[0]))
    *states, final = model(tokens, use_cache=False, output_hidden_states=True).hidden_states
    return Trace(
        prompt_lengths=list(PROMPT_LENGTHS),
        tokens=tokens,
        states=torch.stack(states + last),
        final=final,
        embedding=model.get_input_embeddings().weight.data,
        lm_head=model.get_output_embeddings().weight.data,
        new_tokens=new_tokens,
    )
