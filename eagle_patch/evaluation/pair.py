"""The plan for a pair of checkpoints, made without importing vLLM: what ``check`` reports."""

from dataclasses import dataclass, replace

from eagle_patch import matrix
from eagle_patch.drafts.aux_layers import AuxLayers, AuxLayersError
from eagle_patch.drafts.checkpoint import read_pair
from eagle_patch.drafts.fit import ASPECTS
from eagle_patch.launch import builders
from eagle_patch.launch.facts import METHODS
from eagle_patch.launch.plan import make_plan
from eagle_patch.patching.drift import missing_targets
from eagle_patch.runtime.process import REGISTRY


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
    speculative_config: dict[str, object] | None = None


def examine(
    target_location: str, draft_location: str, tensor_ranks: int = 1, stages: int = 1
) -> PairReport:
    target, draft = read_pair(target_location, draft_location)
    method, install = draft.method or "", REGISTRY.install
    vllm = install.version if install.root else None
    report = PairReport(
        draft.layout, method, vllm, matrix.was_tested(install), [], [], None, {}, []
    )
    if method not in METHODS:
        text = f"This is a {method} draft, which needs a proposer that eagle-patch does not add."
        return replace(report, problems=[text], codes=["other-method"])
    try:
        launch = builders.from_checkpoints(method, target, draft, install)
    except AuxLayersError as error:
        if error.in_override:
            raise
        return replace(report, problems=[str(error)], codes=[error.code])

    launch = replace(launch, tensor_parallel_size=tensor_ranks, pipeline_parallel_size=stages)
    plan = make_plan(launch, install, REGISTRY.patches, lambda x: missing_targets(x, install))
    codes = [problem.code for problem in plan.problems]
    config = {
        "method": method,
        "model": draft.location,
        "num_speculative_tokens": launch.num_speculative_tokens,
    }
    return replace(
        report,
        problems=[problem.text for problem in plan.problems],
        codes=codes,
        aux_layers=launch.aux,
        checks={aspect: f"misfit-{aspect}" not in codes for aspect in ASPECTS},
        patches=list(plan.patches),
        fits=not codes,
        speculative_config=None if codes else config,
    )
