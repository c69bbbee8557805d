"""The EAGLE-1 head for Qwen2. vLLM imports this when a launch asks for it.

A Qwen2 layer is a Llama layer with biases on q, k and v, and only Llama's is in every release.
"""

import copy
from collections.abc import Iterable
from typing import Any, ClassVar

import torch
from torch import nn
from vllm.compilation.decorators import support_torch_compile
from vllm.config import VllmConfig
from vllm.model_executor.layers.layernorm import RMSNorm
from vllm.model_executor.layers.linear import ReplicatedLinear
from vllm.model_executor.layers.logits_processor import LogitsProcessor
from vllm.model_executor.layers.vocab_parallel_embedding import (
    ParallelLMHead,
    VocabParallelEmbedding,
)
from vllm.model_executor.models.interfaces import SupportsLoRA
from vllm.model_executor.models.utils import maybe_prefix

from eagle_patch.patches.heads.models.layers import llama_layer
from eagle_patch.patches.heads.models.weights import FUSED, Weights

#: Parameters that some heads have and others do not. The checkpoint's tensors decide.
_OPTIONAL = ("bias", "model.norm.weight", "embed_tokens.weight", "lm_head.weight")


@support_torch_compile(
    dynamic_arg_dims={"input_ids": 0, "positions": -1, "hidden_states": 0, "inputs_embeds": 0}
)
class Qwen2HeadModel(nn.Module):
    def __init__(self, *, vllm_config: VllmConfig, prefix: str = "", quant_config: Any) -> None:
        super().__init__()
        self.config = config = vllm_config.speculative_config.draft_model_config.hf_config
        size = config.hidden_size
        self.embed_tokens = VocabParallelEmbedding(
            config.vocab_size, size, prefix=f"{prefix}.embed_tokens"
        )
        self.fc = ReplicatedLinear(
            2 * size, size, quant_config=quant_config, prefix=f"{prefix}.fc", return_bias=False
        )
        # Attention layers are known by name, so the head's are numbered after the target's.
        first = vllm_config.model_config.hf_text_config.num_hidden_layers
        self.layers = nn.ModuleList(
            _layer(vllm_config, config, quant_config, f"{prefix}.layers.{first + i}")
            for i in range(config.num_hidden_layers)
        )
        self.layers[0].input_layernorm = nn.Identity()
        self.norm = RMSNorm(size, eps=config.rms_norm_eps)
        self.has_norm = False

    def forward(
        self,
        input_ids: torch.Tensor | None,
        positions: torch.Tensor,
        hidden_states: torch.Tensor,
        inputs_embeds: torch.Tensor | None,
    ) -> torch.Tensor:
        # In here, because a CUDA graph reads only the buffers that it was captured with.
        embeds = self.embed_tokens(input_ids) if inputs_embeds is None else inputs_embeds
        stream, residual = self.fc(torch.cat([embeds, hidden_states], dim=-1)), None
        for layer in self.layers:
            stream, residual = layer(positions, stream, residual)
        return self.norm(stream + residual) if self.has_norm else stream + residual


class EagleQwen2ForCausalLM(nn.Module, SupportsLoRA):
    packed_modules_mapping: ClassVar = {name: list(parts) for name, parts in FUSED.items()}
    embedding_modules: ClassVar = {
        "embed_tokens": "input_embeddings",
        "lm_head": "output_embeddings",
    }
    embedding_padding_modules: ClassVar = ["lm_head"]
    # vLLM reads these to decide whether the head gets the target's, and from 0.34 on the class.
    has_own_embed_tokens = has_own_lm_head = False

    def __init__(self, *, vllm_config: VllmConfig, prefix: str = "") -> None:
        super().__init__()
        head = vllm_config.speculative_config.draft_model_config
        self.config = head.hf_config
        self.quant_config = VllmConfig.get_quantization_config(head, vllm_config.load_config)
        if self.quant_config is not None:
            self.quant_config.packed_modules_mapping = self.packed_modules_mapping
        self.model = Qwen2HeadModel(
            vllm_config=vllm_config,
            prefix=maybe_prefix(prefix, "model"),
            quant_config=self.quant_config,
        )
        self.lm_head = ParallelLMHead(
            self.config.vocab_size, self.config.hidden_size, prefix=maybe_prefix(prefix, "lm_head")
        )
        self.logits_processor = LogitsProcessor(self.config.vocab_size)
        self._weights = Weights(self, head.model, optional=_OPTIONAL)

    def embed_input_ids(self, input_ids: torch.Tensor, **multimodal: Any) -> torch.Tensor:
        return self.model.embed_tokens(input_ids)

    get_input_embeddings = embed_input_ids

    def forward(
        self,
        input_ids: torch.Tensor,
        positions: torch.Tensor,
        hidden_states: torch.Tensor,
        inputs_embeds: torch.Tensor | None = None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model(input_ids, positions, hidden_states, inputs_embeds)
        return output, output

    def compute_logits(self, hidden_states: torch.Tensor, *sampling_metadata: Any) -> Any:
        return self.logits_processor(self.lm_head, hidden_states, *sampling_metadata)

    def load_weights(self, weights: Iterable[tuple[str, torch.Tensor]]) -> set[str]:
        loaded = self._weights.load(self, weights, quantised=self.quant_config is not None)
        self.model.has_norm = "model.norm.weight" in loaded
        self.has_own_embed_tokens = "model.embed_tokens.weight" in loaded
        self.has_own_lm_head = "lm_head.weight" in loaded
        return loaded


def _layer(vllm_config: Any, config: Any, quant_config: Any, prefix: str) -> nn.Module:
    config = copy.copy(config)
    # In a head's config `bias` is about `fc`, but Llama's layer would put one on `o_proj`.
    vars(config).update(qkv_bias=True, bias=False, attention_bias=False, layer_types=None)
    return llama_layer(vllm_config, config, quant_config, prefix)
