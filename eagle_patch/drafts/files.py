"""A checkpoint's files, in a folder or on the Hugging Face Hub."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from eagle_patch import EaglePatchError

#: The most that is read of a config, an index or a tensor header.
SIZE_LIMIT = 32 << 20

_LFS_POINTER = b"version https://git-lfs"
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
        except OSError as error:
            raise self.error(name, f"cannot be read ({_one_line(error)}).") from None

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


def locate(location: str, revision: str | None = None) -> Files:
    """The files at a path or under a Hub id. Nothing is downloaded but the bytes that are read."""
    path = Path(location).expanduser()
    if path.is_dir():
        return _in_folder(location, path)
    if path.exists():
        raise UnreachableError(f"{location}: a file. Give the folder that holds config.json.")
    if not _REPO_ID.fullmatch(location):
        raise UnreachableError(f"{location}: no such folder.", certain="://" not in location)
    return _on_hub(location, revision)


def _in_folder(location: str, folder: Path) -> Files:
    try:
        names = frozenset(path.name for path in folder.iterdir())
    except OSError as error:
        raise UnreachableError(f"{location}: cannot be read ({error.strerror}).") from None
    return Files(location, names, lambda name: (folder / name).open("rb"))


def _on_hub(repo: str, revision: str | None) -> Files:
    try:
        import huggingface_hub as hub
    except ImportError:
        raise UnreachableError(
            f"{repo}: no such folder. To read it from the Hub, install huggingface_hub."
        ) from None
    try:
        names = frozenset(hub.list_repo_files(repo, revision=revision))
    except Exception as error:  # the library raises its HTTP client's errors too
        config = hub.try_to_load_from_cache(repo, "config.json", revision=revision)
        if isinstance(config, str):
            return _in_folder(repo, Path(config).parent)
        raise UnreachableError(
            f"{repo}: no such folder, and the Hub does not serve it ({type(error).__name__})."
        ) from None
    remote = hub.HfFileSystem()

    def open_file(name: str) -> Any:
        if name.endswith(".json"):
            return Path(hub.hf_hub_download(repo, name, revision=revision)).open("rb")
        return remote.open(f"{repo}/{name}", revision=revision, block_size=1 << 18)

    return Files(repo, names, open_file)


def _one_line(error: OSError) -> str:
    return error.strerror or str(error).partition("\n")[0]
