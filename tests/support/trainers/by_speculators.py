import torch
from speculators.models.eagle3 import Eagle3DraftModel
from speculators.train.checkpointer import SingleGPUCheckpointer
from speculators.train.cli import create_transformer_layer_config

from support.trainers.head import TrainersHead


class Head(TrainersHead):
    def __init__(self, target, layer="llama", window=2048):
        super().__init__(target)
        # The three norms and the window are the defaults of its command line.
        model = Eagle3DraftModel.from_training_args(
            create_transformer_layer_config(str(target.folder), 1, layer, "silu", window, []),
            self.t2d,
            self.d2t,
            verifier_name_or_path=str(target.folder),
            draft_vocab_size=len(self.vocabulary),
            ttt_steps=3,
            draft_attn_impl="eager",
            **dict.fromkeys(("norm_before_residual", "norm_before_fc", "norm_output"), True),
        ).float()
        model.lm_head.requires_grad_()
        self.adopt(model, model.layers)
        self.exported.append(model.embed_tokens.weight)

    def guess(self, tokens, states, steps):
        """It takes one row, with the prompts packed into it."""
        documents = torch.arange(len(tokens)).repeat_interleave(tokens.shape[1])[None]
        row, logits = tokens.roll(-1, dims=1).flatten()[None], []
        with self.model.lm_head.register_forward_hook(lambda *call: logits.append(call[-1])):
            self.model(states.flatten(0, 1)[None], row, documents, ttt_steps=steps)
        return torch.cat(logits).unflatten(1, tokens.shape)

    def export(self, folder):
        checkpoints = folder.with_name("checkpoints")
        optimiser = torch.optim.Adam(self.parameters())
        SingleGPUCheckpointer(checkpoints).save_checkpoint(self.model, optimiser, 0)
        (checkpoints / "0").rename(folder)
