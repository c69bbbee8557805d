"""Copied into the checkpoints of models that Transformers does not have."""

from transformers import DeepseekV3Config, LlamaConfig, Qwen3MoeConfig


class KimiConfig(DeepseekV3Config):
    model_type = "kimi_k2"


class InternLM2Config(LlamaConfig):
    model_type = "internlm2"


class LingConfig(Qwen3MoeConfig):
    model_type = "bailing_moe"
