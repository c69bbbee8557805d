"""The platform that launches run on, and the user's options for them.

The command's own process never imports vLLM, so that it holds no device.
"""

import argparse
import importlib
import math
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import _eagle_patch_boot
from eagle_patch import EaglePatchError
from eagle_patch.cli.errors import LaunchFailed
from eagle_patch.core import Install
from eagle_patch_reference import ENVIRONMENT

_NO_STATISTICS = {"VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1"}


@dataclass(frozen=True)
class Host:
    platform: str
    device: str
    devices: int
    #: Whether the reference platform stands in for a missing accelerator.
    is_fallback: bool = False
    #: As typed, for vLLM's own parser.
    engine_options: tuple[str, ...] = ()
    #: The tensor ranks and the pipeline stages that those ask for.
    parallel_sizes: tuple[int, int] = (1, 1)

    @classmethod
    def find(cls, engine_options: Sequence[str]) -> "Host":
        """Raises if vLLM cannot run, or does not understand the options."""
        require_vllm()
        os.environ.update(_NO_STATISTICS)
        host: Host = cls("", "", 0).ask(_probe)
        if host.platform == "UnspecifiedPlatform":
            os.environ.update(ENVIRONMENT)
            os.environ.pop("VLLM_PLUGINS", None)
            host = cls("ReferencePlatform", "cpu", os.cpu_count() or 1, is_fallback=True)
        if engine_options:
            sizes = host.ask(_parallel_sizes, engine_options)
            host = replace(host, engine_options=tuple(engine_options), parallel_sizes=sizes)
        return host

    @property
    def is_patched(self) -> bool:
        return _eagle_patch_boot.setting() is not False

    @property
    def is_cpu_build(self) -> bool:
        return self.platform == "CpuPlatform"

    def run(
        self,
        function: Callable[..., Any],
        *args: Any,
        env: Mapping[str, str] | None = None,
        timeout: float = math.inf,
    ) -> Any:
        """The ``Outcome`` of calling ``function`` in a new process, patched if this one is."""
        from eagle_patch_reference.process import in_child

        env = {"EAGLE_PATCH": str(int(self.is_patched)), **(env or {})}
        return in_child(function, *args, env=env, warm=self.is_fallback, timeout=timeout)

    def ask(self, function: Callable[..., Any], *args: Any) -> Any:
        outcome = self.run(function, *args)
        if outcome.error:
            raise EaglePatchError(outcome.error.removeprefix("EaglePatchError: "))
        return outcome.value

    def launch(
        self, what: str, function: Callable[..., Any], *args: Any, env: Mapping[str, str]
    ) -> Any:
        """What ``function`` returns, which starts an engine. If that fails, its log is kept."""
        outcome = self.run(function, *args, env=env)
        if refusal := outcome.problems.get("refusal"):
            raise EaglePatchError(refusal)
        if outcome.error:
            with tempfile.NamedTemporaryFile(
                "w", prefix="eagle-patch-", suffix=".log", delete=False
            ) as log:
                log.write(outcome.log)
            raise LaunchFailed(f"vLLM failed {what}: {outcome.error}\nIts log is in {log.name}")
        return outcome.value

    def options(self, ours: dict[str, Any]) -> dict[str, Any]:
        """``ours``, overridden by the user's. Call it in the engine's process."""
        theirs = _parse(self.engine_options)
        if speculative := ours.get("speculative_config"):
            speculative = theirs.get("speculative_config", {}) | speculative
        fixed = {"speculative_config": speculative, "disable_log_stats": False}
        # Inductor takes a CPU minutes, and a C++ compiler.
        return {"enforce_eager": self.is_fallback} | ours | theirs | fixed

    def __str__(self) -> str:
        if self.is_fallback:
            return "the reference platform, since there is no accelerator"
        return f"{self.platform} ({self.device})"


def require_vllm() -> None:
    if Install.find().root is None:
        raise EaglePatchError("vLLM is not installed. Run this in the environment that has it.")


def _probe() -> Host:
    import torch
    from vllm.platforms import current_platform

    device, count = current_platform.device_type, 1
    with suppress(Exception):  # a platform need not implement these
        count = (os.cpu_count() or 1) if device == "cpu" else getattr(torch, device).device_count()
        device = current_platform.get_device_name()
    return Host(type(current_platform).__name__, device, count or 1)


def _parallel_sizes(engine_options: Sequence[str]) -> tuple[int, int]:
    if "model" in (given := _parse(engine_options)):
        raise EaglePatchError("The model is the command's to choose. Leave out --model.")
    return given.get("tensor_parallel_size", 1), given.get("pipeline_parallel_size", 1)


def _parse(words: Sequence[str]) -> dict[str, Any]:
    """The options that the user gave, without vLLM's defaults."""
    if not words:
        return {}
    module: Any = importlib.import_module("vllm.engine.arg_utils")
    parser = module.EngineArgs.add_cli_args(module.FlexibleArgumentParser(add_help=False))
    for action in parser._actions:
        action.default = argparse.SUPPRESS
    parser.error = _refuse
    return dict(vars(parser.parse_args(list(words))))


def _refuse(message: str) -> NoReturn:
    message = " ".join(message.split())
    raise EaglePatchError(f"vLLM's engine options: {message}. `vllm serve --help` lists them.")
