"""Reads tensors' names and shapes from their headers, with no torch and no pickled code run."""

import io
import lzma
import math
import pickle
import struct
import zipfile
import zlib
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from eagle_patch.checkpoints.files import SIZE_LIMIT, CheckpointError, Files

Shape = tuple[int, ...]

_TRUNCATED = "truncated or damaged. Download it again."
#: The one tensor whose values are read: offsets from the head's vocabulary to the target's.
_D2T = "d2t"
_INTEGER_CODES = {"I64": "q", "I32": "i", "LongStorage": "q", "IntStorage": "i"}
#: By vLLM's ``load_format``. It takes the files with the first suffix that any has.
_SUFFIXES = {
    **dict.fromkeys(("auto", "hf"), (".safetensors", ".bin", ".pt")),
    **dict.fromkeys(("safetensors", "fastsafetensors"), (".safetensors", ".pt")),
    "npcache": (".bin", ".pt"),
    "pt": (".pt",),
}
_OF_TRAINING = ("training_args.bin", "optimizer.bin", "optimizer.pt", "scheduler.pt", "scaler.pt")
_INDEX = "model.safetensors.index.json"
#: The bytes of an element, by its storage's name. Any other has at least one.
_ELEMENT_SIZES = {"Double": 8, "Long": 8, "Float": 4, "Int": 4, "Half": 2, "BFloat16": 2}


@dataclass
class Tensors:
    shapes: dict[str, Shape] = field(default_factory=dict)
    d2t: tuple[int, ...] | None = None


def read_tensors(files: Files, load_format: str = "auto") -> Tensors | None:
    """From the files that vLLM would load in that format. None if there are none."""
    if load_format not in _SUFFIXES:  # a loader with rules of its own, which may match the usual
        with suppress(CheckpointError):
            return read_tensors(files)
        return None
    names, tensors = weight_files(files, load_format), Tensors()
    for name in names:
        read = _read_safetensors if name.endswith(".safetensors") else _read_pickle
        with files.open(name) as file:
            try:
                read(files, name, file, tensors)
            except _MALFORMED:
                raise files.error(name, _TRUNCATED) from None
    return tensors if names else None


def weight_files(files: Files, load_format: str = "auto") -> list[str]:
    return sorted(next(filter(None, (_with_suffix(files, x) for x in _SUFFIXES[load_format])), ()))


def tensor_names(files: Files) -> Iterable[str]:
    """From the index if there is one, since a large model has hundreds of files."""
    if _INDEX in files.names:
        return map(str, files.read_json(_INDEX).get("weight_map") or ())
    return (read_tensors(files) or Tensors()).shapes


def _with_suffix(files: Files, suffix: str) -> set[str]:
    visible = (name for name in files.names if "/" not in name and not name.startswith("."))
    names = {name for name in visible if name.endswith(suffix) and not name.endswith(_OF_TRAINING)}
    if suffix != ".safetensors" or not names or _INDEX not in files.names:
        return names
    shards = files.read_json(_INDEX).get("weight_map")
    if not isinstance(shards, dict):
        raise files.error(_INDEX, "has no weight_map.")
    return set(map(str, shards.values()))


_MALFORMED = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, MemoryError, NotImplementedError),
    *(RecursionError, StopIteration, TypeError, ValueError, lzma.LZMAError),
    *(pickle.UnpicklingError, struct.error, zipfile.BadZipFile, zlib.error),
)


def _read_safetensors(files: Files, name: str, file: IO[bytes], into: Tensors) -> None:
    (length,) = struct.unpack("<Q", file.read(8))
    if length > SIZE_LIMIT:
        raise files.error(name, f"not safetensors, or its header is over {SIZE_LIMIT >> 20} MiB.")
    size = file.seek(0, io.SEEK_END)
    if 8 + length > size:
        raise EOFError
    file.seek(8)
    header = files.parse_json(name, file.read(length))
    header.pop("__metadata__", None)
    for tensor, entry in header.items():
        start, end = (8 + length + offset for offset in entry["data_offsets"])
        if end > size:
            raise EOFError
        into.shapes[tensor] = shape = tuple(map(int, entry["shape"]))
        if tensor == _D2T:
            file.seek(start)
            into.d2t = _integers(file, entry["dtype"], shape)


@dataclass
class _Pickled:
    """What a pickle says of one tensor."""

    kind: str
    key: str
    shape: Shape


class _NotATensor(Exception):
    pass


class _HeaderUnpickler(pickle.Unpickler):
    """Builds descriptions in place of tensors. No name in the file is ever imported or called."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.storage_bytes: dict[str, int] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if module == "torch._utils" and name in ("_rebuild_tensor_v2", "_rebuild_tensor_v3"):
            return lambda storage, offset, shape, *rest: _Pickled(
                storage[1] if offset == 0 else "", storage[2], tuple(map(int, shape))
            )
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda tensor, *rest: tensor
        if module in ("torch", "torch.storage") and name.endswith("Storage"):
            return name
        if module == "torch" and name.startswith(("float", "uint")):  # a newer tensor's dtype
            return name
        raise _NotATensor(f"{module}.{name}")

    def persistent_load(self, storage: Any) -> Any:
        _, kind, key, _, count, *_ = storage
        self.storage_bytes[key] = int(count) * _ELEMENT_SIZES.get(kind.removesuffix("Storage"), 1)
        return storage


def _read_pickle(files: Files, name: str, file: IO[bytes], into: Tensors) -> None:
    archive = zipfile.ZipFile(file) if file.read(2) == b"PK" else None
    if archive:
        entry = next(e for e in archive.infolist() if e.filename.endswith("/data.pkl"))
        if entry.flag_bits & 1:  # it claims to be encrypted
            raise zipfile.BadZipFile
        if entry.file_size > SIZE_LIMIT:
            raise files.error(name, f"its header is over {SIZE_LIMIT >> 20} MiB.")
        header = io.BytesIO(archive.read(entry))
    else:
        file.seek(0)
        header = io.BytesIO(file.read(SIZE_LIMIT))
    try:
        # torch's older format has three small pickles before the tensors'.
        for _ in range(1 if archive else 4):
            state = (unpickler := _HeaderUnpickler(header)).load()
        end = header.tell() + sum(unpickler.storage_bytes.values())
        if not archive and end > file.seek(0, io.SEEK_END):
            raise EOFError
        if not isinstance(state, dict):
            raise _NotATensor(f"a {type(state).__name__}")
        for key, tensor in state.items():
            if not isinstance(tensor, _Pickled):
                raise _NotATensor(repr(key))
            into.shapes[str(key)] = tensor.shape
            if key == _D2T and archive:
                with archive.open(entry.filename.replace("data.pkl", f"data/{tensor.key}")) as data:
                    into.d2t = _integers(data, tensor.kind, tensor.shape)
    except _NotATensor as found:
        raise files.error(
            name,
            f"holds more than tensors ({found!s:.80}). Save the state dict alone, as safetensors.",
        ) from None


def _integers(file: IO[bytes], kind: str, shape: Shape) -> tuple[int, ...] | None:
    if kind not in _INTEGER_CODES or 8 * math.prod(shape) > SIZE_LIMIT:
        return None
    layout = struct.Struct(f"<{math.prod(shape)}{_INTEGER_CODES[kind]}")
    return layout.unpack(file.read(layout.size))
