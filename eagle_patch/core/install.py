"""Which vLLM is installed, learnt without importing it."""

import functools
import importlib.util
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import importlib_metadata
from packaging.version import InvalidVersion, Version

from eagle_patch.core import published
from eagle_patch.core.sources import Sources
from eagle_patch.core.symbols import Symbols

#: A build without git tags calls itself 0.0.0 or 0.1.devN.
_FIRST_MEANINGFUL = Version("0.2")


@dataclass(frozen=True, eq=False)
class Install:
    #: The package's folder, or None if vLLM is not installed.
    root: Path | None
    version: str
    #: The files, if they are not those in ``root``.
    sources: Sources | None = None
    #: A vendor's package, and the classes and methods of vLLM's that it is known never to call.
    plugin: str = ""
    bypassed: tuple[str, ...] = ()

    @classmethod
    @functools.cache
    def find(cls) -> "Install":
        spec = importlib.util.find_spec("vllm")
        if spec is None or spec.origin is None:
            return cls(None, "")
        return cls(Path(spec.origin).parent, _metadata_version())

    @functools.cached_property
    def release(self) -> Version | None:
        """The version without ``+cpu``, ``.post1``, ``rc1`` or ``.dev0``; None if unusable."""
        try:
            release = Version(Version(self.version).base_version)
        except InvalidVersion:
            return None
        return release if release >= _FIRST_MEANINGFUL else None

    @functools.cached_property
    def is_final(self) -> bool:
        """False for a build between releases, whose version does not say what it contains."""
        return self.release is not None and not Version(self.version).is_prerelease

    @property
    def is_for_cpu(self) -> bool:
        """By the signs that vLLM itself goes by. A plugin may still bring another platform."""
        is_asked_for = os.environ.get("VLLM_TARGET_DEVICE") == "cpu"
        return "cpu" in self.version or sys.platform == "darwin" or is_asked_for

    @functools.cached_property
    def is_as_published(self) -> bool:
        """A copy that is given as ``sources`` is always read."""
        digest = published.listed()["digests"].get(str(self.release))
        if self.sources or not (digest and self.is_final):
            return False
        modules = published.listed()["modules"]
        return published.digest_of(Sources.installed(self.root), modules) == digest

    def was_tested(self, vendor: object = None) -> bool:
        listed, release = published.listed(), str(self.release)
        is_vendors = listed["beside_vendors"].get(str(vendor)) == release
        return self.is_final and (release in listed["digests"] or is_vendors)

    @functools.cached_property
    def code(self) -> Symbols:
        return Symbols(self.sources or Sources.installed(self.root))

    def __str__(self) -> str:
        return f"vLLM {self.version or '(unknown version)'}"


def _metadata_version() -> str:
    try:
        return importlib_metadata.version("vllm") or ""
    except importlib_metadata.PackageNotFoundError:
        # Some platforms' builds go by another name. This search is the slower one.
        names = importlib_metadata.packages_distributions().get("vllm", [])
        return importlib_metadata.version(names[0]) if names else ""
