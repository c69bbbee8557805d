"""Reads ``compat_matrix.yaml``: how each tested release is installed, and what ran on it."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from eagle_patch import EaglePatchError

FORMAT = 1
PATH = Path(__file__).with_name("compat_matrix.yaml")

#: The capabilities that an overview shows. They are EAGLE-3 unless they say otherwise.
HEADLINES = {
    "eagle3-deepseek-v3": "DeepSeek",
    "eagle3-qwen2": "Qwen2",
    "eagle3-qwen2-moe": "Qwen2-MoE",
    "eagle3-mixtral": "Mixtral",
    "eagle1-qwen2": "Qwen2 EAGLE-1",
    "pipeline-deepseek": "Pipeline",
    "layout-specforge": "SpecForge",
    "dflash": "DFlash",
    "dspark": "DSpark",
    "dflash2": "DFlash2",
}

#: Each result, and the key that must explain it.
_RESULTS = {
    "native": None,
    "patched": "stock",
    "refused": "reason",
    "not applicable": "reason",
    "not run": "reason",
}


@dataclass(frozen=True)
class Cell:
    result: str
    #: How the same launch goes wrong without the patches.
    stock: str | None = None
    reason: str | None = None
    #: The model runner that vLLM picked.
    runner: str | None = None


@dataclass(frozen=True)
class Release:
    install: dict[str, Any]
    capabilities: dict[str, Cell]
    #: The commit that the results were measured at.
    measured_at: str | None = None
    #: The request features that have each result, by runner and scheduling, such as ``v1-sync``.
    requests: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    requests_measured_at: str | None = None
    #: By text architecture, whether a tiny model's head was fed Transformers' hidden states.
    architectures: dict[str, Cell] = field(default_factory=dict)
    architectures_measured_at: str | None = None
    #: For each of the three parts, ``code_digest.for_row`` when it was measured.
    code_digest: str | None = None
    requests_code_digest: str | None = None
    architectures_code_digest: str | None = None
    #: With spaces between them. Each stands for a launch of stock vLLM that need not be repeated.
    stock_digests: str = ""

    def digest_of(self, part: str) -> str | None:
        """``part`` is ``capabilities``, ``requests`` or ``architectures``."""
        return self.code_digest if part == "capabilities" else getattr(self, f"{part}_code_digest")

    def result(self, capability: str) -> str:
        cell = self.capabilities.get(capability)
        return cell.result if cell else "not run"


def load(path: Path = PATH) -> dict[str, Release]:
    return _section(path, "releases")


def load_vendors(path: Path = PATH) -> dict[str, Release]:
    """By names such as ``ascend-0.13.0``. They ran over a stand-in for the device."""
    return _section(path, "vendors")


def load_cpu_builds(path: Path = PATH) -> dict[str, Release]:
    """By names such as ``cpu-0.13.0``. Their ``install`` says whether the kernels were real."""
    return _section(path, "cpu_builds")


def load_all() -> dict[str, Release]:
    return load() | load_cpu_builds() | load_vendors()


@functools.cache
def _read(path: Path) -> dict[str, Any]:
    import yaml

    try:
        data = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, yaml.YAMLError) as error:
        raise _fault(path, "the file", f"cannot be read: {' '.join(str(error).split())}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise _fault(path, "format", f"must be {FORMAT} for this version of eagle-patch")
    return {"vendors": {}, "cpu_builds": {}} | data


def _fault(path: Path, entry: str, cause: str) -> EaglePatchError:
    return EaglePatchError(f"{path}: {entry} {cause}.")


@functools.cache
def _section(path: Path, section: str) -> dict[str, Release]:
    fault = functools.partial(_fault, path)
    if not isinstance(entries := _read(path).get(section), dict):
        raise fault(section, "must be a mapping")

    releases = {}
    for version, entry in entries.items():
        where = f"{section}.{version}"
        try:
            cells = {}
            for name, cell in entry.get("capabilities", {}).items():
                where = f"{section}.{version}.capabilities.{name}"
                if cell["result"] not in _RESULTS:
                    raise fault(where, f"has a result other than {', '.join(_RESULTS)}")
                if (key := _RESULTS[cell["result"]]) and not cell.get(key):
                    raise fault(where, f"is {cell['result']}, and so needs a {key!r}")
                cells[name] = Cell(**cell)
            where = f"{section}.{version}"
            models = {name: Cell(**x) for name, x in entry.get("architectures", {}).items()}
            parsed = {"capabilities": cells, "architectures": models}
            releases[str(version)] = Release(**(entry | parsed))
        except (AttributeError, KeyError, TypeError) as error:
            raise fault(where, f"is malformed ({error!r})") from None
    return releases


def stale(rows: dict[str, Release], part: str = "capabilities") -> list[str]:
    """The rows whose results for ``part`` were measured on other code than this eagle-patch's."""
    from eagle_patch.code_digest import for_row

    return [
        key for key, x in rows.items() if getattr(x, part) and x.digest_of(part) != for_row(key)
    ]
