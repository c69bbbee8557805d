"""DFlash, DSpark and DFlash2 heads, for the releases that lack them.

To the proposer this is an EAGLE-3 head, whose pass stores the keys and values of the target's
states. ``patches/blocks`` then has it draft.
"""

import copy
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from vllm.forward_context import get_forward_context
from vllm.model_executor.layers.layernorm import RMSNorm
from vllm.model_executor.layers.linear import ReplicatedLinear
from vllm.model_executor.layers.logits_processor import LogitsProcessor
from vllm.model_executor.layers.vocab_parallel_embedding import (
    ParallelLMHead,
    VocabParallelEmbedding,
)
from vllm.model_executor.models.llama_eagle3 import Eagle3LlamaForCausalLM

from eagle_patch.checkpoints.blocks import OPTIONAL, UNUSED, Block
from eagle_patch.checkpoints.checkpoint import canonical_name
from eagle_patch.patches.heads.models.layers import llama_layer
from eagle_patch.patches.heads.models.weights import Weights
from eagle_patch.seams.planned import launch_of


def _linear(inputs: int, outputs: int) -> nn.Module:
    return ReplicatedLinear(inputs, outputs, bias=False, return_bias=False)


def _parameter(*shape: int, dtype: Any = None) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape, dtype=dtype), requires_grad=False)


