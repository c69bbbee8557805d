"""Before weights load, a worker checks that it has the plan's patches, and passes through them."""

from collections.abc import Callable, Mapping
from pathlib import Path

from eagle_patch.checkpoints.checkpoint import no_weights
from eagle_patch.core import Harm, gate
from eagle_patch.core.hooks import is_loaded
from eagle_patch.core.registry import Registry
from eagle_patch.launch import Patch, Plan
from eagle_patch.launch.plan import if_lacking
from eagle_patch.launch.problems import LaunchError
from eagle_patch.patches.upstream import OUR_OWN
from eagle_patch.platforms.plugins import active_plugin
from eagle_patch.runtime import nodes
from eagle_patch.runtime.reach import Reach
from eagle_patch.seams.loading import HEAD_LOADED, LOADING, follow_own_loaders
from eagle_patch.seams.views import Loader
from eagle_patch.seams.worker import CHECKING_WORKER
from eagle_patch.text import logger

_NAME = "worker-check"


class WorkerCheck:
    def __init__(self, registry: Callable[[], Registry]) -> None:
        self._registry = registry
        self._warned: set[str] = set()
        self.patch: Patch = Patch(
            name=_NAME,
            gives="node 0's settings on every node, and an error or a warning when a worker lacks "
            "a patch, or its runner bypasses one",
            without_it=Harm.WRONG_ANSWERS,
            hooks=(
                nodes.HOOKS,
                CHECKING_WORKER.on(self._check_reach),
                LOADING.on(self._check_before_loading),
                # A model's own module is imported only as that is built.
                HEAD_LOADED.on(lambda plan, head: self.require(plan.patches)),
            ),
            upstream=OUR_OWN,
        )

    def require(self, names: tuple[str, ...]) -> None:
        self._registry().refresh()
        failures = self._registry().failures().items()
        self._stop_or_warn({patch: why for patch, why in failures if patch.name in names})

    def _check_before_loading(self, plan: Plan, loader: Loader) -> None:
        head = plan.launch.head
        # Only here is it known that the weights are not to be dummies, or in another format.
        is_unread = plan.launch.method.has_head and head.shapes is None
        lacks_weights = is_unread and _has_only_json(head.location)
        if lacks_weights and loader.load_config.load_format in ("auto", "safetensors"):
            raise no_weights(head)
        self.require(plan.patches)

    def _check_reach(self, plan: Plan, worker: object) -> None:
        from vllm.distributed import parallel_state

        def is_wanted(patch: Patch, module: str) -> bool:
            """The gate has read vLLM's own files, and cannot read a vendor's."""
            is_unread = patch.name in plan.patches and not module.startswith("vllm.")
            return is_unread or patch.name == _NAME

        (registry := self._registry()).load(is_wanted)
        self.require(plan.patches)
        follow_own_loaders()
        is_set_up = parallel_state.model_parallel_is_initialized()
        drafts_here = not is_set_up or parallel_state.get_pp_group().is_last_rank
        reach = Reach(worker, drafts_here=drafts_here)
        verdicts = {
            patch: gate.decide(patch, registry.install, is_loaded=is_loaded, runner=reach)
            for patch in registry.patches
            if patch.name in plan.patches and patch not in registry.failures()
        }
        lost = {patch: x.reason for patch, x in verdicts.items() if x.has_failed}
        is_quiet = not drafts_here or (
            is_set_up and parallel_state.get_tensor_model_parallel_rank()
        )
        self._stop_or_warn(lost, "patch-not-reached", is_quiet=bool(is_quiet))
        if not is_quiet:
            _log_what_acts({patch.name: x for patch, x in verdicts.items()}, reach.owner)

    def _stop_or_warn(
        self, reasons: Mapping[Patch, str], code: str = "patch-failed", *, is_quiet: bool = False
    ) -> None:
        problems, warnings = if_lacking(reasons, self._registry().install, code)
        if problems:
            raise LaunchError.of(problems)
        for warning in () if is_quiet else sorted({*warnings} - self._warned):
            logger.warning("%s", warning)
        self._warned.update(warnings)


def _log_what_acts(verdicts: Mapping[str, gate.Verdict], owner: str) -> None:
    unneeded = {name: x.reason for name, x in verdicts.items() if x.state == "not needed"}
    if left := [name for name, reason in unneeded.items() if reason.startswith(owner)]:
        logger.info("%s has its own code where these would act: %s.", owner, ", ".join(left))
    names = ", ".join(name for name, verdict in verdicts.items() if verdict.state == "acts")
    where = f" The platform is {plugin}." if (plugin := active_plugin()) else ""
    logger.info("eagle-patch is active for this launch: %s.%s", names, where)


def _has_only_json(location: str) -> bool:
    folder = Path(location)
    return folder.is_dir() and all(p.suffix in ("", ".json", ".md") for p in folder.iterdir())
