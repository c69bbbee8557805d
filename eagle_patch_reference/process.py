"""Calls a function in a process of its own, and leaves nothing of it running."""

import multiprocessing
import os
import pickle
import re
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

_GRACE, _SECONDS_TO_DIE = 3, 30
_EXCEPTION = re.compile(r"(?:^|[\])] +)(?:[\w.]+\.)?(\w*(?:Error|Exception)\b(?::.*|$))", re.M)


@dataclass(frozen=True)
class Outcome:
    #: What the function returned; None if it raised, or its process died.
    value: Any
    log: str
    #: By code, the texts of the problems for which eagle-patch refused a launch.
    problems: dict[str, str] = field(default_factory=dict)

    @property
    def began_loading(self) -> bool:
        """Whether it got as far as reading weights."""
        return re.search(r"Loading (safetensors|pt|weights)", self.log) is not None

    @property
    def runner(self) -> str | None:
        """``v1`` or ``v2``, if it got as far as a worker."""
        found = re.search(r"reference worker uses model runner (\w+)", self.log)
        return found[1] if found else None

    @property
    def replayed(self) -> set[str]:
        """Which of ``target`` and ``draft`` were served from emulated graphs."""
        return set(re.findall(r"replays emulated graphs for the (\w+)", self.log))

    @property
    def backends(self) -> set[str]:
        """Those of vLLM's own attention backends that ran."""
        return set(re.findall(r"reference worker runs vLLM's (\w+)Backend", self.log))

    @property
    def error(self) -> str | None:
        """The root cause, which an engine's own process leaves only in the log."""
        if self.value is not None:
            return None
        if validation := re.search(r"Value error, (.*)", self.log):
            return validation[1]
        # vLLM logs a harmless traceback as a warning when there is no tokenizer.
        first = _EXCEPTION.search(re.sub(r"(?m)^.*\bWARNING .*$", "", self.log))
        return first[1] if first else "the process died"


def in_child(
    function: Callable[..., Any],
    *args: Any,
    env: Mapping[str, str],
    warm: bool = True,
    timeout: float = 600,
) -> Outcome:
    """Call ``function`` with ``env`` added to the environment.

    Importing vLLM takes longer than a tiny launch, so a ``warm`` child is forked from a process
    that has done it, unpatched. A device's driver may not survive that.
    """
    context: Any = multiprocessing.get_context("forkserver" if warm else "spawn")
    context.set_forkserver_preload(["eagle_patch_reference.warm"])
    # It removes the shared memory of killed engines, which is no cause for a warning.
    with mock.patch.dict(os.environ, PYTHONWARNINGS="ignore"):
        resource_tracker.ensure_running()
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        # As bytes, so that whatever their imports print goes to the log.
        call = pickle.dumps((function, args))
        child = context.Process(target=_child, args=(call, dict(env), log.name, sender))
        with mock.patch.dict(os.environ, {"EAGLE_PATCH": "0"} if warm else env):
            child.start()
        value, problems = None, {}
        try:
            sender.close()
            with suppress(EOFError):
                if _answers(receiver, Path(log.name), timeout):
                    value, problems = receiver.recv()
        finally:
            _end(child.pid)
            child.join()
        return Outcome(value, Path(log.name).read_text(errors="replace"), problems)


def _answers(receiver: Connection, log: Path, timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        # When one of vLLM's processes fails, the others may wait for it for ever.
        has_raised = re.search(b"WorkerProc hit an exception|died unexpectedly", log.read_bytes())
        if receiver.poll(_GRACE):
            return True
        if has_raised:
            return False
    with log.open("a") as file:
        print(f"\nTimeoutError: no result after {timeout:.0f} s", file=file)
    return False


def _end(leader: int) -> None:
    """Kill the child with its engine and workers, and wait until they have freed their memory."""
    family = []
    with suppress(psutil.NoSuchProcess):
        family = [psutil.Process(leader), *psutil.Process(leader).children(recursive=True)]
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)
    deadline = time.monotonic() + _SECONDS_TO_DIE
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.01)


def _child(call: bytes, env: dict[str, str], log: str, sender: Connection) -> None:
    os.setsid()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with Path(log).open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    value = None
    problems: dict[str, str] = {}
    try:
        function, args = pickle.loads(call)
        # Only now, or those imports would switch the patches on before the function's first line.
        os.environ.update(env)
        value = function(*args)
    except Exception as error:
        traceback.print_exc()
        for code, text in getattr(error, "problems", ()):
            problems[code] = f"{problems.get(code, '')} {text}".lstrip()
    sys.stdout.flush()
    sys.stderr.flush()
    sender.send((value, problems))
    signal.pause()  # so that the parent can still find the engine's processes


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)
