"""With ``--nnodes``, each node makes its own plan. So the others first take node 0's variables.

They travel through the store at ``--master-addr`` in which the workers then meet, so no other port
is opened. Data-parallel ranks are left alone, since they may have no such store.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import eagle_patch
from _eagle_patch_boot import VARIABLE
from eagle_patch import EaglePatchError
from eagle_patch.core import Call, Defines, Gap, Shape, Variant, Wrap
from eagle_patch.launch import Plan, manifest
from eagle_patch.seams.worker import STARTING_WORKER
from eagle_patch.text import logger

_RUN_HEADLESS = "vllm.entrypoints.cli.serve:run_headless"
_SETTINGS, _TAKEN_BY = "eagle_patch/settings", "eagle_patch/taken_by/{}"
#: For node 0 to start, as long as torch waits for it. Then, for it to write its one key.
_TO_START, _TO_WRITE = timedelta(minutes=30), timedelta(seconds=5)


def _our_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(VARIABLE)}


def _store(where: Any, **options: bool) -> Any:
    from torch.distributed import TCPStore

    address = where.master_addr, where.master_port
    return TCPStore(*address, timeout=_TO_START, wait_for_workers=False, **options)


def _shares_settings(parallel: Any, data_parallel_size: int) -> bool:
    """``parallel`` is the config, or the command's arguments."""
    is_elastic = getattr(parallel, "enable_elastic_ep", False)
    is_external = parallel.distributed_executor_backend == "external_launcher"
    return bool(parallel.nnodes > 1 and data_parallel_size == 1 and not (is_elastic or is_external))


@contextmanager
def _give_settings(plan: Plan, worker: Any) -> Iterator[None]:
    parallel = worker.vllm_config.parallel_config
    if not _shares_settings(parallel, plan.launch.data_parallel_size) or worker.rank:
        yield
        return
    store = _store(parallel, is_master=True, multi_tenant=True)
    store.set(_SETTINGS, json.dumps([eagle_patch.__version__, _our_variables()]))
    yield  # every node's workers join
    for node in range(1, parallel.nnodes):
        if not store.check([_TAKEN_BY.format(node)]):
            raise EaglePatchError(
                f"Node {node} is not patched, but node 0 is. Install eagle-patch on every node, "
                f"and set {VARIABLE} there. The other variables are taken from node 0.",
                code="worker-off",
            )


def _take_settings(call: Call[Any]) -> object:
    from torch.distributed import DistStoreError

    arguments = call["args"]
    if not (arguments.node_rank and _shares_settings(arguments, arguments.data_parallel_size)):
        return call.proceed()
    logger.info("Waiting for eagle-patch's settings from node 0, at %s.", arguments.master_addr)
    store = _store(arguments)
    try:
        store.wait([_SETTINGS], _TO_WRITE)
    except DistStoreError:
        logger.info("Node 0 does not speculate with eagle-patch, so it is switched off here too.")
        eagle_patch.deactivate()
        return call.proceed()
    version, variables = json.loads(store.get(_SETTINGS))
    manifest.require_version(version)
    for name in _our_variables():
        del os.environ[name]
    os.environ.update({name: x for name, x in variables.items() if name.startswith(VARIABLE)})
    store.set(_TAKEN_BY.format(arguments.node_rank), "")
    return call.proceed()


_HAS_NODES = Defines("vllm.config.parallel:ParallelConfig.nnodes_within_dp")
HOOKS = Variant(
    Gap(">=0.11.1", Shape(_HAS_NODES & Defines(_RUN_HEADLESS))),
    STARTING_WORKER.on(_give_settings),
    Wrap(_RUN_HEADLESS, _take_settings, parameters=("args",)),
)
