"""Fits a small EAGLE-3 head to a target's own answers."""

import time
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from eagle_patch_reference.models.heads import Eagle3Head

_NEW_TOKENS = 64
_VOCABULARY = 4096
_BATCH = 8
#: How many tokens ahead the head learns to guess.
_STEPS = 2


@dataclass
class Answers:
    """Prompts and their greedy answers, padded on the right."""

    tokens: Tensor
    #: Positions whose next token is part of an answer.
    answering: Tensor
    aux: Tensor
    final: Tensor


@torch.no_grad()
def answer(model: Any, tokenizer: Any, prompts: list[str], batch: int = 128) -> Answers:
    rows, starts = [], []
    for i in range(0, len(prompts), batch):
        chats = [[{"role": "user", "content": prompt}] for prompt in prompts[i : i + batch]]
        texts = tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
        inputs = tokenizer(texts, return_tensors="pt", padding=True, padding_side="left")
        outputs = model.generate(**inputs, do_sample=False, max_new_tokens=_NEW_TOKENS)
        for row, length in zip(outputs, inputs.attention_mask.sum(1).tolist(), strict=True):
            rows.append(row[inputs.input_ids.shape[1] - length :])
            starts.append(length - 1)
        print(f"  the target has answered {len(rows)} of {len(prompts)} prompts")

    end = tokenizer.eos_token_id
    tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=end)
    answering = torch.arange(tokens.shape[1]) >= torch.tensor(starts)[:, None]
    answering &= (tokens != end) & (tokens.roll(-1, 1) != end)
    answering[:, -1] = False

    layers = model.config.num_hidden_layers
    aux, final = [], []
    for part in tokens.split(32):
        states = model.model(part, output_hidden_states=True, use_cache=False).hidden_states
        aux.append(torch.cat([states[i] for i in (2, layers // 2, layers - 3)], dim=-1))
        final.append(states[-1])
    return Answers(tokens, answering, torch.cat(aux), torch.cat(final))


def fit(model: Any, answers: Answers, epochs: int) -> Eagle3Head:
    """Teach the head the target's distribution over the next tokens, not only its choice."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # they appear in the softmax, and halve the speed
    head = _new_head(model, answers)
    teacher = model.lm_head.weight[head.vocabulary].float()
    # The three states differ in size a hundredfold. Train on scaled ones, then fold the scale in.
    scale = 1 / answers.aux[answers.answering].float().square().mean(0).sqrt()

    batches = [b for _ in range(epochs) for b in torch.randperm(len(answers.tokens)).split(_BATCH)]
    optimiser = torch.optim.AdamW([p for p in head.parameters() if p.requires_grad], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, len(batches), pct_start=0.1)
    reported = time.monotonic()
    for done, rows in enumerate(batches, 1):
        outputs = head(answers.tokens[rows], answers.aux[rows] * scale, _STEPS)
        loss = torch.zeros(())
        for step, output in enumerate(outputs):
            mask = answers.answering[rows] & answers.answering[rows].roll(-step - 1, 1)
            wanted = answers.final[rows].roll(-step - 1, 1)[mask].float()
            distribution = (2 * wanted @ teacher.T).softmax(-1)
            loss += torch.nn.functional.cross_entropy(head.logits(output[mask]), distribution)
            loss += torch.nn.functional.smooth_l1_loss(output[mask], wanted)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if done == len(batches) or time.monotonic() > reported + 10:
            print(f"  fitting: step {done} of {len(batches)}, loss {loss.item():.2f}")
            reported = time.monotonic()
    head.fc.weight.data *= scale
    return head


def _new_head(model: Any, answers: Answers) -> Eagle3Head:
    target = model.config
    config = {"architectures": ["LlamaForCausalLM"], "model_type": "llama", "num_hidden_layers": 1}
    shared = ["vocab_size", "hidden_size", "num_attention_heads", "num_key_value_heads"]
    shared += ["rms_norm_eps", "rope_theta", "max_position_embeddings"]
    config |= {key: getattr(target, key) for key in shared} | {
        "intermediate_size": 1024,
        "torch_dtype": "float32",
    }

    # The tokens that the target used, then those that the tokenizer learnt first.
    counts = torch.bincount(answers.tokens.flatten(), minlength=target.vocab_size)
    vocabulary = counts.argsort(descending=True, stable=True)[:_VOCABULARY].sort().values
    head = Eagle3Head(config, model.get_input_embeddings().weight.float(), vocabulary)
    # So the head has only to guess the target's final state.
    head.lm_head.weight.requires_grad_(False).copy_(model.lm_head.weight[vocabulary])
    head.norm.weight.data.copy_(model.model.norm.weight)
    return head
