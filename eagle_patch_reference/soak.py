"""Seeded traffic, whose every answer must be the one that its request gets alone and undrafted."""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from eagle_patch_reference import engine
from eagle_patch_reference.pairs import Pair

_MOST_REQUESTS, _MOST_STEPS, _NATS = 7, 2000, 0.02
_NAMES = map("soak{}".format, itertools.count())
#: From the tokens that the target would generate, and the random numbers.
_Option = Callable[[list[int], random.Random], dict[str, Any]]
#: These keep a request on its target's traced text, or leave it no choice.
_SAFE_FROM_ROUNDING: tuple[_Option, ...] = (
    lambda text, rng: {"stop_token_ids": [rng.choice(text)]},
    lambda text, rng: {"logprobs": rng.randrange(3)},
    lambda text, rng: {"temperature": 1.0, "top_k": 1, "seed": rng.randrange(99)},
    lambda text, rng: {"temperature": 1.0, "min_p": 1.0},
    lambda text, rng: {"logit_bias": {rng.choice(text): 100.0}},
    lambda text, rng: {"allowed_token_ids": [rng.choice(text)]},
)
_OPTIONS: tuple[_Option, ...] = (
    *_SAFE_FROM_ROUNDING,
    lambda text, rng: {"temperature": rng.choice((0.5, 1.0)), "seed": rng.randrange(99)},
    lambda text, rng: {"temperature": 0.7, "top_p": 0.9, "n": 2, "seed": rng.randrange(99)},
    lambda text, rng: {"min_tokens": rng.randrange(8), "stop_token_ids": rng.sample(text[:8], 3)},
    lambda text, rng: {"repetition_penalty": rng.choice((0.5, 1.5))},
    lambda text, rng: {"frequency_penalty": rng.choice((-1.0, 1.0))},
    lambda text, rng: {"logit_bias": dict.fromkeys(rng.sample(text, 3), -100.0)},
    lambda text, rng: {"allowed_token_ids": sorted({*text[:6], *rng.sample(range(500), 99)})},
    # Even without speculation, an early V2 runner fails on a batch with two such counts.
    lambda text, rng: {"prompt_logprobs": 1},
)


@dataclass(frozen=True, eq=False)
class Request:
    #: Token ids, or whatever else vLLM takes.
    prompt: Any
    settings: dict[str, Any]
    #: The steps before which it arrives, and is aborted.
    arrives: int = 0
    aborted: int | None = None


@dataclass(frozen=True)
class Answer:
    #: For each completion: its tokens, and why it ended.
    completions: list[tuple[list[int], object, object]]
    #: Of the prompt's tokens, and then of the generated ones.
    logprobs: list[float]


@dataclass(frozen=True)
class Round:
    traffic: list[Request]
    wanted: list[Answer]


@dataclass(frozen=True)
class Finding:
    fault: str | None
    #: The shortest with a fault that was found.
    traffic: list[Request] = field(default_factory=list)
    accepted: int = 0


def draw_traffic(
    rng: random.Random, pair: Pair, limit: int, *, rounds_off: bool, others: Sequence[Any] = ()
) -> list[Request]:
    """``limit`` is ``max_model_len``. If the engine ``rounds_off``, the target must be decisive."""

    def draw() -> Request:
        number = rng.randrange(len(pair.prompts))
        whole = pair.prompts[number] + pair.completions[number]
        # Prompts share their beginnings, and some are a single token or end near the limit.
        shortest, longest = len(pair.prompts[number]), min(len(whole), limit) - 1
        length = rng.choice((shortest, rng.randint(shortest, longest), longest - rng.randrange(4)))
        length = 1 if not rounds_off and rng.random() < 0.1 else length
        settings: dict[str, Any] = {"temperature": 0, "detokenize": False}
        settings["max_tokens"] = min(rng.randint(1, 24), longest + 1 - length)
        options = _SAFE_FROM_ROUNDING if rounds_off else _OPTIONS
        for option in rng.sample(options, rng.choice((0, 0, 1, 1, 2))):
            settings |= option(pair.completions[number], rng)
        if "min_tokens" in settings:
            settings["min_tokens"] = min(settings["min_tokens"], settings["max_tokens"])
            if len(settings.get("allowed_token_ids", ())) == 1:  # which might be a stop token
                del settings["min_tokens"]
        prompt = rng.choice(others) if others and rng.random() < 0.5 else whole[:length]
        arrives = rng.choice((0, rng.randrange(12)))
        aborted = arrives + rng.randint(1, 6) if rng.random() < 0.15 else None
        return Request(prompt, settings, arrives, aborted)

    return [draw() for _ in range(rng.randint(2, _MOST_REQUESTS))]


