"""vLLM's own Llama layer, built for a head."""

import copy
import inspect
from typing import Any

from vllm.model_executor.models.llama import LlamaDecoderLayer


def llama_layer(vllm_config: Any, config: Any, quant_config: Any, prefix: str) -> Any:
    if "vllm_config" not in inspect.signature(LlamaDecoderLayer).parameters:
        return LlamaDecoderLayer(config, vllm_config.cache_config, quant_config, prefix)
    own = copy.copy(vllm_config)
    own.quant_config = quant_config
    return LlamaDecoderLayer(own, prefix=prefix, config=config)
