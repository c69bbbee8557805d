"""A tokenizer for the tiny targets, where vLLM will not start without one."""

from collections.abc import Mapping
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast


def word_tokenizer(names: Mapping[int, str] | None = None) -> Any:
    """Each token is written as its number, unless it has one of ``names``."""
    names = names or {}
    words = {names.get(i, str(i)): i for i in range(512)}
    tokenizer = Tokenizer(models.WordLevel(words, unk_token="0"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.add_special_tokens(list(names.values()))
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer)
