"""A request that works without speculation gives the same result with it, whatever the method."""

from . import (
    allowed_tokens,
    asynchronous,
    grammars,
    greedy,
    kernel_races,
    length_limit,
    lora,
    pictures,
    plain_sampler,
    prompt_embeds,
    prompt_logprobs,
    reasoning,
    refusals,
    sampling_v2,
    stop_strings,
    streams,
    without_drafts,
)

PATCHES = (
    *(*without_drafts.PATCHES, refusals.PATCH, greedy.PATCH, plain_sampler.PATCH),
    *(*sampling_v2.PATCHES, *asynchronous.PATCHES, *grammars.PATCHES, reasoning.PATCH),
    *(stop_strings.PATCH, streams.PATCH, *pictures.PATCHES, length_limit.PATCH),
    *(allowed_tokens.PATCH, *prompt_logprobs.PATCHES, prompt_embeds.PATCH, *lora.PATCHES),
    *kernel_races.PATCHES,
)
