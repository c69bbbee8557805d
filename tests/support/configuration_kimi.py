from transformers import DeepseekV3Config


class KimiConfig(DeepseekV3Config):
    model_type = "kimi_k2"
