"""What ``check`` reports of a model alone: whether it can be a target, and what could draft."""

from contextlib import suppress
from dataclasses import dataclass

from packaging.version import Version

from eagle_patch.checkpoints import files, mtp
from eagle_patch.checkpoints.checkpoint import Decoder, describe_head
from eagle_patch.checkpoints.target_config import read_target
from eagle_patch.checkpoints.tensors import weight_files
from eagle_patch.cli.check import architectures
from eagle_patch.cli.check.published_heads import PublishedHead, heads_for
from eagle_patch.cli.check.recommendation import Recommendation, short_form
from eagle_patch.launch import builders
from eagle_patch.launch.methods import MTP
from eagle_patch.runtime.process import REGISTRY
from eagle_patch.text import printable

_ADAPTER = "adapter_config.json"


@dataclass(frozen=True)
class TargetReport:
    target: str
    architectures: tuple[str, ...]
    #: None if it is not installed.
    vllm: str | None
    tested: bool
    #: How its hidden states are found.
    states: str
    fits: bool
    problems: list[str]
    #: One for each problem.
    codes: list[str]
    warnings: list[str]
    heads: list[PublishedHead]
    #: Those of the models that the heads were trained for, of which this is a fine-tune or merge.
    tuned_from: list[str]
    #: With the first head. None if there is no such head.
    recommended: Recommendation | None
    #: For the model's own multi-token prediction layer. None if it has none.
    mtp_speculative_config: dict[str, object] | None


def examine(location: str) -> TargetReport:
    target, install = read(location), REGISTRY.install
    if target.num_layers <= 2 and describe_head(target.location, target.config).method:
        raise files.CheckpointError(
            f"{location} is a head, and not a model. Name the model first, and then the head."
        )
    problems, warnings = list(architectures.missing_target(target, install)), []
    if architectures.may_get_more_classes():
        problems, warnings = [], [architectures.left_to_plugins(x) for x in problems]
    is_described = builders.family_for(target) is not None
    if not is_described:
        problems += architectures.known_refusal(target, install)
    is_early = install.release and install.release < Version(str(MTP.first_release))
    method = MTP.earlier_name if is_early else MTP.name
    found = heads_for(target, asks_hub=True)
    warnings += [] if found.heads else found.gaps
    usable = (short_form(x.model) for x in found.heads if not problems)
    return TargetReport(
        target=target.location,
        architectures=target.architectures,
        vllm=install.version if install.root else None,
        tested=install.was_tested(),
        states=architectures.how_states_are_found(target, is_described, install),
        fits=not problems,
        problems=[printable(problem.text) for problem in problems],
        codes=[problem.code for problem in problems],
        warnings=list(map(printable, warnings)),
        heads=found.heads,
        tuned_from=found.tuned_from,
        recommended=next(usable, None),
        mtp_speculative_config={"method": method, "num_speculative_tokens": 1}
        if _has_mtp_layer(target)
        else None,
    )


def _has_mtp_layer(target: Decoder) -> bool:
    """As ``auto`` decides it. If no weights can be seen, the config is believed."""
    if not mtp.declared_layers(target.config):
        return False
    with suppress(files.CheckpointError):
        found = files.locate(target.location)
        return not weight_files(found) or mtp.has_weights(found, target.config)
    return True


def read(location: str) -> Decoder:
    found = files.locate(location)
    if "config.json" not in found.names and _ADAPTER in found.names:
        base = found.read_json(_ADAPTER).get("base_model_name_or_path") or "its base model"
        raise files.CheckpointError(
            f"{location} is an adapter, and not a model. Check {base}, which vLLM serves it on. "
            "That model's heads will be accepted less often with the adapter."
        )
    return read_target(found)
