"""The plan for a pair of checkpoints, made without importing vLLM: what ``check`` reports."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from eagle_patch.checkpoints import files
from eagle_patch.checkpoints.aux_layers import AuxLayers, AuxLayersError
from eagle_patch.checkpoints.checkpoint import Head, not_a_head, read_head
from eagle_patch.checkpoints.fit import ASPECTS
from eagle_patch.checkpoints.memory import Memory, memory_of
from eagle_patch.checkpoints.readings import Doubt
from eagle_patch.cli.check import architectures, published_heads
from eagle_patch.cli.check.recommendation import Recommendation, short_form
from eagle_patch.cli.check.target import read as read_target
from eagle_patch.launch import builders, method_named
from eagle_patch.launch.methods import EAGLE1
from eagle_patch.launch.plan import make_plan
from eagle_patch.runtime.process import REGISTRY
from eagle_patch.text import printable

_CONFIG_ONLY = (
    "Only the head's config was checked. Without its weights, it cannot be seen whether they are "
    "whole and of the right sizes, or whether d2t fits."
)


@dataclass(frozen=True)
class PairReport:
    layout: str
    method: str
    #: None if it is not installed.
    vllm: str | None
    tested: bool
    problems: list[str]
    #: One for each problem.
    codes: list[str]
    aux_layers: AuxLayers | None
    #: Whether the tensors fit, by aspect.
    checks: dict[str, bool]
    patches: list[str]
    fits: bool = False
    #: What to launch with, if it fits.
    recommended: Recommendation | None = None
    #: The same in full, with a fixed length.
    speculative_config: dict[str, object] | None = None
    #: What does not stop a launch, and what could not be seen.
    warnings: list[str] = field(default_factory=list)
    #: Where the head can be read in two ways, other than by its aux layers.
    doubts: tuple[Doubt, ...] = ()
    #: How the target's hidden states are found. None if the head takes none from its layers.
    states: str | None = None
    memory: Memory | None = None


def examine(
    target_location: str, draft_location: str, tensor_ranks: int = 1, stages: int = 1
) -> PairReport:
    target, head = read_target(target_location), _read_head(draft_location)
    # By its config alone, an EAGLE-1 head looks like a model of one layer.
    method, install = method_named(head.method or EAGLE1.name), REGISTRY.install
    vllm = install.version if install.root else None
    report = PairReport(head.layout, method.name, vllm, install.was_tested(), [], [], None, {}, [])
    try:
        launch = builders.from_checkpoints(method, target, head, install)
    except AuxLayersError as error:
        if error.in_override:
            raise
        return replace(report, problems=[str(error)], codes=[error.code])

    launch = replace(launch, tensor_parallel_size=tensor_ranks, pipeline_parallel_size=stages)
    plan = make_plan(launch, install, REGISTRY.patches)
    problems, warnings = list(plan.problems), list(plan.warnings)
    lacking = [x for x in architectures.missing_classes(launch, install) if x not in problems]
    if lacking and architectures.may_get_more_classes():
        warnings += map(architectures.left_to_plugins, lacking)
    elif not (method.drafts_block and problems):
        problems += lacking
    if head.shapes is None:
        warnings.append(_CONFIG_ONLY)
    if doubt := published_heads.doubt_about(target, head):
        warnings.append(doubt)
    states = architectures.how_states_are_found(target, launch.family is not None, install)
    codes = [problem.code for problem in problems]
    config = {
        "method": method.name,
        "model": head.location,
        "num_speculative_tokens": launch.num_speculative_tokens,
    }
    return replace(
        report,
        problems=[printable(problem.text) for problem in problems],
        codes=codes,
        aux_layers=launch.aux,
        checks={aspect: f"misfit-{aspect}" not in codes for aspect in ASPECTS},
        warnings=list(map(printable, warnings)),
        doubts=() if method.drafts_block else launch.readings.doubts,
        states=states if launch.aux_ids else None,
        memory=memory_of(head, target),
        patches=list(plan.patches),
        fits=not codes,
        recommended=None if codes else short_form(head.location),
        speculative_config=None if codes else config,
    )


def _read_head(location: str) -> Head:
    is_config = location.endswith(".json") and Path(location).is_file()
    head = read_head(files.config_alone(Path(location)) if is_config else files.locate(location))
    if head.method is None and (head.shapes is not None or head.num_layers > 2):
        raise not_a_head(head)
    return head
