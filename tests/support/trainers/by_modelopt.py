from unittest.mock import patch

import torch
from modelopt.torch.speculative import convert
from transformers import AutoModelForCausalLM

from support.trainers.head import BASE, TrainersHead


class Head(TrainersHead):
    """By default it has the target's ``lm_head``, and so its whole vocabulary."""

    def __init__(self, target):
        super().__init__(target)
        self.vocabulary = torch.arange(self.config["vocab_size"])
        sizes = ("intermediate_size", "num_attention_heads", "num_key_value_heads", "head_dim")
        layer = {key: self.config[key] for key in sizes} | {
            "rope_theta": BASE,
            "rope_scaling": {"rope_type": "default", "rope_theta": BASE},
            "use_aux_hidden_state": True,
            "use_last_layernorm": True,
        }
        options = {"eagle_use_torch_compile": False, "eagle_architecture_config": layer}
        self.whole = AutoModelForCausalLM.from_pretrained(target.folder)
        convert(self.whole, [("eagle", options | {"eagle_ttt_steps": 3})])
        self.adopt(self.whole.train().eagle_module, self.whole.eagle_module.layers)

    def guess(self, tokens, states, steps):
        """It takes the states from the target itself, and shifts them right with each step."""
        logits, one_step = [], self.whole._eagle_forward

        def record(*inputs):
            outputs = one_step(*inputs)
            logits.append(outputs[2].roll(-len(logits), dims=1))
            return outputs

        with patch.object(self.whole, "_eagle_forward", record):
            self.whole(tokens)
        return torch.stack(logits)

    def export(self, folder):
        folder.mkdir()
        self.whole.get_exporter().export(folder)
