"""Every patch, and this process's registry. The steps of one event run in this order."""

from eagle_patch import draft_control, metrics
from eagle_patch.core import Install
from eagle_patch.core.registry import Registry
from eagle_patch.launch import Subject
from eagle_patch.launch.plan import about
from eagle_patch.patches import (
    attention,
    blocks,
    engine,
    heads,
    pipeline,
    proposer,
    requests,
    targets,
)
from eagle_patch.platforms.catalogue import adapted
from eagle_patch.runtime import switch
from eagle_patch.runtime.launch_check import LaunchCheck
from eagle_patch.runtime.worker_check import WorkerCheck

_WORKER_CHECK = WorkerCheck(lambda: REGISTRY)
_LAUNCH_CHECK = LaunchCheck(lambda: REGISTRY, _WORKER_CHECK.require)
PATCHES = (
    *about(Subject.CHECKS, _LAUNCH_CHECK.patch, _LAUNCH_CHECK.load_order, _WORKER_CHECK.patch),
    *about(Subject.CHECKS, switch.PATCH),
    *about(Subject.TARGETS, *targets.PATCHES),
    # After the targets', since a relay depends on whose capture the model has.
    *about(Subject.PIPELINE, *pipeline.PATCHES),
    *about(Subject.BLOCKS, *blocks.PATCHES),
    *about(Subject.HEADS, *heads.PATCHES),
    *about(Subject.ATTENTION, *attention.PATCHES),
    *about(Subject.PROPOSER, *proposer.PATCHES),
    *about(Subject.ENGINE, *engine.PATCHES),
    *about(Subject.REQUESTS, *requests.PATCHES),
    *about(Subject.DRAFT_CONTROL, *draft_control.PATCHES),
    *about(Subject.METRICS, *metrics.PATCHES),
)
REGISTRY: Registry = Registry(*adapted(PATCHES, Install.find()))
