"""Reads a package's files from a wheel, a source archive or a folder. Nothing is unpacked."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from eagle_patch import EaglePatchError

#: Where a build's version is written, the most trusted first.
_VERSIONS = (
    (r"[^/]+\.dist-info/METADATA|PKG-INFO", r"^Version: *(\S+)"),
    (r"\w+/_version\.py", r"^__version__ = .*?['\"](.+?)['\"]"),
)
_DAMAGED = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, MemoryError, RuntimeError, ValueError),
)
_EXPECTED = "Give a wheel, a source archive or a checkout of vLLM or of a vendor's plugin."


@dataclass(frozen=True)
class Sources:
    #: By path from the folder that holds the package.
    files: Mapping[str, bytes]
    package: str = "vllm"

    @classmethod
    def installed(cls, folder: Path | None) -> "Sources":
        return cls(_OnDisk(folder), folder.name) if folder else cls({})

    @classmethod
    def read(cls, location: Path, packages: Sequence[str] = ("vllm",)) -> "Sources":
        """The one of ``packages`` that is nearest the top. A plugin has a ``vllm`` in its tests."""
        try:
            files = dict(_folder(location, packages) if location.is_dir() else _archive(location))
        except OSError as error:
            cause = error.strerror or error
            raise EaglePatchError(f"{location} cannot be read: {cause}. {_EXPECTED}") from None
        except _DAMAGED:
            raise EaglePatchError(f"{location} is not a whole archive. {_EXPECTED}") from None
        found = [
            (name.removesuffix(f"{package}/__init__.py"), package)
            for package in packages
            for name in files
            if f"/{name}".endswith(f"/{package}/__init__.py")
        ]
        if not found:
            raise EaglePatchError(f"{location} has no vllm/__init__.py. {_EXPECTED}")
        top, package = min(found, key=lambda x: len(x[0]))
        own = {name.removeprefix(top): x for name, x in files.items() if name.startswith(top)}
        return cls(own, package)

    @property
    def version(self) -> str:
        """Empty for a checkout that was never built."""
        for path, line in _VERSIONS:
            for name in filter(re.compile(path).fullmatch, self.files):
                if found := re.search(line, self.files[name].decode(errors="replace"), re.M):
                    return found[1]
        return ""

    def path_of(self, module: str) -> str | None:
        stem = module.replace(".", "/")
        return next((p for p in (f"{stem}/__init__.py", f"{stem}.py") if p in self.files), None)


class _OnDisk(Mapping[str, bytes]):
    """Reads a file only when it is asked for."""

    def __init__(self, package: Path) -> None:
        self._package = package

    def __getitem__(self, name: str) -> bytes:
        return self._path(name).read_bytes()

    def __contains__(self, name: object) -> bool:
        return str(name).startswith(f"{self._package.name}/") and self._path(str(name)).is_file()

    def __iter__(self) -> Iterator[str]:
        return (str(x.relative_to(self._package.parent)) for x in self._package.rglob("*.py"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _path(self, name: str) -> Path:
        return self._package.parent / name


def _is_wanted(name: str) -> bool:
    return name.endswith(".py") or PurePosixPath(name).name in ("METADATA", "PKG-INFO")


def _folder(root: Path, packages: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """A checkout, a ``site-packages``, or the package itself."""
    folders = (x for x in (*map(root.joinpath, packages), root.resolve()) if x.name in packages)
    if not (package := next((x for x in folders if (x / "__init__.py").is_file()), None)):
        return
    top = package.parent
    metadata = (*top.glob(f"{package.name}-*.dist-info/METADATA"), *top.glob("PKG-INFO"))
    for path in (*package.rglob("*.py"), *metadata):
        yield path.relative_to(top).as_posix(), path.read_bytes()


def _archive(path: Path) -> Iterator[tuple[str, bytes]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as wheel:
            yield from ((name, wheel.read(name)) for name in filter(_is_wanted, wheel.namelist()))
        return
    with tarfile.open(path) as archive:
        for member in archive:
            if (
                member.isfile()
                and _is_wanted(member.name)
                and (file := archive.extractfile(member))
            ):
                yield member.name.removeprefix("./"), file.read()
