"""A tiny config for any of Transformers' model types: its defaults, with the sizes cut down."""

from transformers import CONFIG_MAPPING

LAYERS, WIDTH, VOCABULARY = 4, 128, 512

_VALUES = {
    VOCABULARY: "vocab_size vocab_size_per_layer_input",
    WIDTH: "hidden_size word_embed_proj_dim intermediate_size ffn_dim ffn_hidden_size "
    "intermediate_size_mlp dense_intermediate_size mamba_d_ssm",
    LAYERS: "num_hidden_layers",
    4: "num_attention_heads num_kv_heads linear_num_value_heads",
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
_OWN = {}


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
