"""The demo's target, and the head that ``eagle-patch train`` makes for it."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from eagle_patch.training.general_prompts import general_prompts
from eagle_patch_reference import LOCAL_ONLY
from examples.demo import target

TARGET, HEAD = "deepseek", "eagle3-head"
#: On all of the machine's cores, and eagerly, since compiling takes longer than it saves.
ON_THE_CPU = "--max-model-len", "512", "--enforce-eager"
VARIABLES = LOCAL_ONLY | {"VLLM_CPU_OMP_THREADS_BIND": "nobind", "VLLM_CPU_KVCACHE_SPACE": "1"}
PROMPTS, OPTIONS = 300, ("--max-tokens", "112", "--epochs", "4")


def train_command(folder: Path, model: str, head: str, prompts: Sequence[str]) -> list[str]:
    """To be run in ``folder``."""
    (folder / f"{head}.txt").write_text("\n".join(prompts))
    return ["eagle-patch", "train", model, "--prompts", f"{head}.txt", "--output", head]


def run(command: Sequence[str], folder: Path) -> None:
    print(f"  $ {shlex.join(command)}", flush=True)
    threads = {"OMP_NUM_THREADS": str(len(os.sched_getaffinity(0)))}
    words = [sys.executable, "-m", "eagle_patch.cli", *command[1:]]
    if subprocess.run(words, cwd=folder, env=threads | dict(os.environ) | VARIABLES).returncode:
        sys.exit("The head was not trained.")


def prepare(folder: Path) -> tuple[Path, Path]:
    """What ``folder`` has is kept, and a training that was interrupted goes on."""
    if (folder / HEAD / "README.md").exists():
        print(f"  cached in {folder}")
    else:
        shutil.rmtree(folder / HEAD, ignore_errors=True)  # one with no card is not the command's
        target.save(folder / TARGET)
        command = train_command(folder, TARGET, HEAD, general_prompts()[:PROMPTS])
        run([*command, *OPTIONS, *ON_THE_CPU], folder)
    return folder / TARGET, folder / HEAD
