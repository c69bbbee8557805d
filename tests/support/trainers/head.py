"""Lets ``fitting`` fit a trainer's model through the trainer's own forward pass."""

import json

import torch

from eagle_patch_reference.models.targets import save_target
from eagle_patch_reference.pairs import Target

#: Not the default, with which a base that is misread could not show.
BASE = 1e6


def published_target(folder, scaling):
    """Published configs have the rotary keys that Transformers 4 wrote."""
    rotary = {"rope_type": "default", "rope_theta": BASE} | (scaling or {})
    trace = save_target("llama", folder, rope_parameters=rotary)
    config = json.loads((folder / "config.json").read_text())
    del config["rope_parameters"]
    config |= {"rope_theta": BASE, "rope_scaling": scaling}
    (folder / "config.json").write_text(json.dumps(config))
    return Target(folder, trace)


class TrainersHead:
    """A subclass has ``guess(tokens, states, steps)``, which gives logits, and ``export``."""

    def __init__(self, target):
        self.target = target
        self.config = json.loads((target.folder / "config.json").read_text())
        self.vocabulary = target.eagle3_head().vocabulary
        self.t2d = torch.isin(torch.arange(self.config["vocab_size"]), self.vocabulary)
        self.d2t = self.vocabulary - torch.arange(len(self.vocabulary))

    def adopt(self, model, layers):
        """Trainers start from weights so small that attention would not show."""
        self.model, self.layers = model, layers
        self.exported = self.parameters()
        for module in model.modules():
            if isinstance(module, torch.nn.Linear) and module.weight.requires_grad:
                module.reset_parameters()
        for parameter in self.parameters():
            if parameter.ndim == 1:
                parameter.data.add_(torch.randn_like(parameter), alpha=0.3)

    def parameters(self):
        return [x for x in self.model.parameters() if x.requires_grad]

    def logits(self, guesses):
        return guesses

    def __call__(self, tokens, states, steps):
        """Most exports round to bfloat16, so the oracle is taken from rounded weights."""
        for parameter in self.exported:
            parameter.data = parameter.data.bfloat16().float()
        return self.guess(tokens, states, steps)


class MidlayerHead(TrainersHead):
    """SpecForge and AngelSlim both descend from the EAGLE authors' code."""

    def write_config(self, **changes):
        own = {"num_hidden_layers": 1, "draft_vocab_size": len(self.vocabulary)}
        path = self.target.folder.with_name("head.json")
        path.write_text(json.dumps(self.config | own | changes))
        return str(path)

    def adopt_midlayer(self, model):
        model.t2d, model.d2t = self.t2d, self.d2t
        model.embed_tokens.requires_grad_(False).weight.copy_(self.target.trace.embedding)
        self.adopt(model, [model.midlayer])

    def unroll(self, tokens, states, steps, layer):
        """``layer`` takes the embeddings, the states, the mask and the positions."""
        length = tokens.shape[1]
        mask = torch.full((length, length), -torch.inf).triu(1).expand(len(tokens), 1, -1, -1)
        logits = []
        for step in range(steps):
            embedded = self.model.embed_input_ids(tokens.roll(-step - 1, dims=1))
            states = layer(embedded, states, mask, torch.arange(length)[None])
            logits.append(self.model.compute_logits(states))
        return torch.stack(logits)
