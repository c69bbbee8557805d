"""What a head learns: the target's distribution over each next token, and not only its choice."""

from torch import Tensor, nn

from eagle_patch.training.model import HeadModel
from eagle_patch.training.shards import Batch

#: How many tokens ahead it learns to guess.
_STEPS = 3
#: An engine uses a guess only if those before it were right, so far misses are not followed up.
_WITHIN = 3


class Loss(nn.Module):
    def __init__(self, model: HeadModel, lm_head: Tensor, lm_bias: Tensor) -> None:
        super().__init__()
        self.model = model
        self.register_buffer("lm_head", lm_head[model.vocabulary].float(), persistent=False)
        self.register_buffer("lm_bias", lm_bias[model.vocabulary].float(), persistent=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """And the share of first guesses that are right."""
        final = batch.final[batch.starts + 1]
        wanted = nn.functional.linear(final, self.lm_head, self.lm_bias).softmax(dim=1)
        steps, total = list(self.model(batch, _STEPS, _WITHIN)), 0
        for step, guesses in enumerate(steps):
            rows = guesses.drafts + step
            total += nn.functional.cross_entropy(guesses.logits, wanted[rows], reduction="sum")
            if not self.model.lm_head.weight.requires_grad:  # the target's, so its state is right
                errors = nn.functional.smooth_l1_loss(guesses.output, final[rows], reduction="none")
                total += errors.mean(dim=1).sum()
        return total / len(final), steps[0].is_right.float().mean()