class _Mixer(nn.Module):
    """DFlash2 mixes each place with those before it, on the way into a part and out of it."""

    def __init__(self, hidden: int, taps: int, group: int) -> None:
        super().__init__()
        self.base_kernel, self._group = _parameter(2, taps, hidden), group
        self.kernel_projection = _linear(hidden, 2 * taps * hidden // group)

    def around(self, part: Any, x: Tensor, width: int) -> Tensor:
        own = self.kernel_projection(x).view(-1, width, *self.base_kernel.shape[:2], self._groups)
        kernels = self.base_kernel + own.repeat_interleave(self._group, -1)
        return _mixed(part(_mixed(x, kernels[:, :, 0])), kernels[:, :, 1])

    @property
    def _groups(self) -> int:
        return int(self.base_kernel.shape[2]) // self._group


def _mixed(x: Tensor, kernels: Tensor) -> Tensor:
    """``kernels`` is ``[requests, width, taps, hidden]``."""
    x = x.view(*kernels.shape[:2], -1)
    mixed = kernels[:, :, 0] * x
    for tap in range(1, min(kernels.shape[1:3])):
        mixed[:, tap:] += kernels[:, tap:, tap] * x[:, :-tap]
    return mixed.flatten(0, 1)


def _layer(vllm_config: Any, block: Block, number: int, window: int) -> Any:
    """A Qwen3 layer is a Llama layer with two more norms, and Llama's always takes a window."""
    config = copy.copy(vllm_config.speculative_config.draft_model_config.hf_config)
    kind = "sliding_attention" if window else "full_attention"
    vars(config).update(layer_types=[kind] * (number + 1), sliding_window=window or None)
    vars(config).update({"interleaved_sliding_window": window} if window else {})
    layer = llama_layer(vllm_config, config, None, f"model.layers.{number}")
    attention = layer.self_attn
    attention.q_norm, attention.k_norm = (
        RMSNorm(attention.head_dim, config.rms_norm_eps) for _ in "qk"
    )
    if window:  # so that all layers share one cache group. The kernel has the window already.
        attention.attn.sliding_window = None
    if taps := block.size("conv_kernel_size"):
        layer.attention_conv, layer.mlp_conv = (
            _Mixer(config.hidden_size, taps, block.size("conv_group_size")) for _ in range(2)
        )
    return layer


def _attend(attention: Any, positions: Tensor, x: Tensor) -> Tensor:
    sizes = attention.q_size, attention.kv_size, attention.kv_size
    q, k, v = attention.qkv_proj(x)[0].split(sizes, -1)
    q, k = (
        norm(own.reshape(-1, attention.head_dim).contiguous()).view(len(x), -1)
        for norm, own in ((attention.q_norm, q), (attention.k_norm, k))
    )
    # A vendor's kernel may take its angles from a table that was filled for the other pass.
    return attention.attn(*attention.rotary_emb.forward_native(positions, q, k), v)


class BlockHead(Eagle3LlamaForCausalLM):
    has_own_embed_tokens = has_own_lm_head = False

    def __init__(self, *, vllm_config: Any, prefix: str = "") -> None:
        nn.Module.__init__(self)
        launch = launch_of(vllm_config)
        head = launch.head
        self.config = vllm_config.speculative_config.draft_model_config.hf_config
        self.block = block = Block(head)
        self.width = block.width(launch.num_speculative_tokens)
        self._known_tokens = min(head.vocab_size, launch.target.vocab_size)
        self._unprofiled_requests = vllm_config.scheduler_config.max_num_seqs

        hidden, first, outputs = head.hidden_size, launch.target.num_layers, head.draft_vocab_size
        self.model = model = nn.Module()
        model.embed_tokens = VocabParallelEmbedding(head.vocab_size, hidden)
        model.fc = _linear(len(launch.aux_ids) * launch.target.hidden_size, hidden)
        model.hidden_norm, model.norm = (
            RMSNorm(hidden, self.config.rms_norm_eps) for _ in range(2)
        )
        model.layers = nn.ModuleList(
            _layer(vllm_config, block, first + i, window) for i, window in enumerate(block.windows)
        )
        model.d2t = _parameter(outputs, dtype=torch.long)
        if rank := block.size("markov_rank"):
            model.markov_head = nn.Module()
            model.markov_head.markov_w1 = nn.Embedding(head.vocab_size, rank)
            model.markov_head.markov_w2 = _linear(rank, outputs)
        if rank := block.size("selector_rank"):
            model.candidate_selector = selector = nn.Module()
            selector.hidden_projection = _linear(hidden, rank)
            selector.predecessor_codebook = _parameter(head.vocab_size, rank)
            selector.successor_codebook = _parameter(head.vocab_size, rank)
        self.lm_head = ParallelLMHead(outputs, hidden)
        self.logits_processor = LogitsProcessor(
            outputs,
            scale=block.settings.get("output_multiplier") or 1.0,
            soft_cap=block.settings.get("final_logit_softcapping") or None,
        )
        self._weights = Weights(self, head.location, OPTIONAL)

    def load_weights(self, weights: Iterable[tuple[str, Tensor]]) -> set[str]:
        used = (x for x in weights if not UNUSED.fullmatch(canonical_name(x[0])))
        loaded = self._weights.load(self, used, quantised=False)
        self.has_own_embed_tokens = "model.embed_tokens.weight" in loaded
        self.has_own_lm_head = "lm_head.weight" in loaded
        return loaded

    def embed_input_ids(self, input_ids: Tensor, *args: Any, **multimodal: Any) -> Tensor:
        return self.model.embed_tokens(input_ids.clamp(0, self._known_tokens - 1))

    get_input_embeddings = embed_input_ids

    def combine_hidden_states(self, hidden_states: Tensor) -> Tensor:
        return self.model.hidden_norm(self.model.fc(hidden_states))

    def forward(self, input_ids: Any, positions: Tensor, hidden_states: Tensor, **_: Any) -> Any:
        """Not every backend can store keys without attending, so each attends in vain."""
        for layer in self.model.layers:
            _attend(layer.self_attn, positions, hidden_states)
        if self._unprofiled_requests and get_forward_context().attn_metadata is None:
            # vLLM is measuring the memory that a step takes.
            places = positions.new_zeros(self._unprofiled_requests, self.width)
            self._unprofiled_requests = 0
            self.draft(places[:, 0], places, self.width - self.block.width(0))
        return hidden_states, hidden_states

    def compute_logits(self, hidden_states: Tensor, *sampling_metadata: Any) -> Tensor:
        """The proposer's own pass guesses nothing."""
        return hidden_states[:, :1]

    def draft(self, anchors: Tensor, positions: Tensor, length: int) -> Tensor:
        """From each request's newest token, and ``[requests, width]`` positions from it on."""
        tokens = torch.full_like(positions, self.block.settings["mask_token_id"])
        tokens[:, 0] = anchors = anchors.clamp(0, self._known_tokens - 1)
        scale = self.block.settings.get("input_embedding_scale", 1)
        stream, flat = scale * self.embed_input_ids(tokens.flatten()), positions.flatten()
        for layer in self.model.layers:

            def attend(x: Tensor, attention: Any = layer.self_attn) -> Tensor:
                return attention.o_proj(_attend(attention, flat, x))[0]

            for norm, part, name in (
                (layer.input_layernorm, attend, "attention_conv"),
                (layer.post_attention_layernorm, layer.mlp, "mlp_conv"),
            ):
                x, mixer = norm(stream), getattr(layer, name, None)
                stream = stream + (mixer.around(part, x, self.width) if mixer else part(x))
        first = self.block.width(0)
        outputs = self.model.norm(stream).view(*tokens.shape, -1)[:, first : first + length]
        return self._choose(outputs, anchors.long())

    def _choose(self, outputs: Tensor, previous: Tensor) -> Tensor:
        model, chosen = self.model, []
        logits = self.logits_processor(self.lm_head, outputs.flatten(0, 1))
        logits = logits.unflatten(0, outputs.shape[:2])

        def as_targets(tokens: Tensor) -> Tensor:
            return (tokens + model.d2t[tokens]).clamp_(max=self._known_tokens - 1)

        if markov := getattr(model, "markov_head", None):
            for own in logits.unbind(1):
                bias = markov.markov_w2(markov.markov_w1(previous))[:, : own.shape[1]]
                chosen.append(previous := as_targets((own + bias).argmax(-1)))
        elif selector := getattr(model, "candidate_selector", None):
            scores, candidates = logits.topk(self.block.size("selector_top_k"))
            keys = selector.hidden_projection(outputs.flatten(0, 1)).view(*outputs.shape[:2], -1)
            for place, own in enumerate(as_targets(candidates).unbind(1)):
                query = selector.predecessor_codebook[previous] * keys[:, place]
                bias = (selector.successor_codebook[own] @ query[..., None])[..., 0]
                best = (scores[:, place].float() + bias).argmax(-1, keepdim=True)
                chosen.append(previous := own.gather(1, best)[:, 0])
        return torch.stack(chosen, 1) if chosen else as_targets(logits.argmax(-1))
