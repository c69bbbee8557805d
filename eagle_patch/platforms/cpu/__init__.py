"""Speculation on vLLM's own CPU build, which refuses it before 0.20, and what makes it pay."""

from eagle_patch.platforms.cpu import attention, greedy, kernels, matmul, runner

PATCHES = (*runner.PATCHES, *kernels.PATCHES, *attention.PATCHES, matmul.PATCH, *greedy.PATCHES)
