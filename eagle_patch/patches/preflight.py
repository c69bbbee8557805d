"""Decides whether a launch can work, and stops it before weights load if not.

The front end reads the draft, checks it and writes the manifest. Each worker checks that the
patches which the launch needs really applied there.
"""

import logging
from pathlib import Path
from typing import Any

from eagle_patch import EaglePatchError, matrix
from eagle_patch.backends import selection
from eagle_patch.drafts import files
from eagle_patch.drafts.checkpoint import (
    Decoder,
    Draft,
    describe_draft,
    no_weights,
    not_a_head,
    read_draft,
)
from eagle_patch.drafts.fit import misfits
from eagle_patch.drafts.settings import eagle3_settings
from eagle_patch.patches import manifest
from eagle_patch.patches.launch import METHODS, Launch, always, resolve_aux
from eagle_patch.patches.loading import LOAD_MODEL
from eagle_patch.patches.process import REGISTRY
from eagle_patch.patches.refusals import refusals
from eagle_patch.patching.hooks import Wrap, argument
from eagle_patch.patching.patch import Patch

CONFIGURE = "vllm.config:SpeculativeConfig.__post_init__"

logger = logging.getLogger("vllm.eagle_patch")


def _plan(wrapped: Any, config: Any, args: Any, kwargs: Any) -> Any:
    if config.target_model_config is None or not config.model:
        return wrapped(*args, **kwargs)
    # First, if we can, since vLLM meets a bad checkpoint with a traceback.
    draft = None
    if config.method in METHODS or (config.method is None and "eagle" in config.model.lower()):
        draft = _read(config)
    if draft:
        if config.method is None and draft.method in METHODS:
            config.method = draft.method  # vLLM goes by the folder's name
        if config.method in METHODS:
            _checked_launch(config, draft)
    result = wrapped(*args, **kwargs)
    if config.method in METHODS:
        if draft is None:
            logger.warning("The draft's tensors cannot be read yet, so only its config is checked.")
        hf_config = config.draft_model_config.hf_config
        draft = draft or describe_draft(config.model, hf_config.to_dict())
        _adopt(config, _checked_launch(config, draft))
    return result


def _read(config: Any) -> Draft | None:
    """None if vLLM may know a way to the checkpoint that we do not: ModelScope, S3, GGUF."""
    from vllm import envs

    if envs.VLLM_USE_MODELSCOPE and not Path(config.model).exists():
        return None
    try:
        found = files.locate(config.model, config.revision)
    except files.UnreachableError as error:
        if error.certain:
            raise
        return None
    return None if "params.json" in found.names else read_draft(found)


def _checked_launch(config: Any, draft: Draft) -> Launch:
    model = config.target_model_config
    target = _describe_target(model)
    if draft.shapes is not None and draft.method is None and draft.num_layers > 2:
        raise not_a_head(draft)
    launch = Launch(
        method=config.method,
        target=target,
        draft=draft,
        aux=resolve_aux(config.method, target, draft),
        num_speculative_tokens=config.num_speculative_tokens or 1,
        max_model_len=model.max_model_len,
        tensor_parallel_size=config.target_parallel_config.tensor_parallel_size,
        pipeline_parallel_size=config.target_parallel_config.pipeline_parallel_size,
        dtype=str(model.dtype).removeprefix("torch."),
        has_microbatches=any(
            getattr(config.target_parallel_config, key, False)
            for key in ("enable_dbo", "use_ubatching")
        ),
        backend=selection.registered(),
    )
    if found := _problems(launch):
        raise EaglePatchError(
            f"{draft.location} cannot draft for {target.location}. {' '.join(found)}"
        )
    return launch


def _describe_target(model: Any) -> Decoder:
    text = model.hf_text_config
    # As attributes, since some configs store them under other names.
    keys = ("hidden_size", "num_hidden_layers", "num_attention_heads", "vocab_size")
    config = text.to_dict() | {key: getattr(text, key, 0) or 0 for key in keys}
    nested = {} if text is model.hf_config else {"text_config": config}
    return Decoder(model.model, config | nested | {"architectures": model.hf_config.architectures})


