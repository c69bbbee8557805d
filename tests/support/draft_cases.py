"""Capabilities of draft heads: each trainer's layout, and each way of going silently wrong."""

from dataclasses import replace

import torch

from eagle_patch_reference.models.targets import FAMILIES
from support import quantisation
from support.capabilities import capability
from support.checkpoints import DROP, read, with_draft
from support.target_cases import attentive, keyed

# Llama is a target in every release, so stock vLLM fails only for what the draft brings.
TARGET = "llama"
#: Not the default, so that a head is accepted only if its key was read.
IDS = (1, 3, 7)
OUTPUTS = [i - 1 for i in IDS]
MIDLAYER = {"layers.0.": "midlayer."}
SPECFORGE = {"architectures": ["LlamaForCausalLMEagle3"]}


def unnamed(workshop, ids=IDS, **config):
    return workshop.keyed(workshop.target(TARGET), ids, **config)


def embedding(workshop, family=TARGET):
    return {"embed_tokens.weight": workshop.target(family).trace.embedding}


def random_embedding(width=128):
    return torch.randn(512, width, generator=torch.Generator().manual_seed(1))


def qwen2_eagle(workshop, config=None, steps=1, **parts):
    target = workshop.target("qwen2")
    return workshop.attentive(target, target.eagle1_head(config, **parts), steps=steps)


def official_qwen2(workshop):
    config = {"num_key_value_heads": 4, "max_position_embeddings": 32, "qkv_bias": True}
    pair = qwen2_eagle(workshop, config)
    return with_draft(pair, tensors=embedding(workshop, "qwen2"), pickled=True)


capability("eagle1-qwen2")(lambda workshop: qwen2_eagle(workshop, steps=3))
capability("eagle1-qwen2-official")(official_qwen2)


@capability("eagle1-qwen2-home-made")
def _(workshop):
    """The target's config with one layer; no biases, but a norm, an embedding and a head."""
    own = random_embedding()
    pair = qwen2_eagle(workshop, biases=False, final_norm=True, own_lm_head=True, embedding=own)
    config = {"architectures": ["Qwen2ForCausalLMEagle"], "tie_word_embeddings": True}
    return with_draft(pair, config=config, tensors={"embed_tokens.weight": own})


@capability("layout-eagle-authors")
def _(workshop):
    """A full vocabulary, with the mapping tensors there all the same."""
    unused = {"d2t": torch.zeros(512, dtype=torch.long), "t2d": torch.ones(512, dtype=torch.bool)}
    pair = keyed(workshop, TARGET, draft_vocab_size=512)
    return with_draft(pair, tensors=unused, rename=MIDLAYER, pickled=True)


@capability("layout-specforge")
def _(workshop):
    nested = {"eagle_aux_hidden_state_layer_ids": OUTPUTS, "use_aux_hidden_state": True}
    config = SPECFORGE | {"model_type": "qwen2", "eagle_config": nested}
    return with_draft(unnamed(workshop), config=config, rename=MIDLAYER)


@capability("layout-angelslim")
def _(workshop):
    config = {
        "architectures": ["Eagle3LlamaForCausalLM"],
        "aux_hidden_states_layer_ids": OUTPUTS,
        "target_model_type": "llama",
        "tie_word_embeddings": True,
    }
    return with_draft(unnamed(workshop), config=config, rename=MIDLAYER)


def as_speculators(pair, ids, model_type="llama", **options):
    layer, _ = read(pair.draft)
    own = {key: layer.pop(key) for key in ("draft_vocab_size", "torch_dtype")}
    config = dict.fromkeys(layer, DROP) | own | options
    config |= {
        "architectures": ["Eagle3Speculator"],
        "speculators_model_type": "eagle3",
        "eagle_aux_hidden_state_layer_ids": list(ids),
        "target_hidden_size": None,
        "transformer_layer_config": {k: v for k, v in layer.items() if k not in options}
        | {"model_type": model_type},
        "speculators_config": {
            "algorithm": "eagle3",
            "proposal_methods": [{"proposal_type": "greedy", "speculative_tokens": pair.steps}],
            "verifier": {"name_or_path": str(pair.target)},
        },
    }
    return with_draft(pair, config=config)


@capability("layout-speculators")
def _(workshop):
    ids = (1, 3, 6, 7)
    pair = unnamed(workshop, ids, norm_before_residual=True)
    return as_speculators(pair, ids, norm_before_residual=True)


def qwen3_layer(workshop, **config):
    target = workshop.target(TARGET)
    head = target.eagle3_head(model_type="qwen3", head_dim=32, **config)
    return workshop.attentive(target, head, IDS)


@capability("layout-speculators-qwen3")
def _(workshop):
    return as_speculators(qwen3_layer(workshop), IDS, "qwen3", norm_before_residual=False)


@capability("layout-deepspec")
def _(workshop):
    config = {"architectures": ["Qwen3Eagle3Model"]}
    config |= {"target_layer_ids": OUTPUTS, "draft_vocab_size": DROP}
    pair = qwen3_layer(workshop, draft_vocab_size=512)
    return with_draft(pair, config=config, tensors=embedding(workshop))


