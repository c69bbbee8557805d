"""Activate eagle-patch in every Python process of this environment."""

import argparse
import sysconfig
from pathlib import Path

from eagle_patch import EaglePatchError

# A .pth file and not sitecustomize.py, of which only one is ever imported. pip does not know of the
# file and leaves it behind, so it must be silent once the package is gone.
_NAME = "eagle_patch_autostart.pth"
_MARK = "# eagle-patch autostart, format "
_CONTENT = f"""{_MARK}1. Remove it with: eagle-patch autostart off
import sys; exec("try: import eagle_patch\\nexcept ModuleNotFoundError: pass")
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "switch", nargs="?", choices=("on", "off"), help="omit it to show the current setting"
    )


def run(args: argparse.Namespace) -> int:
    path = _site_folder() / _NAME
    try:
        if path.exists() and not path.read_text(errors="replace").startswith(_MARK):
            raise EaglePatchError(f"{path} was not written by eagle-patch. Move it away first.")
        if args.switch == "on":
            # Whole or not at all, since every interpreter that starts meanwhile reads it.
            partial = path.with_suffix(".tmp")
            partial.write_text(_CONTENT)
            partial.chmod(0o644)
            partial.replace(path)
        elif args.switch == "off":
            path.unlink(missing_ok=True)
    except OSError as error:
        raise EaglePatchError(
            f"Cannot change {path}: {error.strerror}. "
            "Run this as the environment's owner, or set EAGLE_PATCH=1 instead."
        ) from None
    print(f"Autostart is on: {path}" if path.exists() else "Autostart is off.")
    return 0


def _site_folder() -> Path:
    """Where the package is installed, which for `pip install --user` is not the default place."""
    import importlib_metadata

    for distribution in importlib_metadata.distributions(name="eagle-patch"):
        if (folder := Path(str(distribution.locate_file("")))).name.endswith("-packages"):
            return folder
    return Path(sysconfig.get_path("purelib"))
