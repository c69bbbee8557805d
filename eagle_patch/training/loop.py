"""The training loop. It goes on from its last checkpoint, with the same batches."""

import itertools
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.utils.data import BatchSampler, DataLoader, DistributedSampler

from eagle_patch.training import progress
from eagle_patch.training.loss import Loss
from eagle_patch.training.ranks import Ranks
from eagle_patch.training.shards import Batch
from eagle_patch.training.storage import whole

CHECKPOINT_SECONDS = 60
_WARM_UP = 0.05


def batches_of(answers: int, at_once: int, epochs: int, ranks: Ranks) -> list[list[int]]:
    sampler, batches = DistributedSampler(range(answers), ranks.count, ranks.rank), []
    for epoch in range(epochs):
        sampler.set_epoch(epoch)
        batches += BatchSampler(sampler, at_once, drop_last=False)
    return batches


def fit(
    loss: Loss,
    shards: Sequence[Path],
    batches: list[list[int]],
    read: Callable[[Sequence[Path]], Batch],
    rate: float,
    checkpoint: Path,
    ranks: Ranks,
) -> None:
    device, total = loss.lm_head.device, len(batches)
    trained = [x for x in loss.parameters() if x.requires_grad]
    is_fused = device.type in ("cpu", "cuda")
    optimiser = torch.optim.AdamW(trained, rate, betas=(0.9, 0.95), fused=is_fused)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (1 + _WARM_UP * total), 1 - step / total)
    )
    parts = {"model": loss.model, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, "cpu", weights_only=True).items():
            parts[name].load_state_dict(state)
    done, saved = schedule.last_epoch, time.monotonic()
    # A worker reads ahead for an accelerator. On a CPU it would take a core from the training.
    loader = DataLoader(
        shards, batch_sampler=batches[done:], collate_fn=read, num_workers=int(device.type != "cpu")
    )
    on_all_ranks = _on_all_ranks(loss) if ranks.count > 1 else loss
    torch.set_flush_denormal(True)  # they appear in the softmax, and halve a CPU's speed
    warnings.filterwarnings("ignore", "Mismatch dtype")  # of the norms, under autocast
    in_bfloat16 = _has_bfloat16(device)
    with progress.bar("Training", total, done, "step", ranks.is_first) as bar:
        for step, batch in zip(itertools.count(done + 1), loader):
            with torch.autocast(device.type, torch.bfloat16, in_bfloat16):
                value, share_right = on_all_ranks(batch.to(device))
            optimiser.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            schedule.step()
            bar.set_postfix_str(f"{share_right:.0%} of first guesses right", refresh=False)
            bar.update()
            if ranks.is_first and (step == total or time.monotonic() > saved + CHECKPOINT_SECONDS):
                with whole(checkpoint) as file:
                    torch.save({name: part.state_dict() for name, part in parts.items()}, file)
                saved = time.monotonic()


def _on_all_ranks(loss: Loss) -> Any:
    backend = torch.distributed.Backend.default_device_backend_map[loss.lm_head.device.type]
    group = torch.distributed.new_group(backend=backend)
    return torch.nn.parallel.DistributedDataParallel(
        loss, process_group=group, broadcast_buffers=False
    )


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is emulated, it is many times slower than float32."""
    if device.type == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.amp.is_autocast_available(device.type) is True
