"""Reads ``compat_matrix.yaml``: how each tested release is installed, and what ran on it."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.patching.install import Install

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

    def result(self, capability: str) -> str:
        cell = self.capabilities.get(capability)
        return cell.result if cell else "not run"


@functools.cache
def load(path: Path = PATH) -> dict[str, Release]:
    import yaml

    def fault(entry: str, cause: str) -> EaglePatchError:
        return EaglePatchError(f"{path}: {entry} {cause}.")

    try:
        data = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, yaml.YAMLError) as error:
        raise fault("the file", f"cannot be read: {' '.join(str(error).split())}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise fault("format", f"must be {FORMAT} for this version of eagle-patch")
    if not isinstance(data.get("releases"), dict):
        raise fault("releases", "must be a mapping")

    releases = {}
    for version, entry in data["releases"].items():
        where = f"releases.{version}"
        try:
            cells = {}
            for name, cell in entry.get("capabilities", {}).items():
                where = f"releases.{version}.capabilities.{name}"
                if cell["result"] not in _RESULTS:
                    raise fault(where, f"has a result other than {', '.join(_RESULTS)}")
                if (key := _RESULTS[cell["result"]]) and not cell.get(key):
                    raise fault(where, f"is {cell['result']}, and so needs a {key!r}")
                cells[name] = Cell(**cell)
            where = f"releases.{version}"
            releases[str(version)] = Release(**(entry | {"capabilities": cells}))
        except (AttributeError, KeyError, TypeError) as error:
            raise fault(where, f"is malformed ({error!r})") from None
    return releases


def was_tested(install: Install) -> bool:
    release = load().get(str(install.release))
    return install.is_final and release is not None and bool(release.capabilities)
