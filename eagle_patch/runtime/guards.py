"""Stops a launch that cannot work, before weights load.

The front end reads the draft, makes the plan and writes the manifest. Each worker checks that the
patches in the plan really applied there, and that its runner and drafter reach them.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eagle_patch import matrix
from eagle_patch.drafts.checkpoint import Draft, describe_draft, no_weights
from eagle_patch.drafts.settings import aux_settings, eagle3_settings
from eagle_patch.launch import builders, limits, manifest
from eagle_patch.launch.facts import EAGLE_METHODS, METHODS, always, never
from eagle_patch.launch.plan import Patch, Plan, failed_patch, make_plan
from eagle_patch.launch.problems import LaunchError
from eagle_patch.patching.call import Call
from eagle_patch.patching.hooks import Wrap
from eagle_patch.patching.registry import Registry
from eagle_patch.platforms.catalogue import installed_vendor
from eagle_patch.runtime import finding, reach
from eagle_patch.seams.config import CONFIGURING_DRAFT, plan_for_file
from eagle_patch.seams.loading import LOADING, follow_own_loaders
from eagle_patch.seams.views import Loader, SpeculativeConfig
from eagle_patch.seams.worker import WORKER, WORKER_UP_TO_0_11, WorkerStart
from eagle_patch.text import printable

logger = logging.getLogger("vllm.eagle_patch")

_OURS = "It is part of eagle-patch, and corrects nothing in vLLM."


class Guards:
    """The patches that ask about the others, and so are given the registry of them all."""

    def __init__(self, registry: Callable[[], Registry]) -> None:
        self._registry = registry
        self.launch_check: Patch = Patch(
            name="launch-check",
            gives="drafts checked against their target, and every trainer's aux layer ids",
            hooks=(CONFIGURING_DRAFT.on(self._plan_the_launch),),
            needed_by=always,
            serves_any_draft=True,
            upstream="https://github.com/vllm-project/vllm/pull/43671",
        )
        # vllm-ascend 0.11 assigns over what the launch check wraps, just before it is called.
        self.load_order: Patch = Patch(
            name="load-order",
            gives="patches that survive a vendor's plugin replacing what they wrap later",
            hooks=(
                Wrap("vllm.engine.arg_utils:EngineArgs.create_speculative_config", self._refresh),
            ),
            needed_by=never,
            upstream=_OURS,
        )
        self.worker_check: Patch = Patch(
            name="worker-check",
            gives="a clear error when a worker lacks a patch that the launch needs",
            hooks=(LOADING.on(self._check_worker),),
            needed_by=always,
            serves_any_draft=True,
            upstream=_OURS,
        )
        self.reach_checks: tuple[Patch, ...] = (
            self._reach_check("reach-check-0.10", WORKER_UP_TO_0_11, until="0.11.1"),
            self._reach_check("reach-check", WORKER, since="0.11.1"),
        )

    def _reach_check(
        self, name: str, start: WorkerStart, since: str | None = None, until: str | None = None
    ) -> Patch:
        return Patch(
            name=name,
            gives="a warning or an error when a plugin's runner or drafter bypasses a patch",
            hooks=(start.checking.on(self._check_reach),),
            needed_by=always,
            serves_any_draft=True,
            since=since,
            until=until,
            fits=start.is_there,
            upstream=_OURS,
        )

    @contextmanager
    def _plan_the_launch(self, config: SpeculativeConfig) -> Iterator[None]:
        if not config.target_model_config:
            yield
            return
        # First, if we can, since vLLM meets a bad checkpoint with a traceback.
        draft = finding.read_if_it_is_ours(config)
        plan = self._plan(config, draft) if draft else None

        def plan_if_it_is_the_drafts(written: dict[str, Any]) -> Plan | None:
            nonlocal plan
            if plan is None and config.method in EAGLE_METHODS:
                plan = self._plan(config, describe_draft(str(config.model), written))
            return plan if plan and plan.launch.draft.is_described_by(written) else None

        token = plan_for_file.set(plan_if_it_is_the_drafts)
        try:
            yield
        finally:
            plan_for_file.reset(token)
        if config.method not in METHODS:
            return
        # Again, since vLLM may have found the method, or fetched a newer revision.
        draft = finding.read_if_it_is_ours(config) or (plan.launch.draft if plan else None)
        if draft is None and config.method in EAGLE_METHODS:
            draft = describe_draft(str(config.model), config.draft_model_config.hf_config.to_dict())
        if draft:
            self._put_into_effect(self._plan(config, draft), config)

    def _plan(self, config: SpeculativeConfig, draft: Draft) -> Plan:
        registry = self._registry()
        registry.load([self.worker_check.name])  # which could not report its own failure
        launch = builders.from_config(config, draft, registry.install)
        plan = make_plan(launch, registry.install, registry.patches, registry.failure)
        plan.raise_problems()
        return plan

    def _put_into_effect(self, plan: Plan, config: SpeculativeConfig) -> None:
        launch, install = plan.launch, self._registry().install
        if launch.draft.shapes is None:
            logger.warning("The draft's tensors were not read, so only its config is checked.")
        if launch.aux:
            settings = (
                aux_settings(launch.aux)
                if launch.drafts_blocks
                else eagle3_settings(launch.target, launch.draft, launch.aux, launch.readings)
            )
            for key, value in settings.items():
                setattr(config.draft_model_config.hf_config, key, value)
            level = logging.WARNING if launch.aux.inferred else logging.INFO
            logger.log(level, "EAGLE-3 aux layers %s.", printable(str(launch.aux)))
        for warning in plan.warnings:
            logger.warning("%s", warning)
        manifest.stamp(config, plan)
        if plan.already_fixed:
            skipped = ", ".join(plan.already_fixed)
            logger.info("This build has vLLM's own fix, so eagle-patch skips: %s.", skipped)
        if not matrix.was_tested(install, installed_vendor()):
            logger.warning(
                "eagle-patch was not tested on %s. It chooses its patches by reading that vLLM's "
                "code. Run `eagle-patch verify` to test them.",
                install,
            )
        install.code.forget()

    def _refresh(self, call: Call[Any]) -> object:
        registry, token = self._registry(), finding.engine_arguments.set(call.instance)
        registry.refresh()
        try:
            config = call.proceed()
        except (ValueError, NotImplementedError) as error:
            method = (call.instance.speculative_config or {}).get("method")
            if problems := list(limits.lacking_proposer(method, registry.install)):
                raise LaunchError.of(problems) from error
            raise
        finally:
            finding.engine_arguments.reset(token)
        if getattr(config, "method", None) in EAGLE_METHODS:
            self._require([self.launch_check.name])  # which cannot report its own failure
        return config

    def _check_worker(self, plan: Plan, loader: Loader) -> None:
        draft = plan.launch.draft
        # Only here is it known that the weights are not to be dummies, or in another format.
        lacks_weights = draft.shapes is None and _has_only_json(draft.location)
        if lacks_weights and loader.load_config.load_format in ("auto", "safetensors"):
            raise no_weights(draft)
        self._registry().load(plan.patches)
        self._require(plan.patches)

    def _check_reach(self, plan: Plan, worker: object) -> None:
        registry = self._registry()
        registry.load(plan.patches)
        self._require(plan.patches)
        follow_own_loaders()
        applied = [patch for patch in registry.applied() if patch.name in plan.patches]
        reach.confirm(applied, worker)

    def _require(self, names: Iterable[str]) -> None:
        registry = self._registry()
        problems = [
            failed_patch(patch, registry.install, reason)
            for patch in registry.patches
            if patch.name in names and (reason := registry.failure(patch))
        ]
        if problems:
            raise LaunchError.of(problems)


def _has_only_json(location: str) -> bool:
    folder = Path(location)
    return folder.is_dir() and all(p.suffix in ("", ".json", ".md") for p in folder.iterdir())
