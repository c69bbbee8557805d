"""The CPU's sampler ignores every seed in a batch, unless all of its requests have one."""

from dataclasses import replace

from eagle_patch.core import Call, Contains, Gap, Harm
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import SAMPLE
from eagle_patch.patches.upstream import fixed_file
from eagle_patch.platforms.cpu.runner import RUNNER_BUILT
from eagle_patch.seams.views import Runner

_DRAW = "vllm.v1.sample.ops.topk_topp_sampler:TopKTopPSampler.forward_cpu"


def _give_every_request_a_generator(call: Call[object]) -> object:
    import torch

    logits, sampling = call.args or (call["logits"], call["sampling_metadata"])
    if sampling.generators:
        generators = dict.fromkeys(range(len(logits)), torch.default_generator)
        call["sampling_metadata"] = replace(sampling, generators=generators | sampling.generators)
    return call.proceed()


def _keep_seeds(plan: Plan, runner: Runner) -> None:
    SAMPLE.wrap(runner.sampler, _give_every_request_a_generator)


PATCH = Patch(
    name="cpu-seeds",
    gives="a seed that holds beside requests without one",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.11.0,<0.29.0", Contains(_DRAW, "len(generators) != logits.shape[0]")),
    hooks=(RUNNER_BUILT.on(_keep_seeds), SAMPLE),
    upstream=fixed_file("0.29.0", "v1/sample/ops/topk_topp_sampler.py"),
)
