"""One timed run of a user's prompts, with or without speculation."""

import time
from dataclasses import dataclass
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.evaluation.host import Host
from eagle_patch.evaluation.prompts import Prompt
from eagle_patch.patches.tuning.control import DRAFT_WITH
from eagle_patch_reference import engine

_WARM_UP_TOKENS = 16


@dataclass(frozen=True)
class Workload:
    target: str
    prompts: list[Prompt]
    max_tokens: int
    batch_size: int
    #: Whether to leave out the chat template.
    raw: bool


@dataclass(frozen=True)
class Run:
    completions: list[list[int]]
    seconds: float
    drafts: int
    #: For each position.
    accepted: list[int]

    @property
    def tokens_per_second(self) -> float:
        return sum(map(len, self.completions)) / self.seconds

    @property
    def tokens_per_step(self) -> float:
        return 1 + sum(self.accepted) / max(self.drafts, 1)


def tokenise(host: Host, workload: Workload) -> list[list[int]]:
    """With the engine's own tokenizer and limit, but before any weights load."""
    from vllm import EngineArgs

    config = EngineArgs(**host.options({"model": workload.target})).create_model_config()
    tokenizer = _tokenizer(config)
    rows = []
    for number, prompt in enumerate(workload.prompts, 1):
        if isinstance(prompt, str) and (workload.raw or not tokenizer.chat_template):
            rows.append(tokenizer.encode(prompt))
        elif tokenizer.chat_template:
            chat = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
            text = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
            rows.append(tokenizer.encode(text, add_special_tokens=False))
        else:
            raise EaglePatchError(
                f"Prompt {number} is a conversation, and the target has no chat template. "
                "Give it as text."
            )
        if len(rows[-1]) >= config.max_model_len:
            raise EaglePatchError(
                f"Prompt {number} has {len(rows[-1])} tokens, which leaves no room in "
                f"{config.max_model_len}. Shorten it, or raise --max-model-len."
            )
    return rows


def _tokenizer(config: Any) -> Any:
    try:
        from vllm.tokenizers import get_tokenizer
    except ImportError:
        from vllm.transformers_utils.tokenizer import get_tokenizer
    return get_tokenizer(
        config.tokenizer,
        tokenizer_mode=config.tokenizer_mode,
        trust_remote_code=config.trust_remote_code,
        revision=config.tokenizer_revision,
    )


def measure(
    host: Host, workload: Workload, rows: list[list[int]], speculative: dict[str, Any] | None
) -> Run:
    options = host.options({"model": workload.target, "speculative_config": speculative})
    llm, size = engine.start(options), workload.batch_size
    engine.complete(llm, rows[:size], _WARM_UP_TOKENS)
    llm.reset_prefix_cache()
    started = time.perf_counter()
    batches = [
        engine.complete(llm, rows[first : first + size], workload.max_tokens)
        for first in range(0, len(rows), size)
    ]
    return Run(
        [completion for batch in batches for completion in batch.completions],
        time.perf_counter() - started,
        sum(batch.counts[0] for batch in batches),
        list(map(sum, zip(*(batch.counts[1] for batch in batches), strict=True))),
    )


def draft_with(llm: Any, length: int | None, uses_lookup: bool) -> None:
    """In a running engine that was started with a draft-length setting. None is ``auto``."""
    client = llm.llm_engine.engine_core
    if hasattr(client, "call_utility"):
        client.call_utility(DRAFT_WITH, length, uses_lookup)
    else:  # the engine is in this process
        getattr(client.engine_core, DRAFT_WITH)(length, uses_lookup)
