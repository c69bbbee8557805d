"""Reads vLLM's Python files from a wheel, a source archive or a folder. Nothing is unpacked."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from eagle_patch import EaglePatchError

_PACKAGE = "vllm/__init__.py"
#: Where a build's version is written, the most trusted first.
_VERSIONS = (
    (r"[^/]+\.dist-info/METADATA|PKG-INFO", r"^Version: *(\S+)"),
    (r"vllm/_version\.py", r"^__version__ = .*?['\"](.+?)['\"]"),
)
_DAMAGED = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, MemoryError, RuntimeError, ValueError),
)
_EXPECTED = "Give a vLLM wheel, a source archive or a checkout."


@dataclass(frozen=True)
class Sources:
    #: By path from the folder that holds the package.
    files: Mapping[str, bytes]

    @classmethod
    def installed(cls, package: Path | None) -> "Sources":
        return cls(_OnDisk(package) if package else {})

    @classmethod
    def read(cls, location: Path) -> "Sources":
        try:
            files = dict(_folder(location) if location.is_dir() else _archive(location))
        except OSError as error:
            cause = error.strerror or error
            raise EaglePatchError(f"{location} cannot be read: {cause}. {_EXPECTED}") from None
        except _DAMAGED:
            raise EaglePatchError(f"{location} is not a whole archive. {_EXPECTED}") from None
        found = [name for name in files if f"/{name}".endswith(f"/{_PACKAGE}")]
        if not found:
            raise EaglePatchError(f"{location} has no {_PACKAGE}. {_EXPECTED}")
        top = min(found, key=len).removesuffix(_PACKAGE)
        return cls({n.removeprefix(top): text for n, text in files.items() if n.startswith(top)})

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
        return self._path(str(name)).is_file()

    def __iter__(self) -> Iterator[str]:
        return (f"vllm/{x.relative_to(self._package)}" for x in self._package.rglob("*.py"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _path(self, name: str) -> Path:
        return self._package / name.removeprefix("vllm/")


def _is_wanted(name: str) -> bool:
    return name.endswith(".py") or PurePosixPath(name).name in ("METADATA", "PKG-INFO")


def _folder(root: Path) -> Iterator[tuple[str, bytes]]:
    """A checkout, a ``site-packages``, or the package itself."""
    package = root / "vllm" if (root / _PACKAGE).is_file() else root.resolve()
    if not (package.name == "vllm" and (package / "__init__.py").is_file()):
        return
    top = package.parent
    metadata = (*top.glob("vllm-*.dist-info/METADATA"), *top.glob("PKG-INFO"))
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
