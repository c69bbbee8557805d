"""How much disk a training needs, at most."""

import shutil
from collections import Counter
from pathlib import Path

import torch
from tqdm import tqdm

from eagle_patch import EaglePatchError
from eagle_patch.cli.train.prompt_sets import PromptSets
from eagle_patch.training import vocabulary
from eagle_patch.training.config import aux_count
from eagle_patch.training.job import Job
from eagle_patch.training.model import HeadModel

#: A checkpoint has each weight and Adam's two averages in float32, and so has the one it replaces.
_CHECKPOINT_BYTES = 2 * 3 * 4


def _readable(size: int) -> str:
    return str(tqdm.format_sizeof(size, "B"))


def require_room(job: Job, prompts: PromptSets, max_tokens: int, output: Path) -> str:
    """Returns how much more it needs. An answer may be shorter than ``max_tokens``."""
    head, width, value = job.head, job.target.hidden_size, getattr(torch, prompts.dtype).itemsize
    missing = (row for row in prompts.recorded if not job.work.shard(row).exists())
    tokens = sum(min(len(row) + max_tokens, prompts.max_model_len) for row in missing)
    outputs = job.start.draft_vocab_size if job.start else min(vocabulary.MOST, head.vocab_size)
    with torch.device("meta"):
        weights = sum(x.numel() for x in HeadModel(head, torch.empty(outputs)).parameters())
    matrix = head.vocab_size * width
    saved = (weights + matrix * bool(job.embedding_from)) * value
    states = tokens * ((aux_count(head) + 1) * width * value + 8)
    rest = 2 * matrix * value + weights * _CHECKPOINT_BYTES + saved
    kept = sum(
        x.stat().st_size
        for x in (job.work.target_tensors, *job.work.folder.glob("*.pt"))
        if x.exists()
    )

    needs: Counter[int] = Counter()
    for folder, size in (
        (job.work.folder, states + max(rest - kept, saved)),
        (output.parent, saved),
    ):
        needs[disk := folder.stat().st_dev] += size
        if needs[disk] > (free := shutil.disk_usage(folder).free):
            raise EaglePatchError(
                f"Training needs up to {_readable(needs[disk])} in {folder}, and {_readable(free)} "
                "is free. Make room, or give a --work-dir on a larger disk, fewer prompts or a "
                "lower --max-tokens."
            )
    return _readable(needs.total())
