"""Whether the installed vLLM has classes for a pair, judged from its files.

A launch asks vLLM itself, whose registry plugins may add to.
"""

import ast
import importlib.util
from collections.abc import Iterator
from pathlib import Path

import importlib_metadata

from eagle_patch import matrix
from eagle_patch.checkpoints.checkpoint import Decoder
from eagle_patch.checkpoints.kinds import is_qwen2_eagle1
from eagle_patch.core import Defines, Install
from eagle_patch.launch import Launch
from eagle_patch.launch.problems import Problem
from eagle_patch.seams.loading import MODELS
from eagle_patch.targets.families import no_layers
from eagle_patch.targets.interface import SETTER
from eagle_patch.text import some

_ON_TRANSFORMERS = "TransformersForCausalLM"
#: The names of EAGLE-3 heads that the patches serve wherever vLLM does not.
_OURS = {
    *("LlamaForCausalLMEagle3", "Qwen3Eagle3Model", "Eagle3Qwen3ForCausalLM"),
    *("Eagle3DeepseekV2ForCausalLM", "Eagle3DeepseekV3ForCausalLM"),
}
_PREFIXES = ("", "Eagle", "Eagle3", "DFlash")


def missing_classes(launch: Launch, install: Install) -> Iterator[Problem]:
    yield from missing_target(launch.target, install, needs_states=bool(launch.aux_ids))
    if (classes := _registry(install)) and not _has_head(launch, classes):
        yield _lacks(install, "head", launch.head.architectures)


def missing_target(
    target: Decoder, install: Install, *, needs_states: bool = True
) -> Iterator[Problem]:
    if not (classes := _registry(install)):
        return
    names = target.architectures
    found = next((classes[name] for name in names if name in classes), None)
    if found is None and ("auto_map" in target.config or _is_in_transformers(names)):
        found = classes.get(_ON_TRANSFORMERS)
    if found is None:
        yield _lacks(install, "target", names)
    elif (
        needs_states
        and found == classes.get(_ON_TRANSFORMERS)
        and not Defines(f"{found}.{SETTER}").is_in(install.code)
    ):
        error = no_layers(names, target.num_layers)
        yield Problem(error.code, str(error))


def known_refusal(target: Decoder, install: Install) -> Iterator[Problem]:
    if (cell := _measured(target, install)) and cell.result == "refused":
        text = f"On {install}, a tiny model of this architecture was refused: {cell.reason}."
        yield Problem("unknown-target", text)


def how_states_are_found(target: Decoder, is_described: bool, install: Install) -> str:
    if is_described:
        return "described"
    match _measured(target, install):
        case matrix.Cell("right"):
            return "on the measured list"
        case matrix.Cell("refused", reason=reason):
            return f"a tiny model of this architecture was refused: {reason}"
    return "found at start-up"


def _measured(target: Decoder, install: Install) -> matrix.Cell | None:
    release = matrix.load().get(str(install.release))
    cells = release.architectures if release else {}
    return next((cells[name] for name in target.architectures if name in cells), None)


def left_to_plugins(problem: Problem) -> str:
    return f"{problem.text} An installed plugin may have one."


def may_get_more_classes() -> bool:
    """Whether a plugin is installed, which may register models as vLLM starts."""
    entries = importlib_metadata.entry_points(group="vllm.general_plugins")
    return any(x.module.partition(".")[0] not in ("vllm", "_eagle_patch_boot") for x in entries)


def _lacks(install: Install, role: str, names: tuple[str, ...]) -> Problem:
    return Problem(
        "unknown-architecture",
        f"{install} has no model for the {role}'s architecture, {some(names) or 'unnamed'}. "
        f"Use a release that has one, or another {role}.",
    )


def _has_head(launch: Launch, classes: dict[str, str]) -> bool:
    method, head = launch.method, launch.head
    if method.is_ours:
        return True
    if head.layout == "speculators":  # vLLM chooses its class by the algorithm
        algorithm = str(head.config["speculators_model_type"])
        return algorithm == method.name or any(algorithm in name.lower() for name in classes)
    names = head.architectures
    if (
        method.is_eagle
        and method.takes_aux_states
        and (_OURS & {*names} or "eagle" not in str(names).lower())
    ):
        return True
    prefixes = (
        ("Eagle",)
        if not method.takes_aux_states and "eagle" not in str(names).lower()
        else _PREFIXES
    )
    return is_qwen2_eagle1(head, launch.aux) or any(
        x + name in classes for x in prefixes for name in names
    )


def _registry(install: Install) -> dict[str, str]:
    """By architecture, its ``module:Class``."""
    classes = {}
    for table in ast.walk(install.code.tree(f"{MODELS}.registry") or ast.Pass()):
        for entry in (
            zip(table.keys, table.values, strict=True) if isinstance(table, ast.Dict) else ()
        ):
            match entry:
                case ast.Constant(str(name)), ast.Tuple(
                    [ast.Constant(str(module)), ast.Constant(str(cls))]
                ):
                    package = "" if module.startswith("vllm.") else f"{MODELS}."
                    classes[name] = f"{package}{module}:{cls}"
    return classes


def _is_in_transformers(names: tuple[str, ...]) -> bool:
    """vLLM then runs it with Transformers' code."""
    spec = importlib.util.find_spec("transformers")
    if not (spec and spec.origin):
        return False
    listed = Path(spec.origin).with_name("models").joinpath("auto/modeling_auto.py").read_text()
    return any(f'"{name}"' in listed for name in names)
