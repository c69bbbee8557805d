"""Uses of ``eagle_patch.backends`` beside an engine that runs in the same process."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from eagle_patch import backends
from eagle_patch.backends import DraftBackend, Phase, use_backend
from support import release


class Recorder(DraftBackend):
    def __init__(self):
        self.events, self.steps = [], []

    def build(self, step):
        self.events.append(("build", step.phase, step.index))
        if step.batch is not None:
            lengths = step.target_seq_lens_cpu.tolist(), step.seq_lens_cpu.tolist()
            assert lengths[1] == step.batch.seq_lens[: step.batch.num_reqs].tolist()
            self.steps.append((step, *lengths))
        return step.build()

    def after_step(self, step, metadata):
        self.events.append(("after", step.phase, step.index))


class Vandal(DraftBackend):
    def build(self, step):
        metadata = step.build()
        if metadata is not None:  # as it is in a dummy run
            metadata.lengths = metadata.lengths * 0
        return metadata


class Failing(DraftBackend):
    was_called = False

    def build(self, step):
        self.was_called = True
        raise ZeroDivisionError


def run_all(options, pair, is_v2):
    from vllm import LLM, SamplingParams

    starting = Recorder()
    with use_backend(starting):
        llm = LLM(**options)

    def generate(tokens=6):
        sampling = SamplingParams(temperature=0, max_tokens=tokens, detokenize=False)
        (output,) = llm.generate({"prompt_token_ids": pair.prompts[1]}, sampling, use_tqdm=False)
        assert list(output.outputs[0].token_ids) == pair.completions[1][:tokens]

    runner = llm.collective_rpc(lambda worker: worker.model_runner)[0]
    for scenario in (phases, nesting, threads, target_is_untouched):
        scenario(generate, len(pair.prompts[1]))
    look_ups(runner)
    if is_v2:
        plain_form(generate)
    exception(generate)  # last: it leaves the engine in the middle of a step
    return {phase for _, phase, _ in starting.events}


def phases(generate, prompt_length):
    with use_backend(Recorder()) as recorder:
        generate(12)
    steps = (Phase.FIRST_PASS, 0), (Phase.DECODE, 1), (Phase.DECODE, 2)
    one_round = [(event, *step) for step in steps for event in ("build", "after")]
    rounds = len(recorder.events) // len(one_round)
    assert rounds > 1
    assert recorder.events == one_round * rounds
    first_round = [(target, own) for _, target, own in recorder.steps[:3]]
    assert first_round == [([prompt_length], [prompt_length + i]) for i in range(3)]
    if not release.before("0.11.0"):  # before, rejected tokens are cut from the batch
        assert any(own < target for _, target, own in recorder.steps), "no token was rejected"
    assert {step.layers for step, _, _ in recorder.steps} == {("model.layers.8.self_attn.attn",)}


def nesting(generate, _):
    outer, inner = Recorder(), Recorder()
    with use_backend(outer):
        with use_backend(inner):
            generate()
        seen = len(inner.events)
        assert seen and not outer.events
        generate()
    generate()
    assert len(inner.events) == seen == len(outer.events)


def threads(generate, _):
    """Both are inside their blocks while each in turn, and then a third thread, runs the engine."""
    inside, engine = threading.Barrier(3), threading.Lock()

    class OwnThreadOnly(Recorder):
        def build(self, step):
            assert threading.current_thread() is self.thread
            return super().build(step)

    def with_backend():
        with use_backend(OwnThreadOnly()) as backend:
            backend.thread = threading.current_thread()
            inside.wait()
            with engine:
                generate()
            inside.wait(120)
        return backend.events

    with ThreadPoolExecutor(2) as pool:
        futures = [pool.submit(with_backend) for _ in range(2)]
        inside.wait()
        with engine:
            generate()
        inside.wait(120)
        assert all(future.result() for future in futures)


def target_is_untouched(generate, _):
    with use_backend(Vandal()):
        generate(12)


def look_ups(runner):
    (layer,) = backends.draft_layers(runner)
    drafter = getattr(runner, "drafter", None) or runner.speculator
    assert backends.draft_layers(drafter) == (layer,)
    assert not backends.is_latent(drafter, layer)
    assert layer in backends.attention_group(drafter, layer).layer_names
    assert type(backends.metadata_builder(runner, layer)).__name__ == "DenseBuilder"
    for look_up in (backends.is_latent, backends.attention_group, backends.metadata_builder):
        with pytest.raises(LookupError, match=rf"'nope'\. The layers are: .*{layer}"):
            look_up(runner, "nope")


def latent_look_ups(options):
    from vllm import LLM

    llm = LLM(**options)
    runner = llm.collective_rpc(lambda worker: worker.model_runner)[0]
    layers = "model.layers.0.self_attn.attn", *backends.draft_layers(runner)
    pages = [backends.metadata_builder(runner, x).kv_cache_spec.page_size_bytes for x in layers]
    builders = [type(backends.metadata_builder(runner, x)).__name__ for x in layers]
    return [backends.is_latent(runner, x) for x in layers], builders, pages


def plain_form(generate):
    from vllm.v1.worker.gpu.attn_utils import build_attn_metadata

    tokens = []

    def spy(**arguments):
        tokens.append(arguments["num_tokens"])
        return build_attn_metadata(**arguments)

    with backends.swap_build_attn_metadata(spy):
        generate()
    assert set(tokens) == {1}, "it is for the draft's decode steps alone"
    tokens.clear()
    generate()
    assert not tokens


def exception(generate):
    from eagle_patch.backends import dispatch, selection

    with use_backend(Recorder()) as outer:
        # With asynchronous scheduling, the next step fails on the missing drafts first.
        with pytest.raises((ZeroDivisionError, IndexError)), use_backend(Failing()) as failing:
            generate()
        assert failing.was_called
        assert selection.swapped_backend.get() is outer
    assert selection.swapped_backend.get() is dispatch._round.get() is None
