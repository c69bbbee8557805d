"""What ``train`` does in an engine's process: it records answers, and measures a head."""

import itertools
from dataclasses import dataclass
from typing import Any

from eagle_patch.cli.bench.timing import Run, draft_with, time_batch
from eagle_patch.cli.errors import Refusal
from eagle_patch.cli.host import Host
from eagle_patch.cli.train.prompt_sets import PromptSets, Rows
from eagle_patch.training.storage import Work
from eagle_patch_reference import engine

#: The most requests in flight. The worker holds the states of each until it ends.
_AT_ONCE = 128
_FOR_RECORDING = {
    "worker_extension_cls": "eagle_patch.training.recorder.Recorder",
    "enable_prefix_caching": False,
    "async_scheduling": False,
}


@dataclass(frozen=True)
class Measured:
    """Tokens per step. ``general`` is None if the user's prompts include all of ``bench``'s."""

    held_out: float
    general: float | None


@dataclass(frozen=True)
class Engine:
    host: Host
    target: str
    prompts: PromptSets
    max_tokens: int
    draft_tokens: int

    def record(self, head: str, work: Work, before: Measured | None) -> Measured:
        """Measures ``head`` unless that is known, and answers the prompts that ``work`` lacks."""
        options = self._options(head) | _FOR_RECORDING
        # A graph's replay calls no hook. The CPU build has no graphs.
        llm = engine.start(options | ({} if self.host.is_cpu_build else {"enforce_eager": True}))
        if llm.llm_engine.vllm_config.speculative_config is None:
            raise Refusal(
                "Speculation is switched off for this model on this vLLM, as it would change "
                "answers. Train on a later release."
            )
        before = before or self._measure(llm)
        draft_with(llm, 0, False)
        _in_workers(llm, "eagle_patch_record", str(work.target_tensors))
        self._answer(llm, work)
        return before

    def measure(self, head: str) -> Measured:
        return self._measure(engine.start(self._options(head)))

    def _options(self, head: str) -> dict[str, Any]:
        config = {"method": "eagle3", "model": head, "num_speculative_tokens": self.draft_tokens}
        return self.host.options({"model": self.target, "speculative_config": config})

    def _measure(self, llm: Any) -> Measured:
        def tokens_per_step(rows: Rows) -> float:
            time_batch(llm, rows, self.max_tokens, 0, run := Run())
            return (sum(map(len, run.completions)) - len(rows)) / run.steps if run.steps else 1

        held_out, general = self.prompts.held_out, self.prompts.general
        return Measured(tokens_per_step(held_out), tokens_per_step(general) if general else None)

    def _answer(self, llm: Any, work: Work) -> None:
        from vllm import SamplingParams
        from vllm.sampling_params import RequestOutputKind

        waiting = (row for row in self.prompts.recorded if not work.shard(row).exists())
        options = {"detokenize": False, "output_kind": RequestOutputKind.FINAL_ONLY}
        running: dict[str, list[int]] = {}
        while True:
            for row in itertools.islice(waiting, _AT_ONCE - len(running)):
                running[name := str(next(llm.request_counter))] = row
                sampling = SamplingParams(temperature=0, max_tokens=self.max_tokens, **options)
                llm.llm_engine.add_request(name, {"prompt_token_ids": row}, sampling)
            if not running:
                return
            for output in llm.llm_engine.step():
                row, answer = running.pop(output.request_id), list(output.outputs[0].token_ids)
                _in_workers(
                    llm, "eagle_patch_save", output.request_id, str(work.shard(row)), row, answer
                )


def _in_workers(llm: Any, method: str, *args: object) -> None:
    for refusal in filter(None, llm.collective_rpc(method, args=args)):
        raise Refusal(refusal)
