"""Runs vLLM on a pair, and reports what it generated and accepted."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eagle_patch_reference.process import Outcome, in_child
from eagle_patch_reference.release import is_before

if TYPE_CHECKING:
    from eagle_patch_reference.pairs import Pair

DEFAULTS: dict[str, Any] = {
    "dtype": "float32",
    "enforce_eager": True,
    "max_model_len": 128,
    "max_num_batched_tokens": 128,
    "max_num_seqs": 4,
    "skip_tokenizer_init": True,
    "disable_log_stats": False,
}
#: Kept to the end of the process, since shutting one down in order takes seconds.
_engines: list[Any] = []


@dataclass(frozen=True)
class Generated:
    completions: list[list[int]]
    counts: tuple[int, list[int]]
    #: Prompt tokens served from the prefix cache.
    cached_tokens: int
    preemptions: int
    #: The round before, if the prompts were generated more than once.
    previous: "Generated | None" = None


def arguments(pair: "Pair", **options: Any) -> dict[str, Any]:
    """What ``vllm.LLM`` is given for a pair. ``speculative_config`` adds to the pair's own."""
    draft = {"method": pair.method, "model": str(pair.draft), "num_speculative_tokens": pair.steps}
    extra = options.pop("speculative_config", {})
    speculative = None if extra is None else draft | extra
    return DEFAULTS | {"model": str(pair.target), "speculative_config": speculative} | options


def with_graphs(**compilation: Any) -> dict[str, Any]:
    """Options for vLLM's default launch, but without Inductor, which takes a CPU minutes."""
    is_old = is_before("0.11.1")
    dynamo = {"use_inductor": False} if is_old else {"backend": "eager"}
    return {"enforce_eager": False, "compilation_config": dynamo | compilation}


def launch(
    pair: "Pair",
    *,
    patched: bool,
    env: Mapping[str, str] | None = None,
    rounds: int = 1,
    prepare: Callable[[], None] | None = None,
    **options: Any,
) -> Outcome:
    """Generate the pair's prompts ``rounds`` times. The outcome's value is the last ``Generated``.

    ``prepare`` is called in the engine's process first, as another plugin would be.
    """
    new_tokens = len(pair.completions[0])
    work = arguments(pair, **options), pair.prompts, new_tokens, rounds, prepare
    with tempfile.TemporaryDirectory() as cache:
        defaults = {"EAGLE_PATCH": str(int(patched)), "VLLM_CACHE_ROOT": cache}
        return in_child(generate, *work, env={**defaults, **(env or {})})


def generate(
    options: dict[str, Any],
    prompts: list[list[int]],
    new_tokens: int,
    rounds: int = 1,
    prepare: Callable[[], None] | None = None,
) -> Generated:
    if prepare:
        prepare()
    llm = start(options)
    result = complete(llm, prompts, new_tokens)
    for _ in range(rounds - 1):
        result = replace(complete(llm, prompts, new_tokens), previous=result)
    return result


def start(options: dict[str, Any]) -> Any:
    from vllm import LLM

    _engines.append(LLM(**options | _tokenizer_if_needed(options)))
    return _engines[-1]


def complete(llm: Any, prompts: list[list[int]], new_tokens: int) -> Generated:
    """Greedily, and all at once."""
    from vllm import SamplingParams

    sampling = SamplingParams(temperature=0, max_tokens=new_tokens, detokenize=False)
    requests = [{"prompt_token_ids": prompt} for prompt in prompts]
    before = counters(llm)
    outputs = llm.generate(requests, sampling, use_tqdm=False)
    preemptions, drafts, *accepted = (
        now - then for now, then in zip(counters(llm), before, strict=True)
    )
    completions = [list(output.outputs[0].token_ids) for output in outputs]
    cached = sum(output.num_cached_tokens or 0 for output in outputs)
    return Generated(completions, (drafts, accepted), cached, preemptions)


def _tokenizer_if_needed(options: dict[str, Any]) -> dict[str, Any]:
    """vLLM 0.10.0 cannot take a request without one."""
    if not (is_before("0.10.1") and options.get("skip_tokenizer_init")):
        return {}
    from eagle_patch_reference.models.tokenizer import word_tokenizer

    folder = Path(options["model"], "tokenizer")
    word_tokenizer().save_pretrained(folder)
    return {"skip_tokenizer_init": False, "tokenizer": str(folder)}


def counters(llm: Any) -> list[int]:
    metrics = {
        metric.name.removeprefix("vllm:spec_decode_"): metric for metric in llm.get_metrics()
    }
    preemptions = metrics["vllm:num_preemptions"].value
    if "num_drafts" not in metrics:
        return [preemptions, 0]
    return [
        preemptions,
        metrics["num_drafts"].value,
        *metrics["num_accepted_tokens_per_pos"].values,
    ]
