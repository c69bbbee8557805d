"""A checkpoint's files, in a folder or on the Hugging Face Hub."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from eagle_patch import EaglePatchError

#: The most that is read of a config, an index or a tensor header.
SIZE_LIMIT = 32 << 20

_LFS_POINTER = b"version https://git-lfs"
_WEIGHTS = re.compile(r"(?<!_args)(?:-of-(\d+))?\.(?:safetensors|bin|pt)$")
_REPO_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


class CheckpointError(EaglePatchError):
    """A checkpoint cannot be read."""

    code = "bad-checkpoint"


class UnreachableError(CheckpointError):
    """There is no such folder or repository, as far as we can see."""

    def __init__(self, message: str, certain: bool = False) -> None:
        super().__init__(message)
        #: False if another hub or loader might still find it.
        self.certain = certain


@dataclass(frozen=True)
class Files:
    location: str
    names: frozenset[str]
    opener: Callable[[str], IO[bytes]]
    #: Whether a file that cannot be read here may still reach vLLM, from its cache or a mirror.
    is_remote: bool = False

    def error(self, name: str, cause: str) -> CheckpointError:
        return CheckpointError(f"{self.location.rstrip('/')}/{name}: {cause}")

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.names:
            raise self.error(
                name, "no such file. Is this the checkpoint's folder, and is it whole?"
            )
        try:
            with self.opener(name) as file:
                if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
                    raise self.error(name, "a Git LFS pointer, not the file. Run `git lfs pull`.")
                file.seek(0)
                yield file
        except CheckpointError:
            raise
        except Exception as error:  # the Hub's client raises its HTTP library's errors too
            kind = UnreachableError if self.is_remote else CheckpointError
            raise kind(str(self.error(name, f"cannot be read ({_one_line(error)})."))) from None

    def read_json(self, name: str) -> dict[str, Any]:
        with self.open(name) as file:
            return self.parse_json(name, file.read(SIZE_LIMIT + 1))

    def parse_json(self, name: str, data: bytes) -> dict[str, Any]:
        if len(data) > SIZE_LIMIT:
            raise self.error(name, f"larger than the limit of {SIZE_LIMIT >> 20} MiB.")
        try:
            value = json.loads(data)  # given bytes, it sees through a BOM and UTF-16
        except (ValueError, RecursionError) as error:
            raise self.error(name, f"not valid JSON ({error}).") from None
        if not isinstance(value, dict):
            raise self.error(name, "not a JSON object.")
        return value


def locate(location: str, revision: str | None = None, download_dir: str | None = None) -> Files:
    """The files at a path or under a Hub id. Nothing is downloaded but the bytes that are read."""
    path = Path(os.path.expanduser(location))  # noqa: PTH111, as Path's raises for an unknown user
    if os.path.isdir(path):  # noqa: PTH112, as Path's raises for a name that is too long
        return _in_folders(location, path)
    if os.path.exists(path):  # noqa: PTH110
        raise UnreachableError(f"{location}: a file. Give the folder that holds config.json.")
    if not is_hub_id(location):
        raise UnreachableError(f"{location}: no such folder.", certain="://" not in location)
    return _on_hub(location, revision, download_dir)


def is_hub_id(location: str) -> bool:
    return bool(_REPO_ID.fullmatch(location))


def config_alone(path: Path) -> Files:
    return Files(str(path.parent), frozenset({"config.json"}), lambda name: path.open("rb"))


def _in_folders(location: str, *folders: Path) -> Files:
    try:
        paths = {path.name: path for folder in folders for path in folder.iterdir()}
    except OSError as error:
        raise UnreachableError(f"{location}: cannot be read ({error.strerror}).") from None
    return Files(location, frozenset(paths), lambda name: paths[name].open("rb"))


def _on_hub(repo: str, revision: str | None, download_dir: str | None) -> Files:
    try:
        import huggingface_hub as hub
    except ImportError:
        raise UnreachableError(
            f"{repo}: no such folder. To read it from the Hub, install huggingface_hub."
        ) from None
    snapshots = []
    for cache in {None: None, download_dir: None}:  # vLLM keeps only the weights in the second
        with suppress(OSError, ValueError):
            # Unless it is asked for no file, it refuses a snapshot that lacks any, even a README.
            options: dict[str, Any] = {"revision": revision, "cache_dir": cache}
            options["ignore_patterns"] = "*"
            snapshots.append(Path(hub.snapshot_download(repo, local_files_only=True, **options)))
    cached = _in_folders(repo, *snapshots)
    if "config.json" in cached.names and _has_all_weights(cached.names):
        return cached
    try:
        names = frozenset(hub.list_repo_files(repo, revision=revision))
    except Exception as error:  # the library raises its HTTP client's errors too
        if "config.json" in cached.names:
            return cached
        raise UnreachableError(
            f"{repo}: no such folder, and the Hub does not serve it ({type(error).__name__})."
        ) from None
    remote = hub.HfFileSystem()

    def open_file(name: str) -> Any:
        if name.endswith(".json"):
            return Path(hub.hf_hub_download(repo, name, revision=revision)).open("rb")
        return remote.open(f"{repo}/{name}", revision=revision, block_size=1 << 18)

    return Files(repo, names, open_file, is_remote=True)


def _has_all_weights(names: frozenset[str]) -> bool:
    """A download may have been interrupted between two shards."""
    found = list(filter(None, map(_WEIGHTS.search, names)))
    return bool(found) and all(len(found) >= int(match[1] or 1) for match in found)


def _one_line(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]
