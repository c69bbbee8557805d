"""Finds and reads a launch's head where vLLM will look for it."""

from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.checkpoints import files
from eagle_patch.checkpoints.checkpoint import Head, read_head
from eagle_patch.core import Install
from eagle_patch.launch import limits, method_named

#: vLLM's ``EngineArgs``, while it makes the speculative config. They say how weights are loaded.
engine_arguments: ContextVar[object] = ContextVar("engine_arguments", default=None)
#: The method that those name, if it was taken out because vLLM would refuse its name.
unknown_method: ContextVar[str | None] = ContextVar("unknown_method", default=None)


def read_if_it_is_ours(config: Any, install: Install) -> Head | None:
    """``config`` is vLLM's ``SpeculativeConfig``, which may not have settled on a method yet."""
    method = method_named(config.method)
    if method.is_eagle or (method.drafts_block and not limits.has_drafter_for(method, install)):
        return _read(config)
    # Whatever is wrong with any other, it is not ours to refuse.
    with suppress(EaglePatchError):
        if method.drafts_block:
            # Some are kept in the target's own checkpoint.
            return (
                head if (head := _read(config)) and method_named(head.method).drafts_block else None
            )
        # Without a method, vLLM would go by the folder's name.
        may_be_one = config.method is None and config.model not in (None, "ngram", "[ngram]")
        if may_be_one and (head := _read(config)) and method_named(head.method).has_head:
            config.method = head.method
            return head
    return None


def load_format(config: Any) -> str:
    chosen = getattr(_loading(config), "load_format", "auto")
    return str(getattr(chosen, "value", chosen)).lower()


def _loading(config: Any) -> object:
    return getattr(config, "draft_load_config", None) or engine_arguments.get()


def _location(config: Any) -> str | None:
    from vllm.transformers_utils.utils import maybe_model_redirect

    if config.model:
        return str(maybe_model_redirect(str(config.model)))
    in_target = getattr(config, "get_subfolder_checkpoint", None)
    subfolder = in_target and (config.subfolder or config.method)
    return in_target(subfolder, required=False) if in_target and subfolder else None


def _read(config: Any) -> Head | None:
    """None if vLLM may know a way to the checkpoint that we do not: ModelScope, S3, GGUF."""
    from vllm import envs

    location = _location(config)
    if not location or (envs.VLLM_USE_MODELSCOPE and not Path(location).exists()):
        return None
    try:
        folder = getattr(_loading(config), "download_dir", None)
        found = files.locate(location, config.revision, folder)
        if "params.json" in found.names:
            return None
        return read_head(found, load_format(config))
    except files.UnreachableError as error:
        if error.certain:
            raise
        return None
