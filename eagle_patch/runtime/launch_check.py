"""The front end reads the head and makes the plan. It stops a launch that cannot work."""

import functools
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from eagle_patch.checkpoints.checkpoint import Head, describe_head
from eagle_patch.checkpoints.settings import aux_settings, eagle3_settings
from eagle_patch.core import Call, Harm, Wrap, swapped
from eagle_patch.core.registry import Registry
from eagle_patch.launch import Patch, Plan, Subject, builders, defaults, limits, manifest
from eagle_patch.launch.methods import EAGLE3, LOOKUP_CONFIG, Method, method_named, method_of
from eagle_patch.launch.plan import make_plan
from eagle_patch.launch.problems import LaunchError
from eagle_patch.patches.upstream import OUR_OWN, pull
from eagle_patch.platforms.catalogue import installed_vendor
from eagle_patch.runtime import finding, switch
from eagle_patch.seams.config import CONFIGURING_HEAD, plan_for_file
from eagle_patch.seams.views import SpeculativeConfig
from eagle_patch.text import logger, printable

_CREATE = "vllm.engine.arg_utils:EngineArgs.create_speculative_config"
_NO_METHOD = {"method": None}


class LaunchCheck:
    """``require`` is given patches' names, and stops or warns for those that have failed."""

    def __init__(
        self, registry: Callable[[], Registry], require: Callable[[tuple[str, ...]], None]
    ) -> None:
        self._registry, self._require = registry, require
        self.patch: Patch = Patch(
            name="launch-check",
            gives="heads checked against their target, and every trainer's aux layer ids",
            without_it=Harm.WRONG_ANSWERS,
            hooks=(CONFIGURING_HEAD.on(self._plan_the_launch),),
            upstream=pull(43671),
        )
        # vllm-ascend 0.11 assigns over what the launch check wraps, just before it is called.
        self.load_order: Patch = Patch(
            name="load-order",
            gives="patches that survive a vendor's plugin replacing what they wrap later",
            without_it=Harm.WRONG_ANSWERS,
            needed_by=lambda launch: False,  # it acts before there is a plan
            hooks=(Wrap(_CREATE, self._refresh),),
            upstream=OUR_OWN,
        )

    @contextmanager
    def _plan_the_launch(self, config: SpeculativeConfig) -> Iterator[None]:
        if not config.target_model_config:
            yield
            return
        install = self._registry().install
        config.method = finding.unknown_method.get() or config.method
        # First, if we can, since vLLM meets a bad checkpoint with a traceback.
        head, method = finding.read_if_it_is_ours(config, install), method_of(config)
        if method.drafts_block and not (head or limits.has_drafter_for(method, install)):
            raise LaunchError.of([limits.without_a_checkpoint(method, install)])
        is_controlled = Subject.DRAFT_CONTROL in method.gets and bool(
            head or not method.drafts_block
        )
        has_defaults = is_controlled and config.num_speculative_tokens is None
        make = functools.partial(self._plan, config, has_defaults=has_defaults)
        plan = make(method, head) if head or has_defaults else None
        if plan and has_defaults:
            config.num_speculative_tokens = plan.launch.num_speculative_tokens
        is_ours = bool(plan and plan.launch.method.is_ours)
        if is_ours or not method.has_drafter:  # vLLM sets these up as it would another
            config.method = EAGLE3.name if is_ours else LOOKUP_CONFIG["method"]

        def plan_if_it_is_the_heads(written: dict[str, Any]) -> Plan | None:
            nonlocal plan, head
            if head is None and method_of(config).is_eagle:
                plan = make(method_of(config), head := describe_head(str(config.model), written))
            return plan if head and head.is_described_by(written) else None

        token = plan_for_file.set(plan_if_it_is_the_heads)
        try:
            yield
        finally:
            plan_for_file.reset(token)
        # Again, since vLLM may have found the method, or fetched a newer revision.
        head = finding.read_if_it_is_ours(config, install) or head
        method = method if is_ours else method_of(config)
        if head is None and method.is_eagle:
            head = describe_head(str(config.model), config.draft_model_config.hf_config.to_dict())
        self._put_into_effect(make(method, head), config)

    def _plan(
        self, config: SpeculativeConfig, method: Method, head: Head | None, *, has_defaults: bool
    ) -> Plan:
        registry = self._registry()
        launch = builders.from_config(config, method, head, registry.install)
        launch = defaults.with_defaults(launch) if has_defaults else launch
        plan = make_plan(launch, registry.install, registry.patches)
        if plan.problems and head and head.shapes and finding.load_format(config) == "dummy":
            # vLLM would not have opened the files, so the head keeps its random weights.
            unread = replace(head, shapes=None, mapped_range=None)
            return self._plan(config, method, unread, has_defaults=has_defaults)
        plan.raise_problems()
        self._require(plan.patches)
        return plan

    def _put_into_effect(self, plan: Plan, config: SpeculativeConfig) -> None:
        launch, install = plan.launch, self._registry().install
        if launch.method.has_head and launch.head.shapes is None:
            logger.warning("The head's tensors were not read, so only its config is checked.")
        if launch.aux:
            settings = (
                aux_settings(launch.aux)
                if launch.method.drafts_block
                else eagle3_settings(launch.target, launch.head, launch.aux, launch.readings)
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
        if not install.was_tested(installed_vendor()):
            logger.warning(
                "eagle-patch was not tested on %s. It chooses its patches by reading that vLLM's "
                "code. Run `eagle-patch verify` to test them.",
                install,
            )
        install.code.forget()

    def _refresh(self, call: Call[Any]) -> object:
        registry, arguments = self._registry(), call.instance
        registry.refresh()
        with ExitStack() as scopes:
            scopes.callback(finding.engine_arguments.reset, finding.engine_arguments.set(arguments))
            given = arguments.speculative_config or {}
            method = method_named(given.get("method"))
            if method.drafts_block and not limits.has_drafter_for(method, registry.install):
                scopes.callback(
                    finding.unknown_method.reset, finding.unknown_method.set(method.name)
                )
                scopes.enter_context(swapped(arguments, "speculative_config", given | _NO_METHOD))
            config = call.proceed() or switch.chosen_config(call, registry.install)
        if config:
            self._require((self.patch.name,))  # which cannot report its own failure
        return config
