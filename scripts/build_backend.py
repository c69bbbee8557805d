"""scikit-build-core's backend, with a version of its own for each commit.

The version is the series, the number of commits and the commit's hash. It goes into ``VERSION``,
which a source archive brings along.
"""

import shutil
import subprocess
from pathlib import Path

from scikit_build_core.build import *  # noqa: F403

_SERIES = "0.3"
_FILE = Path("VERSION")


def _git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.strip()


if Path(".git").exists() and shutil.which("git") and (count := _git("rev-list", "--count", "HEAD")):
    _FILE.write_text(f"{_SERIES}.{count}+g{_git('rev-parse', '--short=7', 'HEAD')}\n")
elif not _FILE.exists():
    _FILE.write_text(f"{_SERIES}.0\n")
