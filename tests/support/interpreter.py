"""Runs code in a fresh interpreter, where nothing has been imported yet."""

import json
import os
import pty
import subprocess
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

TESTS = Path(__file__).parent.parent


def run(*arguments, env=None, python=sys.executable, check=True):
    """``EAGLE_PATCH`` is unset unless ``env`` has it."""
    inherited = {key: value for key, value in os.environ.items() if key != "EAGLE_PATCH"}
    path = os.pathsep.join(filter(None, [inherited.get("PYTHONPATH"), str(TESTS)]))
    result = subprocess.run(
        [python, *map(str, arguments)],
        env=inherited | {"PYTHONPATH": path} | (env or {}),
        cwd="/",
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def evaluate(code, **options):
    """The value that ``code`` leaves in ``result``."""
    code = textwrap.dedent(code) + "\nimport json; print('\\nRESULT', json.dumps(result))"
    return reported(run("-c", code, **options))


def reported(process):
    return json.loads(process.stdout.rpartition("\nRESULT ")[2].partition("\n")[0])


def cli(*arguments, **options):
    return run("-m", "eagle_patch.cli", *arguments, check=False, **options)


def on_a_terminal(*arguments, env):
    """The command's exit code, and all that it wrote to the screen."""
    screen, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | env
    command = [sys.executable, "-m", "eagle_patch.cli", *arguments]
    process = subprocess.Popen(command, env=env, stdout=terminal, stderr=terminal)
    os.close(terminal)
    written = b""
    with suppress(OSError):  # which is how a terminal ends
        while chunk := os.read(screen, 4096):
            written += chunk
    os.close(screen)
    return process.wait(), written.decode()
