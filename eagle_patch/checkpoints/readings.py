"""Some trainers compute other than what their exported config says.

Their exports cannot always be told from others. So the likelier reading is taken, and a variable
chooses the other.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from eagle_patch import EaglePatchError
from eagle_patch.checkpoints.checkpoint import Head
from eagle_patch.checkpoints.rotary import DEFAULT_BASE, Rotary

ROTARY, NORM_OUTPUT = "EAGLE_PATCH_ROTARY", "EAGLE_PATCH_NORM_OUTPUT"
VARIABLES = (ROTARY, NORM_OUTPUT)
CONFIG, TRAINER = "config", "trainer"


@dataclass(frozen=True)
class Doubt:
    variable: str
    #: Each is ``config`` or ``trainer``.
    taken: str
    alternative: str
    why: str

    def __str__(self) -> str:
        return (
            f"{self.why} This launch follows the {self.taken}. "
            f"If few drafts are accepted, try {self.variable}={self.alternative}."
        )


@dataclass(frozen=True)
class Readings:
    rotary: Rotary
    #: Whether the next draft step starts from the normed state.
    norm_output: bool
    #: Those that no variable has settled.
    doubts: tuple[Doubt, ...]


def chosen_in(environment: Mapping[str, str]) -> dict[str, str]:
    chosen = {x: value for x in VARIABLES if (value := environment.get(x, "").strip().lower())}
    for variable, value in chosen.items():
        if value not in (CONFIG, TRAINER):
            raise EaglePatchError(f"{variable}={value!r} is neither {CONFIG} nor {TRAINER}.")
    return chosen


def readings_of(head: Head, max_model_len: int, chosen: Mapping[str, str]) -> Readings:
    written = Rotary.read(head.config)
    rotary_doubt: Doubt | None
    if _has_added_yarn(head, written):
        trained, rotary_doubt = replace(written, scaling={}), _added_yarn(written, max_model_len)
    else:
        trained, rotary_doubt = replace(written, base=DEFAULT_BASE), _ignored_base(head, written)
    doubts = list(filter(None, (rotary_doubt, _other_norm_output(head))))
    taken = {doubt.variable: doubt.taken for doubt in doubts} | dict(chosen)
    return Readings(
        rotary=trained if taken.get(ROTARY) == TRAINER else written,
        norm_output=head.option("norm_output") and taken.get(NORM_OUTPUT) != TRAINER,
        doubts=tuple(doubt for doubt in doubts if doubt.variable not in chosen),
    )


def _doubt(variable: str, follows_trainer: bool, why: str) -> Doubt:
    taken, other = (TRAINER, CONFIG) if follows_trainer else (CONFIG, TRAINER)
    return Doubt(variable, taken, other, why)


def _has_added_yarn(head: Head, rotary: Rotary) -> bool:
    """Where ModelOpt has trained with YaRN, it repeats the base among those settings."""
    scaling = head.config.get("rope_scaling") or {}
    return head.layout == "ModelOpt" and rotary.kind == "yarn" and "rope_theta" not in scaling


def _added_yarn(rotary: Rotary, max_model_len: int) -> Doubt:
    length = rotary.scaling.get("original_max_position_embeddings", 0)
    why = f"ModelOpt trains without YaRN, and adds it to the config for more than {length} tokens."
    return _doubt(ROTARY, 0 < max_model_len <= length, why)


def _ignored_base(head: Head, rotary: Rotary) -> Doubt | None:
    """AngelSlim has the EAGLE authors' training code, and once had SpecForge's name for a head."""
    is_theirs = head.layout == "AngelSlim"
    is_scaled = rotary.kind == "yarn" or head.has_mrope
    if head.layout == "SpecForge" and is_scaled and rotary.base != DEFAULT_BASE:
        why = (
            f"The config's rotary base is {rotary.base:.0f}, but until July 2026 SpecForge trained "
            f"with YaRN or M-RoPE at {DEFAULT_BASE:.0f} whatever it said."
        )
        return _doubt(ROTARY, False, why)
    # Only SpecForge writes the base in both places.
    may_be_theirs = head.has_midlayer and not {"rope_theta", "rope_parameters"} <= {*head.config}
    if not (is_theirs or (may_be_theirs and head.layout in ("SpecForge", "EAGLE"))):
        return None
    is_trainable = rotary.kind in ("linear", "dynamic") or not rotary.scaling
    if rotary.base == DEFAULT_BASE or not is_trainable:
        return None
    why = (
        f"The config's rotary base is {rotary.base:.0f}, but AngelSlim and the EAGLE authors "
        f"train at {DEFAULT_BASE:.0f} whatever it says."
    )
    return _doubt(ROTARY, is_theirs, why)


def _other_norm_output(head: Head) -> Doubt | None:
    if head.layout != "SpecForge" or not head.option("norm_output"):
        return None
    why = (
        "By the config's norm_output, a draft step starts from the normed state, "
        "but SpecForge trains on the raw one."
    )
    return _doubt(NORM_OUTPUT, True, why)
