"""What ``bench`` asks the model, and those prompts as tokens."""

from dataclasses import dataclass
from typing import Any

from eagle_patch import EaglePatchError
from eagle_patch.cli.bench.prompts import Prompt
from eagle_patch.cli.host import Host


@dataclass(frozen=True)
class Workload:
    target: str
    prompts: list[Prompt]
    max_tokens: int
    #: By batch size, from the smallest: how many of the prompts are run.
    loads: dict[int, int]
    temperature: float
    #: Whether to leave out the chat template.
    raw: bool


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
