"""The note that a front end leaves in the target's config for its workers.

That config is hashed into every compile-cache key, so the note's text keeps the graphs of different
patches, aux ids and drafts apart. The config is also pickled to every spawned or remote worker, and
unpickling the note activates the patches there, whatever that worker's environment is.
"""

import hashlib
import json
import pickle
from collections.abc import Iterable
from typing import Any

import eagle_patch
from eagle_patch import EaglePatchError
from eagle_patch.patches.launch import Launch

_ATTRIBUTE = "eagle_patch"


class Manifest(str):
    """A string, because the config must stay JSON."""

    launch: Launch

    def __deepcopy__(self, memo: object) -> "Manifest":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # The launch goes as bytes, so that versions are compared before its classes are looked up.
        return _Arrival(), (eagle_patch.__version__, str(self), pickle.dumps(self.launch))


class _Arrival:
    """Pickles as a function's code, so that a worker without the package can say so."""

    def __call__(self, *note: Any) -> Manifest:
        return arrive(*note)

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        def arrive_if_installed(version: str, *rest: Any) -> Any:
            import importlib.util

            if importlib.util.find_spec("eagle_patch") is None:
                raise RuntimeError(
                    f"This worker does not have eagle-patch, but its front end has {version}. "
                    "Install the same version on every node."
                )
            return importlib.import_module("eagle_patch.patches.manifest").arrive(version, *rest)

        return cloudpickle.loads, (cloudpickle.dumps(arrive_if_installed),)


def stamp(target_config: Any, launch: Launch, patches: Iterable[str]) -> None:
    draft = json.dumps(
        [launch.draft.config, launch.draft.shapes, launch.family], sort_keys=True, default=str
    )
    text = (
        f"{eagle_patch.__version__}; patches {' '.join(patches)}; aux {list(launch.aux_ids)}; "
        f"draft {hashlib.sha256(draft.encode()).hexdigest()[:16]}"
    )
    setattr(target_config.hf_config, _ATTRIBUTE, _manifest(text, launch))


def launch_of(vllm_config: Any) -> Launch | None:
    """None unless a patched front end set up an EAGLE launch."""
    return read(vllm_config.speculative_config)


def read(speculative_config: Any) -> Launch | None:
    target_config = getattr(speculative_config, "target_model_config", None)
    note = getattr(getattr(target_config, "hf_config", None), _ATTRIBUTE, None)
    return note.launch if isinstance(note, Manifest) else None


def arrive(version: str, text: str, launch: bytes) -> Manifest:
    """Runs in the worker. Front ends of other versions call it too: keep its name and arguments."""
    if version != eagle_patch.__version__:
        raise EaglePatchError(
            f"This worker has eagle-patch {eagle_patch.__version__} and its front end has "
            f"{version}. Install the same version on every node."
        )
    eagle_patch.activate()
    if any(patch.state == "inactive" for patch in eagle_patch.status()):
        raise EaglePatchError(
            "This worker is not patched, because it has EAGLE_PATCH=0, but its front end is. "
            "Unset the variable here, or set it for the whole launch."
        )
    return _manifest(text, pickle.loads(launch))


def _manifest(text: str, launch: Launch) -> Manifest:
    manifest = Manifest(text)
    manifest.launch = launch
    return manifest
