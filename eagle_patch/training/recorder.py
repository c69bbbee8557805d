"""A worker extension that keeps the states which the target hands to its head.

The launch has no prefix cache and no graphs, so every token passes the hook on the model.
"""

from collections import defaultdict
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from eagle_patch import EaglePatchError
from eagle_patch.backends.lookup import drafter_of
from eagle_patch.core import Call, OnInstance
from eagle_patch.seams.runners import V1_EXECUTE, V2_RUNNER, kind_of
from eagle_patch.training import shards

_ROWS_AT_ONCE = 256
_PREPARE_ON_V2 = OnInstance(f"{V2_RUNNER}.prepare_inputs")


class _Recording:
    def __init__(self, runner: Any) -> None:
        self._runner = runner
        #: By request and position. A token that is read again, as after a pre-emption, replaces it.
        self.states: defaultdict[str, dict[int, tuple[Tensor, Tensor]]] = defaultdict(dict)
        #: The step's requests in the order of their rows, and how many rows each has.
        self._layout: Callable[[], list[tuple[str, int]]] = list
        if kind_of(runner) == "v2":
            _PREPARE_ON_V2.wrap(runner, self._on_v2)
        else:
            V1_EXECUTE.wrap(runner, self._on_v1)
        runner.get_model().register_forward_hook(self._keep, with_kwargs=True)

    def _on_v1(self, call: Call[Any]) -> object:
        counts = (call.args[0] if call.args else call["scheduler_output"]).num_scheduled_tokens
        self._layout = lambda: [(x, counts[x]) for x in self._runner.input_batch.req_ids]
        return call.proceed()

    def _on_v2(self, call: Call[Any]) -> object:
        batch = call.proceed()
        ends = batch.query_start_loc_np.tolist()
        self._layout = lambda: [(x, ends[i + 1] - ends[i]) for i, x in enumerate(batch.req_ids)]
        return batch

    def _keep(self, model: Any, args: Any, kwargs: Any, output: Any) -> None:
        final, aux = output if isinstance(output, tuple) else (output, [])
        final, aux = final.cpu(), torch.cat([final[:, :0], *aux], dim=1).cpu()
        rows = enumerate(torch.atleast_2d(kwargs["positions"])[0].tolist())  # M-RoPE has three
        for name, count in self._layout():
            own = self.states[name.partition("-")[0]]  # later releases add a suffix
            for _, (row, position) in zip(range(count), rows, strict=False):
                own[position] = aux[row].clone(), final[row].clone()


def _returning_its_refusal(method: Callable[..., None]) -> Callable[..., str | None]:
    """An exception would end the engine, and reach the command only through its log."""

    def guarded(*args: Any) -> str | None:
        try:
            with torch.inference_mode():
                method(*args)
        except EaglePatchError as error:
            return str(error)
        return None

    return guarded


class Recorder:
    """vLLM adds these methods to the worker's class. One worker records, on the last stage."""

    model_runner: Any

    @_returning_its_refusal
    def eagle_patch_record(self, target_tensors: str) -> None:
        from vllm.distributed import get_pp_group, get_tp_group

        if not get_pp_group().is_last_rank:
            return
        is_recording = get_tp_group().is_first_rank
        tensors = _target_tensors(self.model_runner, is_recording)
        if is_recording:
            shards.write_tensors(Path(target_tensors), tensors)
            self._eagle_patch_recording = _Recording(self.model_runner)

    @_returning_its_refusal
    def eagle_patch_save(self, name: str, path: str, prompt: list[int], answer: list[int]) -> None:
        if recording := vars(self).get("_eagle_patch_recording"):
            states, positions = recording.states.pop(name, {}), range(len(prompt) + len(answer) - 1)
            if not states.keys() >= {*positions}:
                raise EaglePatchError(
                    "Not every token passed through the target's forward(), so its states were "
                    "not recorded. Add --enforce-eager, and leave out any KV connector."
                )
            aux, final = map(torch.stack, zip(*map(states.get, positions), strict=True))
            shards.write(Path(path), prompt, answer, aux, final)


def _target_tensors(runner: Any, is_recording: bool) -> dict[str, Tensor]:
    """By calling the layers, which serves for quantised and split ones too. Every rank calls."""
    config, target = runner.vllm_config.model_config, runner.get_model()
    embed = drafter_of(runner).model.model.embed_tokens
    takes_metadata = "sampling_metadata" in signature(target.compute_logits).parameters

    def logits(states: Tensor) -> Tensor:
        return target.compute_logits(states, *[None] * takes_metadata)

    def of_each(layer: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
        results = (layer(x.to(runner.device)) for x in inputs.split(_ROWS_AT_ONCE))
        return torch.cat(
            [x.to("cpu", config.dtype) if is_recording else inputs[:0] for x in results]
        )

    width = config.get_hidden_size()
    # The unit vectors give the matrix's columns, and the zero vector gives its bias.
    columns = of_each(logits, torch.eye(width + 1, width, dtype=config.dtype)).nan_to_num()
    return {
        "embedding": of_each(embed, torch.arange(config.get_vocab_size())),
        "lm_head": (columns[:-1] - columns[-1:]).T,
        "lm_bias": columns[-1:].flatten().clone(),
    }