def without_seeds(traffic: list[Request]) -> list[Request]:
    """vLLM rewinds a seed after each chunk of a prompt, which fails on a CPU before 0.11.1."""
    return [request for request in traffic if "seed" not in request.settings]


def answer_alone(llm: Any, traffic: list[Request]) -> Round:
    """Leaves out a request that gets a forbidden token, as on a GPU with an early V2 runner."""
    answers = {x: _serve(llm, [Request(x.prompt, x.settings)])[0] for x in traffic}
    kept = {x: answer for x, answer in answers.items() if _is_allowed(x, answer)}
    return Round(list(kept), list(kept.values()))


def _is_allowed(request: Request, answer: Answer) -> bool:
    allowed = request.settings.get("allowed_token_ids")
    return not allowed or all(set(tokens) <= set(allowed) for tokens, *_ in answer.completions)


def search(llm: Any, rounds: Sequence[Round], *, rounds_off: bool) -> Finding:
    """Stops at the first fault, and then leaves out each request that the fault does not need."""

    def fault_in(cases: list[tuple[Request, Answer]]) -> str | None:
        got = _serve(llm, [request for request, _ in cases])
        faults = (_difference(x, cases[i][1], i, rounds_off) for i, x in got.items())
        return next(filter(None, faults), None)

    for one in rounds:
        cases = list(zip(one.traffic, one.wanted, strict=True))
        print(f"Soak traffic: {one.traffic}", flush=True)  # in case it ends the engine
        if fault := fault_in(cases):
            for case in cases[::-1]:
                fewer = [x for x in cases if x is not case]
                if fewer and (same := fault_in(fewer)):
                    cases, fault = fewer, same
            return Finding(fault, [request for request, _ in cases])
    return Finding(None, accepted=sum(engine.counters(llm)[2:]))


def _serve(llm: Any, traffic: list[Request]) -> dict[int, Answer]:
    """By their place in the traffic, the answers of the requests that are not aborted."""
    from vllm.sampling_params import RequestOutputKind, SamplingParams

    core, names = llm.llm_engine, [next(_NAMES) for _ in traffic]
    found: dict[str, Answer] = {}
    for step in range(_MOST_STEPS):
        for name, request in zip(names, traffic, strict=True):
            if request.arrives == step:
                is_ids = isinstance(request.prompt, list)
                prompt = {"prompt_token_ids": request.prompt} if is_ids else request.prompt
                kind = RequestOutputKind.FINAL_ONLY
                core.add_request(name, prompt, SamplingParams(**request.settings, output_kind=kind))
            elif request.aborted == step and name not in found:
                core.abort_request([name])
        if core.has_unfinished_requests():
            found |= {output.request_id: _answer(output) for output in core.step()}
        elif all(request.arrives <= step for request in traffic):
            return {i: found[x] for i, x in enumerate(names) if traffic[i].aborted is None}
    raise TimeoutError(f"The traffic has not ended after {_MOST_STEPS} steps.")


def _answer(output: Any) -> Answer:
    scored = [(output.prompt_token_ids, output.prompt_logprobs)]
    scored += [(x.token_ids, x.logprobs) for x in output.outputs]
    return Answer(
        [(list(x.token_ids), x.finish_reason, x.stop_reason) for x in output.outputs],
        [
            step[token].logprob if token in step else float("nan")
            for tokens, steps in scored
            for token, step in zip(tokens, steps or (), strict=False)
            if step
        ],
    )


def _difference(got: Answer, wanted: Answer, place: int, rounds_off: bool) -> str | None:
    if got.completions != wanted.completions:
        return f"request {place} got {got.completions}, and alone it gets {wanted.completions}"
    gaps = (abs(a - b) for a, b in zip(got.logprobs, wanted.logprobs, strict=False))
    are_close = rounds_off or all(gap < _NATS for gap in gaps)
    if len(got.logprobs) == len(wanted.logprobs) and are_close:
        return None
    return f"request {place} got the logprobs {got.logprobs}, and alone it gets {wanted.logprobs}"
