"""For every field of ``SamplingParams``, requests that use it.

A case gives the settings of up to three requests, from the tokens that the target would generate.
Sampled ones have a seed or leave a single token possible, unless the case is marked as random.
"""

from collections.abc import Callable
from dataclasses import dataclass

from support import release

#: The tokenizer's names for some tokens. The others are written as their numbers.
END, THINK, THOUGHT = 511, 510, 509
NAMES = {END: "<end>", THINK: "<think>", THOUGHT: "</think>"}
_DIGITS = "[0-4]{20}"


@dataclass(frozen=True)
class Case:
    settings: tuple[Callable, ...]
    #: Whether the tokens differ from run to run.
    is_random: bool = False
    #: Whether it can be combined with the others.
    mixes: bool = True

    @property
    def fields(self):
        return {name for make in self.settings for name in make([0] * 24)}


def case(*settings, **options):
    """Each of ``settings`` is a dict, or makes one from the plain tokens."""
    return Case(tuple(x if callable(x) else lambda plain, x=x: x for x in settings), **options)


def _each(name, *values, **more):
    return [{name: value, **more} for value in values]


def _words(tokens):
    return " ".join(map(str, tokens))


_GRAMMAR = "guided_decoding" if release.before("0.11.0") else "structured_outputs"

CASES = {
    "max-tokens": case(*_each("max_tokens", 1, 2, 7)),
    "stop-tokens": case(*(lambda plain, i=i: {"stop_token_ids": [plain[i]]} for i in (2, 3, 6))),
    "stop-strings": case(
        lambda plain: {"stop": [_words(plain[2:4])]},
        lambda plain: {"stop": [_words(plain[5:7])], "include_stop_str_in_output": True},
        lambda plain: {"stop": [f" {plain[3]} "], "ignore_eos": False},
    ),
    "top-k": case(*_each("temperature", 0.1, 1.0, 2.0, top_k=1)),
    "top-p": case(*_each("top_p", 1e-6, temperature=1.0)),
    "min-p": case(*_each("min_p", 1.0, temperature=1.0)),
    "sampled": case(
        {"temperature": 0.8},
        {"temperature": 1.0, "top_k": 20, "top_p": 0.9},
        {"temperature": 2.0},
        is_random=True,
        mixes=False,
    ),
    "seed": case(
        {"temperature": 0.3, "seed": 1},
        {"temperature": 1.0, "seed": 2, "top_k": 3},
        {"temperature": 0.1, "seed": 3, "top_p": 0.9},
    ),
    "n": case(*_each("n", 2, 3, temperature=1.0, top_k=1), mixes=False),
    "repetition-penalty": case(*_each("repetition_penalty", 1.3, 0.2, 2.0)),
    "frequency-penalty": case(*_each("frequency_penalty", -2.0, 2.0, -0.7)),
    "presence-penalty": case(*_each("presence_penalty", -2.0, 2.0, -0.7)),
    "min-tokens": case(
        lambda plain: {"min_tokens": 12, "stop_token_ids": [plain[3]]},
        lambda plain: {"min_tokens": 4, "stop_token_ids": [plain[2], plain[3]]},
        lambda plain: {"min_tokens": 1, "stop_token_ids": [plain[0]]},
    ),
    "logit-bias": case(
        lambda plain: {"logit_bias": dict.fromkeys(plain[2:5], -100.0)},
        {"logit_bias": {7: 100.0}},
        {"logit_bias": dict.fromkeys(range(50), 1.5)},
    ),
    "allowed-tokens": case(*_each("allowed_token_ids", list(range(100)), [3], [1, 300, 400])),
    "bad-words": case(
        lambda plain: {"bad_words": [str(token) for token in plain[2:5]]},
        lambda plain: {"bad_words": [_words(plain[2:4])]},
        lambda plain: {"bad_words": [_words(plain[3:6])]},
    ),
    "logprobs": case(*_each("logprobs", 1, 5), {"logprobs": 2, "temperature": 0.5, "top_k": 1}),
    "zero-logprobs": case({"logprobs": 0}),
    "flat-logprobs": case({"logprobs": 2, "flat_logprobs": True}),
    "chosen-logprobs": case({"logprob_token_ids": [5, 6]}, mixes=False),
    "prompt-logprobs": case(*_each("prompt_logprobs", 0, 1, 5)),
    "structured-output": case({_GRAMMAR: {"regex": _DIGITS}, "ignore_eos": False}, mixes=False),
    "repetition-detection": case(
        {
            "repetition_detection": {"max_pattern_size": 2, "min_count": 3},
            "allowed_token_ids": [3, 4],
        },
        mixes=False,
    ),
    "thinking-budget": case(*_each("thinking_token_budget", 0, 2, 5), mixes=False),
    "traced-tokens": case({"trace_decode_token_ids": list(range(1, 13))}, mixes=False),
    "truncated-prompt": case({"truncate_prompt_tokens": 2}, mixes=False),
    "text-options": case(
        {"detokenize": False},
        {"skip_special_tokens": False, "spaces_between_special_tokens": False},
        {"extra_args": {"tag": 1}},
        mixes=False,
    ),
    "uncached-prompt": case({"skip_reading_prefix_cache": True}),
}

#: The fields that no case needs, and why.
WITHOUT_A_CASE = {
    "best_of": "the V1 engine refuses it",
    "logits_processors": "the V1 engine refuses it",
    "guided_decoding": "on 0.11 it is the old name of structured_outputs",
    "output_kind": "the server sets it for a stream, which its own test covers",
    "stream_interval": "the same",
    "output_text_buffer_length": "it is worked out from stop",
    "skip_clone": "it is internal to the front end",
    "routed_experts_prompt_start": "it needs a launch that returns the routed experts",
    "prompt_logprob_token_ids": "it scores the prompt, which has no drafts",
    "prompt_logprob_start": "it goes with the last",
    "watermarking": "it needs a launch with a watermark",
}
