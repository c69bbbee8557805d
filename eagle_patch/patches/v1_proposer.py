"""What the patches of the V1 runner's proposer share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import wrapt

from eagle_patch.backends.lookup import draft_layers, metadata_builder

MODULE = "vllm.v1.spec_decode.eagle"
PROPOSER = f"{MODULE}:EagleProposer"
RUNNER = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"

#: ``on_build(build, common_attn_metadata, draft_index)``, where ``build`` takes the same two.
OnBuild = Callable[[Callable[[Any, int], Any], Any, int], Any]


def build_method(proposer: Any) -> str:
    """What the proposer calls on its builder. On 0.10.0, drafts have no method of their own."""
    return "build_for_drafting" if hasattr(_builder(proposer), "build_for_drafting") else "build"


def intercept_builds(proposer: Any, on_build: OnBuild) -> AbstractContextManager[Any]:
    """Route the draft's metadata through ``on_build``. Enter it only around ``propose``."""

    def wrapper(wrapped: Any, builder: Any, args: Any, kwargs: Any) -> Any:
        given = dict(zip(("common_attn_metadata", "draft_index"), args, strict=False), **kwargs)

        def build(common: Any, index: int) -> Any:
            step = {"draft_index": index} if "draft_index" in given else {}
            return wrapped(**given | step | {"common_attn_metadata": common})

        return on_build(build, given["common_attn_metadata"], given.get("draft_index", 0))

    scope: AbstractContextManager[Any] = wrapt.scoped_function_wrapper(
        _builder(proposer), build_method(proposer), wrapper
    )
    return scope


def _builder(proposer: Any) -> Any:
    return metadata_builder(proposer, draft_layers(proposer)[0])
