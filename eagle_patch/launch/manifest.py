"""The note in the target's config that carries the plan from the front end to its workers.

That config is hashed into every compile-cache key, so the note's text keeps the graphs of different
patches, aux ids and heads apart. The config is also pickled to every spawned or remote worker, and
unpickling the note activates the patches there, whatever that worker's environment is.
"""

import hashlib
import json
import pickle
from typing import Any

import eagle_patch
from eagle_patch import EaglePatchError
from eagle_patch.launch.plan import Plan

_ATTRIBUTE = "eagle_patch"


class Manifest(str):
    """A string, because the config must stay JSON."""

    plan: Plan

    def __deepcopy__(self, memo: object) -> "Manifest":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # The plan goes as bytes, so that versions are compared before its classes are looked up.
        return _Arrival(), (eagle_patch.__version__, str(self), pickle.dumps(self.plan))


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
            return importlib.import_module("eagle_patch.launch.manifest").arrive(version, *rest)

        return cloudpickle.loads, (cloudpickle.dumps(arrive_if_installed),)


def stamp(speculative_config: Any, plan: Plan) -> None:
    launch = plan.launch
    facts = launch.head.config, launch.head.shapes, launch.family, launch.readings
    head = json.dumps(facts, sort_keys=True, default=str)
    text = (
        f"{eagle_patch.__version__}; patches {' '.join(plan.patches)}; "
        f"aux {list(launch.aux_ids)}; draft {hashlib.sha256(head.encode()).hexdigest()[:16]}"
    )
    setattr(speculative_config.target_model_config.hf_config, _ATTRIBUTE, _manifest(text, plan))


def note_in(vllm_config: Any) -> str:
    return str(getattr(vllm_config.speculative_config.target_model_config.hf_config, _ATTRIBUTE))


def plan_of(vllm_config: Any) -> Plan | None:
    """None unless a patched front end set up a launch that speculates."""
    return read(getattr(vllm_config, "speculative_config", None))


def read(speculative_config: Any) -> Plan | None:
    target_config = getattr(speculative_config, "target_model_config", None)
    note = getattr(getattr(target_config, "hf_config", None), _ATTRIBUTE, None)
    if not isinstance(note, str):
        return None
    if isinstance(note, Manifest):
        return note.plan
    raise EaglePatchError(
        "The target's config has eagle-patch's note, but has lost the plan that goes with it. "
        "That happens when the config is rebuilt from JSON or a dict after the engine's config is "
        "made. Pass it on with pickle or copy.deepcopy, or make the speculative config anew.",
        code="plan-lost",
    )


def require_version(version: str) -> None:
    """That of the front end."""
    if version != eagle_patch.__version__:
        raise EaglePatchError(
            f"This worker has eagle-patch {eagle_patch.__version__} and its front end has "
            f"{version}. Install the same version on every node.",
            code="worker-version",
        )


def arrive(version: str, text: str, plan: bytes) -> Manifest:
    """Runs in the worker."""
    require_version(version)
    eagle_patch.activate()
    if (status := eagle_patch.status()[0]).state == "inactive":
        raise EaglePatchError(
            f"This worker is not patched, because it has {status.reason}, but its front end is. "
            "Give both the same install and the same EAGLE_PATCH.",
            code="worker-off",
        )
    return _manifest(text, pickle.loads(plan))


def _manifest(text: str, plan: Plan) -> Manifest:
    manifest = Manifest(text)
    manifest.plan = plan
    return manifest
