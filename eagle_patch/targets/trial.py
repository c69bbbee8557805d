"""Calls a loaded target several times on the same few tokens, uncompiled and with no cache.

It does so from inside one of the runner's dummy runs. So the model gets the arguments and the
forward context that its own runner makes, a vendor's too.
"""

import copy
import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from eagle_patch.core import swapped

_TOKENS = 8
#: As the run that measures memory does, where the runner takes them.
_WITHOUT_A_CACHE = {"is_profile": True, "skip_attn": True, "skip_eplb": True}

#: Calls the model, and returns its output.
Trial = Callable[[], Any]


def run_trials(runner: Any, vocab_size: int, examine: Callable[[Trial], None]) -> None:
    """Call ``examine`` once. Hooks that it leaves on the model serve the rest of the dummy run."""
    from vllm.config import set_current_vllm_config

    model = runner.get_model()

    def examine_first(*args: Any, **kwargs: Any) -> Any:
        intercepting.close()
        rewind = _rewinder()

        def trial() -> Any:
            try:
                with _with_the_same_random_numbers(runner.device):
                    return model(*args, **_varied(kwargs, vocab_size))
            finally:
                rewind()

        examine(trial)
        return model.forward(*args, **kwargs)

    taken = inspect.signature(runner._dummy_run).parameters
    options = {key: value for key, value in _WITHOUT_A_CACHE.items() if key in taken}
    drafter = getattr(runner, "speculator", None) or getattr(runner, "drafter", None)
    with (
        set_current_vllm_config(runner.vllm_config),  # a layer may read it in its first call
        _counting_memory(runner),
        _repeatable(model, getattr(drafter, "model", model)),
        ExitStack() as intercepting,
    ):
        intercepting.enter_context(swapped(model, "forward", examine_first))
        # A call that began with no hook at all would not look for those that `examine` leaves.
        intercepting.enter_context(model.register_forward_pre_hook(lambda *_: None))
        runner._dummy_run(min(_TOKENS, runner.max_num_tokens), **options)


@contextmanager
def _counting_memory(runner: Any) -> Iterator[None]:
    """Kernels keep the workspaces of their first call, which vLLM expects to see as it profiles.

    These are there before that, so they go with the weights. Else the KV cache is given them too.
    """
    from vllm.platforms import current_platform

    def in_use() -> float:
        gc.collect()
        return float(current_platform.get_current_memory_usage(None))

    if not hasattr(runner, "model_memory_usage"):  # the CPU's, whose cache has a set size
        yield
        return
    before = in_use()
    yield
    runner.model_memory_usage += max(0, int(in_use() - before))


@contextmanager
def _repeatable(*models: Any) -> Iterator[None]:
    import torch

    def zeroed(make: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args, **kwargs: make(*args, **kwargs).zero_()

    with ExitStack() as stack:
        stack.enter_context(torch.compiler.set_stance("force_eager"))
        for module in (x for model in models for x in model.modules()):
            if hasattr(module, "do_not_compile"):
                stack.enter_context(swapped(module, "do_not_compile", True))
        # With no cache, attention and recurrent layers return uninitialised memory.
        for name in ("empty", "empty_like"):
            stack.enter_context(swapped(torch, name, zeroed(getattr(torch, name))))
        yield


def _with_the_same_random_numbers(device: Any) -> Any:
    """Some runners send a dummy run's tokens to random experts, to spread the load."""
    import torch

    return torch.random.fork_rng([] if device.type == "cpu" else [device], device_type=device.type)


def _rewinder() -> Callable[[], None]:
    """Layers count themselves off in the forward context, which is made for one call."""
    from vllm.forward_context import get_forward_context

    def copied(values: dict[str, Any]) -> dict[str, Any]:
        return {k: copy.copy(v) if isinstance(v, list) else v for k, v in values.items()}

    context = vars(get_forward_context())
    before = copied(context)
    return lambda: context.update(copied(before))


def _varied(inputs: dict[str, Any], vocab_size: int) -> dict[str, Any]:
    """A dummy run's inputs are zeros, which any rule fits. These are the same on every rank."""
    import torch

    random = torch.Generator().manual_seed(0)

    def like(tensor: Any) -> Any:
        values = torch.empty(tensor.shape, device="cpu", dtype=torch.float32)
        if tensor.is_floating_point():
            return values.normal_(generator=random).to(tensor)
        return values.random_(vocab_size, generator=random).to(tensor)

    varied = {
        key: like(inputs[key])
        for key in ("input_ids", "inputs_embeds")
        if inputs.get(key) is not None
    }
    if (received := inputs.get("intermediate_tensors")) is not None:
        varied["intermediate_tensors"] = type(received)({k: like(v) for k, v in received.items()})
    return inputs | varied
