"""Speculation on vLLM's own CPU build, which refuses it before 0.20, and what makes it pay."""

from eagle_patch.launch import Subject
from eagle_patch.launch.facts import on_cpu
from eagle_patch.launch.plan import about
from eagle_patch.platforms.cpu import attention, greedy, kernels, matmul, runner, seeds

PATCHES = (
    *about(Subject.KERNELS, attention.MIXED_BATCHES, matmul.PATCH, only=on_cpu),
    *about(Subject.REQUESTS, seeds.PATCH, only=on_cpu),
    *about(Subject.ATTENTION, attention.SEVERAL_TOKENS, attention.HEAD_SHAPE, only=on_cpu),
    *about(Subject.PROPOSER, *runner.PATCHES, *kernels.PATCHES, *greedy.PATCHES, only=on_cpu),
)
