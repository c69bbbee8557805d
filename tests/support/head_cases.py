"""Heads whose config a release misreads. Each gives a pair, and may give options for its launch."""

import shutil
from dataclasses import replace

import torch

from support.checkpoints import DROP, read, rewritten, with_draft
from support.draft_cases import (
    MIDLAYER,
    OUTPUTS,
    SPECFORGE,
    TARGET,
    latent_head,
    neutral_yarn,
    unnamed,
)
from support.target_cases import attentive, keyed

HEADS = {}
BASE = {"rope_theta": 1e6}
IN_PARAMETERS = {"rope_theta": DROP, "rope_parameters": {"rope_type": "default", **BASE}}
WINDOW = {"sliding_window": 8, "layer_types": ["sliding_attention"]}


def head(build):
    HEADS[build.__name__] = build
    return build


@head
def base_in_rope_parameters(workshop):
    return with_draft(attentive(workshop, TARGET, **BASE), config=IN_PARAMETERS)


@head
def yarn_with_mscale(workshop):
    yarn = neutral_yarn(256, 40.0, mscale=1.0, mscale_all_dim=1.0)
    return with_draft(attentive(workshop, TARGET), config=yarn)


@head
def yarn_with_attention_factor(workshop):
    yarn = neutral_yarn(256, 40.0, attention_factor=1.0)
    config = yarn | IN_PARAMETERS | {"rope_scaling": DROP}
    config["rope_parameters"] = yarn["rope_scaling"] | BASE
    return with_draft(attentive(workshop, TARGET, **BASE), config=config)


@head
def yarn_shorter_than_the_prompt(workshop):
    yarn = neutral_yarn(16, 2.0, attention_factor=1.0)
    return with_draft(attentive(workshop, TARGET), config=yarn)


@head
def full_attention_beside_a_windowed_target(workshop):
    target = workshop.target("mistral", sliding_window=8)
    return workshop.attentive(target, target.eagle3_head())


@head
def specforge_with_a_target_model_type(workshop):
    """AngelSlim writes that key too, and trains at another base."""
    config = {"architectures": ["LlamaForCausalLMEagle3"], "target_model_type": "gemma3_text"}
    return with_draft(attentive(workshop, TARGET, **BASE), config=config, rename=MIDLAYER)


@head
def in_vllms_own_form(workshop):
    target = workshop.target("llama")
    named = {"architectures": ["LlamaForCausalLM"], "model_type": "llama"}
    pair = workshop.attentive(target, target.eagle1_head(named, biases=False))
    config, _ = read(pair.draft)
    return with_draft(
        pair, config=dict.fromkeys(config, DROP) | {"model_type": "eagle", "model": config}
    )


@head
def sliding_window(workshop):
    return attentive(workshop, TARGET, **WINDOW)


@head
def one_sliding_and_one_full_layer(workshop):
    layers = {"num_hidden_layers": 2, "layer_types": ["sliding_attention", "full_attention"]}
    return attentive(workshop, TARGET, **WINDOW | layers)


@head
def specforges_norm_output(workshop):
    return with_draft(attentive(workshop, TARGET), config=SPECFORGE | {"norm_output": True})


@head
def norm_output_by_choice(workshop):
    pair = with_draft(attentive(workshop, TARGET, norm_output=True), config=SPECFORGE)
    return pair, {"env": {"EAGLE_PATCH_NORM_OUTPUT": "config"}}


@head
def angelslims_base_by_choice(workshop):
    pair = with_draft(attentive(workshop, TARGET), config=SPECFORGE | BASE, rename=MIDLAYER)
    return pair, {"env": {"EAGLE_PATCH_ROTARY": "trainer"}}


@head
def latent_without_yarn(workshop):
    return latent_head(workshop)


@head
def latent_without_a_query_rank(workshop):
    return latent_head(workshop, q_lora_rank=None)


@head
def named_as_its_target(workshop):
    names = {"architectures": ["Qwen2ForCausalLM"], "model_type": "qwen2"}
    return with_draft(keyed(workshop, TARGET), config=names)


@head
def spare_tensors(workshop):
    names = "layers.0.self_attn.rotary_emb.inv_freq", "extra.weight"
    return with_draft(keyed(workshop, TARGET), tensors={name: torch.ones(16) for name in names})


@head
def llama_eagle1_with_a_bias_on_fc(workshop):
    target = workshop.target(TARGET)
    config = {"architectures": ["LlamaForCausalLM"], "model_type": "llama", "bias": True}
    eagle = target.eagle1_head(config, biases=False)
    eagle.fc.bias = torch.nn.Parameter(torch.randn(128))
    return workshop.attentive(target, eagle)


def in_a_subfolder(workshop):
    nested = {"eagle_config": {"eagle_aux_hidden_state_layer_ids": OUTPUTS}}
    pair = with_draft(unnamed(workshop), config=nested)
    target = rewritten(pair.target)
    shutil.copytree(pair.draft, target / "head")
    options = {"speculative_config": {"model": None, "subfolder": "head"}}
    return replace(pair, target=target), options


def untruncated_yarn(workshop):
    return with_draft(keyed(workshop, TARGET), config=neutral_yarn(256, 2.0, truncate=False))
