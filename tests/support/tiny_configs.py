"""A tiny config for any of Transformers' model types: its defaults, with the sizes cut down."""

from transformers import CONFIG_MAPPING

LAYERS, WIDTH, VOCABULARY = 4, 128, 512

_VALUES = {
    VOCABULARY: "vocab_size vocab_size_per_layer_input",
    WIDTH: "hidden_size word_embed_proj_dim intermediate_size ffn_dim ffn_hidden_size "
    "intermediate_size_mlp dense_intermediate_size mamba_d_ssm",
    LAYERS: "num_hidden_layers num_attention_heads num_kv_heads linear_num_value_heads",
    2: "num_key_value_heads num_experts_per_tok moe_k moe_topk linear_num_key_heads",
    8: "num_experts num_local_experts n_routed_experts moe_num_experts mamba_n_heads "
    "mamba_num_heads",
    32: "head_dim global_head_dim kv_lora_rank q_lora_rank moe_intermediate_size "
    "shared_expert_intermediate_size moe_shared_expert_intermediate_size shared_intermediate_size "
    "linear_key_head_dim linear_value_head_dim mamba_head_dim mamba_d_head",
    16: "qk_nope_head_dim qk_rope_head_dim v_head_dim rotary_dim mamba_d_state ssm_state_size "
    "state_size mamba_chunk_size hidden_size_per_layer_input",
    256: "max_position_embeddings original_max_position_embeddings",
    1: "n_group topk_group first_k_dense_replace mamba_n_groups n_groups",
    0: "num_nextn_predict_layers",
    None: "bos_token_id eos_token_id pad_token_id",
    # Large enough for every layer to change the stream, so that no two states look alike.
    0.1: "initializer_range init_std",
}
_SMALL = {key: value for value, keys in _VALUES.items() for key in keys.split()}
#: What a model type needs besides, or has in every published config.
_MHA = {"num_key_value_heads": 4}
_ROUTER = {"topk_method": "noaux_tc", "scoring_func": "sigmoid", "n_group": 2}
_HUNYUAN = {"use_qk_norm": True, "head_dim": 32}
_OWN = {
    "afmoe": {"score_func": "sigmoid", "route_norm": True, "n_group": 1, "topk_group": 1},
    "bamba": {"attn_layer_indices": [1]},
    "bloom": {"n_layer": LAYERS},
    "cwm": {"bos_token_id": 1},
    "dbrx": {
        "attn_config": {"kv_n_heads": 2, "rope_theta": 1e4, "clip_qkv": 8},
        "ffn_config": {"ffn_hidden_size": 32, "moe_num_experts": 4, "moe_top_k": 2},
    },
    "deepseek_v3": _ROUTER,
    "dots1": _ROUTER | {"n_shared_experts": 1, "moe_layer_freq": 1},
    "falcon": {"ffn_hidden_size": 4 * WIDTH},
    "falcon_h1": {"mamba_d_ssm": 2 * WIDTH},
    "gemma2": {"hidden_act": "gelu_pytorch_tanh", "attn_logit_softcapping": None},
    "gemma4_text": {"enable_moe_block": True, "top_k_experts": 2},
    "glm4_moe": {"head_dim": 32},
    "glm4_moe_lite": _ROUTER | {"first_k_dense_replace": 1},
    "gpt_bigcode": {"num_key_value_heads": 1},
    "granitemoehybrid": {"layer_types": ["mamba", "attention"] * 2},
    "hunyuan_v1_dense": _HUNYUAN,
    "hunyuan_v1_moe": _HUNYUAN
    | {"moe_intermediate_size": WIDTH, "use_mixed_mlp_moe": 1, "num_shared_expert": 1},
    "hy_v3": {
        "first_k_dense_replace": 1,
        "expert_hidden_dim": 32,
        "route_norm": True,
        "qk_norm": True,
    },
    "jamba": {"use_mamba_kernels": False, "attn_layer_period": 2, "attn_layer_offset": 1},
    "lfm2": {"conv_dim": WIDTH, "block_dim": WIDTH, "block_ff_dim": WIDTH, "full_attn_idxs": [1]},
    "longcat_flash": {"num_layers": LAYERS, "head_dim": 16, "expert_ffn_hidden_size": 32},
    "mamba2": {"num_heads": 8},
    "minimax_m2": {"scoring_func": "sigmoid", "use_routing_bias": True, "rotary_dim": 32},
    "olmo": _MHA,
    "phi": _MHA | {"intermediate_size": 4 * WIDTH},
    "zamba2": {"layers_block_type": ["mamba", "hybrid", "mamba", "mamba"]},
}


def tiny_config(model_type):
    kind = CONFIG_MAPPING[model_type]
    own = _OWN.get(model_type, {})
    default = kind()
    small = {kind.attribute_map.get(k, k): v for k, v in _SMALL.items() if _has(default, k)}
    if "kv_lora_rank" in small:
        small |= {"num_key_value_heads": 4}
        small.pop("head_dim", None)
    return kind(**small | own)


def _has(config, key):
    return config.attribute_map.get(key, key) in vars(config)
