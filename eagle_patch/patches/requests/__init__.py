"""A request that works without a head gives the same result with one."""

from . import (
    allowed_tokens,
    asynchronous,
    length_limit,
    lora,
    pictures,
    prompt_logprobs,
    refusals,
    sampling,
    sampling_v2,
    stop_strings,
    without_drafts,
)

PATCHES = (
    *(*without_drafts.PATCHES, refusals.PATCH, *sampling.PATCHES, sampling_v2.BAD_WORDS),
    *asynchronous.PATCHES,
    *(stop_strings.PATCH, pictures.PATCH, length_limit.PATCH, allowed_tokens.PATCH),
    *(prompt_logprobs.PATCH, *lora.PATCHES),
)