@capability("layout-modelopt")
def _(workshop):
    nested = {"eagle_aux_hidden_state_layer_ids": OUTPUTS, "use_last_layernorm": True}
    config = SPECFORGE | {"eagle_config": nested}
    return with_draft(unnamed(workshop), config=config, tensors={"t2d": DROP})


@capability("layout-modelopt-no-aux")
def _(workshop):
    """No fc, and no head of its own."""
    target = workshop.target(TARGET)
    head = target.eagle3_head(0, draft_vocab_size=512)
    head.lm_head.weight.requires_grad_(False).copy_(target.trace.lm_head)
    config = SPECFORGE | {"eagle_config": {"use_aux_hidden_state": False}}
    pair = workshop.attentive(target, head, ids=(), steps=1)
    return with_draft(pair, config=config, tensors={"lm_head.weight": DROP})


@capability("layout-torchspec")
def _(workshop):
    """An "EAGLE 3.1" head: each state is normed before fc."""
    config = SPECFORGE | {"_torchspec_version": "0.1", "draft_vocab_size": DROP}
    config |= {"eagle_config": {"eagle_aux_hidden_state_layer_ids": OUTPUTS}}
    pair = unnamed(workshop, draft_vocab_size=512, fc_norm=True, norm_output=True)
    return with_draft(pair, config=config, tensors=embedding(workshop), rename=MIDLAYER)


def latent_head(workshop, **config):
    """The Kimi export, whose ids are shifted already."""
    config = {
        "architectures": ["Eagle3DeepseekV2ForCausalLM"],
        "model_type": "kimi_k2",
        "_torchspec_version": "0.1",
        "eagle_config": {"eagle_aux_hidden_state_layer_ids": list(IDS)},
        "num_key_value_heads": 4,
        "draft_vocab_size": 512,
        "rope_theta": 5e4,
        "q_lora_rank": 32,
        **dict.fromkeys(("qk_nope_head_dim", "v_head_dim"), 16),
        # Its cache has the shape of its target's, as with the published heads.
        **{key: FAMILIES["deepseek_v3"][key] for key in ("kv_lora_rank", "qk_rope_head_dim")},
    } | config
    target = workshop.target("deepseek_v3")
    pair = workshop.attentive(target, target.eagle3_head(**config), IDS)
    return with_draft(pair, tensors=embedding(workshop, "deepseek_v3"))


def neutral_yarn(length, factor, **more):
    """These betas leave every frequency as it is, so that a head without YaRN is the oracle."""
    scaling = {"rope_type": "yarn", "factor": factor, "original_max_position_embeddings": length}
    scaling |= {"beta_fast": 1e-5, "beta_slow": 1e-6, **more}
    return {"rope_scaling": scaling, "max_position_embeddings": int(length * factor)}


@capability("layout-torchspec-mla")
def _(workshop):
    yarn = neutral_yarn(64, 4.0, mscale=0.0, mscale_all_dim=0.0)
    return with_draft(latent_head(workshop), config=yarn)


capability("four-aux-layers")(lambda workshop: keyed(workshop, TARGET, (1, 3, 6, 7)))


@capability("aux-layers-override", env={"EAGLE_PATCH_AUX_LAYERS": "[1, 7]"})
def _(workshop):
    return unnamed(workshop, (1, 7))


def one_step(workshop, **head):
    target = workshop.target(TARGET)
    return workshop.attentive(target, target.eagle3_head(**head), steps=1)


for option in ("norm_before_residual", "norm_before_fc", "fc_norm", "attention_bias"):
    capability(option.replace("_", "-"))(lambda w, option=option: one_step(w, **{option: True}))
capability("norm-output")(lambda workshop: attentive(workshop, TARGET, norm_output=True))
capability("two-layer-head")(lambda workshop: attentive(workshop, TARGET, num_hidden_layers=2))
capability("short-rotary-table")(lambda workshop: one_step(workshop, max_position_embeddings=32))
capability("own-kv-heads")(lambda workshop: attentive(workshop, TARGET, num_key_value_heads=4))


@capability("own-embedding-and-head")
def _(workshop):
    own = random_embedding()
    pair = one_step(workshop, embedding=own, draft_vocab_size=512)
    return with_draft(pair, tensors={"embed_tokens.weight": own})


@capability("narrow-head")
def _(workshop):
    own = random_embedding(64)
    sizes = {"hidden_size": 64, "num_attention_heads": 2, "target_hidden_size": 128}
    pair = one_step(workshop, embedding=own, **sizes)
    return with_draft(pair, tensors={"embed_tokens.weight": own})


@capability("config-with-bom")
def _(workshop):
    pair = with_draft(keyed(workshop, TARGET))
    path = pair.draft / "config.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    return pair


@capability("every-head-option")
def _(workshop):
    options = ("norm_before_residual", "norm_before_fc", "fc_norm", "norm_output", "attention_bias")
    target, ids = workshop.target(TARGET), (1, 7)
    config = dict.fromkeys(options, True) | {"eagle_aux_hidden_state_layer_ids": list(ids)}
    return workshop.attentive(target, target.eagle3_head(len(ids), **config), ids)


@capability("quantised-target", prepare=quantisation.register)
def _(workshop):
    pair = keyed(workshop, TARGET)
    return replace(pair, target=quantisation.quantised(pair.target))
