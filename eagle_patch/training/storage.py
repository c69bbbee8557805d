"""The folder that training works in, and writing so that nothing is ever left half there."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import IO

from eagle_patch import EaglePatchError

_RECORD = "eagle-patch-train.json"


def digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Work:
    """It is as private as the prompts."""

    folder: Path

    @property
    def target_tensors(self) -> Path:
        return self.folder / "target.safetensors"

    @property
    def head(self) -> Path:
        return self.folder / "head"

    def shard(self, prompt: list[int]) -> Path:
        return self.folder / f"answer-{digest(prompt)}.safetensors"

    def checkpoint(self, settings: object) -> Path:
        return self.folder / f"checkpoint-{digest(settings)}.pt"

    @contextmanager
    def claimed(self, recorded_with: Mapping[str, object]) -> Iterator[None]:
        """Only a folder that is new, empty or from the same settings, since it will be removed."""
        import fcntl

        record = self.folder / _RECORD
        with failing_clearly(self.folder):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            if not record.exists() and {*self.folder.iterdir()} - {_partial(record)}:
                raise EaglePatchError(f"{self.folder} has other files. Give a new --work-dir.")
            self.folder.chmod(0o700)
            lock = os.open(self.folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise EaglePatchError(f"Another training is using {self.folder}.") from None
            if any(self.folder.glob("*.safetensors")):
                self._require_same(json.loads(record.read_bytes()), recorded_with)
            with whole(record) as file:
                file.write(json.dumps(recorded_with).encode())
            yield
        finally:
            os.close(lock)

    def _require_same(self, earlier: Mapping[str, object], now: Mapping[str, object]) -> None:
        if others := [f"{key} {value}" for key, value in earlier.items() if now[key] != value]:
            raise EaglePatchError(
                f"{self.folder} has states for {' and '.join(others)}. Go on with the same "
                "settings, remove that folder, or give another --work-dir."
            )


@contextmanager
def failing_clearly(path: Path) -> Iterator[None]:
    try:
        yield
    except EaglePatchError:
        raise
    except (OSError, RuntimeError) as error:
        # torch.save raises an error of its own as it closes the file.
        cause = error if isinstance(error, OSError) else error.__context__
        if not isinstance(cause, OSError):
            raise
        raise EaglePatchError(
            f"Cannot write {path}: {cause.strerror or cause}. "
            "Once that is mended, the same command goes on from here."
        ) from None


def _partial(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def whole(path: Path, mode: int = 0o600) -> Iterator[IO[bytes]]:
    """The file gets its name only once it is on the disk."""
    partial = _partial(path)
    try:
        with failing_clearly(path):
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def require_new(output: Path) -> None:
    with failing_clearly(output):
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise EaglePatchError(
                f"{output} exists, and is never overwritten. Give a new --output."
            )
        if output.is_mount() or output == Path.cwd():  # a finished folder cannot take its place
            raise EaglePatchError(f"Give a folder inside {output} as --output.")
        output.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=output.parent).close()


def publish(head: Path, output: Path) -> None:
    """Renaming a folder fails if the name is that of one with files."""
    partial = _partial(output)
    try:
        with failing_clearly(output):
            shutil.rmtree(partial, ignore_errors=True)  # of a run that was killed here
            partial.mkdir()
            for path in head.iterdir():
                with path.open("rb") as source, whole(partial / path.name, 0o666) as copy:
                    shutil.copyfileobj(source, copy)
            partial.rename(output)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
