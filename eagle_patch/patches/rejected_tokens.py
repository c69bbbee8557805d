"""Padded drafting counts rejected tokens in ``seq_lens``, so later draft steps attend to them."""

import copy
import functools
from collections.abc import Callable
from typing import Any

from eagle_patch.backends import dispatch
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

    with intercept_builds(proposer, _Round(rejected, proposer.max_model_len).build):
        return wrapped(*args, **kwargs)


class _Round:
    """Corrects the lengths for each later step, on the device.

    Only the device knows what was rejected. A builder that plans from lengths on the host waits
    for it once a round, and no other builder waits at all.
    """

    def __init__(self, rejected: Any, max_length: int) -> None:
        self._rejected, self._max_length = rejected, max_length
        self._ignores_host = False
        #: The lengths on the host less the step's number, once a builder has asked for them.
        self._on_host: Any = None

    def build(self, build: Any, common: Any, draft_index: int) -> Any:
        if not draft_index:
            metadata = build(common, 0)
            # A registered backend may read them itself.
            self._ignores_host = _ignores_host_lengths(metadata) and not dispatch.is_in_round()
            return metadata
        corrected = copy.copy(common)  # the original shares its tensors with the runner
        corrected.seq_lens = lengths = common.seq_lens.clone()
        # A request at the length limit has been set to 1.
        lengths[: len(self._rejected)].sub_(self._rejected).clamp_(min=1)
        if self._ignores_host and _ignores_host_lengths(metadata := build(corrected, draft_index)):
            return metadata

        def on_host() -> Any:
            if self._on_host is None:
                self._on_host = lengths.cpu() - draft_index
            return (self._on_host + draft_index).clamp(max=self._max_length)

        return build(_with_host_lengths(corrected, on_host), draft_index)


def _ignores_host_lengths(metadata: Any) -> bool:
    """These builders fetch them, but nothing that their kernels read is made from them."""
    if type(metadata).__name__ in ("FlashAttentionMetadata", "TritonAttentionMetadata"):
        return getattr(metadata, "dcp_context_kv_lens", None) is None
    return bool(getattr(metadata, "decode_use_trtllm", False))  # FlashInfer, on Blackwell


def _with_host_lengths(common: Any, on_host: Callable[[], Any]) -> Any:
    """A copy that calls ``on_host`` only if it is asked for them."""
    lazy: Any = object.__new__(_lazy_class(common.__class__))
    stale = ("seq_lens_cpu", "num_computed_tokens_cpu")
    vars(lazy).update(
        (k, None if k[1:] in stale else v) for k, v in vars(common).items() if k not in stale
    )
    lazy.on_host = on_host
    return lazy


@functools.cache
def _lazy_class(base: Any) -> type:
    class Corrected(base):
        @functools.cached_property
        def seq_lens_cpu(self) -> Any:
            return self.on_host()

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
