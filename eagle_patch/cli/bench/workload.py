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


class Tokeniser:
    """With the engine's own tokenizer and limit, but before any weights load."""

    def __init__(self, host: Host, target: str) -> None:
        from vllm import EngineArgs

        self.config = EngineArgs(**host.options({"model": target})).create_model_config()
        self._tokenizer = _tokenizer(self.config)

    def row(self, prompt: Prompt, raw: bool = False) -> list[int]:
        tokenizer = self._tokenizer
        if isinstance(prompt, str) and (raw or not tokenizer.chat_template):
            return list(tokenizer.encode(prompt))
        chat = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        text = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
        return list(tokenizer.encode(text, add_special_tokens=False))

    def leaves_room(self, row: list[int]) -> bool:
        return bool(len(row) < self.config.max_model_len)

    def rows(self, prompts: list[Prompt], raw: bool) -> list[list[int]]:
        rows = []
        for number, prompt in enumerate(prompts, 1):
            if not (isinstance(prompt, str) or self._tokenizer.chat_template):
                raise EaglePatchError(
                    f"Prompt {number} is a conversation, and the target has no chat template. "
                    "Give it as text."
                )
            rows.append(self.row(prompt, raw))
            if not self.leaves_room(rows[-1]):
                raise EaglePatchError(
                    f"Prompt {number} has {len(rows[-1])} tokens, which leaves no room in "
                    f"{self.config.max_model_len}. Shorten it, or raise --max-model-len."
                )
        return rows


def tokenise(host: Host, workload: Workload) -> list[list[int]]:
    return Tokeniser(host, workload.target).rows(workload.prompts, workload.raw)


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
