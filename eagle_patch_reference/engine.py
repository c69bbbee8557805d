"""Runs vLLM in a process of its own and reports what it generated and accepted.

Importing vLLM takes longer than a launch, so the processes are forked from one that has done it.
"""

import multiprocessing
import os
import re
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from eagle_patch_reference.pairs import Pair

_TIMEOUT, _GRACE = 600, 3
_DEFAULTS = {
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
_EXCEPTION = re.compile(r"(?:^|[\])] +)(?:[\w.]+\.)?(\w*(?:Error|Exception)\b(?::.*|$))", re.M)


@dataclass(frozen=True)
class Outcome:
    #: What the function returned; None if it raised, or its process died.
    value: Any
    log: str

    @property
    def began_loading(self) -> bool:
        """Whether it got as far as reading weights."""
        return re.search(r"Loading (safetensors|pt|weights)", self.log) is not None

    @property
    def runner(self) -> str | None:
        """``v1`` or ``v2``, if it got as far as a worker."""
        found = re.search(r"reference worker uses model runner (\w+)", self.log)
        return found[1] if found else None

    @property
    def error(self) -> str | None:
        """The root cause, which an engine's own process leaves only in the log."""
        if self.value is not None:
            return None
        if validation := re.search(r"Value error, (.*)", self.log):
            return validation[1]
        # vLLM logs a harmless traceback as a warning when there is no tokenizer.
        first = _EXCEPTION.search(re.sub(r"(?m)^.*\bWARNING .*$", "", self.log))
        return first[1] if first else "the process died"


@dataclass(frozen=True)
class Generated:
    completions: list[list[int]]
    counts: tuple[int, list[int]]
    #: Prompt tokens served from the prefix cache.
    cached_tokens: int
    preemptions: int
    #: The round before, if the prompts were generated more than once.
    previous: "Generated | None"


def arguments(pair: "Pair", **options: Any) -> dict[str, Any]:
    """What ``vllm.LLM`` is given for a pair. ``speculative_config`` adds to the pair's own."""
    draft = {"method": pair.method, "model": str(pair.draft), "num_speculative_tokens": pair.steps}
    extra = options.pop("speculative_config", {})
    speculative = None if extra is None else draft | extra
    return _DEFAULTS | {"model": str(pair.target), "speculative_config": speculative} | options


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
    env = {"EAGLE_PATCH": str(int(patched)), **(env or {})}
    new_tokens = len(pair.completions[0])
    work = arguments(pair, **options), pair.prompts, new_tokens, rounds, prepare
    return in_child(generate, *work, env=env)


def generate(
    options: dict[str, Any],
    prompts: list[list[int]],
    new_tokens: int,
    rounds: int = 1,
    prepare: Callable[[], None] | None = None,
) -> Generated:
    from vllm import LLM, SamplingParams

    if prepare:
        prepare()
    llm = LLM(**options | _tokenizer_if_needed(options))
    _engines.append(llm)
    sampling = SamplingParams(temperature=0, max_tokens=new_tokens, detokenize=False)
    requests = [{"prompt_token_ids": prompt} for prompt in prompts]

    def one_round(previous: Generated | None) -> Generated:
        before = _counters(llm)
        outputs = llm.generate(requests, sampling, use_tqdm=False)
        preemptions, drafts, *accepted = (
            now - then for now, then in zip(_counters(llm), before, strict=True)
        )
        completions = [list(output.outputs[0].token_ids) for output in outputs]
        cached = sum(output.num_cached_tokens or 0 for output in outputs)
        return Generated(completions, (drafts, accepted), cached, preemptions, previous)

    result = one_round(None)
    for _ in range(rounds - 1):
        result = one_round(result)
    return result


def _tokenizer_if_needed(options: dict[str, Any]) -> dict[str, Any]:
    """vLLM 0.10.0 cannot take a request without one."""
    import vllm

    if vllm.__version_tuple__ >= (0, 10, 1) or not options.get("skip_tokenizer_init"):
        return {}
    from eagle_patch_reference.models.tokenizer import word_tokenizer

    folder = Path(options["model"], "tokenizer")
    word_tokenizer().save_pretrained(folder)
    return {"skip_tokenizer_init": False, "tokenizer": str(folder)}


def _counters(llm: Any) -> list[int]:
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


def in_child(function: Callable[..., Any], *args: Any, env: Mapping[str, str]) -> Outcome:
    """Call ``function`` where vLLM is imported and nothing is patched, with ``env`` added."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["eagle_patch_reference.warm"])
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        child = context.Process(target=_child, args=(function, args, dict(env), log.name, sender))
        child.start()
        sender.close()
        try:
            value = receiver.recv() if _answers(receiver, Path(log.name)) else None
        except EOFError:
            value = None
        finally:
            # The child leads a process group, which holds its engine and workers too.
            with suppress(ProcessLookupError):
                os.killpg(cast(int, child.pid), signal.SIGKILL)
            child.kill()
            child.join()
        return Outcome(value, Path(log.name).read_text(errors="replace"))


def _answers(receiver: Connection, log: Path) -> bool:
    """When one of several workers raises, the others may wait for it for ever."""
    for _ in range(_TIMEOUT // _GRACE):
        has_raised = b"WorkerProc hit an exception" in log.read_bytes()
        if receiver.poll(_GRACE):
            return True
        if has_raised:
            break
    return False


def _child(
    function: Callable[..., Any], args: Any, env: dict[str, str], log: str, sender: Connection
) -> None:
    os.setsid()
    os.environ.update(env)
    with Path(log).open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    value = None
    try:
        value = function(*args)
    except Exception:
        traceback.print_exc()
    sys.stdout.flush()
    sys.stderr.flush()
    sender.send(value)
