"""On the V1 runner, a batch in which a request has an option or a seed gets the ordinary sampler.

It samples each position of the drafts in turn, and a draft token is accepted if it is the one
sampled. That accepts as often as rejection sampling does. Every token then comes from the code
that would have chosen it without speculation, so no option needs a fix of its own.
"""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eagle_patch.core import Call, Gap, Harm, Hook, resolve
from eagle_patch.launch import Patch, Plan
from eagle_patch.patches.requests.common import (
    APPLIES_OPTIONS,
    PROCESSORS,
    SAMPLE,
    TEST_DRAFTS,
    needs_plain_sampler,
    reads_past_tokens,
)
from eagle_patch.patches.requests.seeds import Seed
from eagle_patch.patches.requests.thinking import budgeted_rows
from eagle_patch.patches.upstream import issue
from eagle_patch.seams.runners import HAS_V1, V1_UPDATE_STATES
from eagle_patch.seams.views import RequestState, Runner, SamplingMetadata, Scheduled, Tensor
from eagle_patch.seams.worker import V1_RUNNER_BUILT

_BUILT_FROM = _BUILTIN, _ALL, _MIN_TOKENS, _UPDATE = tuple(
    Hook(f"{PROCESSORS}:{name}")
    for name in (
        "BUILTIN_LOGITS_PROCESSORS",
        "LogitsProcessors",
        "MinTokensLogitsProcessor",
        "BatchUpdate",
    )
)
#: In a step's tokens, vLLM's mark for none.
_NONE = -1


class _Row(NamedTuple):
    """A request of this step that needs the ordinary sampler."""

    number: int
    state: RequestState
    seed: Seed | None
    #: How many tokens it has generated. Negative in the middle of its prompt.
    generated: int


class _PlainSampler:
    def __init__(self, plan: Plan, runner: Runner) -> None:
        self._runner, self._sample = runner, runner.sampler.forward
        self._longest = plan.launch.num_speculative_tokens
        #: By name, the requests that need it.
        self._seeds: dict[str, Seed | None] = {}
        self._scheduled: Scheduled
        self._budgeted: list[int] = []

    def update_states(self, call: Call[Runner]) -> object:
        result, self._scheduled = call.proceed(), call.args[0]
        for name in self._scheduled.finished_req_ids:
            self._seeds.pop(name, None)
        for new in self._scheduled.scheduled_new_reqs:
            if new.sampling_params and needs_plain_sampler(new.sampling_params):
                self._seeds[new.req_id] = self._take_seed(new.req_id)
        self._budgeted = budgeted_rows(self._runner)
        return result

    def sample(self, call: Call[object]) -> object:
        """For a step without drafts."""
        if not (rows := self._rows()):
            return call.proceed()
        return self._sample_at(0, rows, call["logits"], call["sampling_metadata"])

    def test_drafts(self, call: Call[object]) -> object:
        import torch

        if not (rows := self._rows()):
            return call.proceed()
        drafts, _, logits, sampling = call.args
        last = drafts.bonus_logits_indices
        first = torch.nn.functional.pad(last[:-1] + 1, (1, 0))
        offsets = torch.arange(drafts.max_spec_len + 1, device=last.device)
        places = torch.minimum(first[:, None] + offsets, last[:, None])
        # For each row of logits, the draft token that it tests.
        guesses = drafts.draft_token_ids.new_full((len(logits),), _NONE)
        guesses[drafts.target_logits_indices] = drafts.draft_token_ids
        guesses = guesses[places[:, :-1]]
        for number in self._budgeted:  # which get one token a step
            guesses[number] = _NONE

        outputs = [
            self._sample_at(offset, rows, logits[places[:, offset]], metadata)
            for offset, metadata in enumerate(_for_each_position(sampling, rows, guesses))
        ]
        tokens = torch.cat([output.sampled_token_ids for output in outputs], 1)
        tokens[:, 1:].masked_fill_((tokens[:, :-1] != guesses).cumsum(1) > 0, _NONE)
        logprobs = _joined([output.logprobs_tensors for output in outputs], tokens)
        return replace(outputs[0], sampled_token_ids=tokens, logprobs_tensors=logprobs)

    def _take_seed(self, name: str) -> Seed | None:
        """vLLM would wind the generator back after a chunk of a prompt, which a CPU's cannot do."""
        state, batch = self._runner.requests[name], self._runner.input_batch
        earlier = self._seeds.get(name)  # a streamed prompt comes as new with each part
        generator, state.generator = state.generator or (earlier and earlier.generator), None
        batch.generators.pop(batch.req_id_to_index[name], None)
        return Seed(generator, self._longest) if generator else None

    def _rows(self) -> list[_Row]:
        rows, numbers = [], self._runner.input_batch.req_id_to_index
        for name in self._seeds.keys() & numbers.keys() if self._seeds else ():
            state, scheduled = self._runner.requests[name], self._scheduled
            length = state.num_computed_tokens + scheduled.num_scheduled_tokens[name]
            length -= len(scheduled.scheduled_spec_decode_tokens.get(name, ()))
            generated = length - state.num_prompt_tokens
            rows.append(_Row(numbers[name], state, self._seeds[name], generated))
        return rows

    def _sample_at(
        self, offset: int, rows: Sequence[_Row], logits: Tensor, sampling: SamplingMetadata
    ) -> Any:
        seeds = {x.number: x.seed for x in rows if x.seed and x.seed.seek(x.generated + offset)}
        sampling = replace(sampling, generators={i: x.generator for i, x in seeds.items()})
        if any(row.state.sampling_params.min_tokens for row in rows):
            sampling = replace(sampling, logitsprocs=_processors_at(offset, rows, sampling))
        output = self._sample(logits, sampling)
        for seed in seeds.values():
            seed.advance()
        return output


