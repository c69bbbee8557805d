"""Reads tensors' names and shapes from their headers, with no torch and no pickled code run."""

import io
import math
import pickle
import struct
import zipfile
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import IO, Any

from eagle_patch.drafts.files import SIZE_LIMIT, Files

Shape = tuple[int, ...]

_TRUNCATED = "truncated or damaged. Download it again."
#: The one tensor whose values are read: offsets from the draft's vocabulary to the target's.
_D2T = "d2t"
_INTEGER_CODES = {"I64": "q", "I32": "i", "LongStorage": "q", "IntStorage": "i"}


@dataclass
class Tensors:
    shapes: dict[str, Shape] = field(default_factory=dict)
    d2t: tuple[int, ...] | None = None


def read_tensors(files: Files) -> Tensors | None:
    """From the files that vLLM would load: safetensors if there are any. None if there are none."""
    for suffix, index, read in (
        (".safetensors", "model.safetensors.index.json", _read_safetensors),
        (".bin", "pytorch_model.bin.index.json", _read_pickle),
        (".pt", "", _read_pickle),
    ):
        names = {name for name in files.names if name.endswith(suffix) and "/" not in name}
        names -= {"training_args.bin", "optimizer.bin", "optimizer.pt", "scheduler.pt", "scaler.pt"}
        if names and index in files.names:
            shards = files.read_json(index).get("weight_map")
            if not isinstance(shards, dict):
                raise files.error(index, "has no weight_map.")
            names = set(map(str, shards.values()))
        tensors = Tensors()
        for name in sorted(names):
            with files.open(name) as file:
                try:
                    read(files, name, file, tensors)
                except _MALFORMED:
                    raise files.error(name, _TRUNCATED) from None
        if names:
            return tensors
    return None


_MALFORMED = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    StopIteration,
    TypeError,
    ValueError,
    pickle.UnpicklingError,
    struct.error,
    zipfile.BadZipFile,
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
        return storage


def _read_pickle(files: Files, name: str, file: IO[bytes], into: Tensors) -> None:
    archive = zipfile.ZipFile(file) if file.read(2) == b"PK" else None
    if archive:
        entry = next(e for e in archive.infolist() if e.filename.endswith("/data.pkl"))
        if entry.file_size > SIZE_LIMIT:
            raise files.error(name, f"its header is over {SIZE_LIMIT >> 20} MiB.")
        header = io.BytesIO(archive.read(entry))
    else:
        file.seek(0)
        header = io.BytesIO(file.read(SIZE_LIMIT))
    try:
        # torch's older format has three small pickles before the tensors'.
        for _ in range(1 if archive else 4):
            state = _HeaderUnpickler(header).load()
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
            name, f"holds more than tensors ({found}). Save the state dict alone, as safetensors."
        ) from None


def _integers(file: IO[bytes], kind: str, shape: Shape) -> tuple[int, ...] | None:
    if kind not in _INTEGER_CODES or 8 * math.prod(shape) > SIZE_LIMIT:
        return None
    layout = struct.Struct(f"<{math.prod(shape)}{_INTEGER_CODES[kind]}")
    return layout.unpack(file.read(layout.size))
