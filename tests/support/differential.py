"""Sends the same requests to an engine with a draft and to one without, and compares them."""

import random
import traceback
from dataclasses import dataclass, field, replace

from eagle_patch_reference import engine
from eagle_patch_reference.models.tokenizer import word_tokenizer
from eagle_patch_reference.process import Outcome, in_child
from support.request_cases import CASES, NAMES, THINK

NEW_TOKENS = 12
_PLAIN = {"temperature": 0, "max_tokens": NEW_TOKENS, "ignore_eos": True}
#: Which of the pair's prompts a case's batch has. The second and the fourth request are plain.
_PROMPTS, _NEIGHBOURS = (0, 1, 2, 3, 1), (1, 3)
_MIXES, _MIX_SIZE = 4, 6


@dataclass(frozen=True, eq=False)
class Request:
    #: Token ids, or whatever else ``LLM.generate`` takes.
    prompt: object
    settings: dict = field(default_factory=dict)
    adapter: str | None = None
    is_random: bool = False


@dataclass(frozen=True)
class Answers:
    #: For each request: its completions, and its prompt's logprobs.
    outputs: list | None = None
    drafts: int = 0
    accepted: int = 0
    error: str | None = None
    #: Whether the error is the front end's refusal, which leaves the engine running.
    is_rejected: bool = False
    #: Whether the engine that answered has replayed emulated graphs.
    had_graphs: bool = False


def known_fields():
    from vllm import SamplingParams

    return {name for name in SamplingParams.__struct_fields__ if not name.startswith("_")}