def _problems(launch: Launch) -> list[str]:
    """Why the launch cannot work on this install."""
    if launch.draft.shapes is not None and launch.draft.method not in (launch.method, None):
        return [f'It is not a head for method "{launch.method}": use "{launch.draft.method}".']
    found = [
        text
        for aspect in misfits(launch.target, launch.draft, launch.aux).values()
        for text in aspect
    ]
    REGISTRY.load([WORKER_CHECK])  # which could not report its own failure
    return found + refusals(launch, REGISTRY.install) + _failed_patches(launch)


def _failed_patches(launch: Launch) -> list[str]:
    return _failures(REGISTRY.candidates(launch))


def _failures(needed: list[Patch]) -> list[str]:
    return [
        f"This launch needs the patch {status.name!r} ({status.gives}), which cannot be applied to "
        f"{REGISTRY.install}: {status.reason}. Use a release that eagle-patch was tested on, "
        "or set EAGLE_PATCH=0 to run vLLM as it is."
        for status in REGISTRY.failures(needed)
    ]


def _adopt(config: Any, launch: Launch) -> None:
    if launch.aux:
        for key, value in eagle3_settings(launch.target, launch.draft, launch.aux).items():
            setattr(config.draft_model_config.hf_config, key, value)
        level = logging.WARNING if launch.aux.inferred else logging.INFO
        logger.log(level, "EAGLE-3 aux layers %s.", launch.aux)
    needed = [patch.name for patch in REGISTRY.candidates(launch)]
    manifest.stamp(config.target_model_config, launch, needed)
    logger.info("eagle-patch is active for this launch: %s.", ", ".join(needed))
    if not matrix.was_tested(REGISTRY.install):
        logger.warning("eagle-patch was not tested on %s, and goes by its code.", REGISTRY.install)


def _check_worker(wrapped: Any, loader: Any, args: Any, kwargs: Any) -> Any:
    if launch := manifest.launch_of(argument("vllm_config", wrapped, args, kwargs)):
        # Only here is it known that the weights are not to be dummies, or in another format.
        lacks_weights = launch.draft.shapes is None and _has_only_json(launch.draft.location)
        if lacks_weights and loader.load_config.load_format in ("auto", "safetensors"):
            raise no_weights(launch.draft)
        REGISTRY.load(REGISTRY.candidates(launch))
        if failed := _failed_patches(launch):
            raise EaglePatchError(" ".join(failed))
    return wrapped(*args, **kwargs)


def _has_only_json(location: str) -> bool:
    folder = Path(location)
    return folder.is_dir() and all(p.suffix in ("", ".json", ".md") for p in folder.iterdir())


LAUNCH_CHECK = Patch(
    name="launch-check",
    gives="drafts checked against their target, and every trainer's aux layer ids",
    hooks=(Wrap(CONFIGURE, _plan),),
    needed_by=always,
    upstream="https://github.com/vllm-project/vllm/pull/43671",
)


def _refresh(wrapped: Any, engine_args: Any, args: Any, kwargs: Any) -> Any:
    REGISTRY.refresh()
    config = wrapped(*args, **kwargs)
    # The launch check cannot report its own failure.
    if getattr(config, "method", None) in METHODS and (failed := _failures([LAUNCH_CHECK])):
        raise EaglePatchError(" ".join(failed))
    return config


# vllm-ascend 0.11 assigns over the function that the launch check wraps, just before it is called.
LOAD_ORDER = Patch(
    name="load-order",
    gives="patches that survive a vendor's plugin replacing their targets later",
    hooks=(Wrap("vllm.engine.arg_utils:EngineArgs.create_speculative_config", _refresh),),
    needed_by=lambda launch: False,
)
WORKER_CHECK = Patch(
    name="worker-check",
    gives="a clear stop when a worker lacks a patch that the launch needs",
    hooks=(Wrap(LOAD_MODEL, _check_worker, parameters=("vllm_config", "model_config")),),
    needed_by=always,
)
