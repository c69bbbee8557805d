"""Fits a small EAGLE head to a target's own answers."""

import time
import warnings
from typing import Any

import torch
from torch import Tensor

from eagle_patch_ops.linear import HAS_BFLOAT16
from eagle_patch_reference.models.heads import Eagle1Head, Eagle3Head, Head
from examples.demo.answers import Answers

#: The loss is taken over this many tokens. An EAGLE-3 head has no others.
_VOCABULARY = 4096
#: The highest learning rate, times the hidden size.
_RATE = 1.152
#: How many tokens ahead the head learns to guess.
_STEPS = 2


def fit(model: Any, answers: Answers, method: str, epochs: int, batch: int = 4) -> Head:
    """Teach the head the target's distribution over the next tokens, not only its choice."""
    torch.manual_seed(0)
    warnings.filterwarnings("ignore", "Mismatch dtype")  # of the norms, under autocast
    torch.set_flush_denormal(True)  # they appear in the softmax, and halve the speed
    # The tokens that the target used, then those that the tokenizer learnt first.
    counts = torch.bincount(answers.tokens.flatten(), minlength=model.config.vocab_size)
    vocabulary = counts.argsort(descending=True, stable=True)[:_VOCABULARY].sort().values
    lm_head = model.lm_head.weight[vocabulary]
    if method == "eagle3":
        head, states = _eagle3_head(model, vocabulary), answers.aux
    else:
        head, states = _eagle1_head(model), answers.final
    # The inputs differ in size a hundredfold. Train on scaled ones, then fold the scale in.
    scale = _inverse_size(states[:64][answers.answering[:64]])

    batches = [b for _ in range(epochs) for b in torch.randperm(len(answers.tokens)).split(batch)]
    optimiser = torch.optim.AdamW(
        [p for p in head.parameters() if p.requires_grad], betas=(0.9, 0.95), fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _RATE / lm_head.shape[1], len(batches), pct_start=0.05, anneal_strategy="linear"
    )
    reported = time.monotonic()
    for done, rows in enumerate(batches, 1):
        # An EAGLE-1 head is fed its own output at later steps, so its states stay as they are.
        inputs = states[rows].float() * (scale if method == "eagle3" else 1)
        with torch.autocast(inputs.device.type, torch.bfloat16, HAS_BFLOAT16 or inputs.is_cuda):
            outputs = head(answers.tokens[rows], inputs, _STEPS)
            final, answering = answers.final[rows].float(), answers.answering[rows]
            loss, right = _loss(outputs, final, answering, lm_head)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if done == len(batches) or time.monotonic() > reported + 30:
            print(f"  fitting: step {done} of {len(batches)}, {right:.0%} of the guesses right")
            reported = time.monotonic()
    if method == "eagle3":
        head.fc.weight.data *= scale
    else:
        head.fc.weight.data[:, : len(scale)] *= _inverse_size(model.get_input_embeddings().weight)
    return head


def _loss(
    outputs: Tensor, final: Tensor, answering: Tensor, lm_head: Tensor
) -> tuple[Tensor, float]:
    """And the share of guesses that are the target's choice."""
    wanted = final[answering]
    distribution = (2 * wanted @ lm_head.T).softmax(-1)
    loss, right = torch.zeros(()), 0.0
    for step, output in enumerate(outputs):
        guessed = output.roll(step + 1, 1)[answering]
        logits = guessed @ lm_head.T
        loss += torch.nn.functional.cross_entropy(logits, distribution)
        loss += torch.nn.functional.smooth_l1_loss(guessed, wanted)
        right += (logits.argmax(-1) == distribution.argmax(-1)).float().mean().item()
    return loss, right / len(outputs)


def _inverse_size(vectors: Tensor) -> Tensor:
    return vectors.float().square().mean(0).rsqrt()


def _config(target: Any, architecture: str, model_type: str) -> dict[str, Any]:
    shared = ["vocab_size", "hidden_size", "num_attention_heads", "num_key_value_heads"]
    shared += ["rms_norm_eps", "max_position_embeddings"]
    rotary = getattr(target, "rope_parameters", None) or vars(target)  # by Transformers' version
    return {key: getattr(target, key) for key in shared} | {
        "architectures": [architecture],
        "model_type": model_type,
        "rope_theta": rotary["rope_theta"],
        "num_hidden_layers": 1,
        "intermediate_size": 1024,
        "torch_dtype": "float32",
    }


def _eagle1_head(model: Any) -> Head:
    embedding = model.get_input_embeddings().weight
    config = _config(model.config, "Qwen2ForCausalLM", "qwen2")
    return Eagle1Head(config, embedding * _inverse_size(embedding), model.lm_head.weight)


def _eagle3_head(model: Any, vocabulary: Tensor) -> Head:
    config = _config(model.config, "LlamaForCausalLM", "llama")
    config["num_key_value_heads"] = config["num_attention_heads"]
    head = Eagle3Head(config, model.get_input_embeddings().weight, vocabulary)
    # So the head has only to guess the target's final state.
    head.lm_head.weight.requires_grad_(False).copy_(model.lm_head.weight[vocabulary])
    head.norm.weight.data.copy_(model.model.norm.weight)
    # The newest token reaches the head only through attention, so start by attending to it.
    attention = head.layers[0].self_attn
    attention.q_proj.weight.data.copy_(attention.k_proj.weight.data.mul_(2))
    return head
