"""Their options that do not work with speculation. Each is switched off, or refused."""

import os
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.launch import Plan
from eagle_patch.text import logger

EARLY_NOISE = "enable_async_exponential"
_FLASH_COMM = "VLLM_ASCEND_ENABLE_FLASHCOMM1", "VLLM_ASCEND_ENABLE_FLASHCOMM"


def _without(options: Any, *names: str) -> Any:
    for name in filter((options or {}).get, names):
        logger.warning("%s does not work with speculation here, so it is off.", name)
        options = options | {name: False}
    return options


def avoid_full_graphs(plan: Plan, config: Any) -> None:
    """0.11.0 captures them for one token a request, and replays them to test drafts too."""
    mode = config.compilation_config.cudagraph_mode
    if mode is not None and mode.has_full_cudagraphs():
        logger.warning("This vllm-ascend cannot test drafts in a full graph. It uses PIECEWISE.")
        config.compilation_config.cudagraph_mode = type(mode).PIECEWISE


def keep_graphs_within_a_step(plan: Plan, config: Any) -> None:
    """They multiply every size by the width of a draft, and later assert that it fits in a step."""
    graphs, width = config.compilation_config, plan.launch.num_speculative_tokens + 1
    sizes = graphs.cudagraph_capture_sizes or ()
    if max(sizes, default=0) > config.scheduler_config.max_num_batched_tokens:
        graphs.cudagraph_capture_sizes = None  # or the next line would keep them
        graphs.init_with_cudagraph_sizes([-(-size // width) for size in sizes])


def draw_noise_for_each_token(plan: Plan, config: Any) -> None:
    """They would draw it once for a step, in a shape that fits no call of the sampler."""
    config.additional_config = _without(config.additional_config, EARLY_NOISE)


def keep_states_whole(plan: Plan, config: Any) -> None:
    """Their early runners gather only the last state, and a cached graph skips our hooks."""
    for name in _FLASH_COMM:  # which a worker on another node would read for itself
        if int(os.environ.get(name, 0)) and plan.launch.tensor_parallel_size > 1:
            text = f"This vllm-ascend cannot run EAGLE-3 with FlashComm. Unset {name}."
            raise EaglePatchError(text, code="unsupported")
    options = _without(config.additional_config, "enable_shared_expert_dp")
    if torchair := (options or {}).get("torchair_graph_config"):
        torchair = _without(torchair, "use_cached_graph", "use_cached_kv_cache_bytes")
        options = options | {"torchair_graph_config": torchair}
    config.additional_config = options