def option_batches(pair, fields):
    """By name: a batch for each case, one of the plain requests alone, and some seeded mixes."""
    cases = {name: case for name, case in CASES.items() if case.fields <= fields}

    def request(number, case, variant):
        settings = case.settings[variant % len(case.settings)](pair.completions[number])
        prompt = pair.prompts[number] + [THINK] * ("thinking_token_budget" in settings)
        return Request(prompt, settings, is_random=case.is_random)

    batches = {"plain": [Request(pair.prompts[_PROMPTS[i]]) for i in _NEIGHBOURS]}
    for name, case in cases.items():
        batches[name] = [
            Request(pair.prompts[number]) if i in _NEIGHBOURS else request(number, case, i // 2)
            for i, number in enumerate(_PROMPTS)
        ]
    rng, mixing = random.Random(0), [case for case in cases.values() if case.mixes]

    def mixed(number):
        parts = [
            request(number, x, rng.randrange(3)) for x in rng.sample(mixing, rng.randint(0, 4))
        ]
        settings = {name: value for part in parts for name, value in part.settings.items()}
        if "min_tokens" in settings:
            settings.pop("max_tokens", None)
        if len(settings.get("allowed_token_ids", range(100))) < 100:  # the rest may ban them all
            settings["allowed_token_ids"] = list(range(100, 200))
        return Request(pair.prompts[number], settings)

    for i in range(_MIXES):
        batches[f"mix-{i}"] = [mixed(rng.randrange(4)) for _ in range(_MIX_SIZE)]
    return batches


def with_tokenizer(workshop):
    def save():
        tokenizer, folder = word_tokenizer(NAMES), workshop.folder("tokenizer")
        tokenizer.eos_token = "<end>"
        tokenizer.save_pretrained(folder)
        # Without one, later releases wait for two seconds and look again.
        (folder / "config.json").write_text('{"model_type": "gpt_neox"}')
        return str(folder)

    return {"skip_tokenizer_init": False, "tokenizer": workshop.once(save, (), {}, key=NAMES)}


def answers(pair, batches, *, draft, patched=True, env=None, prepare=None, **options):
    """By batch. After an error, the batches that are left get a new engine."""
    options = {"max_num_seqs": 8, "enable_prefix_caching": False} | options
    arguments = engine.arguments(pair, **options | ({} if draft else {"speculative_config": None}))
    env, found = {"EAGLE_PATCH": str(int(draft and patched)), **(env or {})}, {}
    while left := {name: batch for name, batch in batches.items() if name not in found}:
        outcome = in_child(_answer, arguments, left, prepare, env=env)
        assert outcome.value is not None, outcome.log
        name, last = list(outcome.value.items())[-1]
        had_graphs = bool(outcome.replayed)
        found |= {key: replace(x, had_graphs=had_graphs) for key, x in outcome.value.items()}
        if last.error and not last.is_rejected:
            found[name] = Answers(error=f"{Outcome(None, outcome.log).error}\n{outcome.log}")
    return found


def _answer(arguments, batches, prepare):
    if prepare:
        prepare()
    llm, found = engine.start(arguments), {}
    for name, batch in batches.items():
        before = engine.counters(llm)
        try:
            outputs = (
                _generate(llm, batch) if arguments["speculative_config"] else _apart(llm, batch)
            )
        except Exception as error:
            traceback.print_exc()
            kinds = {cls.__name__ for cls in type(error).__mro__}
            is_rejected = bool(kinds & {"ValueError", "VLLMValidationError"})
            return found | {name: Answers(error=repr(error), is_rejected=is_rejected)}
        _, drafts, *accepted = (a - b for a, b in zip(engine.counters(llm), before, strict=True))
        found[name] = Answers([_summary(x) for x in outputs], drafts, sum(accepted))
    return found


def _apart(llm, batch):
    """Stock vLLM may lose the allowed tokens, or the seed, of a request that is not alone."""
    rest = [x for x in batch if not {"allowed_token_ids", "seed"} & x.settings.keys()]
    together = iter(_generate(llm, rest))
    return [next(together) if x in rest else _generate(llm, [x])[0] for x in batch]


def _generate(llm, batch):
    from vllm.lora.request import LoRARequest

    prompts = [
        x.prompt if isinstance(x.prompt, dict) else {"prompt_token_ids": x.prompt} for x in batch
    ]
    adapters = [x.adapter and LoRARequest("adapter", 1, x.adapter) for x in batch]
    more = {"lora_request": adapters} if any(adapters) else {}
    return llm.generate(prompts, [_params(x.settings) for x in batch], use_tqdm=False, **more)


def _params(settings):
    from vllm import sampling_params

    nested = {
        "guided_decoding": "GuidedDecodingParams",
        "structured_outputs": "StructuredOutputsParams",
        "repetition_detection": "RepetitionDetectionParams",
    }
    made = {
        name: getattr(sampling_params, nested[name])(**value) if name in nested else value
        for name, value in settings.items()
    }
    return sampling_params.SamplingParams(**_PLAIN | made)


def _summary(output):
    def plain(logprobs):
        return [{token: x.logprob for token, x in (step or {}).items()} for step in logprobs or ()]

    completions = [
        {
            "tokens": list(x.token_ids),
            "text": x.text,
            "finish": (x.finish_reason, x.stop_reason),
            "logprobs": plain(x.logprobs),
        }
        for x in output.outputs
    ]
    # The first V2 runners add one of no meaning.
    prompt = plain(output.prompt_logprobs)[: len(output.prompt_token_ids)]
    return {"completions": completions, "prompt": prompt}


def difference(batch, got, wanted, nats=1e-2):
    """None if every request of the batch has the answer that it has without a draft."""
    if got.error:
        return got.error
    rows = zip(batch, got.outputs, wanted.outputs, strict=True)
    for number, (request, ours, theirs) in enumerate(rows):
        if request.is_random:
            ours, theirs = (
                [(len(x["tokens"]), x["finish"]) for x in each["completions"]]
                for each in (ours, theirs)
            )
        if found := _first_difference(nats, ours, theirs):
            return f"request {number}: {found}, with {request.settings}"
    return None


def _first_difference(nats, ours, theirs, where=""):
    if isinstance(theirs, dict) and ours.keys() == theirs.keys():
        parts = [(ours[key], theirs[key], f"{where}.{key}") for key in theirs]
    elif isinstance(theirs, list) and len(ours) == len(theirs) and "tokens" not in where:
        parts = [(x, theirs[i], f"{where}[{i}]") for i, x in enumerate(ours)]
    else:
        is_close = isinstance(theirs, float) and abs(ours - theirs) < nats
        return None if is_close or ours == theirs else f"{where} is {ours}, and not {theirs}"
    return next(filter(None, (_first_difference(nats, *part) for part in parts)), None)
