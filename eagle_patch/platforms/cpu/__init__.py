"""Speculation on vLLM's own CPU build, which refuses it before 0.20, and what makes it pay."""

from eagle_patch.launch import Subject
from eagle_patch.launch.facts import on_cpu
from eagle_patch.launch.plan import about
from eagle_patch.platforms.cpu import attention, greedy, kernels, matmul, runner, seeds

_TO_TEST_DRAFTS = (
    *(runner.SPECULATION, runner.HAND_OVER, kernels.ACCEPT, greedy.SAMPLING),
    *(attention.SEVERAL_TOKENS, attention.MIXED_BATCHES, matmul.PATCH),
)
_TO_RUN_A_HEAD = runner.COMPILER, runner.LOADING, runner.LENGTHS, *kernels.OF_HEADS, greedy.DRAFTING
PATCHES = (
    *about(Subject.KERNELS, *_TO_TEST_DRAFTS, only=on_cpu),
    *about(Subject.REQUESTS, seeds.PATCH, only=on_cpu),
    *about(Subject.ATTENTION, attention.HEAD_SHAPE, only=on_cpu),
    *about(Subject.PROPOSER, *_TO_RUN_A_HEAD, only=on_cpu),
)