def _for_each_position(
    sampling: SamplingMetadata, rows: Sequence[_Row], guesses: Tensor
) -> list[SamplingMetadata]:
    """As it would be once the draft tokens before that position had been generated."""
    found = [replace(sampling, spec_token_ids=[[] for _ in range(len(guesses))])]
    readers = [row.number for row in rows if reads_past_tokens(row.state.sampling_params)]
    tokens = guesses.tolist() if readers else []
    for offset in range(guesses.shape[1]):
        later = replace(found[-1], output_token_ids=list(found[-1].output_token_ids))
        later.thinking_budget_state_holder = None
        for number in readers:
            if (token := tokens[number][offset]) != _NONE:
                later.output_token_ids[number] = [*later.output_token_ids[number], token]
        found.append(later)
    return found


def _processors_at(offset: int, rows: Sequence[_Row], sampling: SamplingMetadata) -> object:
    """vLLM's processor for ``min_tokens`` knows one length for a step, and may know it late."""
    short: list[object] = [
        (row.number, row.state.sampling_params, None, [])
        for row in rows
        if row.generated + offset < row.state.sampling_params.min_tokens
    ]

    def renewed(processor: Any) -> object:
        if isinstance(processor, resolve(_MIN_TOKENS.where)):
            processor = copy.copy(processor)
            processor.min_toks = {}
            update = resolve(_UPDATE.where)(batch_size=0, removed=(), added=short, moved=())
            processor.update_state(update)
        return processor

    return resolve(_ALL.where)(map(renewed, sampling.logitsprocs.all))


def _joined(logprobs: Sequence[Any], tokens: Tensor) -> object:
    """From a row for each request at each position, to a row for each of the step's tokens."""
    import torch

    if (first := logprobs[0]) is None:
        return None
    columns = [torch.stack([x[i] for x in logprobs], 1).flatten(0, 1) for i in range(3)]
    if not hasattr(first, "filter"):  # with which later releases drop the rejected ones' rows
        columns = [column[tokens.flatten() != _NONE] for column in columns]
    return type(first)(*columns)


def _install(plan: Plan, runner: Runner) -> None:
    from vllm.platforms import current_platform

    # With speculation vLLM leaves the processors out. They do nothing until a request uses one.
    arguments = runner.vllm_config, runner.device, current_platform.is_pin_memory_available()
    processors = (cls(*arguments) for cls in resolve(_BUILTIN.where))
    runner.input_batch.logitsprocs = resolve(_ALL.where)(processors)
    if tester := getattr(runner, "rejection_sampler", None):  # only the last stage has one
        sampler = _PlainSampler(plan, runner)
        V1_UPDATE_STATES.wrap(runner, sampler.update_states)
        SAMPLE.wrap(runner.sampler, sampler.sample)
        TEST_DRAFTS.wrap(tester, sampler.test_drafts)


PATCH = Patch(
    name="plain-sampler",
    gives="seeds, penalties, logprobs and every other sampling option, as without speculation",
    without_it=Harm.WRONG_ANSWERS,
    gap=Gap(">=0.11.1,<0.34.0", HAS_V1 & APPLIES_OPTIONS),
    hooks=(V1_RUNNER_BUILT.on(_install), V1_UPDATE_STATES, SAMPLE, TEST_DRAFTS, *_BUILT_FROM),
    upstream=issue(42744),
)
