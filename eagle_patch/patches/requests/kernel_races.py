"""Sampling kernels whose threads write to memory that their others have yet to read."""

import functools
from typing import Any

from eagle_patch.core import (
    Call,
    Contains,
    Defines,
    Gap,
    Harm,
    Hook,
    Passes,
    Variant,
    Wrap,
    resolve,
)
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import SAMPLER_MODULE
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.seams.runners import V2_PACKAGE
from eagle_patch.seams.worker import V2_RUNNER_BUILT


def _on_one_warp(releases: str, module: str, name: str) -> Variant:
    """A warp's threads keep in step, and so need no barrier."""
    module = f"{V2_PACKAGE}{module}"
    where = f"{module}:{name}"

    def launch_on_one_warp(plan: Plan, runner: Any) -> None:
        if run := getattr(kernel := resolve(where), "run", None):  # None without Triton
            kernel.run = functools.partial(run, num_warps=1)

    is_mended = Passes(module, name, "num_warps") | Contains(where, "tl.debug_barrier()")
    gap = Gap(releases, Defines(where) & ~is_mended)
    return Variant(gap, V2_RUNNER_BUILT.on(launch_on_one_warp), Hook(where))


_INSERT = "_insert_resampled_kernel"
REPLACEMENTS = Patch(
    name="replacement-race-v2",
    gives="a step's last token written to its own place on a GPU, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    hooks=(
        _on_one_warp(
            ">=0.20.0,<0.22.0", "spec_decode.probabilistic_rejection_sampler_utils", _INSERT
        ),
        _on_one_warp(">=0.22.0,<0.34.0", "spec_decode.rejection_sampler_utils", _INSERT),
    ),
    upstream=fixed_file("0.34.0", "v1/worker/gpu/spec_decode/rejection_sampler_utils.py"),
)
ALLOWED_TOKENS = Patch(
    name="allowed-tokens-race-v2",
    gives="allowed_token_ids that hold on a GPU, on the V2 runner",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.15.0", Contains(f"{V2_PACKAGE}sample.sampler", "self.logit_bias_state")),
    hooks=(_on_one_warp("<0.25.0", "sample.logit_bias", "_bias_kernel"),),
    upstream=fixed_file("0.25.1", "v1/worker/gpu/sample/logit_bias.py"),
)


def _recover_without_the_draft(call: Call[None]) -> object:
    """The kernel takes the rejected token out itself, while its other threads read the row."""
    if call["draft_probs"] is None:
        rejected = call["draft_token_ids"].long()[:, None]
        call["target_probs"] = call["target_probs"].scatter(1, rejected, 0)
    return call.proceed()


def _draw_above_zero(call: Call[None]) -> object:
    """A draw of 0 would accept a token that has no probability."""
    return call.proceed().clamp_(min=1e-30)


FIRST_SAMPLER = Patch(
    name="rejection-draws",
    gives="a rejected token that is never the one sampled, for a request with a temperature",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap("<0.10.2", Contains(f"{SAMPLER_MODULE}:sample_recovered_tokens_kernel", "orig_prob")),
    hooks=(
        Wrap(
            f"{SAMPLER_MODULE}:sample_recovered_tokens",
            _recover_without_the_draft,
            parameters=("draft_token_ids", "draft_probs", "target_probs"),
        ),
        Wrap(f"{SAMPLER_MODULE}:generate_uniform_probs", _draw_above_zero),
    ),
    upstream=fixed_file("0.10.2", "v1/sample/rejection_sampler.py"),
)
PATCHES = REPLACEMENTS, ALLOWED_TOKENS, FIRST_SAMPLER
