"""A worker whose runner, sampler, drafter and models are all its own, as the TPU plugin's are.

It runs greedy EAGLE-3 with no KV cache. The runner's attributes are named as that plugin's.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM
from vllm.v1.kv_cache_interface import FullAttentionSpec
from vllm.v1.outputs import DraftTokenIds, ModelRunnerOutput
from vllm.v1.worker import worker_base

from eagle_patch_reference.models.heads import Eagle3Head


class RejectionSampler:
    def __call__(self, **arguments):
        return self.forward(**arguments)

    def forward(self, draft_token_ids, target_logits):
        best = target_logits.argmax(-1).tolist()
        kept = next(
            (i for i, token in enumerate(draft_token_ids) if token != best[i]), len(draft_token_ids)
        )
        return best[: kept + 1]


class Eagle3Proposer:
    def __init__(self, vllm_config):
        self.folder = Path(vllm_config.speculative_config.model)
        self.steps = vllm_config.speculative_config.num_speculative_tokens

    def load_model(self, target):
        tensors = load_file(self.folder / "model.safetensors")
        config, vocabulary = (
            json.loads((self.folder / "config.json").read_text()),
            tensors["t2d"].nonzero()[:, 0],
        )
        self.model = Eagle3Head(config, target.get_input_embeddings().weight, vocabulary)
        self.model.load_state_dict(tensors, strict=False)

    def propose(self, tokens, states):
        last, tokens = len(tokens) - 2, list(tokens)
        for step in range(self.steps):
            padded = torch.nn.functional.pad(states[: last + 1], (0, 0, 0, step + 1))
            output = self.model(torch.tensor([tokens]), padded[None], step + 1)[step, 0, last]
            tokens.append(int(self.model.vocabulary[self.model.logits(output).argmax()]))
        return tokens[-self.steps :]


class Runner:
    def __init__(self, vllm_config):
        self.vllm_config, self.devices = vllm_config, ["cpu"]
        self.input_batch = SimpleNamespace(tokens={})
        self.drafter, self.rejection_sampler = Eagle3Proposer(vllm_config), RejectionSampler()

    def load_model(self):
        self.model = AutoModelForCausalLM.from_pretrained(self.vllm_config.model_config.model)
        self.drafter.load_model(self.model)

    @torch.inference_mode()
    def execute_model(self, scheduled):
        self.input_batch.tokens |= {
            new.req_id: list(new.prompt_token_ids) for new in scheduled.scheduled_new_reqs
        }
        names, sampled, drafts = list(scheduled.num_scheduled_tokens), [], []
        for name in names:
            tokens, draft = (
                self.input_batch.tokens[name],
                scheduled.scheduled_spec_decode_tokens.get(name, []),
            )
            output = self.model(
                torch.tensor([tokens + draft]), use_cache=False, output_hidden_states=True
            )
            sampled.append(
                self.rejection_sampler(
                    draft_token_ids=draft, target_logits=output.logits[0, len(tokens) - 1 :]
                )
            )
            tokens += sampled[-1]
            layers = self.model.config.num_hidden_layers
            drafts.append(
                self.drafter.propose(
                    tokens,
                    torch.cat(
                        [output.hidden_states[i][0] for i in (2, layers // 2, layers - 3)], -1
                    ),
                )
            )
        self.drafts = DraftTokenIds(names, drafts)
        return ModelRunnerOutput(
            req_ids=names,
            req_id_to_index={name: i for i, name in enumerate(names)},
            sampled_token_ids=sampled,
            logprobs=None,
            prompt_logprobs_dict={},
            pooler_output=[],
        )


class Worker(worker_base.WorkerBase):
    def init_device(self):
        self.model_runner = Runner(self.vllm_config)

    def load_model(self, **_):
        self.model_runner.load_model()

    def execute_model(self, scheduler_output):
        return self.model_runner.execute_model(scheduler_output)

    def take_draft_token_ids(self):
        return self.model_runner.drafts

    def get_supported_tasks(self):
        return ("generate",)

    def get_kv_cache_spec(self):
        return {
            "layer.0": FullAttentionSpec(
                block_size=16, num_kv_heads=1, head_size=8, dtype=torch.float32
            )
        }

    def determine_available_memory(self):
        return 1 << 20

    def initialize_cache(self, *args, **kwargs):
        pass

    initialize_from_config = initialize_cache

    def compile_or_warm_up_model(self):
        times = getattr(worker_base, "CompilationTimes", None)
        return times and times(0.0, 0.0)
