"""What the patches of the V1 runner's proposer share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import wrapt

from eagle_patch.backends.lookup import draft_layers, metadata_builder
from eagle_patch.patching.hooks import argument

MODULE = "vllm.v1.spec_decode.eagle"
PROPOSER = f"{MODULE}:EagleProposer"
RUNNER = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"

#: ``on_build(build, common_attn_metadata, draft_index)``, where ``build`` takes the same two.
OnBuild = Callable[[Callable[[Any, int], Any], Any, int], Any]


def intercept_builds(proposer: Any, on_build: OnBuild) -> AbstractContextManager[Any]:
    """Route the draft's metadata through ``on_build``. The target never calls this method."""

    def wrapper(wrapped: Any, builder: Any, args: Any, kwargs: Any) -> Any:
        return on_build(
            lambda common, index: wrapped(common_attn_metadata=common, draft_index=index),
            argument("common_attn_metadata", wrapped, args, kwargs),
            argument("draft_index", wrapped, args, kwargs),
        )

    builder = metadata_builder(proposer, draft_layers(proposer)[0])
    scope: AbstractContextManager[Any] = wrapt.scoped_function_wrapper(
        builder, "build_for_drafting", wrapper
    )
    return scope
