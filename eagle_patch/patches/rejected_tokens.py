"""Padded drafting counts rejected tokens in ``seq_lens``, so later draft steps attend to them."""

import functools
from typing import Any

from eagle_patch.patches import manifest
from eagle_patch.patches.launch import drafts_several
from eagle_patch.patches.v1_proposer import PROPOSER, intercept_builds
from eagle_patch.patching.hooks import Wrap, argument, mentions, resolve
from eagle_patch.patching.patch import Patch


def _propose(wrapped: Any, proposer: Any, args: Any, kwargs: Any) -> Any:
    launch = manifest.launch_of(proposer.vllm_config)
    last_kept = argument("last_token_indices", wrapped, args, kwargs)
    if last_kept is None or not (launch and drafts_several(launch)):
        return wrapped(*args, **kwargs)
    ends = argument("common_attn_metadata", wrapped, args, kwargs).query_start_loc[1:]
    rejected = (ends[: len(last_kept)] - 1 - last_kept).to(ends.dtype)

    def on_build(build: Any, common: Any, draft_index: int) -> Any:
        return build(_without(common, rejected) if draft_index else common, draft_index)

    with intercept_builds(proposer, on_build):
        return wrapped(*args, **kwargs)


def _without(common: Any, rejected: Any) -> Any:
    """A corrected copy: the original shares its tensors with the runner."""
    corrected: Any = object.__new__(_with_lazy_cpu_lengths(common.__class__))
    stale = ("seq_lens_cpu", "num_computed_tokens_cpu")
    vars(corrected).update(
        (k, None if k[1:] in stale else v) for k, v in vars(common).items() if k not in stale
    )
    corrected.seq_lens = common.seq_lens.clone()
    # A request at the length limit has been set to 1.
    corrected.seq_lens[: len(rejected)].sub_(rejected).clamp_(min=1)
    return corrected


@functools.cache
def _with_lazy_cpu_lengths(base: Any) -> type:
    """Only the device knows what was rejected, so only a builder that asks waits for it."""

    class Corrected(base):
        @functools.cached_property
        def seq_lens_cpu(self) -> Any:
            return self.seq_lens.cpu()

        @functools.cached_property
        def num_computed_tokens_cpu(self) -> Any:
            return self.seq_lens_cpu - 1

    return Corrected


PATCH = Patch(
    name="rejected-tokens",
    gives="second and later draft tokens that do not attend to rejected ones",
    hooks=(
        Wrap(
            f"{PROPOSER}.propose",
            _propose,
            parameters=("last_token_indices", "common_attn_metadata"),
        ),
    ),
    needed_by=drafts_several,
    since="0.11.0",
    until="0.14.0",
    has_gap=lambda: not mentions(f"{PROPOSER}.propose", "num_rejected_tokens"),
    fits=lambda: hasattr(resolve(PROPOSER), "prepare_inputs_padded"),
)
