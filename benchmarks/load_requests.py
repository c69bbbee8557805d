"""The requests of the load test, and how to send one."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks.general_pair import VOCAB_SIZE
from eagle_patch_reference.server import Server

LONGEST_PROMPT, LONGEST_ANSWER, BLOCK = 48, 32, 16
_TOKENS = range(VOCAB_SIZE)
_LOGPROB_TOLERANCE = 1e-3

OPTIONS: tuple[Callable[[random.Random], dict[str, Any]], ...] = (
    lambda rng: {"repetition_penalty": rng.choice([0.8, 1.3])},
    lambda rng: {"frequency_penalty": rng.choice([-0.1, 2])},
    lambda rng: {"presence_penalty": rng.choice([-0.1, 2])},
    lambda rng: {"logit_bias": {x: rng.choice([-100, 0.2]) for x in rng.sample(_TOKENS, 100)}},
    lambda rng: {"allowed_token_ids": rng.sample(_TOKENS, 300)},
    lambda rng: {"bad_words": [str(x) for x in rng.sample(_TOKENS, 60)]},
    lambda rng: {"stop": [f"{rng.randrange(10)} {rng.randint(1, 4)}"]},
    lambda rng: {"stop_token_ids": rng.sample(_TOKENS, 60)},
    lambda rng: {"stop_token_ids": rng.sample(_TOKENS, 200), "min_tokens": 8, "max_tokens": 16},
    lambda rng: {"logprobs": rng.choice([0, 1, 5])},
    lambda rng: {"prompt_logprobs": 1, "stream": False},
    lambda rng: {"structured_outputs": {"regex": "[0-4]{200}"}},
)


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    #: The client hangs up after the first chunk.
    aborted: bool

    @property
    def is_comparable(self) -> bool:
        return self.body["temperature"] == 0 and not self.aborted


@dataclass
class Answer:
    text: str = ""
    finish_reason: str | None = None
    #: Of the prompt's tokens and of the generated ones, where they were asked for.
    logprobs: list[float] = field(default_factory=list)

    @property
    def tokens(self) -> list[int]:
        return list(map(int, self.text.split()))

    def add(self, choice: dict[str, Any]) -> None:
        self.text += choice["text"]
        self.finish_reason = choice["finish_reason"]
        for ranked in filter(None, choice.get("prompt_logprobs") or ()):
            self.logprobs += sorted(entry["logprob"] for entry in ranked.values())
        self.logprobs += (choice["logprobs"] or {}).get("token_logprobs", ())

    def agrees_with(self, other: "Answer") -> bool:
        ours, theirs = ((x.text, x.finish_reason, len(x.logprobs)) for x in (self, other))
        pairs = zip(self.logprobs, other.logprobs, strict=False)
        return ours == theirs and all(abs(a - b) < _LOGPROB_TOLERANCE for a, b in pairs)


def requests(count: int, scale: int) -> list[Request]:
    rng = random.Random(0)
    common = rng.choices(_TOKENS, k=BLOCK * scale)

    def one() -> Request:
        prompt = rng.choices(_TOKENS, k=rng.randint(2 * scale, LONGEST_PROMPT * scale))
        if rng.random() < 0.25:  # for the prefix cache
            prompt = (common + prompt)[: len(prompt)]
        body = {"prompt": prompt, "max_tokens": rng.randint(1, LONGEST_ANSWER), "temperature": 0}
        aborted = rng.random() < 0.1
        body["stream"] = aborted or rng.random() < 0.4
        if rng.random() < 0.35:
            body |= {"temperature": 0.1, "top_p": rng.choice([1, 0.9]), "n": rng.choice([1, 1, 2])}
            body |= rng.choice([{}, {"top_k": 20}, {"min_p": 0.1}, {"seed": rng.randrange(99)}])
        for option in rng.sample(OPTIONS, rng.choice([0, 0, 0, 1, 2, 3])):
            body |= option(rng)
        return Request(body, aborted)

    return [one() for _ in range(count)]


def send(server: Server, errors: list[str], request: Request) -> Answer:
    """Of several choices, the first."""
    answer = Answer()
    try:
        with server.open("/v1/completions", request.body) as response:
            for line in response:
                chunk = line.removeprefix(b"data:").strip()
                for choice in json.loads(chunk)["choices"] if chunk.startswith(b"{") else ():
                    if request.aborted:
                        return answer
                    if choice["index"] == 0:
                        answer.add(choice)
    except (OSError, KeyError) as error:
        errors.append(f"{error!r} for {sorted(request.body)}")
    count, wanted = len(answer.tokens), request.body["max_tokens"]
    if answer.finish_reason != "stop" and count != wanted:
        errors.append(f"{count} tokens, not {wanted}")
    return answer
